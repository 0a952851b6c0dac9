//! `deckmath faro`

pub mod density;
mod lookup;
mod scarf;
mod sweep;
mod trace;

use clap::{Args, Subcommand, ValueEnum};
use deckmath::faro::Shuffle;

pub use self::sweep::{ROWS_HEADER, Swept, stream_rows};
use super::failure::Result;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  deckmath faro order 52
  deckmath faro trace 52 --plot scarf.png
  deckmath faro move 52 --from 14 --to 1
  deckmath faro sweep --to 1e7 --plot orders.png";

#[derive(Subcommand)]
enum Command {
    /// Count the shuffles that restore a deck
    Order(lookup::OneDeck),
    /// Print the deck after each shuffle, or knit it into a scarf
    Trace(trace::Arguments),
    /// List the rounds of positions that the cards travel
    Cycles(lookup::OneDeck),
    /// Work out the order of every even size in a range
    Sweep(sweep::Arguments),
    /// Find a shortest sequence of shuffles that takes a card to a position
    Move(lookup::Move),
    /// List every even size that has a given order
    Find(lookup::Find),
}

impl Arguments {
    pub fn run(self) -> Result {
        match self.command {
            Command::Order(arguments) => arguments.order(),
            Command::Trace(arguments) => arguments.run(),
            Command::Cycles(arguments) => arguments.cycles(),
            Command::Sweep(arguments) => arguments.run(),
            Command::Move(arguments) => arguments.run(),
            Command::Find(arguments) => arguments.run(),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The top card goes second: 1 2 3 4 5 6 becomes 4 1 5 2 6 3
    In,
    /// The top card stays: 1 2 3 4 5 6 becomes 1 4 2 5 3 6
    Out,
}

#[derive(Args)]
struct ShuffleFlag {
    /// Which perfect shuffle
    #[arg(long, value_enum, ignore_case = true, default_value = "in")]
    shuffle: Kind,
}

impl ShuffleFlag {
    fn get(&self) -> Shuffle {
        match self.shuffle {
            Kind::In => Shuffle::In,
            Kind::Out => Shuffle::Out,
        }
    }
}

#[derive(Args)]
struct Deck {
    /// Cards in the deck, from 2 to 2^64 - 2
    #[arg(value_name = "N", value_parser = size, allow_negative_numbers = true)]
    cards: u64,
}

/// The library checks the range of whatever fits its types; `range` is for what does not.
fn number<T: TryFrom<i128>>(typed: &str, range: &str) -> std::result::Result<T, String> {
    let number = deckmath::text::whole_number(typed).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| format!("expected a whole number from {range}"))
}

fn size(typed: &str) -> std::result::Result<u64, String> {
    number(typed, "2 to 18446744073709551614 (2^64 - 2), such as 52, 1_000_000 or 1e6")
}

fn letter(shuffle: Shuffle) -> char {
    match shuffle {
        Shuffle::In => 'I',
        Shuffle::Out => 'O',
    }
}

/// Such as `1 shuffle` or `1,024 shuffles`.
fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", super::table::grouped(count), if count == 1 { "" } else { "s" })
}
