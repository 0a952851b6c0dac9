//! `deckmath blackjack heuristic` and `combine`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use deckmath::blackjack::Card;
use deckmath::blackjack::heuristic::{Combined, combine};
use serde_json::json;

use super::answer::{Answer, percent, records};
use super::prompt::ask_for_cards;
use super::rates::Rates;
use super::typed::probability;
use crate::cli::claims::{Role, claim};
use crate::cli::failure::{Failure, Result, tell};
use crate::cli::output::{Format, OutputFlags, Report, cells};
use crate::cli::table::decimal;

/// A label, and the chance that I win in that opinion.
type Opinion = (String, f64);

#[derive(Args)]
pub struct ModelFlags {
    /// One more factor: the chance that I win, judging by my skill alone
    #[arg(long, value_name = "P", value_parser = probability, allow_negative_numbers = true)]
    skill: Option<f64>,
    /// The chance that the dealer wins, judging by the dealer's skill alone
    #[arg(long, value_name = "P", value_parser = probability, allow_negative_numbers = true)]
    dealer_skill: Option<f64>,
    /// Your own win rates: a CSV file with rows like `A,0.6`
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
}

pub struct Model {
    pub rates: Rates,
    skills: Vec<Opinion>,
}

impl ModelFlags {
    pub fn load(&self) -> Result<Model> {
        self.table.iter().try_for_each(|table| claim(table, Role::Input))?;
        let rates = self.table.as_deref().map_or_else(|| Ok(Rates::built_in()), Rates::read)?;
        let mine = self.skill.map(|skill| ("my skill".into(), skill));
        let dealers = self.dealer_skill.map(|skill| ("dealer's skill".into(), 1.0 - skill));
        Ok(Model { rates, skills: mine.into_iter().chain(dealers).collect() })
    }
}

impl Model {
    pub fn win(&self, mine: Card, dealer: Card) -> Result<f64> {
        Ok(combined(&self.opinions(mine, dealer))?.probability)
    }

    fn opinions(&self, mine: Card, dealer: Card) -> Vec<Opinion> {
        let cards = [
            (format!("my {mine}"), self.rates.of(mine)),
            (format!("dealer's {dealer}"), 1.0 - self.rates.of(dealer)),
        ];
        [&cards, &self.skills[..]].concat()
    }

    fn answer(&self, mine: Card, dealer: Card) -> Result<Answer> {
        let opinions = self.opinions(mine, dealer);
        let result @ Combined { raw_win, raw_lose, probability: win, .. } = combined(&opinions)?;
        let (mine, dealer) = (mine.to_string(), dealer.to_string());
        let json =
            json!({"mine": mine, "dealer": dealer, "win": win, "raw_win": raw_win, "raw_lose": raw_lose});
        Ok(Answer {
            heading: format!("A guess at {mine} against {dealer}"),
            rows: working(&opinions, result),
            conclusion: format!("Guessed chance of winning: {}{}", percent(win), deadlock(&opinions)),
            csv: records([&json], &["mine", "dealer", "win", "raw_win", "raw_lose"]),
            json,
        })
    }
}

#[derive(Args)]
pub struct Arguments {
    /// My first card: A, 2 to 10 (or T), J, Q or K
    #[arg(requires = "dealer")]
    mine: Option<Card>,
    /// The dealer's up card
    dealer: Option<Card>,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (model, output) = (self.model.load()?, self.output.open()?);
        match self.mine.zip(self.dealer) {
            Some((mine, dealer)) => output.report(&model.answer(mine, dealer)?),
            None => output.write(|out| converse(&model, output.format, out)),
        }
    }
}

/// Answers each pair of cards as it is typed: JSON as one object to a line, CSV under one header.
fn converse(model: &Model, format: Format, out: &mut dyn Write) -> Result {
    tell("The cards are A, 2 to 10 (or T), J, Q and K. To leave, type quit or end the input.");
    let mut input = io::stdin().lock();
    let mut lines_to_skip = 0;
    let unreadable = |error| Failure::BadInput(format!("cannot read stdin: {error}"));
    while let Some([mine, dealer]) = ask_for_cards(&mut input).map_err(unreadable)? {
        let answer = model.answer(mine, dealer)?;
        match format {
            Format::Table => answer.table(out).and_then(|()| writeln!(out)),
            Format::Json => writeln!(out, "{}", answer.json),
            Format::Csv => {
                answer.csv[lines_to_skip..].iter().try_for_each(|row| writeln!(out, "{}", row.join(",")))
            }
        }?;
        lines_to_skip = 1;
        out.flush()?;
    }
    Ok(())
}

#[derive(Args)]
pub struct Combine {
    /// Each opinion of the chance, such as 0.6, 60% or 4/52
    #[arg(value_name = "P", required = true, value_parser = probability, allow_negative_numbers = true)]
    opinions: Vec<f64>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Combine {
    pub fn run(self) -> Result {
        let opinions: Vec<Opinion> =
            (1..).map(|place| format!("opinion {place}")).zip(self.opinions).collect();
        let result @ Combined { raw_win, raw_lose, probability, .. } = combined(&opinions)?;
        let json = json!({"probability": probability, "raw_win": raw_win, "raw_lose": raw_lose});
        self.output.open()?.report(&Answer {
            heading: "Independent opinions, multiplied and normalised".into(),
            rows: working(&opinions, result),
            conclusion: format!("Combined chance: {}{}", percent(probability), deadlock(&opinions)),
            csv: records([&json], &["probability", "raw_win", "raw_lose"]),
            json,
        })
    }
}

fn combined(opinions: &[Opinion]) -> Result<Combined> {
    Ok(combine(&opinions.iter().map(|&(_, chance)| chance).collect::<Vec<_>>())?)
}

fn working(opinions: &[Opinion], result: Combined) -> Vec<Vec<String>> {
    let row = |label: &str, win: f64, lose: f64| cells![label, decimal(win), decimal(lose)];
    let mut rows = vec![cells!["", "win", "lose"]];
    rows.extend(opinions.iter().map(|(label, chance)| row(label, *chance, 1.0 - chance)));
    rows.push(row("raw score (product)", result.raw_win, result.raw_lose));
    rows.push(row("normalised", result.probability, 1.0 - result.probability));
    rows
}

/// Explains the answer where it is a convention and not a quotient.
fn deadlock(opinions: &[Opinion]) -> &'static str {
    let is_held = |certainty: f64| opinions.iter().any(|&(_, chance)| chance == certainty);
    if is_held(0.0) && is_held(1.0) { " (by convention, as both raw scores are 0)" } else { "" }
}
