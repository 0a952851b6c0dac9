//! `deckmath blackjack edge`

use clap::Args;
use deckmath::blackjack::{self, Card};
use serde_json::json;

use super::answer::{Answer, optional, signed};
use super::game::GameFlags;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{OutputFlags, cells};

#[derive(Args)]
pub struct Arguments {
    /// Also give each rank's effect of removal: the change when one such card leaves the shoe
    #[arg(long, visible_alias = "eor")]
    removal: bool,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (output, (shoe, rules)) = (self.output.open()?, self.game.set_up()?);
        let blackjack::Edge { ev, by_up_card, .. } = blackjack::edge(&shoe, &rules)?;
        let effect_of = |card: Card| -> Result<Option<f64>> {
            let Ok(smaller) = shoe.without(&[card]) else { return Ok(None) };
            let edge = blackjack::edge(&smaller, &rules);
            Ok(Some(edge.map_err(|error| Failure::BadInput(format!("without one {card}, {error}")))?.ev - ev))
        };

        let shown = |value: Option<f64>| value.map_or("-".into(), signed);
        let mut rows = vec![cells!["card", "ev as up card"]];
        let mut csv = vec![cells!["quantity", "card", "value"], cells!["ev", "", ev]];
        let mut json = json!({"ev": ev});
        for (card, value) in Card::VALUES.into_iter().zip(by_up_card) {
            rows.push(cells![card, shown(value)]);
            csv.push(cells!["by_up_card", card, optional(value)]);
            json["by_up_card"][card.to_string()] = value.into();
        }
        if self.removal {
            rows[0].push("effect of removal".into());
            for (card, row) in Card::VALUES.into_iter().zip(&mut rows[1..]) {
                let effect = effect_of(card)?;
                row.push(shown(effect));
                csv.push(cells!["removal", card, optional(effect)]);
                json["removal"][card.to_string()] = effect.into();
            }
        }
        json["rules"] = self.game.json();

        let leader = if ev > 0.0 { "player" } else { "house" };
        output.report(&Answer {
            heading: format!("Exact value of a round: {}", self.game.in_words()),
            rows,
            conclusion: format!(
                "ev {} for a unit bet: the {leader} has an edge of {:.4}%.",
                signed(ev),
                100.0 * ev.abs()
            ),
            json,
            csv,
        })
    }
}
