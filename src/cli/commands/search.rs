//! `search`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use deckmath::report::search::Searched;
use deckmath::{Objective, Options, Scenario};

use crate::cli::failure::{self, Result, tell};
use crate::cli::files::{Destination, Role};
use crate::cli::flags::{ScenarioFlags, ThreadFlags, natural, seconds};
use crate::cli::output::PlotFlags;
use crate::cli::progress::watched;
use crate::cli::signals::stopped_gracefully;

#[derive(Clone, Copy, ValueEnum)]
enum Minimize {
    /// Half the sum of |p - target|
    TotalVariation,
    /// The largest |p / target - 1|
    MaxError,
}

#[derive(Args)]
#[command(mut_arg("scenario", |scenario| scenario.default_value(None).required(true)))]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// What to make as small as possible
    #[arg(long, value_enum, default_value = "total-variation")]
    minimize: Minimize,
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
    threads: ThreadFlags,
    #[command(flatten)]
    output: PlotFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (original, output) = (self.scenario.load()?, self.output.open()?);
        let file =
            self.save.as_deref().map(|path| Destination::with_role(path, Role::Revision)).transpose()?;
        self.threads.apply()?;
        let objective = match self.minimize {
            Minimize::TotalVariation => Objective::TotalVariation,
            Minimize::MaxError => Objective::MaxError,
        };
        let (started, options) = (Instant::now(), Options::default().time_limit(self.time_limit));
        let search = |options| watched(options, "", |options| original.search(objective, self.seed, options));
        let found = stopped_gracefully(options, search)?;
        if !found.optimal {
            tell("note: the search stopped before it had covered every candidate");
        }
        let saved = file.map_or(Ok(()), |file| save(&found.scenario, &file));
        failure::all([
            saved,
            output.report(&Searched { original, found, objective, took: started.elapsed() }),
        ])
    }
}

fn save(best: &Scenario, file: &Destination) -> Result {
    let source = best.source();
    file.write(|out| Ok(out.write_all(&source.form().encode(source.text()))?))?;
    if !Scenario::new(source.clone(), &[]).is_ok_and(|alone| alone.states() == best.states()) {
        tell(
            "note: a coin or roll that --set fixed is free in the saved file; set it again to get this result",
        );
    }
    Ok(())
}
