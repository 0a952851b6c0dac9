//! An answer by whichever method can give one.

use std::time::Duration;

use web_time::Instant;

use super::Run;
use crate::backend::Options;
use crate::base::{ErrorKind, Result};
use crate::language::Scenario;

/// What visiting every state may be expected to take, before an estimate is given instead.
const PATIENCE: Duration = Duration::from_secs(60);

/// A distribution, and how it was come by.
#[derive(Clone, Debug)]
pub struct Reckoning {
    /// With no work shares if it is from [`Scenario::exact`].
    pub run: Run,
    /// The draws and the seed, if it is an estimate.
    pub sample: Option<(u64, u64)>,
    /// With the methods that gave up.
    pub took: Duration,
}

impl Scenario {
    /// By [`Self::exact`], or by [`Self::enumerate`] where that gives up.
    #[doc(hidden)]
    pub fn count_exactly(&self, options: &Options) -> Result<Reckoning> {
        let (options, started) = (&options.start(), Instant::now());
        let run = match self.exact(options) {
            Err(error) if error.kind() == ErrorKind::Limit && !self.has_choices() => {
                options
                    .watch
                    .note(format!("{} is too large for `exact`; enumerating it", self.source().name()));
                self.enumerate(options)?
            }
            counted => Run { distribution: counted?, stints: Vec::new() },
        };
        Ok(Reckoning { run, sample: None, took: started.elapsed() })
    }

    /// Exactly if a method can finish, and else from so many `draws`. A time limit holds for each method.
    #[doc(hidden)]
    pub fn answer(&self, draws: u64, seed: u64, options: &Options) -> Result<Reckoning> {
        let (started, limit) = (Instant::now(), options.watch.limit());
        let within = |limit: Option<Duration>| limit.into_iter().fold(options.clone(), Options::time_limit);
        let answer = |run: Run, sample| Reckoning { run, sample, took: started.elapsed() };
        let refusal = match self.exact(&within(limit)) {
            Err(error) if error.kind().is_limit() && !self.has_choices() => error,
            counted => return Ok(answer(Run { distribution: counted?, stints: Vec::new() }, None)),
        };
        match self.enumerate(&within(limit.or(Some(PATIENCE)))) {
            Err(error) if error.kind().is_limit() => {}
            counted => return Ok(answer(counted?, None)),
        }
        options
            .watch
            .note(format!("no exact method can finish, so this is an estimate; {}", refusal.message()));
        Ok(answer(self.simulate(draws, seed, &within(limit))?, Some((draws, seed))))
    }
}
