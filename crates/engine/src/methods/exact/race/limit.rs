//! When a race is lost.
//!
//! It goes as it would with no limit, so that whatever can finish within the limit does. A plan is given up only when a [`survey`]
//! shows that it needs more, when its forecast is further over than any was seen to err, or when the limit has really been spent, both
//! as counted and by the clock.

use super::{Race, Runner};
use crate::methods::exact::attempt::Endings;
use crate::methods::exact::budget::{Budget, DOUBT, Overrun, seconds_of};
use crate::methods::exact::{crew, survey};

/// A forecast is seldom this many times too high.
const FAR_OVER: f64 = 8.0;
/// The wildest was 40 times too high, with a hundredth of the work done. Later ones are within 10.
const HOPELESS: f64 = 100.0;

impl<'a> Race<'a> {
    /// For a caller that `has_fallback`, a forecast far over `most_work` is enough to give up.
    pub fn run_to_the_limit(&mut self, most_work: f64, has_fallback: bool) -> Result<Endings<'a>, Overrun> {
        crew::within(|| {
            loop {
                if let Some(endings) = self.line_up(f64::INFINITY)? {
                    return Ok(endings);
                }
                if self.runners.iter().any(|runner| runner.cost() <= most_work) {
                    self.take_turn(f64::INFINITY, most_work)?;
                    continue;
                }
                let seconds = self.started.elapsed().as_secs_f64() * crew::threads() as f64;
                let work_left = most_work - self.spent.min(seconds / seconds_of(1.0));
                let leader = &self.runners[0];
                let times_over = leader.forecast() / most_work;
                let has_settled =
                    leader.attempt.as_ref().is_none_or(|own| HOPELESS * own.work() as f64 > most_work);
                let is_lost = has_fallback && times_over > FAR_OVER || has_settled && times_over > HOPELESS;
                match leader.least {
                    _ if work_left <= 0.0 || is_lost => self.give_up_the_leader(),
                    None if times_over > HOPELESS => self.take_turn(f64::INFINITY, work_left)?,
                    None => self.survey_the_leader(DOUBT * most_work)?,
                    Some(least) if least >= DOUBT * most_work => self.give_up_the_leader(),
                    Some(_) => self.take_turn(f64::INFINITY, work_left)?,
                }
            }
        })
    }

    fn give_up_the_leader(&mut self) {
        let forecast = self.runners.remove(0).forecast().max(self.spent);
        self.setback.forecast = Some(forecast.min(self.setback.forecast.unwrap_or(forecast)));
    }

    fn survey_the_leader(&mut self, sought: f64) -> Result<(), Overrun> {
        let held = self.runners.iter().map(Runner::bytes).sum();
        let budget = Budget { work: u64::MAX, bytes: self.most_bytes, watch: self.watch }.less(0, held);
        let leader = &mut self.runners[0];
        leader.least = Some(survey::least_work(self.program, self.reductions, leader.plan, sought, budget)?);
        Ok(())
    }
}
