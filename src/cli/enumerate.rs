//! `deckmath enumerate`

use clap::Args;

use super::distribution::{Counted, Method};
use super::failure::Result;
use super::flags::{JobFlags, ScenarioFlags};
use super::output::OutputFlags;
use super::plot::PlotFlags;
use super::progress::watched;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
    /// Print the generated shader instead of running it
    #[arg(long)]
    emit_wgsl: bool,
}

impl Arguments {
    pub fn run(self) -> Result {
        let scenario = self.scenario.load()?;
        let (output, plot) = (self.output.open(self.scenario.inputs())?, self.plot.open()?);
        if self.emit_wgsl {
            let wgsl = deckmath::enumerate_wgsl(&scenario)?;
            return output.write(|out| Ok(out.write_all(wgsl.as_bytes())?));
        }
        let run = watched(self.job.options()?, "states", |options| deckmath::enumerate(&scenario, options))?;
        Counted {
            scenario: &scenario,
            distribution: &run.distribution,
            method: Method::Enumerate(&run.stints),
        }
        .write(&output, plot)
    }
}
