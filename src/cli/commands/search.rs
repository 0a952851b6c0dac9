//! `search`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use deckmath::report::Format;
use deckmath::report::search::Searched;
use deckmath::{Objective, Options, Scenario};

use crate::cli::failure::{self, Result, tell};
use crate::cli::files::{Destination, Role};
use crate::cli::flags::{MemoryLimitFlag, ScenarioFlags, ThreadFlags, natural, seconds};
use crate::cli::output::PlotFlags;
use crate::cli::progress::watched;
use crate::cli::signals::stopped_gracefully;
use crate::cli::strategy::StrategyFlag;

#[derive(Clone, Copy, ValueEnum)]
enum Minimize {
    /// Half the sum of |p - target|
    TotalVariation,
    /// The largest |p / target - 1|
    MaxError,
    /// The mean outcome, or the chance of a condition
    Mean,
}

#[derive(Clone, Copy, ValueEnum)]
enum Maximize {
    /// The mean outcome, or the chance of a condition
    Mean,
}

#[derive(Args)]
#[command(mut_arg("scenario", |scenario| scenario.default_value(None).required(true)))]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// What to make as small as possible [default: total-variation]
    #[arg(long, value_enum, alias = "minimise")]
    minimize: Option<Minimize>,
    /// What to make as large as possible instead
    #[arg(long, value_enum, conflicts_with = "minimize", alias = "maximise")]
    maximize: Option<Maximize>,
    /// Also list this many of the best candidates
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    top: Option<u16>,
    /// Stop with the best found after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// Steers the local search; a proved optimum does not depend on it
    #[arg(long, value_name = "S", default_value = "0", value_parser = natural)]
    seed: u64,
    /// Write the scenario, with the best params in it, to this file
    #[arg(long, value_name = "FILE.deck")]
    save: Option<PathBuf>,
    #[command(flatten)]
    strategy: StrategyFlag,
    #[command(flatten)]
    memory_limit: MemoryLimitFlag,
    #[command(flatten)]
    threads: ThreadFlags,
    #[command(flatten)]
    output: PlotFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (original, output) = (self.scenario.load()?, self.output.open()?);
        let file =
            self.save.as_deref().map(|path| Destination::with_role(path, Role::Revision)).transpose()?;
        let strategy = self.strategy.open(&original)?;
        self.threads.apply()?;
        let objective = match self.minimize {
            _ if self.maximize.is_some() => Objective::HighestMean,
            Some(Minimize::Mean) => Objective::LowestMean,
            Some(Minimize::TotalVariation) | None => Objective::TotalVariation,
            Some(Minimize::MaxError) => Objective::MaxError,
        };
        if self.minimize.is_none() && self.maximize.is_none() {
            tell(
                "note: this looks for the fairest outcomes; for the best chance or mean, add `--maximize mean`",
            );
        }
        if self.top.is_some() && output.format == Format::Csv {
            tell("note: CSV has only the best candidate; the table and JSON have the ranking");
        }
        let limits = self.memory_limit.apply(Options::default());
        let (started, options) =
            (Instant::now(), limits.clone().time_limit(self.time_limit).top(self.top.unwrap_or(0).into()));
        let search = |options| watched(options, "", |options| original.search(objective, self.seed, options));
        let found = stopped_gracefully(options, search)?;
        if !found.optimal {
            tell("note: the search stopped before it had covered every candidate");
        }
        let saved = file.map_or(Ok(()), |file| save(&found.scenario, &file));
        failure::all([
            saved,
            strategy.write(&found.scenario, &limits),
            output.report(&Searched {
                original,
                found,
                objective,
                took: started.elapsed(),
                warnings: failure::warnings(),
            }),
        ])
    }
}

fn save(best: &Scenario, file: &Destination) -> Result {
    let source = best.source();
    file.write(|out| Ok(out.write_all(&source.form().encode(source.text()))?))?;
    let folder = |path: &Path| Some(std::path::absolute(path).ok()?.parent()?.to_owned());
    if source.list_files().next().is_some() && folder(file.path()) != folder(Path::new(source.name())) {
        tell(
            "note: the path after `deck from` starts at the scenario's folder, so the saved file needs a copy of the list there",
        );
    }
    if !Scenario::new(source.clone(), &[]).is_ok_and(|alone| alone.states() == best.states()) {
        tell(
            "note: a coin or roll that --set fixed is free in the saved file; set it again to get this result",
        );
    }
    Ok(())
}
