//! `deckmath simulate`

use clap::Args;
use deckmath::part::{Part, Task};

use super::distribution::{Counted, Method};
use super::failure::{Failure, Result};
use super::flags::{JobFlags, ScenarioFlags, SeedFlag, positive};
use super::long_run::LongRunFlags;
use super::output::OutputFlags;
use super::plot::PlotFlags;
use super::progress::watched;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// How many random states to play
    #[arg(long, value_name = "N", default_value = "1e7", value_parser = positive)]
    draws: u64,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
    #[command(flatten)]
    long_run: LongRunFlags,
}

impl Arguments {
    /// A run that is resumed goes on with the seed that it began with.
    fn seed(&self) -> Result<u64> {
        match (self.seed.seed, self.long_run.saved()?.as_ref().map(Part::task)) {
            (None, _) if self.long_run.shard.is_some() => {
                Err(Failure::BadInput("--shard needs --seed, the same for every shard".into()))
            }
            (None, Some(&Task::Simulate(_, _, seed))) => Ok(seed),
            _ => Ok(self.seed.announced()),
        }
    }

    pub fn run(self) -> Result {
        let scenario = self.scenario.load()?;
        let (output, plot) = (self.output.open()?, self.plot.open()?);
        let (draws, seed) = (self.draws, self.seed()?);
        if self.long_run.is_used() {
            return self.long_run.run(
                Task::Simulate(scenario, draws, seed),
                self.job.options()?,
                &output,
                plot,
            );
        }
        let run = watched(self.job.options()?, "draws", |options| {
            deckmath::simulate(&scenario, draws, seed, options)
        })?;
        let method = Method::Simulate { draws, seed, stints: &run.stints };
        Counted { scenario: &scenario, distribution: &run.distribution, method }.write(&output, plot)
    }
}
