//! The orders of every even size in a window.
//!
//! ```text
//! CPU: primes → table → sieve ─┐
//!                              ├→ stretch of orders → tally → summary
//! GPU: shaders/faro.wgsl ──────┘
//! ```

mod cpu;
mod gpu;
mod job;
mod powers;
mod primes;
mod recorder;
mod segments;
mod sieve;
mod summary;
mod table;
mod tally;
mod window;

use std::ops::{ControlFlow, RangeInclusive};

pub(crate) use self::recorder::Sweep;
pub use self::summary::{Line, Summary};
pub(crate) use self::tally::Tally;
pub(crate) use self::window::Window;
use super::Shuffle;
use crate::backend::{Options, WorkShare};
use crate::base::{Diagnostic, Error};

/// A finished sweep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepRun {
    /// What it found, which does not depend on what did the work.
    pub summary: Summary,
    /// What did the work. The processor that finished comes last.
    pub stints: Vec<WorkShare>,
}

/// Sums up the orders of the even sizes in `sizes`. A GPU takes only those below 2^32.
pub fn sweep(sizes: RangeInclusive<u64>, shuffle: Shuffle, options: &Options) -> Result<SweepRun, Error> {
    run_whole(Sweep::new(Window::new(sizes, shuffle)?), options, |_| Ok(()))
}

/// A [`sweep`] that also calls `row` with each size and its order, smallest size first. If `row`
/// breaks, the sweep ends with [`Error::Stopped`].
pub fn sweep_rows(
    sizes: RangeInclusive<u64>,
    shuffle: Shuffle,
    options: &Options,
    mut row: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<SweepRun, Error> {
    let sweep = Sweep::new(Window::new(sizes, shuffle)?).keeping_rows();
    run_whole(sweep, options, |sweep| sweep.hand_over_rows(&mut row))
}

fn run_whole(
    sweep: Sweep,
    options: &Options,
    mut after_step: impl FnMut(&Sweep) -> Result<(), Diagnostic>,
) -> Result<SweepRun, Error> {
    let mut tally = Tally::default();
    let stints = sweep.run(0..sweep.window.decks, &mut tally, options, &mut |_, _| after_step(&sweep))?;
    Ok(SweepRun { summary: Summary::new(sweep.window, &tally), stints })
}

#[cfg(test)]
mod tests;
