//! Counting by visiting every state.

mod cpu;
mod gpu;
mod hands;
mod layout;

pub use self::hands::HandGroups;
use crate::backend::gpu::Device;
use crate::backend::{Engine, Job, Options, job};
use crate::base::{Count, ErrorKind, Result, Watch, limits};
use crate::language::Scenario;
use crate::methods::{Distribution, Run};
use crate::program::{Numbering, Program, Space};

impl Scenario {
    /// Visits every state and counts the outcomes. Where the rules provably ignore the order of some
    /// positions, it visits each hand once and multiplies, unless told to be [`Options::ordered`].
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
        let options = &options.start();
        let groups = self.hand_groups(options)?;
        let job = Enumeration::new(self, &groups)?;
        let mut counts = job.empty_tally();
        let stints = job::run(&job, 0..job.numbering.size, &mut counts, options, &mut |_, _| Ok(()))?;
        Ok(Run { distribution: distribution(self, &groups, &counts), stints })
    }

    /// The groups of positions whose order [`Self::enumerate`] would ignore.
    #[doc(hidden)]
    pub fn hand_groups(&self, options: &Options) -> Result<HandGroups> {
        if options.ordered {
            Ok(HandGroups::default())
        } else {
            HandGroups::of(&Program::new(self), &options.watch)
        }
    }

    /// The shader that [`Self::enumerate`] would run.
    #[doc(hidden)]
    pub fn wgsl(&self, options: &Options) -> Result<String> {
        let job = Enumeration::new(self, &self.hand_groups(options)?)?;
        Ok(gpu::generate(&job.program, &job.numbering, &options.watch)?.1.wgsl)
    }
}

/// From the count of hands in each bin.
pub fn distribution(scenario: &Scenario, groups: &HandGroups, bins: &[u64]) -> Distribution {
    let orderings = groups.orderings().0;
    Distribution::new(
        scenario,
        (scenario.outcomes.range.lo..).zip(bins.iter().map(|&hands| Count(&orderings * hands))),
    )
}

pub struct Enumeration {
    /// With its positions in the order of the numbering.
    program: Program,
    numbering: Numbering,
}

impl Enumeration {
    pub fn new(scenario: &Scenario, groups: &HandGroups) -> Result<Self> {
        let (numbering, program) = (Self::numbering(scenario, groups)?, Program::new(scenario));
        let program = if groups.is_empty() {
            program
        } else {
            program.with_positions(&groups.arranged(&program.space).0)
        };
        Ok(Self { program, numbering })
    }

    /// Of what is visited, if the scenario is within the limits.
    pub fn numbering(scenario: &Scenario, groups: &HandGroups) -> Result<Numbering> {
        let past = |limit: String| ErrorKind::Limit.says(limit).with_help(Self::FASTER_ROUTE);
        let (cards, most) = (scenario.deck.len(), limits::ENUMERATE_DECK);
        if cards > most {
            return Err(past(format!(
                "`enumerate` takes decks of at most {most} cards, and this has {cards}"
            )));
        }
        let space = Space::of(scenario);
        Numbering::new(&space.radixes, &groups.arranged(&space).1).ok_or_else(|| {
            let to_visit = Count(space.size() / groups.orderings().0).roughly();
            past(format!("`enumerate` visits fewer than 2^64 states, and this has {to_visit} to visit"))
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
        Ok(Box::new(cpu::Blocks::new(&self.program, &self.numbering, watch)?))
    }

    fn gpu(&self, device: Device, watch: &Watch) -> Result<Box<dyn Engine<Vec<u64>> + '_>> {
        let (rows, module) = gpu::generate(&self.program, &self.numbering, watch)?;
        Ok(Box::new(rows.engine(&self.program, module, device, watch)?))
    }
}

#[cfg(test)]
mod tests;
