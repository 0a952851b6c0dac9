//! What the threads of a search share: the incumbent, which is the best candidate so far, and the time.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Candidate, Scorer};
use crate::base::{Event, Watch};

/// The share of the time that covering gets before its pace is judged.
const BENEFIT_OF_THE_DOUBT: f64 = 0.25;

pub struct SearchState<S: Scorer + ?Sized> {
    pub watch: Watch,
    best: Mutex<Option<(S::Score, Candidate)>>,
    /// The number of slices, and the share of the time used when covering them began.
    covering: OnceLock<(u64, f64)>,
    covered: AtomicU64,
}

impl<S: Scorer + ?Sized> SearchState<S> {
    pub fn new(watch: Watch) -> Self {
        Self { watch, best: Mutex::new(None), covering: OnceLock::new(), covered: AtomicU64::new(0) }
    }

    fn best(&self) -> MutexGuard<'_, Option<(S::Score, Candidate)>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn incumbent(&self) -> Option<(S::Score, Candidate)> {
        self.best().clone()
    }

    pub fn winner(&self) -> Option<Candidate> {
        self.incumbent().map(|(_, candidate)| candidate)
    }

    pub fn enter(&self, score: &S::Score, candidate: &[u64]) {
        let mut best = self.best();
        if best.as_ref().is_none_or(|(best, incumbent)| (score, candidate) < (best, incumbent)) {
            *best = Some((score.clone(), candidate.into()));
            self.watch.tell(Event::Best(S::figure(score)));
        }
    }

    /// Scores `candidate` and enters it.
    pub fn try_out(&self, scorer: &S, candidate: &[u64]) -> Option<S::Score> {
        scorer.score(candidate).inspect(|score| self.enter(score, candidate))
    }

    pub fn begin_covering(&self, slices: u64) {
        self.covering.get_or_init(|| (slices, self.watch.time_used()));
    }

    pub fn slice_covered(&self) {
        let done = self.covered.fetch_add(1, Relaxed) + 1;
        self.watch.progress(done, self.covering.get().map_or(done, |&(slices, _)| slices));
    }

    pub fn is_covered(&self) -> bool {
        self.covering.get().is_some_and(|&(slices, _)| self.covered.load(Relaxed) == slices)
    }

    /// Whether time is up, or will be long before the last slice at the pace so far.
    pub fn should_stop_covering(&self) -> bool {
        let too_slow = |&(slices, began): &(u64, f64)| {
            let spent = self.watch.time_used() - began;
            spent > BENEFIT_OF_THE_DOUBT
                && spent * slices as f64 > 1.5 * (1.0 - began) * self.covered.load(Relaxed) as f64
        };
        self.watch.is_over() || self.covering.get().is_some_and(too_slow)
    }
}
