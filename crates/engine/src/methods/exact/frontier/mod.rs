//! The partial deals of one step, with how many ways lead to each.
//!
//! A partial deal is the number of its residual, a constant to add to that, and the multiset of its
//! undealt cards. So deals that differ only in their score so far share the work on the residual. They lie end to end in
//! buckets, by hash, so that threads can add to different buckets at once.

mod bucket;
mod outlet;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use self::outlet::Intake;
pub use self::outlet::Outlet;
use super::budget::{Budget, Overrun};
use super::crew::{self, Portions};

/// Each thread should have this many ways to go on, or it costs more than it saves.
const WAYS_FOR_A_THREAD: f64 = if cfg!(test) { 20.0 } else { 3_000.0 };
/// Ways to go on between looks at the budget.
const WAYS_BETWEEN_LOOKS: f64 = 2048.0;

/// The words of a partial deal: one for the residual and the constant, then the undealt cards, then the count.
#[derive(Clone, Copy)]
struct Shape {
    /// All but the count.
    key: usize,
    limbs: usize,
}

impl Shape {
    fn words(self) -> usize {
        self.key + self.limbs
    }

    /// With its share of the index, and of the room that growing vectors leave unused.
    fn bytes(self) -> usize {
        12 * self.words() + 10
    }
}

#[derive(Clone)]
pub struct Frontier {
    shape: Shape,
    buckets: Vec<Vec<u64>>,
    /// How many partial deals the last step made, before any merged.
    ways_to_it: u64,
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

fn residual_of(deal: &[u64]) -> usize {
    deal[0] as u32 as usize
}

fn constant_of(deal: &[u64]) -> i32 {
    (deal[0] >> u32::BITS) as i32
}

impl Frontier {
    /// With nothing dealt: residual 0, in one way.
    pub fn start(undealt_len: usize) -> Self {
        let shape = Shape { key: 1 + undealt_len.div_ceil(4), limbs: 1 };
        Self { shape, buckets: vec![[vec![0; shape.key], vec![1]].concat()], ways_to_it: 1 }
    }

    pub fn len(&self) -> usize {
        self.buckets.iter().map(Vec::len).sum::<usize>() / self.shape.words()
    }

    pub fn bytes(&self) -> usize {
        self.len() * self.shape.bytes()
    }

    pub fn ways_to_it(&self) -> u64 {
        self.ways_to_it
    }

    /// The work of one way to go on, were there so many partial `deals`. More miss the cache more often.
    pub fn cost_of_a_way(&self, deals: usize) -> u64 {
        let Shape { key, limbs } = self.shape;
        let size = (deals.saturating_mul(self.shape.bytes()) >> 18).clamp(1, 1 << 12).ilog2();
        (15 + 4 * key + 2 * limbs) as u64 + 4 * u64::from(size)
    }

    /// Each residual, its undealt cards, constant and count.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[u16], i32, &[u64])> {
        let shape = self.shape;
        self.buckets.iter().flat_map(move |bucket| bucket.chunks_exact(shape.words())).map(move |deal| {
            let (key, count) = deal.split_at(shape.key);
            (residual_of(key), bytemuck::cast_slice(&key[1..]), constant_of(key), count)
        })
    }

    /// Enough to hold all its counts together.
    pub fn bits(&self) -> f64 {
        let limb = |limb: usize| self.iter().fold(0, |widest, (.., count)| widest | count[limb]);
        let top = (0..self.shape.limbs)
            .rev()
            .find_map(|own| Some(64 * own as u32 + limb(own).checked_ilog2()? + 1));
        f64::from(top.unwrap_or(0)) + (self.len().max(1) as f64).log2()
    }

    /// Takes out those that `goes` picks by their place and their residual.
    pub fn split_off(&mut self, goes: impl Fn(usize, usize) -> bool) -> Self {
        let mut place = 0..;
        let halves = std::mem::take(&mut self.buckets).into_iter().map(|bucket| {
            let mut halves = [Vec::new(), Vec::new()];
            for (deal, place) in bucket.chunks_exact(self.shape.words()).zip(&mut place) {
                halves[usize::from(goes(place, residual_of(deal)))].extend_from_slice(deal);
            }
            halves.into()
        });
        let gone;
        (self.buckets, gone) = halves.unzip();
        Self { buckets: gone, ..*self }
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
        let shape = Shape { limbs, ..from };
        let threads = ((self.len() as f64 * branches / WAYS_FOR_A_THREAD) as usize).clamp(1, crew::threads());
        let intake = Intake::new(shape, self.len(), threads);
        let chunk = (WAYS_BETWEEN_LOOKS / branches).ceil() as usize * from.words();
        let mut chunks = Vec::from_iter(self.buckets.iter().flat_map(|bucket| bucket.chunks(chunk)));
        let chunks = Portions::new(&mut chunks, threads);
        let ways = AtomicU64::new(0);
        let cost = self.cost_of_a_way(self.len());
        crew::each(0..threads, |thread, _| {
            let mut outlet = Outlet::new(&intake, thread);
            let mut scratch = vec![0_u64; 2 * (from.key - 1)];
            let (undealt, spare) = scratch.split_at_mut(from.key - 1);
            for chunk in std::iter::from_fn(|| chunks.next(thread)).flatten() {
                for deal in chunk.chunks_exact(from.words()) {
                    let (key, count) = deal.split_at(from.key);
                    undealt.copy_from_slice(&key[1..]);
                    outlet.go_on_from(constant_of(key), count);
                    go_on(
                        residual_of(key),
                        bytemuck::cast_slice_mut(undealt),
                        bytemuck::cast_slice_mut(spare),
                        &mut outlet,
                    );
                }
                let made = std::mem::take(&mut outlet.made);
                budget.check((ways.fetch_add(made, Relaxed) + made) * cost, intake.bytes())?;
            }
            outlet.flush();
            Ok(())
        })?;
        let ways_to_it = ways.into_inner();
        Ok((Self { shape, buckets: intake.into_buckets(), ways_to_it }, ways_to_it * cost + 1000))
    }
}
