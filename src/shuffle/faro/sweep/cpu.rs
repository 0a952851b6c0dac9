//! The sweep on the CPU: each step grows the table of primes a little, then sieves its segments.

use std::ops::Range;
use std::time::Instant;

use super::recorder::Sweep;
use super::sieve::Sieve;
use super::table::PrimeTable;
use super::tally::Tally;
use crate::backend::{Engine, Pace};
use crate::base::Result;

/// Bounds the rows that wait for the caller.
const LONGEST_STEP: u64 = 1 << 23;
/// Entries that the table may gain for each size swept. They cost less than that size does without
/// the table, so a narrow window loses little, and a wide one soon has the whole table.
const ENTRIES_PER_SIZE: u64 = 32;

pub struct Segments<'a> {
    sweep: &'a Sweep,
    sieve: Sieve,
    table: PrimeTable,
    pace: Pace,
}

impl<'a> Segments<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        let sieve = Sieve::new(sweep.window.modulus(sweep.window.decks - 1));
        let pace = Pace::new(256 * rayon::current_num_threads() as u64, LONGEST_STEP);
        Self { sweep, sieve, table: PrimeTable::default(), pace }
    }
}

impl Engine<Tally> for Segments<'_> {
    fn step(&mut self, remaining: Range<u64>, tally: &mut Tally) -> Result<u64> {
        let Self { sweep, sieve, table, pace } = self;
        let (started, window, indexes) = (Instant::now(), sweep.window, pace.next(&remaining));
        let sizes = indexes.end - indexes.start;
        // No proper factor of an odd number is more than a third of it.
        table.grow_towards(window.modulus(indexes.end - 1) / 3, ENTRIES_PER_SIZE * sizes);
        sweep.record(indexes.clone(), tally, |segment| {
            sieve.orders(window.modulus(segment.start), (segment.end - segment.start) as usize, table)
        });
        pace.record(sizes, started.elapsed());
        Ok(indexes.end)
    }
}
