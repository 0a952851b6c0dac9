//! `deckmath merge`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use deckmath::part::{Finding, Part, Task};
use deckmath::{Diagnostic, WorkShare};

use super::claims::{Role, claim};
use super::distribution::{Counted, Method};
use super::failure::{Failure, Result, tell};
use super::faro::{Swept, density, stream_rows};
use super::flags::JobFlags;
use super::long_run::read_part;
use super::output::{Format, Output, OutputFlags};
use super::plot::{Plot, PlotFlags};

#[derive(Args)]
pub struct Arguments {
    /// Every shard of one job, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
    #[command(flatten, next_help_heading = "For the rows of a sweep")]
    job: JobFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        self.files.iter().try_for_each(|file| claim(file, Role::Input))?;
        let (output, plot) = (self.output.open()?, self.plot.open()?);
        let whole = Part::merge(
            self.files.iter().map(|path| Ok::<_, Diagnostic>((path.display().to_string(), read_part(path)?))),
        )?;
        present(&whole, &[], &output, plot, |out| self.rows(&whole, out))
    }

    /// A shard keeps a sweep's sums, not its rows. They are worked out again and held to the sums.
    fn rows(&self, whole: &Part, out: &mut dyn Write) -> Result {
        let Finding::Orders(merged) = whole.finding()? else { return Ok(()) };
        tell("note: shards hold sums, not rows; sweeping again for the CSV");
        match stream_rows(merged.sizes.clone(), merged.shuffle, self.job.options()?, out)?.summary == merged {
            true => Ok(()),
            false => Err(Failure::Other("the rows do not add up to what the shards hold".into())),
        }
    }
}

/// Reports a finished job just as a run in one piece would. `rows` writes a sweep's CSV.
pub fn present(
    whole: &Part,
    stints: &[WorkShare],
    output: &Output,
    plot: Option<Plot>,
    rows: impl FnOnce(&mut dyn Write) -> Result,
) -> Result {
    match whole.finding()? {
        Finding::Counts(scenario, distribution) => {
            let method = match *whole.task() {
                Task::Simulate(_, draws, seed) => Method::Simulate { draws, seed, stints },
                _ => Method::Enumerate(stints),
            };
            Counted { scenario, distribution: &distribution, method }.write(output, plot)
        }
        Finding::Orders(summary) => {
            plot.iter().try_for_each(|plot| plot.save(density::draw(&summary)))?;
            if output.format == Format::Csv {
                output.write(rows)
            } else {
                output.report(&Swept { summary: &summary, stints })
            }
        }
    }
}
