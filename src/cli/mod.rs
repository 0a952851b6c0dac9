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

use std::ffi::OsString;

use clap::Parser;

/// Does what the `arguments` say, of which the first is the program's name, and gives the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    failure::silence_driver_panics();
    let cli = commands::Cli::parse_from(commands::with_implied_run(arguments));
    signals::listen().and_then(|()| cli.run()).map_or_else(failure::Failure::report, |()| 0)
}
