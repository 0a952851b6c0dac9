//! Chooses among plans by trying them.
//!
//! Every plan gives the same counts, but one may take milliseconds and another years, and no bound says in advance
//! which merges well. A few steps usually show it. So the plans race: the one with the lowest forecast takes the
//! next step, on a budget near the cost of its closest rival. A plan that blows up is left part of the way through
//! its first large step, so a wrong guess costs about as much as the right plan does, not as much as the wrong one.
//!
//! With two plans, and work in millions:
//!
//! ```text
//! turn   runs   its forecast after   why it ran
//! 1      A      60                   it is the likelier, and B waits at its head start of 0.4
//! 2      B      9                    0.4 is below 60
//! 3      B      200                  9 is below 60; but this step swells its layer
//! 4…     A      55, 58, finished     60 is below 200
//! ```
//! B keeps its layer while it waits, and goes on from there if A slips behind. Work is counted and never timed, so
//! on one thread the same plan always wins. Several may do a little of the same work twice, which can tip a close race.

mod limit;

use web_time::Instant;

use super::attempt::{Attempt, Endings};
use super::budget::{Budget, Overrun};
use super::crew;
use super::plan::Plan;
use super::reductions::Reductions;
use super::steps::Breadth;
use crate::program::Program;
use deckmath_base::Watch;

/// The work that each plan may do before the next is even begun. Most scenarios are finished by then.
const HEAD_START: f64 = 400_000.0;
/// Below this forecast, trying another plan would cost more than it could save.
const SHORT: f64 = 5e6;
/// Early forecasts are wild, so a plan is doubted on one of at most this many times the work behind it.
const TRUST_TO_DOUBT: f64 = 250.0;
/// It waits for a rival only on one of this many. Some plans swell early and then level off.
const TRUST_TO_WAIT: f64 = 50.0;
/// How much of the work that is done is written off. The rest counts, so that a forecast that keeps slipping loses
/// the lead.
const SUNK: f64 = 0.75;
/// By how much a budget exceeds what it is set against. Budgets that double waste no more than the last one.
const MARGIN: f64 = 2.0;
/// A plan that is far behind may keep one part in so many of the memory.
const WAITING_SHARE: usize = 16;
/// If the others hold less than one part in so many, the leader's lack of memory is its own fault.
const CROWDING_SHARE: usize = 8;
/// Most races are over before it would pay to move to another thread.
const WORTH_THREADS: f64 = 2e6;
/// Less work than this is over before a progress bar could be read.
const WORTH_SHOWING: u64 = 20_000_000;

pub struct Race<'a> {
    program: &'a Program,
    reductions: &'a Reductions,
    /// The leader first.
    runners: Vec<Runner<'a>>,
    watch: &'a Watch,
    most_bytes: usize,
    progress: f64,
    /// By all plans together.
    pub spent: f64,
    started: Instant,
    pub setback: Setback,
}

/// How the leader stood after its last turn, which a refusal reports.
#[derive(Clone, Copy, Default)]
pub struct Setback {
    pub breadth: Breadth,
    pub lacks_memory: bool,
    /// The least work that was expected of any plan that was given up for its work.
    pub forecast: Option<f64>,
}

struct Runner<'a> {
    plan: &'a Plan,
    attempt: Option<Attempt<'a>>,
    /// What it is taken to cost, while it has no attempt that could say.
    assumed: f64,
    /// What its next step is taken to cost at least, if that ran out of work.
    retry: f64,
    /// The least that it takes, by a survey, once there has been one.
    least: Option<f64>,
}

impl Runner<'_> {
    fn cost(&self) -> f64 {
        self.cost_trusting(TRUST_TO_DOUBT)
    }

    fn forecast(&self) -> f64 {
        self.attempt
            .as_ref()
            .map_or(self.assumed, Attempt::forecast)
            .max(self.retry)
            .max(self.least.unwrap_or(0.0))
    }

    /// The runner with the lowest goes next.
    fn rank(&self, most_work: f64) -> f64 {
        if self.cost() > most_work { f64::INFINITY } else { self.cost_trusting(TRUST_TO_WAIT) }
    }

    fn cost_trusting(&self, trust: f64) -> f64 {
        let cost = self.attempt.as_ref().map_or(self.assumed, |attempt| {
            let forecast = attempt.forecast();
            let done = attempt.work() as f64;
            if forecast < SHORT || attempt.is_finished() {
                0.0
            } else {
                (forecast - SUNK * done).min(trust * done)
            }
        });
        cost.max(self.retry)
    }

    fn bytes(&self) -> usize {
        self.attempt.as_ref().map_or(0, Attempt::bytes)
    }

    /// Gives up its memory. It starts again if it should lead once more.
    fn evict(&mut self) {
        self.assumed = self.cost();
        self.attempt = None;
    }
}

