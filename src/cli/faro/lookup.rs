//! `faro order`, `cycles`, `move` and `find`: the questions with short answers.

use std::io::{self, Write};

use clap::Args;
use deckmath::faro::{self, Shuffle};
use serde::Serialize;
use serde_json::json;

use super::{Deck, ShuffleFlag, counted, letter, number};
use crate::cli::failure::Result;
use crate::cli::output::{OutputFlags, Report, cells};
use crate::cli::table::{grouped, write_table};

#[derive(Args)]
pub struct OneDeck {
    #[command(flatten)]
    deck: Deck,
    #[command(flatten)]
    shuffle: ShuffleFlag,
    #[command(flatten)]
    output: OutputFlags,
}

struct Orders {
    cards: u64,
    asked: Shuffle,
    inward: u64,
    outward: u64,
}

impl OneDeck {
    pub fn order(self) -> Result {
        let cards = self.deck.cards;
        let (inward, outward) = (faro::order(cards, Shuffle::In)?, faro::order(cards, Shuffle::Out)?);
        self.output.open()?.report(&Orders { cards, asked: self.shuffle.get(), inward, outward })
    }

    pub fn cycles(self) -> Result {
        let (output, cards, shuffle) = (self.output.open()?, self.deck.cards, self.shuffle.get());
        let cycles = faro::cycles(cards, shuffle)?;
        output.report(&CycleList { shuffle: shuffle.to_string(), cards: cards.to_string(), cycles })
    }
}

impl Report for Orders {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let (inward, outward) = (counted(self.inward, "in-shuffle"), counted(self.outward, "out-shuffle"));
        writeln!(out, "{} cards are back in order after {inward}, or {outward}.", grouped(self.cards))
    }

    fn json(&self) -> impl Serialize {
        let order = if self.asked == Shuffle::In { self.inward } else { self.outward };
        json!({
            "cards": self.cards.to_string(),
            "in": self.inward.to_string(),
            "out": self.outward.to_string(),
            "shuffle": self.asked.to_string(),
            "order": order.to_string(),
        })
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        [cells!["cards", "in", "out"], cells![self.cards, self.inward, self.outward]].into_iter()
    }
}

#[derive(Serialize)]
struct CycleList {
    shuffle: String,
    cards: String,
    cycles: Vec<Vec<u64>>,
}

impl Report for CycleList {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let count = counted(self.cycles.len() as u64, "cycle");
        writeln!(out, "The {}-shuffle of {} cards has {count}.\n", self.shuffle, grouped(&self.cards))?;
        write!(out, " length  positions")?;
        for cycle in &self.cycles {
            write!(out, "\n{:>7} ", cycle.len())?;
            cycle.iter().try_for_each(|position| write!(out, " {position}"))?;
        }
        writeln!(out)
    }

    fn json(&self) -> impl Serialize {
        self
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let rows = self.cycles.iter().zip(1_u64..).flat_map(move |(cycle, number)| {
            cycle.iter().map(move |position| cells![self.shuffle, number, position])
        });
        [cells!["shuffle", "cycle", "position"]].into_iter().chain(rows)
    }
}

#[derive(Args)]
pub struct Move {
    #[command(flatten)]
    deck: Deck,
    /// Where the card is; the top is 1
    #[arg(long, value_name = "X", value_parser = position, allow_negative_numbers = true)]
    from: u64,
    /// Where it should go
    #[arg(long, value_name = "Y", value_parser = position, allow_negative_numbers = true)]
    to: u64,
    #[command(flatten)]
    output: OutputFlags,
}

fn position(typed: &str) -> std::result::Result<u64, String> {
    number(typed, "1 to the size of the deck")
}

struct Route {
    cards: u64,
    from: u64,
    to: u64,
    shuffles: String,
}

impl Move {
    pub fn run(self) -> Result {
        let Self { deck: Deck { cards }, from, to, output } = self;
        let shuffles = faro::route(cards, from, to)?.into_iter().map(letter).collect();
        output.open()?.report(&Route { cards, from, to, shuffles })
    }
}

impl Report for Route {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let [cards, from, to] = [self.cards, self.from, self.to].map(grouped);
        let count = counted(self.shuffles.len() as u64, "shuffle");
        write!(out, "From position {from} to {to} of {cards} cards takes {count}")?;
        match self.shuffles.as_str() {
            "" => writeln!(out, "."),
            shuffles => writeln!(out, " (I is in, O is out): {shuffles}"),
        }
    }

    fn json(&self) -> impl Serialize {
        let [cards, from, to] = [self.cards, self.from, self.to].map(|number| number.to_string());
        json!({"cards": cards, "from": from, "to": to, "shuffles": self.shuffles})
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        [cells!["cards", "from", "to", "shuffles"], cells![self.cards, self.from, self.to, self.shuffles]]
            .into_iter()
    }
}

#[derive(Args)]
pub struct Find {
    /// The number of shuffles, from 1 to 64
    #[arg(long, value_name = "K", value_parser = |typed: &str| number::<u32>(typed, "1 to 64"), allow_negative_numbers = true)]
    order: u32,
    #[command(flatten)]
    shuffle: ShuffleFlag,
    #[command(flatten)]
    output: OutputFlags,
}

struct Found {
    order: u32,
    shuffle: Shuffle,
    sizes: Vec<u64>,
}

impl Find {
    pub fn run(self) -> Result {
        let (order, shuffle) = (self.order, self.shuffle.get());
        self.output.open()?.report(&Found { order, shuffle, sizes: faro::find(order, shuffle)? })
    }
}

impl Report for Found {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let shuffles = counted(self.order.into(), &format!("{}-shuffle", self.shuffle));
        writeln!(
            out,
            "Exactly {shuffles} will restore {} of deck.",
            counted(self.sizes.len() as u64, "even size")
        )?;
        write_table(out, ">", self.sizes.iter().map(|cards| cells![cards]))
    }

    fn json(&self) -> impl Serialize {
        let sizes: Vec<String> = self.sizes.iter().map(u64::to_string).collect();
        json!({"shuffle": self.shuffle.to_string(), "order": self.order, "cards": sizes})
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let rows = self.sizes.iter().map(|cards| cells![cards, self.order, self.shuffle]);
        [cells!["cards", "order", "shuffle"]].into_iter().chain(rows)
    }
}
