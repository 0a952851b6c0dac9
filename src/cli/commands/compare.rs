//! `compare`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use deckmath::report::comparison::{Comparison, MOST_SERIES};
use deckmath::report::{Counts, Method};
use deckmath::{Scenario, Setting};

use crate::cli::failure::{Failure, Result};
use crate::cli::files::EncodingFlag;
use crate::cli::flags::{JobFlags, TimeLimitFlag, warned};
use crate::cli::output::PlotFlags;
use crate::cli::progress::watched;

#[derive(Args)]
pub struct Arguments {
    /// Built-in names or paths
    #[arg(required = true)]
    scenarios: Vec<PathBuf>,
    /// Give a param another value, in each scenario that has it
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<Setting>,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    output: PlotFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (scenarios, output) = (self.load()?, self.output.open()?);
        if output.has_plot() && scenarios.len() > MOST_SERIES {
            return Err(Failure::bad_input(format!("--plot can tell at most {MOST_SERIES} scenarios apart")));
        }
        let (options, mut runs) = (self.time_limit.apply(self.job.options()?), Vec::new());
        for scenario in &scenarios {
            let started = Instant::now();
            runs.push((
                watched(options.clone(), "", |options| scenario.count_exactly(options))?,
                started.elapsed(),
            ));
        }
        let counts = scenarios.iter().zip(&runs).map(|(scenario, (run, took))| {
            let method =
                if run.stints.is_empty() { Method::Exact(*took) } else { Method::Enumerate(&run.stints) };
            Counts::new(scenario, &run.distribution, method)
        });
        output.report(&Comparison(counts.collect()))
    }

    fn load(&self) -> Result<Vec<Scenario>> {
        if self.scenarios.iter().filter(|&name| name == "-").count() > 1 {
            return Err(Failure::bad_input("`-` is given twice, but stdin can be read only once"));
        }
        let plain =
            self.scenarios.iter().map(|name| self.encoding.scenario(self.encoding.source(name)?, &[]));
        let plain = plain.collect::<Result<Vec<Scenario>>>()?;
        if let Some(unused) = self
            .settings
            .iter()
            .find(|setting| !plain.iter().any(|scenario| scenario.declares(setting.name())))
        {
            return Err(Failure::bad_input(format!(
                "none of these scenarios has a param `{}` to set",
                unused.name()
            )));
        }
        let own_settings = |scenario: &Scenario| {
            Vec::from_iter(self.settings.iter().filter(|setting| scenario.declares(setting.name())).cloned())
        };
        plain
            .iter()
            .map(|scenario| Ok(warned(Scenario::new(scenario.source().clone(), &own_settings(scenario))?)))
            .collect()
    }
}
