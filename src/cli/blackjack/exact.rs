//! `deckmath blackjack odds`, `dealer` and `hand`

use clap::Args;
use deckmath::blackjack::{self, Card, HandValues};
use serde_json::{Value, json};

use super::answer::{Answer, optional, percent, records, signed};
use super::game::GameFlags;
use super::typed::Cards;
use crate::cli::failure::Result;
use crate::cli::output::{OutputFlags, cells};
use crate::cli::table::decimal;

#[derive(Args)]
pub struct Odds {
    /// My first card
    mine: Card,
    /// The dealer's up card
    dealer: Card,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Odds {
    pub fn run(self) -> Result {
        let Self { mine, dealer, game, output } = self;
        let (output, (shoe, rules)) = (output.open()?, game.set_up()?);
        let blackjack::Odds { win, push, lose, .. } = blackjack::odds(&shoe, &rules, mine, dealer)?;
        let json = json!({"win": win, "push": push, "lose": lose, "rules": game.json()});
        let row = |(name, chance): (&str, f64)| cells![name, decimal(chance), percent(chance)];
        output.report(&Answer {
            heading: format!("Exact odds of {mine} against {dealer}: {}", game.shoe_in_words()),
            rows: [("win", win), ("push", push), ("lose", lose)].map(row).into(),
            conclusion: "The player only hits or stands, to make the most of win − lose.".into(),
            csv: records([&json], &["win", "push", "lose"]),
            json,
        })
    }
}

#[derive(Args)]
pub struct Dealer {
    /// The dealer's up card
    up: Card,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Dealer {
    pub fn run(self) -> Result {
        let Self { up, game, output } = self;
        let (output, (shoe, rules)) = (output.open()?, game.set_up()?);
        let odds = blackjack::dealer(&shoe, &rules, up)?;
        let no_natural = odds.totals.iter().sum::<f64>() + odds.bust;
        let after_peek = |chance: f64| (no_natural > 0.0).then(|| chance / no_natural);

        let played = ["17", "18", "19", "20", "21"].into_iter().zip(odds.totals).chain([("bust", odds.bust)]);
        let mut ends: Vec<_> = played.map(|(end, chance)| (end, chance, after_peek(chance))).collect();
        ends.push(("blackjack", odds.natural, after_peek(0.0)));

        let mut rows = vec![cells!["final", "probability", "given no blackjack"]];
        let mut csv = vec![cells!["final", "probability", "given_no_blackjack"]];
        let mut json = json!({"final": {}, "given_no_blackjack": {}, "rules": game.json()});
        for (end, chance, given) in ends {
            rows.push(cells![end, decimal(chance), given.map_or("-".into(), decimal)]);
            csv.push(cells![end, chance, optional(given)]);
            json["final"][end] = chance.into();
            json["given_no_blackjack"][end] = given.into();
        }
        if odds.natural == 0.0 {
            rows.iter_mut().for_each(|row| row.truncate(2));
        }
        output.report(&Answer {
            heading: format!("Exact odds for a dealer who shows {up}: {}", game.shoe_in_words()),
            rows,
            conclusion: format!("The dealer busts {} of the time.", percent(odds.bust)),
            json,
            csv,
        })
    }
}

#[derive(Args)]
pub struct Hand {
    /// My cards, such as 10,6
    #[arg(required = true)]
    cards: Vec<Cards>,
    /// The dealer's up card
    #[arg(long, value_name = "CARD")]
    up: Card,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub const ACTIONS: [&str; 5] = ["stand", "hit", "double", "split", "surrender"];

impl Hand {
    pub fn run(self) -> Result {
        let Self { cards, up, game, output } = self;
        let (output, (shoe, rules), cards) = (output.open()?, game.set_up()?, Cards::joined(&cards));
        let values = blackjack::hand(&shoe, &rules, &cards.0, up)?;
        let mut json = values_json(&values);
        json["rules"] = game.json();
        output.report(&Answer {
            heading: format!("Exact values of {cards} against {up}: {}", game.in_words()),
            rows: values.allowed().map(|(action, value)| cells![action, signed(value)]).collect(),
            conclusion: format!(
                "Best: {}. Values are for a unit bet, given that the dealer has no blackjack.",
                values.best()
            ),
            csv: records([&json], &[&ACTIONS[..], &["best"]].concat()),
            json,
        })
    }
}

pub fn values_json(values: &HandValues) -> Value {
    let HandValues { stand, hit, double, split, surrender, .. } = values;
    let best = values.best().to_string();
    json!({"stand": stand, "hit": hit, "double": double, "split": split, "surrender": surrender, "best": best})
}