impl<'a> Race<'a> {
    /// The likeliest of the `plans` comes first.
    pub fn new(
        program: &'a Program,
        reductions: &'a Reductions,
        plans: &'a [Plan],
        most_bytes: usize,
        watch: &'a Watch,
    ) -> Self {
        let runner = |(place, plan)| Runner {
            plan,
            attempt: None,
            assumed: f64::from(place) * HEAD_START,
            retry: 0.0,
            least: None,
        };
        let runners = (0_u32..).zip(plans).map(runner).collect();
        Self {
            program,
            reductions,
            runners,
            watch,
            most_bytes,
            progress: 0.0,
            spent: 0.0,
            started: Instant::now(),
            setback: Setback::default(),
        }
    }

    /// Goes on until a plan finishes, or none is expected to for less than `most_work`. It can then be run again
    /// with more.
    pub fn run(&mut self, most_work: f64) -> Result<Endings<'a>, Overrun> {
        match self.run_until(most_work, WORTH_THREADS).transpose() {
            Some(ended) => ended,
            None => crew::within(|| self.run_until(most_work, f64::INFINITY))?.ok_or(Overrun::Work),
        }
    }

    /// `None` once so much has been `spent`.
    fn run_until(&mut self, most_work: f64, spent: f64) -> Result<Option<Endings<'a>>, Overrun> {
        loop {
            if let Some(endings) = self.line_up(most_work)? {
                return Ok(Some(endings));
            }
            if self.runners[0].cost() > most_work {
                return Err(Overrun::Work);
            }
            if self.spent >= spent {
                return Ok(None);
            }
            self.take_turn(most_work, most_work)?;
        }
    }

    /// Puts the leader first, and gives its endings if it has finished. Plans that cost over `most_work` come last.
    fn line_up(&mut self, most_work: f64) -> Result<Option<Endings<'a>>, Overrun> {
        self.runners.sort_by(|a, b| a.rank(most_work).total_cmp(&b.rank(most_work)));
        let leader = self.runners.first_mut().ok_or(Overrun::Memory)?;
        Ok(leader.attempt.take_if(|attempt| attempt.is_finished()).map(Attempt::finish))
    }

    /// Of at most `most_now`, in a race for `most_work`. It fails only if the watch does.
    fn take_turn(&mut self, most_work: f64, most_now: f64) -> Result<(), Overrun> {
        let (leader, others) = self.runners.split_first_mut().expect("there is a leader");
        let rival = others.first().map_or(most_work, |next| next.rank(most_work)).min(most_work);
        for other in others.iter_mut() {
            if other.bytes() > self.most_bytes / WAITING_SHARE && other.cost() > MARGIN * leader.cost() {
                other.evict();
            }
        }
        let held: usize = others.iter().map(Runner::bytes).sum();

        let attempt =
            leader.attempt.get_or_insert_with(|| Attempt::new(self.program, self.reductions, leader.plan));
        if attempt.is_finished() {
            return Ok(());
        }
        let forecast = attempt.forecast();
        let done = attempt.work() as f64;
        let work = allowance(forecast, done, rival).min(most_now.max(HEAD_START));
        let bytes = self.most_bytes.saturating_sub(held);
        let stepped = attempt.advance(Budget { work: work as u64, bytes, watch: self.watch });
        let lacks_memory = stepped == Err(Overrun::Memory) || attempt.has_halved();
        self.setback = Setback { breadth: attempt.breadth(), lacks_memory, ..self.setback };
        self.spent += attempt.work() as f64 - done;

        match stepped {
            Err(Overrun::Watch) => return stepped,
            Err(Overrun::Memory) if held > self.most_bytes / CROWDING_SHARE => {
                others.iter_mut().for_each(Runner::evict)
            }
            Err(Overrun::Memory) => _ = self.runners.remove(0),
            Err(Overrun::Work) => leader.retry = MARGIN * work,
            Ok(()) => {
                leader.retry = 0.0;
                let progress = done / forecast.max(1.0);
                // Forecasts move both ways, but a progress bar should not.
                if progress > self.progress && attempt.work() > WORTH_SHOWING {
                    self.progress = progress;
                    self.watch.share_done(progress);
                }
            }
        }
        Ok(())
    }
}

/// The work that one step may take. A leader that expects to finish before its `rival` would may bet on that. Any
/// other gets enough to learn more about itself.
fn allowance(forecast: f64, done: f64, rival: f64) -> f64 {
    let to_learn = MARGIN * done + HEAD_START;
    if forecast - done <= rival { to_learn.max(MARGIN * rival) } else { to_learn }
}
