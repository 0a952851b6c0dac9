//! `deckmath blackjack bayes`

use clap::Args;
use deckmath::blackjack::heuristic::{self, Update};
use deckmath::blackjack::{self, Card};
use serde_json::json;

use super::answer::{Answer, percent, records};
use super::game::GameFlags;
use super::typed::probability;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{OutputFlags, cells};
use crate::cli::table::decimal;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// My first card, for the true values
    #[arg(requires = "dealer")]
    mine: Option<Card>,
    /// The dealer's up card
    dealer: Option<Card>,
    /// A guess at P(win), such as 0.6, 60% or 3/5
    #[arg(long, value_name = "P", value_parser = probability)]
    prior: Option<f64>,
    /// A guess at P(seen | win)
    #[arg(long, value_name = "P", value_parser = probability)]
    likelihood: Option<f64>,
    /// A guess at P(seen)
    #[arg(long, value_name = "P", value_parser = probability)]
    evidence: Option<f64>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let output = self.output.open()?;
        output.report(&match (self.mine.zip(self.dealer), [self.prior, self.likelihood, self.evidence]) {
            (None, [Some(prior), Some(likelihood), Some(evidence)]) => {
                let update = heuristic::update(prior, likelihood, evidence)?;
                working("Bayes' rule on the numbers given".into(), "seen", update)
            }
            (Some((mine, dealer)), [None, None, None]) => {
                let (shoe, rules) = self.game.set_up()?;
                let heading = format!("Exact update for {mine} against {dealer}: {}", self.game.shoe_in_words());
                let seen = if dealer < Card::Ten { format!("{dealer} up") } else { "any ten up".into() };
                let mut answer = working(heading, &seen, blackjack::bayes(&shoe, &rules, mine, dealer)?);
                answer.json["rules"] = self.game.json();
                answer
            }
            _ => {
                let usage = "give either two cards, as in `bayes A 6`, or all of --prior, --likelihood and --evidence";
                return Err(Failure::BadInput(usage.into()));
            }
        })
    }
}

fn working(heading: String, seen: &str, update: Update) -> Answer {
    let Update { prior, likelihood, evidence, posterior, .. } = update;
    let json =
        json!({"prior": prior, "likelihood": likelihood, "evidence": evidence, "posterior": posterior});
    Answer {
        heading,
        rows: vec![
            cells!["prior       P(win)", decimal(prior)],
            cells![format!("likelihood  P({seen} | win)"), decimal(likelihood)],
            cells!["raw score   prior × likelihood", decimal(prior * likelihood)],
            cells![format!("evidence    P({seen})"), decimal(evidence)],
            cells!["posterior   raw score / evidence", decimal(posterior)],
        ],
        conclusion: format!("The chance of winning goes from {} to {}.", percent(prior), percent(posterior)),
        csv: records([&json], &["prior", "likelihood", "evidence", "posterior"]),
        json,
    }
}
