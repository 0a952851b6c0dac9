//! Counting by visiting every state.

mod cpu;
mod gpu;
mod layout;

use crate::backend::{Engine, Job, Options, job};
use crate::base::{ErrorKind, Result, Watch, limits};
use crate::language::Scenario;
use crate::methods::{Distribution, Run};
use crate::program::Program;

impl Scenario {
    /// Visits every state of `scenario` and counts the outcomes.
    ///
    /// ```
    /// use deckmath::{Options, Outcome, Scenario};
    ///
    /// let pair: Scenario = "deck 1..13 times 4\n draw 2\n outcome card[1] == card[2]".parse()?;
    /// let run = pair.enumerate(&Options::default())?;
    /// assert_eq!(run.distribution.probability(&Outcome::Boolean(true)).unwrap().to_string(), "1/17");
    /// # Ok::<(), deckmath::Diagnostic>(())
    /// ```
    pub fn enumerate(&self, options: &Options) -> Result<Run> {
        let job = Enumeration::new(self)?;
        let mut counts = job.empty_tally();
        let stints = job::run(&job, 0..job.states, &mut counts, options, &mut |_, _| Ok(()))?;
        Ok(Run { distribution: Distribution::from_bins(self, &counts), stints })
    }
}

pub fn wgsl(scenario: &Scenario) -> Result<String> {
    Ok(gpu::Rows::generate(&Enumeration::new(scenario)?.program)?.1.wgsl)
}

pub struct Enumeration {
    program: Program,
    pub states: u64,
}

impl Enumeration {
    pub fn new(scenario: &Scenario) -> Result<Self> {
        Ok(Self { states: Self::states(scenario)?, program: Program::new(scenario) })
    }

    /// How many states there are, if the scenario is within the limits.
    pub fn states(scenario: &Scenario) -> Result<u64> {
        let past = |limit: String| ErrorKind::Limit.says(limit).with_help(Self::FASTER_ROUTE);
        let (cards, most) = (scenario.deck.len(), limits::ENUMERATE_DECK);
        if cards > most {
            return Err(past(format!(
                "`enumerate` takes decks of at most {most} cards, and this has {cards}"
            )));
        }
        let states = scenario.states();
        states.to_u64().ok_or_else(|| {
            past(format!("`enumerate` takes fewer than 2^64 states, and this has {}", states.roughly()))
        })
    }
}

impl Job for Enumeration {
    /// The count in each bin.
    type Tally = Vec<u64>;
    const FASTER_ROUTE: &str = "`exact` may answer at once, and `simulate` can estimate it";

    fn empty_tally(&self) -> Vec<u64> {
        vec![0; self.program.bins]
    }

    fn cpu(&self, watch: &Watch) -> Result<Box<dyn Engine<Vec<u64>> + '_>> {
        Ok(Box::new(cpu::Blocks::new(&self.program, watch)?))
    }

    fn gpu(
        &self,
        device: crate::backend::gpu::Device,
        watch: &Watch,
    ) -> Result<Box<dyn Engine<Vec<u64>> + '_>> {
        let (rows, module) = gpu::Rows::generate(&self.program)?;
        Ok(Box::new(rows.engine(module, device, watch)?))
    }
}

#[cfg(test)]
mod tests;
