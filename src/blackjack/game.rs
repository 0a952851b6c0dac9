//! A shoe and rules, with how the shoe came about.

use super::cards::Cards;
use super::{Card, Rules, Shoe, edge};
use crate::base::{Diagnostic, Result};

pub struct Game {
    pub decks: u16,
    pub seen: Cards,
    pub shoe: Shoe,
    pub rules: Rules,
}

impl Game {
    pub fn new(decks: u16, seen: Cards, rules: Rules) -> Result<Self> {
        let shoe = Shoe::decks(decks)?
            .without(&seen.0)
            .map_err(|error| Diagnostic::from(error).prefixed("among those seen"))?;
        Ok(Self { decks, seen, shoe, rules })
    }

    /// How the value of a round, which is `ev`, changes when one card of each value leaves the shoe.
    pub fn effects_of_removal(&self, ev: f64) -> Result<Vec<Option<f64>>> {
        let effect = |card: Card| {
            let Ok(smaller) = self.shoe.without(&[card]) else { return Ok(None) };
            let edge = edge(&smaller, &self.rules)
                .map_err(|error| Diagnostic::from(error).prefixed(format!("without one {card}")))?;
            Ok(Some(edge.ev - ev))
        };
        Card::VALUES.into_iter().map(effect).collect()
    }
}
