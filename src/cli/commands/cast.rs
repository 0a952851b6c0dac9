//! `cast`

use clap::Args;
use deckmath::report::cast::Reading;

use crate::cli::failure::Result;
use crate::cli::flags::{ScenarioFlags, SeedFlag};
use crate::cli::output::OutputFlags;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// The cards that were dealt, first to last, by number or name; r marks a reversed one
    #[arg(long, value_name = "8,3r,...", allow_hyphen_values = true)]
    cards: Option<String>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let scenario = self.scenario.load()?;
        let output = self.output.open()?;
        let seed = self.seed.or_random();
        let cast = deckmath::cast(&scenario, self.cards.as_deref(), seed)?;
        output.report(&Reading { scenario, seed: cast.seeded.then_some(seed), cast })
    }
}
