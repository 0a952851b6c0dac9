//! What a question may use, and one step. Looking at that is also when it looks at the watch.

use deckmath_backend::{Options, Terms};
use deckmath_base::Watch;

/// About a minute on one thread.
pub const MOST_WORK: f64 = 30e9;

/// What is refused unseen is at least so many times too much. A fast machine does about that much more in the time.
pub const DOUBT: f64 = 2.0;

pub const WORK_BETWEEN_LOOKS: u64 = 1 << 18;

pub fn seconds_of(work: f64) -> f64 {
    60.0 * work / MOST_WORK
}

pub fn most_work(options: &Options) -> f64 {
    let allowed = options.watch().limit().map_or(0.0, |limit| limit.as_secs_f64() / 60.0 * MOST_WORK);
    if options.is_forced() { f64::MAX } else { MOST_WORK.max(allowed) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Work,
    Memory,
    /// The watch has failed, and knows why.
    Watch,
}

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    /// Work is counted, so that a busy machine does not change the plan. A unit takes one or two nanoseconds.
    pub work: u64,
    pub bytes: usize,
    pub watch: &'a Watch,
}

impl Budget<'_> {
    pub fn check(&self, work: u64, bytes: usize) -> Result<(), Overrun> {
        match () {
            () if self.watch.is_over() => Err(Overrun::Watch),
            () if bytes > self.bytes => Err(Overrun::Memory),
            () if work > self.work => Err(Overrun::Work),
            () => Ok(()),
        }
    }

    /// What is left after using that much.
    pub fn less(self, work: u64, bytes: usize) -> Self {
        Self { work: self.work.saturating_sub(work), bytes: self.bytes.saturating_sub(bytes), ..self }
    }
}
