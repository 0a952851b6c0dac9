//! Flags that several commands share.

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use deckmath::{Backend, Options, Scenario, Setting, Source};

use super::failure::{Failure, Result, tell};

const MOST_THREADS: i64 = 1024;

#[derive(Args)]
pub struct ScenarioFlags {
    /// A built-in's name, a path, or - for stdin
    #[arg(default_value = "open")]
    pub scenario: PathBuf,
    /// Give a param another value: n=22, or t=0,0,1 for a table
    #[arg(long = "set", value_name = "NAME=VALUE")]
    pub settings: Vec<Setting>,
}

impl ScenarioFlags {
    pub fn load(&self) -> Result<Scenario> {
        load(source(&self.scenario)?, &self.settings)
    }

    pub fn inputs(&self) -> [&Path; 1] {
        [&self.scenario]
    }
}

pub fn source(name: &Path) -> Result<Source> {
    Ok(if name == "-" { Source::read("stdin", io::stdin().lock())? } else { Source::find(name)? })
}

/// Checks a scenario and passes on its warnings.
pub fn load(source: Source, settings: &[Setting]) -> Result<Scenario> {
    let scenario = Scenario::new(source, settings)?;
    scenario.warnings().iter().for_each(|warning| tell(&warning.to_string()));
    Ok(scenario)
}

#[derive(Args)]
pub struct ThreadFlags {
    /// CPU threads to use [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl ThreadFlags {
    /// Sizes rayon's global pool. Call it once, before the work.
    pub fn apply(&self) -> Result {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(|error| Failure::Other(format!("cannot start the threads: {error}")))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendFlag {
    /// Whichever should finish first; never a software adapter
    Auto,
    Cpu,
    /// The best adapter, software included
    Gpu,
}

#[derive(Args)]
pub struct JobFlags {
    /// Where to do the work [default: auto, or gpu with --adapter]
    #[arg(long, value_enum, ignore_case = true)]
    backend: Option<BackendFlag>,
    /// Use the adapter whose line in `deckmath devices` contains NAME
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    #[command(flatten)]
    threads: ThreadFlags,
    /// Run even if that is estimated at more than a day
    #[arg(long)]
    force: bool,
}

impl JobFlags {
    pub fn options(&self) -> Result<Options> {
        self.threads.apply()?;
        let backend = match (self.backend, &self.adapter) {
            (Some(BackendFlag::Cpu), Some(_)) => {
                return Err(Failure::BadInput("--adapter names a GPU, but --backend is cpu".into()));
            }
            (Some(BackendFlag::Cpu), None) => Backend::Cpu,
            (Some(BackendFlag::Gpu), _) | (None, Some(_)) => Backend::Gpu,
            (Some(BackendFlag::Auto), _) | (None, None) => Backend::Auto,
        };
        let options = Options::default().backend(backend).force(self.force);
        Ok(self.adapter.iter().fold(options, Options::adapter))
    }
}
