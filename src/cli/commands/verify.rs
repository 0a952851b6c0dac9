//! `verify`

use std::time::Duration;

use clap::Args;
use deckmath::report::verify::Verification;

use crate::cli::failure::Result;
use crate::cli::flags::{JobFlags, ScenarioFlags, SeedFlag, positive, seconds};
use crate::cli::output::OutputFlags;
use crate::cli::progress::watched;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// How many random states each simulation plays
    #[arg(long, value_name = "N", default_value = "1e7", value_parser = positive)]
    draws: u64,
    #[command(flatten)]
    seed: SeedFlag,
    /// Skip a run that takes longer, or is estimated to
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (scenario, output) = (self.scenario.load()?, self.output.open()?);
        let (seed, options) = (self.seed.announced(), self.job.options()?.time_limit(self.time_limit));
        let checks = watched(options, "", |options| scenario.verify(self.draws, seed, options))?;
        let verification = Verification { scenario, seed, checks };
        output.report(&verification)?;
        Ok(verification.conclusion().map(drop)?)
    }
}
