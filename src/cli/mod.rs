//! Parses the command line and hands over to the module of each command.

mod bench;
mod blackjack;
mod devices;
mod distribution;
mod enumerate;
mod failure;
mod file;
mod flags;
mod output;
mod plot;
mod progress;
mod scenarios;
mod table;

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
    /// List the built-in scenarios, or print the source of one
    Scenarios(scenarios::Arguments),
    /// Blackjack: a heuristic model, and the exact odds that it guesses at
    #[command(subcommand)]
    Blackjack(blackjack::Command),
    /// List the CPU and the GPU adapters
    Devices(devices::Arguments),
    /// Time the CPU against each adapter
    Bench(bench::Arguments),
}

impl Command {
    fn run(self) -> Result {
        match self {
            Self::Enumerate(arguments) => arguments.run(),
            Self::Scenarios(arguments) => arguments.run(),
            Self::Blackjack(command) => command.run(),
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
