//! Deck lists and card sheets, as other programs export them and as people type them.
//!
//! The form is told from the text, never from the file's name.

mod line;
mod sheet;
#[cfg(test)]
mod tests;
mod text;
mod xml;
mod zones;

use std::sync::Arc;

use super::catalogue::TraitValue;
use crate::base::{Diagnostic, Result, Span};

#[derive(Debug, Default)]
pub struct DeckList {
    pub cards: Vec<ListedCard>,
    /// Each part that is not shuffled, such as a sideboard, and how many cards it has.
    left_out: Vec<(&'static str, u64)>,
    /// Where it could also be read another way.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, PartialEq)]
pub struct ListedCard {
    pub name: String,
    pub copies: u64,
    pub traits: Vec<(String, TraitValue)>,
    /// Counted from 1.
    pub line: usize,
}

impl DeckList {
    /// `name` is for messages.
    pub fn read(name: &str, contents: &Arc<str>) -> Result<Self> {
        let list = match sheet::read(contents) {
            _ if contents.trim_start().starts_with('<') => xml::read(contents),
            Some(list) => list,
            None => text::read(contents),
        };
        let placed = |diagnostic: Diagnostic| diagnostic.in_text(name, contents);
        let list = list.and_then(|list| list.checked(contents)).map_err(placed)?;
        Ok(Self { warnings: list.warnings.into_iter().map(placed).collect(), ..list })
    }

    fn checked(self, text: &str) -> Result<Self> {
        if self.cards.is_empty() {
            return Err(error_on_line(text, 1, "this list has no cards to shuffle")
                .with_help("write one card on each line, such as `4 Island`, above any sideboard"));
        }
        match self.cards.iter().find(|card| card.name.contains(char::is_control)) {
            Some(card) => {
                Err(error_on_line(text, card.line, "this card's name has an invisible control character")
                    .with_help("type the name again"))
            }
            None => Ok(self),
        }
    }

    /// What was read, and what was left out.
    pub fn note(&self, name: &str) -> String {
        let cards = |count: u64| format!("{count} card{}", if count == 1 { "" } else { "s" });
        let read = format!("read {} from {name}", cards(self.cards.iter().map(|card| card.copies).sum()));
        let parts = self.left_out.iter().map(|&(zone, count)| format!("the {zone} ({})", cards(count)));
        match parts.reduce(|earlier, part| format!("{earlier} and {part}")) {
            Some(parts) => format!("{read}, and left out {parts}"),
            None => read,
        }
    }

    /// To the deck, or else to the `zone` that is left out.
    fn add(&mut self, zone: Option<&'static str>, card: ListedCard) {
        let Some(zone) = zone else { return self.cards.push(card) };
        match self.left_out.iter_mut().find(|(own, _)| *own == zone) {
            Some((_, count)) => *count += card.copies,
            None => self.left_out.push((zone, card.copies)),
        }
    }
}

fn span_of_line(text: &str, line: usize) -> Span {
    let start = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    Span { start, end: start + text[start..].lines().next().map_or(0, str::len) }
}

fn error_on_line(text: &str, line: usize, message: impl Into<String>) -> Diagnostic {
    span_of_line(text, line).error(message)
}

/// A number of copies. One that is far too large still parses, so that the deck's own limit is named.
fn copies(typed: &str) -> Option<u64> {
    let digits = crate::base::typed::narrow(typed);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u32::MAX).into())
}

/// A column's header or a tag as a name in the language: `Is rare?` becomes `is_rare`.
fn trait_name(typed: &str) -> String {
    let lower = typed.to_lowercase();
    Vec::from_iter(lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("_")
}
