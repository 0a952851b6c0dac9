//! Partial deals, merged by what the rules can still see of them.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

/// What a hash table spends on an entry besides its key, with room to grow.
const ENTRY_BYTES: usize = 112;

#[derive(Debug)]
pub struct OverBudget;

/// The work that a method may still do.
pub struct Budget {
    steps: f64,
    /// For one set of partial deals. At most three sets are alive at once.
    bytes: usize,
}

impl Budget {
    /// A fraction of a second, for a method whose estimate is too high. An estimate is an upper
    /// bound, and where it is far out the partial deals stay few.
    pub const TRIAL: Self = Self { steps: 2e8, bytes: 32 << 20 };

    pub fn new(steps: f64) -> Self {
        Self { steps, bytes: 340 << 20 }
    }

    pub fn spend(&mut self, steps: f64) -> Result<(), OverBudget> {
        self.steps -= steps;
        if self.steps < 0.0 { Err(OverBudget) } else { Ok(()) }
    }
}

/// For each key, the number of ways to deal it.
#[derive(Default)]
pub struct Partials(FxHashMap<Box<[i64]>, UBig>);

impl Partials {
    /// Nothing dealt yet, in one way.
    pub fn start(key: Vec<i64>) -> Self {
        Self([(key.into(), UBig::ONE)].into_iter().collect())
    }

    /// What [`Self::add`] costs for keys of that length.
    pub fn steps(key_length: usize) -> f64 {
        (60 + key_length) as f64
    }

    pub fn add(&mut self, key: &[i64], ways: UBig, budget: &mut Budget) -> Result<(), OverBudget> {
        let is_full = self.0.len() * (ENTRY_BYTES + size_of_val(key)) > budget.bytes;
        match self.0.get_mut(key) {
            Some(known) => *known += ways,
            None if is_full => return Err(OverBudget),
            None => _ = self.0.insert(key.into(), ways),
        }
        budget.spend(Self::steps(key.len()))
    }

    pub fn retain(mut self, mut keep: impl FnMut(&[i64], &UBig) -> bool) -> Self {
        self.0.retain(|key, ways| keep(key, ways));
        self
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[i64], &UBig)> {
        self.0.iter().map(|(key, ways)| (&**key, ways))
    }
}

/// Cards that are alike in every way that matters.
pub struct Class {
    /// The place in the deck of one of them.
    pub place: usize,
    pub cards: usize,
}

/// Groups a deck by `look`, in the order of what it returns.
pub fn classes(deck: usize, look: impl Fn(usize) -> Vec<i64>) -> Vec<Class> {
    let mut places: Vec<(Vec<i64>, usize)> = (0..deck).map(|place| (look(place), place)).collect();
    places.sort_unstable();
    places.chunk_by(|a, b| a.0 == b.0).map(|alike| Class { place: alike[0].1, cards: alike.len() }).collect()
}

/// How many different hands of `size` cards there are, where a card also has one of `spins`.
pub fn hands(classes: &[Class], spins: usize, size: usize) -> f64 {
    let mut of_size = vec![0.0; size + 1];
    of_size[0] = 1.0;
    for class in classes {
        for total in (1..=size).rev() {
            let with = |cards: usize| of_size[total - cards] * (1 + cards * (spins - 1)) as f64;
            of_size[total] = (0..=class.cards.min(total)).map(with).sum();
        }
    }
    of_size[size]
}

/// How many different sequences of `length` cards there are.
pub fn sequences(classes: &[Class], length: usize) -> f64 {
    let mut of_length = vec![0.0; length + 1];
    of_length[0] = 1.0;
    for class in classes {
        for total in (1..=length).rev() {
            let mut placings = 1.0;
            for cards in 1..=class.cards.min(total) {
                placings *= (total - cards + 1) as f64 / cards as f64;
                of_length[total] += placings * of_length[total - cards];
            }
        }
    }
    of_length[length]
}
