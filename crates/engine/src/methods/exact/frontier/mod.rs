//! The partial deals of one step, with how many ways lead to each.
//!
//! A partial deal is the number of its residual, a constant to add to that, and the multiset of its
//! undealt cards. So deals that differ only in their score so far share the work on the residual. They lie end to end in
//! buckets, by hash, so that threads can add to different buckets at once.

use std::hash::Hasher;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use super::budget::{Budget, Overrun};
use super::limbs;

/// Below this many ways to go on, threads cost more than they save.
const WORTH_SHARING: f64 = 20_000.0;
/// Words of partial deals that a thread gathers before it takes any lock. They should stay in its cache.
const BATCH_WORDS: usize = 1 << 14;
/// Partial deals between looks at the budget.
const CHUNK: usize = 1024;
/// The numbers of a key before its undealt cards.
const HEAD: usize = 4;

#[derive(Clone, Copy)]
struct Shape {
    /// Two numbers for the residual and two for the constant, then the undealt cards, then zeros to fill a word.
    key: usize,
    limbs: usize,
}

pub struct Frontier {
    shape: Shape,
    buckets: Vec<Bucket>,
}

#[derive(Default)]
struct Bucket {
    keys: Vec<u16>,
    counts: Vec<u64>,
}

/// The residual that a partial deal goes on to, and what it adds to its constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transition {
    pub residual: u32,
    pub adds: i32,
}

impl Transition {
    pub fn to(residual: usize) -> Self {
        Self { residual: residual as u32, adds: 0 }
    }
}

/// Where one thread puts the partial deals that it makes.
pub struct Outlet<'a> {
    shape: Shape,
    buckets: &'a [Mutex<(Bucket, HashTable<u32>)>],
    batch: Bucket,
    /// For each bucket, the places and the hashes of those in the batch that go there.
    sorted: Vec<Vec<(usize, u64)>>,
    bytes: &'a AtomicUsize,
    made: u64,
    constant: i32,
    /// In how many ways the partial deal at hand came about. It may be scaled on the way.
    pub ways: Vec<u64>,
}

fn residual_of(key: &[u16]) -> usize {
    usize::from(key[0]) | usize::from(key[1]) << 16
}

fn constant_of(key: &[u16]) -> i32 {
    residual_of(&key[2..]) as i32
}

#[inline]
fn words(key: &[u16]) -> impl Iterator<Item = u64> {
    key.as_chunks()
        .0
        .iter()
        .map(|&[a, b, c, d]| u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48)
}

/// A hash has the bits of a `usize`. A bucket's table uses the lowest of them and the top seven.
const BUCKET_BITS_FROM: u32 = usize::BITS * 9 / 16;

#[inline]
fn hash(key: &[u16]) -> u64 {
    let mut hasher = FxHasher::default();
    words(key).for_each(|word| hasher.write_u64(word));
    hasher.finish()
}

impl Frontier {
    /// With nothing dealt: residual 0, in one way.
    pub fn start(undealt_len: usize) -> Self {
        let shape = Shape { key: (HEAD + undealt_len).next_multiple_of(4), limbs: 1 };
        Self { shape, buckets: vec![Bucket { keys: vec![0; shape.key], counts: vec![1] }] }
    }

