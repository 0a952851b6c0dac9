//! The slower route: check and count the scenario afresh for each candidate. It works for any
//! param, those that shape the deck or the draw included.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::contest::Contest;
use super::{Entries, Judge, Objective};
use crate::base::Fraction;
use crate::language::Scenario;
use crate::methods::exact;

pub struct Recount<'a> {
    scenario: &'a Scenario,
    entries: &'a Entries,
    objective: Objective,
    /// Whether a candidate was too large for `exact`, so that nothing can be proved.
    in_doubt: AtomicBool,
}

impl<'a> Recount<'a> {
    pub fn new(scenario: &'a Scenario, entries: &'a Entries, objective: Objective) -> Self {
        Self { scenario, entries, objective, in_doubt: AtomicBool::new(false) }
    }
}

impl Judge for Recount<'_> {
    /// The objective, then the other figure. `Err` is an unbounded error, and ranks last.
    type Score = [Result<Fraction, ()>; 2];

    fn score(&self, candidate: &[u64]) -> Option<Self::Score> {
        let scenario = self.entries.apply(self.scenario, candidate).ok()?;
        let fairness =
            exact(&scenario).inspect_err(|_| self.in_doubt.store(true, Relaxed)).ok()?.fairness()?;
        Some(self.objective.first(Ok(fairness.total_variation), fairness.max_error.ok_or(())))
    }

    fn figure([objective, _]: &Self::Score) -> f64 {
        objective.as_ref().map_or(f64::INFINITY, Fraction::to_f64)
    }

    fn cover(&self, prefix: &[u64], contest: &Contest<'_, Self>) -> bool {
        let sizes = &self.entries.sizes;
        let mut candidate = prefix.to_vec();
        candidate.resize(sizes.len(), 0);
        while !contest.should_stop_covering() {
            contest.try_out(self, &candidate);
            let Some(entry) = (prefix.len()..sizes.len()).rfind(|&entry| candidate[entry] + 1 < sizes[entry])
            else {
                return !self.in_doubt.load(Relaxed);
            };
            candidate[entry] += 1;
            candidate[entry + 1..].fill(0);
        }
        false
    }
}
