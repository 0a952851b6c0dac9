//! Gathers the partial deals of the next step, and merges those that are the same.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::bucket::Bucket;
use super::{Shape, Transition};
use crate::methods::exact::hash::WordHash;
use crate::methods::exact::{crew, limbs};

/// Words of partial deals that a thread gathers before it takes any lock. They should stay in its cache.
const BATCH_WORDS: usize = 1 << 14;
/// So many partial deals are fetched at once.
const FETCHED: usize = 64;
/// A layer of fewer bytes mostly stays in the cache.
const WORTH_FETCHING: usize = 4 << 20;

/// Where the outlets of all threads lead.
pub struct Intake {
    shape: Shape,
    buckets: Vec<Mutex<Bucket>>,
    expected_words: usize,
    deals: AtomicUsize,
}

/// Where one thread puts the partial deals that it makes.
pub struct Outlet<'a> {
    intake: &'a Intake,
    shape: Shape,
    thread: usize,
    batch: Vec<u64>,
    /// How many words of it are in use.
    filled: usize,
    /// For each bucket, the places and the hashes of those in the batch that go there.
    sorted: Vec<Vec<(usize, u64)>>,
    pub(super) made: u64,
    constant: i32,
    /// In how many ways the partial deal at hand came about. It may be scaled on the way.
    pub ways: Vec<u64>,
}

impl Intake {
    /// For a step from so many partial `deals`.
    pub fn new(shape: Shape, deals: usize, threads: usize) -> Self {
        let buckets = (4 * threads - 3).max((deals >> 16).min(16)).min(128).next_power_of_two();
        // Small layers mostly double. A large one that does is worth rehashing, to save room where it does not.
        let expected = (deals + deals.min(1 << 13)) / buckets;
        let bucket = |_| Mutex::new(Bucket::with_room_for(shape, expected));
        Self {
            shape,
            buckets: (0..buckets).map(bucket).collect(),
            expected_words: deals * shape.words() / 4,
            deals: AtomicUsize::new(0),
        }
    }

    pub fn bytes(&self) -> usize {
        self.deals.load(Relaxed) * self.shape.bytes()
    }

    pub fn into_buckets(self) -> Vec<Vec<u64>> {
        self.buckets
            .into_iter()
            .map(|bucket| bucket.into_inner().unwrap_or_else(PoisonError::into_inner).deals)
            .collect()
    }
}

impl<'a> Outlet<'a> {
    pub(super) fn new(intake: &'a Intake, thread: usize) -> Self {
        Self {
            intake,
            shape: intake.shape,
            thread,
            batch: Vec::new(),
            filled: 0,
            sorted: vec![Vec::new(); intake.buckets.len()],
            made: 0,
            constant: 0,
            ways: vec![0; intake.shape.limbs],
        }
    }

    /// A partial deal with that `constant` and `count`.
    #[inline]
    pub(super) fn go_on_from(&mut self, constant: i32, count: &[u64]) {
        self.constant = constant;
        self.ways.iter_mut().enumerate().for_each(|(limb, own)| *own = *count.get(limb).unwrap_or(&0));
    }

    /// Adds a partial deal that comes about in [`Self::ways`] times `factor` ways.
    #[inline]
    pub fn add(&mut self, Transition { residual, adds }: Transition, undealt: &[u16], factor: &[u64]) {
        if self.filled + self.shape.words() > self.batch.len() {
            self.make_room();
        }
        let (key, count) = self.batch[self.filled..][..self.shape.words()].split_at_mut(self.shape.key);
        // A bin fits in 32 bits, so wrapping on the way does no harm.
        key[0] = u64::from(residual) | (self.constant.wrapping_add(adds) as u64) << u32::BITS;
        let mut hash = WordHash::default().and(key[0]);
        for (word, &cards) in key[1..].iter_mut().zip(undealt.as_chunks::<4>().0) {
            *word = bytemuck::cast(cards);
            hash = hash.and(*word);
        }
        limbs::multiply(count, &self.ways, factor);
        let bucket = (hash.finish() >> u32::BITS) as usize & (self.sorted.len() - 1);
        self.sorted[bucket].push((self.filled, hash.finish()));
        self.filled += self.shape.words();
        self.made += 1;
    }

    /// The opposite.
    pub fn subtract(&mut self, transition: Transition, undealt: &[u16], factor: &[u64]) {
        limbs::negate(&mut self.ways);
        self.add(transition, undealt, factor);
        limbs::negate(&mut self.ways);
    }

    #[inline(never)]
    fn make_room(&mut self) {
        // Few deals are not worth the memory for a whole batch.
        match self.batch.len() < BATCH_WORDS.min(self.intake.expected_words) || self.batch.is_empty() {
            true => self.batch.resize(2 * self.batch.len() + 16 * self.shape.words(), 0),
            false => self.flush(),
        }
    }

    pub(super) fn flush(&mut self) {
        let Intake { shape, buckets, deals, .. } = self.intake;
        // Threads start at different buckets, so that they do not queue behind each other.
        let first = self.thread * 37;
        let is_large = self.intake.bytes() > WORTH_FETCHING;
        let mut added = 0;
        for number in (first..first + buckets.len()).map(|number| number % buckets.len()) {
            let mut bucket = crew::lock(&buckets[number]);
            for some in self.sorted[number].chunks(FETCHED) {
                if is_large {
                    bucket.fetch(some.iter().map(|&(_, hash)| hash));
                }
                for &(place, hash) in some {
                    added += usize::from(bucket.add(&self.batch[place..][..shape.words()], hash));
                }
            }
            self.sorted[number].clear();
        }
        deals.fetch_add(added, Relaxed);
        self.filled = 0;
    }
}