    pub fn len(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.counts.len() / self.shape.limbs).sum()
    }

    pub fn bytes(&self) -> usize {
        self.len() * self.shape.bytes()
    }

    /// Each residual, its undealt cards, constant and count.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[u16], i32, &[u64])> {
        let Shape { key, limbs } = self.shape;
        let all = self
            .buckets
            .iter()
            .flat_map(move |bucket| bucket.keys.chunks_exact(key).zip(bucket.counts.chunks_exact(limbs)));
        all.map(|(key, count)| (residual_of(key), &key[HEAD..], constant_of(key), count))
    }

    /// Enough to hold all its counts together.
    pub fn bits(&self) -> f64 {
        let mut widest = vec![0; self.shape.limbs];
        self.iter()
            .for_each(|(.., count)| widest.iter_mut().zip(count).for_each(|(widest, limb)| *widest |= limb));
        f64::from(limbs::bits(&widest)) + (self.len().max(1) as f64).log2()
    }

    /// Takes out those that `goes` picks by their place and their residual.
    pub fn split_off(&mut self, goes: impl Fn(usize, usize) -> bool) -> Self {
        let Shape { key, limbs } = self.shape;
        let mut place = 0..;
        let halves = std::mem::take(&mut self.buckets).into_iter().map(|bucket| {
            let mut halves = [Bucket::default(), Bucket::default()];
            for ((key, count), place) in
                bucket.keys.chunks_exact(key).zip(bucket.counts.chunks_exact(limbs)).zip(&mut place)
            {
                let half = &mut halves[usize::from(goes(place, residual_of(key)))];
                half.keys.extend_from_slice(key);
                half.counts.extend_from_slice(count);
            }
            halves.into()
        });
        let gone;
        (self.buckets, gone) = halves.unzip();
        Self { shape: self.shape, buckets: gone }
    }

    /// What `go_on` makes of each partial deal, with counts of so many `limbs`, and the work that took.
    /// `go_on` gets the residual, a copy of the undealt cards, and room for another.
    pub fn expand(
        &self,
        limbs: usize,
        branches: f64,
        budget: &Budget<'_>,
        go_on: impl Fn(usize, &mut [u16], &mut [u16], &mut Outlet<'_>) + Sync,
    ) -> Result<(Self, u64), Overrun> {
        let from = self.shape;
        let shape = Shape { limbs, ..self.shape };
        let is_shared = self.len() as f64 * branches > WORTH_SHARING;
        let threads = if is_shared { rayon::current_num_threads() } else { 1 };
        let count =
            if is_shared { (4 * threads).max(self.len() >> 14).min(128).next_power_of_two() } else { 1 };
        let buckets = Vec::from_iter(
            (0..count).map(|_| Mutex::new((Bucket::default(), HashTable::with_capacity(self.len() / count)))),
        );
        let chunk = (CHUNK as f64 * 16.0 / branches).min(CHUNK as f64).ceil() as usize;
        let chunks = Vec::from_iter(self.buckets.iter().flat_map(|bucket| {
            bucket.keys.chunks(chunk * from.key).zip(bucket.counts.chunks(chunk * from.limbs))
        }));
        let next = AtomicUsize::new(0);
        let bytes = AtomicUsize::new(0);
        let work = AtomicU64::new(0);
        // Larger frontiers miss the cache more often.
        let cost = (15 + shape.key + 2 * limbs + 4 * (self.bytes() >> 18).max(1).ilog2() as usize) as u64;
        let worker = |_| {
            let batch = Bucket::default();
            let sorted = vec![Vec::new(); count];
            let mut outlet = Outlet {
                shape,
                buckets: &buckets,
                batch,
                sorted,
                bytes: &bytes,
                made: 0,
                constant: 0,
                ways: vec![0; limbs],
            };
            let mut scratch = [(); 2].map(|()| vec![0; from.key - HEAD]);
            while let Some((keys, counts)) = chunks.get(next.fetch_add(1, Relaxed)) {
                for (key, count) in keys.chunks_exact(from.key).zip(counts.chunks_exact(from.limbs)) {
                    outlet
                        .ways
                        .iter_mut()
                        .enumerate()
                        .for_each(|(limb, own)| *own = *count.get(limb).unwrap_or(&0));
                    let [undealt, spare] = &mut scratch;
                    undealt.copy_from_slice(&key[HEAD..]);
                    outlet.constant = constant_of(key);
                    go_on(residual_of(key), undealt, spare, &mut outlet);
                }
                let done = std::mem::take(&mut outlet.made) * cost;
                budget.check(work.fetch_add(done, Relaxed) + done, bytes.load(Relaxed))?;
            }
            outlet.flush();
            Ok(())
        };
        if threads == 1 { worker(0) } else { (0..threads).into_par_iter().try_for_each(worker) }?;
        let buckets =
            buckets.into_iter().map(|bucket| bucket.into_inner().unwrap_or_else(PoisonError::into_inner).0);
        Ok((Self { shape, buckets: buckets.collect() }, work.into_inner() + 1000))
    }
}

impl Shape {
    /// With its share of the index, and of the room that growing vectors leave unused.
    fn bytes(self) -> usize {
        (2 * self.key + 8 * self.limbs) * 3 / 2 + 10
    }
}

impl Outlet<'_> {
    /// Adds a partial deal that comes about in [`Self::ways`] times `factor` ways.
    #[inline]
    pub fn add(&mut self, Transition { residual, adds }: Transition, undealt: &[u16], factor: &[u64]) {
        let Bucket { keys, counts } = &mut self.batch;
        // A bin fits in 32 bits, so wrapping on the way does no harm.
        let constant = self.constant.wrapping_add(adds);
        keys.extend([residual as u16, (residual >> 16) as u16, constant as u16, (constant >> 16) as u16]);
        keys.extend_from_slice(undealt);
        limbs::push_product(counts, &self.ways, factor);
        self.made += 1;
        if keys.len() / 4 + counts.len() >= BATCH_WORDS {
            self.flush();
        }
    }

    /// The opposite.
    pub fn subtract(&mut self, transition: Transition, undealt: &[u16], factor: &[u64]) {
        limbs::negate(&mut self.ways);
        self.add(transition, undealt, factor);
        limbs::negate(&mut self.ways);
    }

    fn flush(&mut self) {
        let Shape { key: key_len, limbs } = self.shape;
        let Bucket { keys, counts } = &mut self.batch;
        for (place, own) in keys.chunks_exact(key_len).map(hash).enumerate() {
            self.sorted[(own >> BUCKET_BITS_FROM) as usize & (self.buckets.len() - 1)].push((place, own));
        }
        // Threads start at different buckets, so that they do not queue behind each other.
        let first = rayon::current_thread_index().unwrap_or(0) * 37;
        let mut added = 0;
        for bucket in (first..first + self.buckets.len()).map(|bucket| bucket % self.buckets.len()) {
            let (all, index) = &mut *self.buckets[bucket].lock().unwrap_or_else(PoisonError::into_inner);
            for (place, own) in self.sorted[bucket].drain(..) {
                let key = &keys[place * key_len..][..key_len];
                let count = &counts[place * limbs..][..limbs];
                let key_at = |&place: &u32| &all.keys[place as usize * key_len..][..key_len];
                if let Some(&place) = index.find(own, |place| words(key_at(place)).eq(words(key))) {
                    limbs::add(&mut all.counts[place as usize * limbs..][..limbs], count);
                } else {
                    index.insert_unique(own, index.len() as u32, |place| hash(key_at(place)));
                    all.keys.extend_from_slice(key);
                    all.counts.extend_from_slice(count);
                    added += 1;
                }
            }
        }
        self.bytes.fetch_add(added * self.shape.bytes(), Relaxed);
        keys.clear();
        counts.clear();
    }
}
