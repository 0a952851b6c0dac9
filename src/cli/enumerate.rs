//! `deckmath enumerate`

use clap::Args;
use deckmath::part::Task;

use super::distribution::{Counted, Method};
use super::failure::Result;
use super::flags::{JobFlags, ScenarioFlags};
use super::long_run::LongRunFlags;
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
    #[arg(long, conflicts_with_all = ["plot", "checkpoint", "shard"])]
    emit_wgsl: bool,
    #[command(flatten)]
    long_run: LongRunFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let scenario = self.scenario.load()?;
        let (output, plot) = (self.output.open()?, self.plot.open()?);
        if self.emit_wgsl {
            let wgsl = deckmath::enumerate_wgsl(&scenario)?;
            return output.write(|out| Ok(out.write_all(wgsl.as_bytes())?));
        }
        if self.long_run.is_used() {
            return self.long_run.run(Task::Enumerate(scenario), self.job.options()?, &output, plot);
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
