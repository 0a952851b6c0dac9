//! Partial deals, merged by what the rules can still see of them.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::budget::{Budget, OverBudget};

/// What a hash table spends on an entry besides its key, with room to grow.
const ENTRY_BYTES: usize = 112;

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

    /// Keeps those that `keep` wants, and charges `steps` for asking about each.
    pub fn retain(
        mut self,
        budget: &mut Budget,
        steps: f64,
        mut keep: impl FnMut(&[i64], &UBig) -> bool,
    ) -> Result<Self, OverBudget> {
        budget.afford(self.0.len() as f64 * steps)?;
        let mut spent = Ok(());
        self.0.retain(|key, ways| {
            spent.is_err() || {
                spent = budget.spend(steps);
                keep(key, ways)
            }
        });
        spent.map(|()| self)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[i64], &UBig)> {
        self.0.iter().map(|(key, ways)| (&**key, ways))
    }
}

impl Drop for Partials {
    /// Freeing millions of keys takes longer than a stop may.
    fn drop(&mut self) {
        if self.0.len() > 1 << 17 {
            let keys = std::mem::take(&mut self.0);
            _ = std::thread::Builder::new().spawn(move || drop(keys));
        }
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
