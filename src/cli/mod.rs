//! Flags, files and progress. All arithmetic and all drawing is the library's.

mod commands;
mod failure;
mod files;
mod flags;
mod long_run;
mod output;
mod progress;
mod shuffles;
mod signals;
mod strategy;

use std::process::ExitCode;

use clap::Parser;

pub fn main() -> ExitCode {
    failure::silence_driver_panics();
    let cli = commands::Cli::parse_from(commands::with_implied_run(std::env::args_os().collect()));
    match signals::listen().and_then(|()| cli.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
