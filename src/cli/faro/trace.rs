//! `faro trace`

use std::io::{self, Write};
use std::iter;

use clap::Args;
use deckmath::faro::{self, Shuffle};
use serde::Serialize;

use super::scarf::{self, Colouring};
use super::{Deck, ShuffleFlag, counted, letter};
use crate::cli::failure::Result;
use crate::cli::output::{OutputFlags, Report, cells};
use crate::cli::plot::PlotFlags;
use crate::cli::table::grouped;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    deck: Deck,
    #[command(flatten)]
    shuffle: ShuffleFlag,
    /// Make these shuffles, I for in and O for out [default: --shuffle until the deck is restored]
    #[arg(long, value_name = "IOI", value_parser = sequence)]
    sequence: Option<Sequence>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
    /// What the scarf's colours show
    #[arg(long, alias = "color", value_enum, ignore_case = true, default_value = "card", requires = "plot")]
    colour: Colouring,
}

#[derive(Clone)]
struct Sequence(Vec<Shuffle>);

fn sequence(typed: &str) -> std::result::Result<Sequence, String> {
    let shuffle = |typed: char| match typed {
        'I' | 'i' => Ok(Shuffle::In),
        'O' | 'o' => Ok(Shuffle::Out),
        other => Err(format!("{other:?} is not a shuffle; write I for in and O for out")),
    };
    deckmath::text::narrow(typed).chars().map(shuffle).collect::<std::result::Result<_, _>>().map(Sequence)
}

pub struct Trace {
    /// The one kind of shuffle, unless there are both.
    pub kind: Option<Shuffle>,
    pub shuffles: Vec<Shuffle>,
    pub decks: Vec<Vec<u64>>,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (output, plot) = (self.output.open()?, self.plot.open()?);
        let (cards, shuffle) = (self.deck.cards, self.shuffle.get());
        let trace = match self.sequence {
            Some(Sequence(shuffles)) => {
                let first = shuffles.first().copied().unwrap_or(shuffle);
                let kind = shuffles.iter().all(|&other| other == first).then_some(first);
                Trace { kind, decks: faro::trace(cards, shuffles.iter().copied())?, shuffles }
            }
            None => {
                let order = usize::try_from(faro::order(cards, shuffle)?).unwrap_or(usize::MAX);
                let shuffles = iter::repeat_n(shuffle, order);
                Trace {
                    kind: Some(shuffle),
                    decks: faro::trace(cards, shuffles.clone())?,
                    shuffles: shuffles.collect(),
                }
            }
        };
        if let Some(plot) = plot {
            plot.save(scarf::draw(&trace, self.colour, trace.kind.unwrap_or(shuffle))?)?;
        }
        output.report(&trace)
    }
}

impl Trace {
    pub fn cards(&self) -> usize {
        self.decks[0].len()
    }

    pub fn heading(&self) -> String {
        let noun = self.kind.map_or("mixed shuffle".into(), |kind| format!("{kind}-shuffle"));
        format!("{} cards, {}", grouped(self.cards()), counted(self.shuffles.len() as u64, &noun))
    }

    /// Each deck, after its number and the shuffle that made it.
    fn steps(&self) -> impl Iterator<Item = (usize, String, &[u64])> {
        let names = iter::once(String::new()).chain(self.shuffles.iter().map(Shuffle::to_string));
        names.zip(&self.decks).enumerate().map(|(step, (name, deck))| (step, name, &deck[..]))
    }
}

impl Report for Trace {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}\n", self.heading())?;
        let [step_width, card_width] = [self.shuffles.len(), self.cards()].map(|most| most.to_string().len());
        for (step, shuffle, deck) in self.steps() {
            write!(out, "{step:>step_width$} {shuffle:<3} ")?;
            deck.iter().try_for_each(|card| write!(out, " {card:>card_width$}"))?;
            writeln!(out)?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Document<'a> {
            shuffle: String,
            sequence: String,
            decks: &'a [Vec<u64>],
        }
        Document {
            shuffle: self.kind.map_or("mixed".into(), |kind| kind.to_string()),
            sequence: self.shuffles.iter().copied().map(letter).collect(),
            decks: &self.decks,
        }
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let header =
            [cells!["step", "shuffle"], (1..=self.cards()).map(|position| position.to_string()).collect()];
        let rows = self
            .steps()
            .map(|(step, shuffle, deck)| [cells![step, shuffle], deck.iter().map(u64::to_string).collect()]);
        [header].into_iter().chain(rows).map(|parts| parts.concat())
    }
}
