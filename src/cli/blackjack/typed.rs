//! Probabilities, payouts and lists of cards, as people type them.

use std::fmt;
use std::str::FromStr;

use deckmath::blackjack::Card;
use deckmath::{Error, text};

/// `0.6`, `60%` or `4/52`.
pub fn probability(typed: &str) -> Result<f64, String> {
    let (typed, narrow) = (typed.trim(), text::narrow(typed.trim()));
    let value = match (narrow.strip_suffix('%'), narrow.split_once('/')) {
        // Moving the point rounds once, so 52.3% is the very same number as 0.523.
        (Some(percent), _) => number(&format!("{}e-2", percent.trim())),
        (_, Some((part, whole))) => quotient(part, whole),
        _ => number(&narrow),
    };
    match value {
        Some(value @ 0.0..=1.0) => Ok(value.abs()),
        Some(1.0..=100.0) if number(&narrow).is_some() => Err(format!(
            "a probability lies from 0 to 1, not {typed:.40}; for a percentage, write {narrow:.40}%"
        )),
        Some(_) => Err(format!("a probability lies from 0 to 1, not {typed:.40}")),
        None => Err(format!("`{typed:.40}` is not a probability; write it like 0.6, 60% or 4/52")),
    }
}

/// `3:2`, `6/5` or `1.5`.
pub fn payout(typed: &str) -> Result<f64, String> {
    let typed = text::narrow(typed);
    let (win, bet) = typed.split_once([':', '/']).unwrap_or((&typed, "1"));
    quotient(win, bet).ok_or_else(|| "write a payout like 3:2, 6:5 or 1.5".into())
}

fn number(typed: &str) -> Option<f64> {
    typed.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn quotient(above: &str, below: &str) -> Option<f64> {
    Some(number(above)? / number(below).filter(|&below| below > 0.0)?)
}

/// Cards with commas or spaces between them.
#[derive(Clone)]
pub struct Cards(pub Vec<Card>);

impl Cards {
    pub fn joined(lists: &[Self]) -> Self {
        Self(lists.iter().flat_map(|list| list.0.iter().copied()).collect())
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(Card::to_string).collect()
    }
}

impl FromStr for Cards {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let names = typed.split(|c: char| matches!(c, ',' | '，' | '、') || c.is_whitespace());
        names.filter(|name| !name.is_empty()).map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names().join(","))
    }
}
