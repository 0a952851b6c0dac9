//! Parses the command line and hands over to the module of each command.

mod bench;
mod blackjack;
mod cast;
mod claims;
mod compare;
mod devices;
mod distribution;
mod enumerate;
mod exact;
mod failure;
mod faro;
mod file;
mod flags;
mod long_run;
mod merge;
mod output;
mod plot;
mod progress;
mod scenarios;
mod search;
mod simulate;
mod spool;
mod table;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
  deckmath exact mine.deck --plot mine.svg
  deckmath compare open fixed fair
  deckmath cast fixed --cards 1,3,8,2r,4r,6r
  deckmath faro order 52
  deckmath blackjack hand 10,6 --up 10";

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
    /// Blackjack: a heuristic model, and the exact odds that it guesses at
    #[command(subcommand)]
    Blackjack(blackjack::Command),
    /// List the CPU and the GPU adapters
    Devices(devices::Arguments),
    /// Time the CPU against each adapter
    Bench(bench::Arguments),
    /// Join the files that --shard wrote
    Merge(merge::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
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
            Self::Blackjack(command) => command.run(),
            Self::Devices(arguments) => arguments.run(),
            Self::Bench(arguments) => arguments.run(),
            Self::Merge(arguments) => arguments.run(),
            Self::Completions { shell } => {
                // The generator would panic on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "deckmath", &mut script);
                Ok(std::io::stdout().write_all(&script)?)
            }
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
