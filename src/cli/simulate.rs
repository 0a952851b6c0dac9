//! `deckmath simulate`

use clap::Args;

use super::distribution::{Counted, Method};
use super::failure::Result;
use super::flags::{JobFlags, ScenarioFlags, SeedFlag, positive};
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
}

impl Arguments {
    pub fn run(self) -> Result {
        let scenario = self.scenario.load()?;
        let (output, plot) = (self.output.open(self.scenario.inputs())?, self.plot.open()?);
        let (draws, seed) = (self.draws, self.seed.announced());
        let run = watched(self.job.options()?, "draws", |options| {
            deckmath::simulate(&scenario, draws, seed, options)
        })?;
        let method = Method::Simulate { draws, seed, stints: &run.stints };
        Counted { scenario: &scenario, distribution: &run.distribution, method }.write(&output, plot)
    }
}
