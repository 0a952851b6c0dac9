//! What the threads of a search share: the best candidate so far, and the time.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::{Candidate, Judge};
use crate::backend::{Event, Options};

/// The share of the time that covering gets before its pace is judged.
const BENEFIT_OF_THE_DOUBT: f64 = 0.25;

pub struct Clock<'a> {
    options: &'a Options,
    started: Instant,
    limit: Duration,
}

impl<'a> Clock<'a> {
    pub fn start(options: &'a Options, limit: Duration) -> Self {
        Self { options, started: Instant::now(), limit }
    }

    /// The share of the time limit that has passed.
    pub fn used(&self) -> f64 {
        self.started.elapsed().as_secs_f64() / self.limit.as_secs_f64().max(1e-9)
    }

    pub fn is_up(&self) -> bool {
        self.used() >= 1.0 || self.options.is_stopped()
    }

    /// Reports progress through the time limit.
    pub fn tick(&self) {
        self.options.tell(Event::Progress { done: (self.used().min(1.0) * 1000.0) as u64, total: 1000 });
    }
}

pub struct Contest<'a, J: Judge + ?Sized> {
    pub clock: Clock<'a>,
    best: Mutex<Option<(J::Score, Candidate)>>,
    /// The number of slices, and the share of the time used when covering them began.
    covering: OnceLock<(u64, f64)>,
    covered: AtomicU64,
}

impl<'a, J: Judge + ?Sized> Contest<'a, J> {
    pub fn new(clock: Clock<'a>) -> Self {
        Self { clock, best: Mutex::new(None), covering: OnceLock::new(), covered: AtomicU64::new(0) }
    }

    fn best(&self) -> MutexGuard<'_, Option<(J::Score, Candidate)>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn leader(&self) -> Option<(J::Score, Candidate)> {
        self.best().clone()
    }

    pub fn winner(&self) -> Option<Candidate> {
        self.leader().map(|(_, candidate)| candidate)
    }

    pub fn enter(&self, score: &J::Score, candidate: &[u64]) {
        let mut best = self.best();
        if best.as_ref().is_none_or(|(best, leader)| (score, candidate) < (best, leader)) {
            *best = Some((score.clone(), candidate.into()));
            self.clock.options.tell(Event::Best(J::figure(score)));
        }
    }

    /// Scores `candidate` and enters it.
    pub fn try_out(&self, judge: &J, candidate: &[u64]) -> Option<J::Score> {
        judge.score(candidate).inspect(|score| self.enter(score, candidate))
    }

    pub fn begin_covering(&self, slices: u64) {
        self.covering.get_or_init(|| (slices, self.clock.used()));
    }

    pub fn slice_covered(&self) {
        let done = self.covered.fetch_add(1, Relaxed) + 1;
        self.clock
            .options
            .tell(Event::Progress { done, total: self.covering.get().map_or(done, |&(slices, _)| slices) });
    }

    pub fn is_covered(&self) -> bool {
        self.covering.get().is_some_and(|&(slices, _)| self.covered.load(Relaxed) == slices)
    }

    /// Whether time is up, or will be long before the last slice at the pace so far.
    pub fn should_stop_covering(&self) -> bool {
        let too_slow = |&(slices, began): &(u64, f64)| {
            let spent = self.clock.used() - began;
            spent > BENEFIT_OF_THE_DOUBT
                && spent * slices as f64 > 1.5 * (1.0 - began) * self.covered.load(Relaxed) as f64
        };
        self.clock.is_up() || self.covering.get().is_some_and(too_slow)
    }
}
