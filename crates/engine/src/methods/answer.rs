//! An answer by whichever method can give one.

use deckmath_backend::Terms;
use std::time::Duration;

use web_time::Instant;

use super::Run;
use crate::Scenario;
use deckmath_backend::Options;
use deckmath_base::{ErrorKind, Result};

/// What visiting every state may be expected to take, before an estimate is given instead.
const PATIENCE: Duration = Duration::from_secs(60);

/// The share of a time limit that the exact methods may use. The rest is kept for an estimate.
const FOR_EXACT_METHODS: f64 = 0.7;
/// What an estimate may be expected to take, unless its draws are given.
const FOR_AN_ESTIMATE: Duration = Duration::from_secs(5);

/// A distribution, and how it was come by.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// With no work shares if it is from [`Scenario::exact`].
    pub run: Run,
    /// The draws and the seed, if it is an estimate.
    pub sample: Option<(u64, u64)>,
    /// With the methods that gave up.
    pub took: Duration,
}

impl Scenario {
    /// By [`Self::exact`], or by [`Self::enumerate`] where that gives up.
    pub fn count_exactly(&self, options: &Options) -> Result<Answer> {
        let options = &options.start();
        let started = Instant::now();
        let run = match self.exact(options) {
            Err(error) if error.kind() == ErrorKind::Limit && self.require_enumerable().is_ok() => {
                options
                    .watch()
                    .note(format!("{} is past the limits of `exact`; enumerating it", self.source().name()));
                self.enumerate(options)?
            }
            counted => Run { distribution: counted?, stints: Vec::new() },
        };
        Ok(Answer { run, sample: None, took: started.elapsed() })
    }

    /// Exactly if a method is expected to finish, and else from so many `draws`: by default, those of a few seconds.
    pub fn answer(&self, draws: Option<u64>, seed: u64, options: &Options) -> Result<Answer> {
        self.answer_in(1.0, draws, seed, options)
    }

    /// The same, planned to take that `share` of the time that is left.
    pub(crate) fn answer_in(
        &self,
        share: f64,
        draws: Option<u64>,
        seed: u64,
        options: &Options,
    ) -> Result<Answer> {
        let started = Instant::now();
        let options = &options.start();
        let planned = options.share(share);
        let exactly = options.share(share * FOR_EXACT_METHODS).with_fallback();
        let answer = |run: Run, sample| Answer { run, sample, took: started.elapsed() };
        // With no strategy there is nothing to simulate, so best play has all of the time.
        let refusal = match self.exact(if self.has_choices() { options } else { &exactly }) {
            Err(error) if error.kind().is_limit() && !self.has_choices() => error,
            counted => return Ok(answer(Run { distribution: counted?, stints: Vec::new() }, None)),
        };
        let patiently =
            if options.watch().limit().is_some() { exactly } else { exactly.time_limit(PATIENCE) };
        match patiently.watch().check().and_then(|()| self.enumerate(&patiently)) {
            Err(error) if error.kind().is_limit() => {}
            counted => return Ok(answer(counted?, None)),
        }
        options.watch().note(format!(
            "this is an estimate, as no exact method is expected to finish within the limits; {}",
            refusal.message()
        ));
        refusal.help().iter().take(self.is_game().into()).for_each(|cause| options.watch().note(cause));
        let time = FOR_AN_ESTIMATE.min(planned.watch().time_left() / 3);
        let draws = draws.map_or_else(|| self.draws_within(time, options), Ok)?;
        Ok(answer(self.simulate(draws, seed, options)?, Some((draws, seed))))
    }
}
