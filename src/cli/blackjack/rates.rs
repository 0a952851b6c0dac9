//! The heuristic's win rates: built in, or from a CSV file however it was saved.

use std::fs::File;
use std::path::Path;

use deckmath::blackjack::Card;
use deckmath::blackjack::heuristic::win_rate;
use deckmath::text;

use super::typed::probability;
use crate::cli::failure::{Failure, Result};

/// The one that splits the most cards from their rates is used; of equals, the last.
const SEPARATORS: [u8; 5] = *b" |\t;,";

pub struct Rates([f64; 13]);

/// A line's number, and its cells that are not empty.
type Row = (usize, Vec<String>);

impl Rates {
    pub fn built_in() -> Self {
        Self(Card::ALL.map(win_rate))
    }

    pub fn of(&self, card: Card) -> f64 {
        self.0[card as usize]
    }

    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file =
            File::open(path).map_err(|error| Failure::BadInput(format!("cannot read {name}: {error}")))?;
        Self::parse(&text::read(&name, file)?).map_err(|cause| Failure::BadInput(format!("{name}: {cause}")))
    }

    fn parse(text: &str) -> std::result::Result<Self, String> {
        let mut given: [Option<(usize, f64)>; 13] = [None; 13];
        for (line, cells) in rows(text).into_iter().skip_while(|(_, cells)| is_heading(cells)) {
            let (card, rate) = entry(&cells).map_err(|cause| format!("line {line}: {cause}"))?;
            let (first_line, first_rate) = *given[card as usize].get_or_insert((line, rate));
            if rate != first_rate {
                return Err(format!("line {line}: {card} has another rate on line {first_line}; keep one"));
            }
        }
        let rate = |card: Card| given[card as usize].or(given[card.min(Card::Ten) as usize]);
        let missing = Card::VALUES.into_iter().filter(|&card| rate(card).is_none());
        let missing: Vec<String> = missing.map(|card| card.to_string()).collect();
        if !missing.is_empty() {
            return Err(format!(
                "no rate for {}; each row is a card and then its rate, like A,0.6",
                missing.join(", ")
            ));
        }
        Ok(Self(Card::ALL.map(|card| rate(card).map_or(0.0, |(_, rate)| rate))))
    }
}

/// The rows that are neither blank nor comments.
fn rows(text: &str) -> Vec<Row> {
    let plain = |c: char| match c {
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '、' => ',',
        '\t' | '\n' => c,
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let invisible = |c: &char| matches!(c, '\u{feff}' | '\u{200b}');
    let text: String = text::narrow(text).chars().filter(|c| !invisible(c)).map(plain).collect();
    let cards =
        |rows: &Vec<Row>| rows.iter().filter(|(_, cells)| cells.len() > 1 && is_card(&cells[0])).count();
    SEPARATORS.into_iter().map(|separator| split(&text, separator)).max_by_key(cards).unwrap_or_default()
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is that of the blank lines before it.
        let start = record.position()?;
        let blank_lines = text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n').count();
        let cells = record.iter().map(|cell| cell.trim_matches([' ', '\t', '\n', '"', '\'']));
        let mut cells: Vec<String> = cells.filter(|cell| !cell.is_empty()).map(String::from).collect();
        // No card is also a probability, so two columns may come in either order.
        if matches!(&cells[..], [first, second] if rate(first).is_ok() && is_card(second)) {
            cells.reverse();
        }
        let is_comment = cells.first()?.starts_with('#') || cells[0].starts_with("```");
        (!is_comment).then_some((start.line() as usize + blank_lines, cells))
    };
    reader.into_records().flatten().filter_map(row).collect()
}

fn is_card(cell: &str) -> bool {
    cell.parse::<Card>().is_ok()
}

/// A title or a header, as opposed to an entry with one bad cell.
fn is_heading(cells: &[String]) -> bool {
    match cells {
        [card] | [card, _] if is_card(card) => false,
        [card, second, ..] => rate(second).is_err() && !(is_card(card) && starts_as_number(second)),
        _ => true,
    }
}

fn starts_as_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit() || c == '.')
}

/// A card and its rate. Later cells may hold notes.
fn entry(cells: &[String]) -> std::result::Result<(Card, f64), String> {
    let card: Card = cells[0].parse().map_err(|error| format!("{error}"))?;
    match &cells[1..] {
        [] => Err(format!("{card} has no rate")),
        [whole, decimals, ..] if !whole.contains(['.', ',', '%', '/']) && starts_as_number(decimals) => {
            Err(format!(
                "`{whole:.20},{decimals:.20}` could be one number or two; write a decimal point, or put semicolons between the columns"
            ))
        }
        [_, others @ ..] if others.iter().any(|other| rate(other).is_ok()) => {
            Err(format!("{card} has more than one rate; keep one column of them"))
        }
        [cell, ..] => Ok((card, rate(cell)?)),
    }
}

/// No rate reaches a thousand, so a comma within a cell can only be a decimal one.
fn rate(cell: &str) -> std::result::Result<f64, String> {
    probability(&cell.replace(',', "."))
}
