//! The work and the memory that a method may still use. Spending is also when it looks at the watch.

use crate::base::Watch;

/// Steps that take about a minute. A method whose estimate is below this may run to its end.
pub const MOST_STEPS: f64 = 2e10;
/// A few milliseconds.
const STEPS_BETWEEN_LOOKS: f64 = 1e6;

/// The budget is spent, or its watch has failed. The watch knows which.
#[derive(Debug)]
pub struct OverBudget;

pub struct Budget<'a> {
    spent: f64,
    most: f64,
    /// What counts as all of the work, for progress.
    expected: f64,
    next_look: f64,
    /// For one set of partial deals. At most three sets are alive at once.
    pub bytes: usize,
    watch: &'a Watch,
}

impl<'a> Budget<'a> {
    pub fn new(most: f64, watch: &'a Watch) -> Self {
        Self { spent: 0.0, most, expected: most, next_look: 0.0, bytes: 340 << 20, watch }
    }

    /// For a method with that estimate. An estimate is an upper bound, and where it is far out the
    /// partial deals stay few. So one that is too high still gets a fraction of a second.
    pub fn for_estimate(steps: f64, watch: &'a Watch) -> Self {
        match steps <= MOST_STEPS {
            true => Self { expected: steps, ..Self::new(MOST_STEPS, watch) },
            false => Self { bytes: 32 << 20, ..Self::new(2e8, watch) },
        }
    }

    /// Fails now if spending that much would fail later.
    pub fn afford(&self, steps: f64) -> Result<(), OverBudget> {
        if self.spent + steps > self.most { Err(OverBudget) } else { Ok(()) }
    }

    #[inline]
    pub fn spend(&mut self, steps: f64) -> Result<(), OverBudget> {
        self.spent += steps;
        if self.spent < self.next_look { Ok(()) } else { self.look() }
    }

    #[cold]
    fn look(&mut self) -> Result<(), OverBudget> {
        self.next_look = self.most.min(self.spent + STEPS_BETWEEN_LOOKS);
        self.watch.share_done(self.spent / self.expected);
        if self.watch.is_over() { Err(OverBudget) } else { self.afford(0.0) }
    }
}
