//! Parses the command line and hands over to the module of each command.

mod bench;
mod cast;
mod compare;
mod devices;
mod distribution;
mod enumerate;
mod exact;
mod failure;
mod faro;
mod file;
mod flags;
mod output;
mod plot;
mod progress;
mod scenarios;
mod search;
mod simulate;
mod table;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::failure::Result;

/// Exact card probabilities from a small rules file.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  deckmath enumerate
  deckmath scenarios open > mine.deck
  deckmath enumerate mine.deck --format json";

#[derive(Subcommand)]
enum Command {
    /// Count a scenario's outcomes by visiting every state
    Enumerate(enumerate::Arguments),
    /// The same counts by combinatorics, for decks far beyond `enumerate`
    Exact(exact::Arguments),
    /// Estimate the probabilities by Monte Carlo
    Simulate(simulate::Arguments),
    /// Run every method and back end, and compare them
    Verify(verify::Arguments),
    /// Show distributions and their fairness side by side
    Compare(compare::Arguments),
    /// Find the params that make a scenario fairest
    Search(search::Arguments),
    /// Play one deal, and show what the rules do to it
    Cast(cast::Arguments),

    /// List the built-in scenarios, or print the source of one
    Scenarios(scenarios::Arguments),
    /// Perfect shuffles: orders, traces, cycles and sweeps
    Faro(faro::Arguments),
    /// List the CPU and the GPU adapters
    Devices(devices::Arguments),
    /// Time the CPU against each adapter
    Bench(bench::Arguments),
}

impl Command {
    fn run(self) -> Result {
        match self {
            Self::Enumerate(arguments) => arguments.run(),
            Self::Exact(arguments) => arguments.run(),
            Self::Simulate(arguments) => arguments.run(),
            Self::Verify(arguments) => arguments.run(),
            Self::Compare(arguments) => arguments.run(),
            Self::Search(arguments) => arguments.run(),
            Self::Cast(arguments) => arguments.run(),

            Self::Scenarios(arguments) => arguments.run(),
            Self::Faro(arguments) => arguments.run(),
            Self::Devices(arguments) => arguments.run(),
            Self::Bench(arguments) => arguments.run(),
        }
    }
}

pub fn main() -> ExitCode {
    failure::silence_driver_panics();
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
