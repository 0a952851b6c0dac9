//! The slower route: check and count the scenario afresh for each candidate. It works for any
//! param, those that shape the deck or the draw included.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::state::SearchState;
use super::{Candidate, Entries, Objective, Scorer};
use crate::base::{Fraction, Result, Watch};
use crate::language::Scenario;
use crate::methods::{Distribution, exact};

/// The objective, then the other figure. `Err` is an unbounded error, and ranks last.
type Figures = [Result<Fraction, ()>; 2];

pub struct Recount<'a> {
    scenario: &'a Scenario,
    entries: &'a Entries,
    objective: Objective,
    watch: Watch,
    /// That of the starting candidate.
    before: &'a Distribution,
    /// The best so far, kept so that the search need not end with one more count.
    best: Mutex<Option<(Figures, Candidate, Distribution)>>,
    /// Whether `exact` did not finish a candidate, so that nothing can be proved.
    in_doubt: AtomicBool,
}

impl<'a> Recount<'a> {
    pub fn new(
        scenario: &'a Scenario,
        entries: &'a Entries,
        objective: Objective,
        before: &'a Distribution,
        watch: &Watch,
    ) -> Self {
        Self {
            scenario,
            entries,
            objective,
            watch: watch.silent(),
            before,
            best: Mutex::default(),
            in_doubt: AtomicBool::new(false),
        }
    }

    fn best(&self) -> MutexGuard<'_, Option<(Figures, Candidate, Distribution)>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn count(&self, candidate: &[u64]) -> Option<Distribution> {
        if candidate == self.entries.start {
            return Some(self.before.clone());
        }
        let scenario = self.entries.apply(self.scenario, candidate).ok()?;
        exact::count(&scenario, &self.watch).inspect_err(|_| self.in_doubt.store(true, Relaxed)).ok()
    }
}

impl Scorer for Recount<'_> {
    type Score = Figures;

    fn score(&self, candidate: &[u64]) -> Option<Figures> {
        let distribution = self.count(candidate)?;
        let fairness = distribution.fairness()?;
        let figures = self.objective.first(Ok(fairness.total_variation), fairness.max_error.ok_or(()));
        let mut best = self.best();
        if best.as_ref().is_none_or(|(score, incumbent, _)| (&figures, candidate) < (score, incumbent)) {
            *best = Some((figures.clone(), candidate.into(), distribution));
        }
        Some(figures)
    }

    fn distribution(&self, scenario: &Scenario, candidate: &[u64], watch: &Watch) -> Result<Distribution> {
        match self.best().take() {
            Some((_, best, distribution)) if best == candidate => Ok(distribution),
            _ => exact::count(scenario, watch),
        }
    }

    fn figure([objective, _]: &Self::Score) -> f64 {
        objective.as_ref().map_or(f64::INFINITY, Fraction::to_f64)
    }

    fn cover(&self, prefix: &[u64], state: &SearchState<Self>) -> bool {
        let sizes = &self.entries.sizes;
        let mut candidate = prefix.to_vec();
        candidate.resize(sizes.len(), 0);
        while !state.should_stop_covering() {
            state.try_out(self, &candidate);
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
