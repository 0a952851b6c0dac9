//! `deckmath exact`

use std::time::Instant;

use clap::Args;

use super::distribution::{Counted, Method};
use super::failure::Result;
use super::flags::{ScenarioFlags, ThreadFlags};
use super::output::OutputFlags;
use super::plot::PlotFlags;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    // Accepted so that scripts can treat all methods alike; `exact` uses one thread.
    #[command(flatten)]
    _threads: ThreadFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let scenario = self.scenario.load()?;
        let (output, plot) = (self.output.open()?, self.plot.open()?);
        let started = Instant::now();
        let distribution = &deckmath::exact(&scenario)?;
        Counted { scenario: &scenario, distribution, method: Method::Exact(started.elapsed()) }
            .write(&output, plot)
    }
}
