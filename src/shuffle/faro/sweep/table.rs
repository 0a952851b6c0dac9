//! The order of 2 modulo every prime up to a limit that grows with the sweep.
//!
//! A bitmap with running counts finds a prime's place, so the table takes a third of a byte a
//! number. The multiples of any one small factor read it in order, which the cache likes.

use rayon::prelude::*;

use super::primes;
use super::segments::segments;

const BLOCK: u64 = u32::BITS as u64;
/// The odd numbers below 2^30: 352 MB, and all that a sweep to three billion reads.
const MOST_ENTRIES: u64 = 1 << 29;
/// Bounds what the threads hold before it joins the table.
const MOST_NEW_ENTRIES: u64 = 1 << 24;

#[derive(Default)]
pub struct PrimeTable {
    blocks: Vec<Block>,
    /// The order modulo 1, then modulo each odd prime.
    orders: Vec<u32>,
}

/// A bit for each of 32 odd numbers, set for the primes.
#[derive(Clone, Copy, Default)]
struct Block {
    primes: u32,
    /// The primes in earlier blocks.
    before: u32,
}

impl PrimeTable {
    /// Covers more odd numbers, up to `goal`, but not many more than `allowance` of them.
    pub fn grow_towards(&mut self, goal: u64, allowance: u64) {
        let start = self.blocks.len() as u64 * BLOCK;
        let end = (goal / 2 + 1).min(start + allowance.min(MOST_NEW_ENTRIES)).min(MOST_ENTRIES);
        let end = end.next_multiple_of(BLOCK).max(start);
        let found: Vec<_> = segments(start..end)
            .map(|run| (run.start, primes::orders(2 * run.start as u32 + 1, (run.end - run.start) as usize)))
            .collect();

        if start == 0 {
            self.orders.push(1);
        }
        let mut before = self.orders.len() as u32 - 1;
        self.blocks.resize((end / BLOCK) as usize, Block::default());
        for (run_start, primes) in found {
            for prime in primes {
                let entry = run_start + u64::from(prime.offset);
                self.blocks[(entry / BLOCK) as usize].primes |= 1 << (entry % BLOCK);
                self.orders.push(prime.order);
            }
        }
        for block in &mut self.blocks[(start / BLOCK) as usize..] {
            block.before = before;
            before += block.primes.count_ones();
        }
    }

    /// The order modulo `number`, unless that is past the table. Within it, it must be 1 or a prime.
    #[inline(always)]
    pub fn order(&self, number: u64) -> Option<u64> {
        let entry = number / 2;
        let block = self.blocks.get(usize::try_from(entry / BLOCK).ok()?)?;
        let rank = block.before + (block.primes << (BLOCK - 1 - entry % BLOCK)).count_ones();
        Some(self.orders[rank as usize].into())
    }
}
