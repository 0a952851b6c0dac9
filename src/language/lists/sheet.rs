//! A designer's sheet, or a collection export: a card on each row, and a trait in each other column.

use super::zones::Zone;
use super::{DeckList, ListedCard, copies, error_on_line, span_of_line, trait_name};
use crate::base::sheet::{self, SheetRow};
use crate::base::{Diagnostic, Result, typed};
use crate::language::catalogue::TraitValue;

/// Each in order of preference, as a sheet may have two.
const NAMES: [&str; 5] = ["name", "card_name", "cardname", "card", "title"];
const COUNTS: [&str; 5] = ["count", "quantity", "qty", "copies", "amount"];
const ZONES: [&str; 3] = ["board", "zone", "section"];
/// Rows times columns. Rows may be short, so a small file could stand for many.
const MOST_CELLS: usize = 1 << 20;

/// `None` if no row names a name column.
pub fn read(text: &str) -> Option<Result<DeckList>> {
    let rows = sheet::under_header(text, |cell| NAMES.contains(&trait_name(cell).as_str()))?;
    let (header, rows) = rows.split_first()?;
    let columns = Vec::from_iter(header.cells.iter().map(|cell| trait_name(cell)));
    let find = |names: &[&str]| names.iter().find_map(|name| columns.iter().position(|own| own == name));
    let (name, count, zone) = (find(&NAMES)?, find(&COUNTS), find(&ZONES));
    if rows.len() * columns.len() > MOST_CELLS {
        return Some(Err(error_on_line(text, header.line, "a sheet has at most 2^20 cells")));
    }
    let sheet = CardSheet { text, columns, name, count, zone };
    Some(sheet.list(rows).map(|list| DeckList { warnings: sheet.doubts(header), ..list }))
}

struct CardSheet<'a> {
    text: &'a str,
    columns: Vec<String>,
    name: usize,
    count: Option<usize>,
    zone: Option<usize>,
}

fn cell(row: &SheetRow, column: usize) -> &str {
    row.cells.get(column).map_or("", String::as_str)
}

impl CardSheet<'_> {
    fn list(&self, rows: &[SheetRow]) -> Result<DeckList> {
        let (mut list, mut in_deck) = (DeckList::default(), Vec::new());
        for (index, row) in rows.iter().enumerate() {
            if self.is_no_card(row, index + 1 == rows.len()) {
                continue;
            }
            let aside = self.zone.and_then(|zone| Zone::named(cell(row, zone))?.aside());
            list.add(aside, self.card(row)?);
            in_deck.extend(aside.is_none().then_some(row));
        }
        for (column, name) in self.columns.iter().enumerate() {
            if column != self.name && Some(column) != self.count && !name.is_empty() {
                let values = typed_column(&Vec::from_iter(in_deck.iter().map(|row| cell(row, column))));
                list.cards
                    .iter_mut()
                    .zip(values)
                    .for_each(|(card, value)| card.traits.push((name.clone(), value)));
            }
        }
        Ok(list)
    }

    /// About columns that do not mean what their headers suggest.
    fn doubts(&self, header: &SheetRow) -> Vec<Diagnostic> {
        let sounds_like_count =
            |word: &str| COUNTS.contains(&word) || ["", "number", "num", "no", "n"].contains(&word);
        let doubt = |(typed, column): (&String, &String)| {
            let (message, help) = if ["pos", "upright"].contains(&&**column) {
                (
                    format!(
                        "no rule can read the column `{typed:.40}`, as `{column}` is part of the language"
                    ),
                    "give it another header",
                )
            } else if self.count.is_none() && !typed.is_empty() && column.split('_').any(sounds_like_count) {
                (
                    format!("each row is read as one copy, and `{typed:.40}` as a trait"),
                    "if it has the copies, head it `Count`",
                )
            } else {
                return None;
            };
            Some(span_of_line(self.text, header.line).warning(message).with_help(help))
        };
        header.cells.iter().zip(&self.columns).filter_map(doubt).take(2).collect()
    }

    /// A comment, the header again, or a row of totals.
    fn is_no_card(&self, row: &SheetRow, is_last: bool) -> bool {
        let mut filled = row.cells.iter().filter(|cell| !cell.is_empty());
        let first = filled.next().map_or("", String::as_str);
        let is_comment = first.starts_with("//") || first.starts_with("# ") && filled.next().is_none();
        let word = trait_name(first);
        let is_total = is_last && ["total", "totals", "sum"].contains(&&*word)
            || ["subtotal", "sub_total", "grand_total"].contains(&&*word);
        let is_header = row.cells.iter().map(|cell| trait_name(cell)).eq(self.columns.iter().cloned());
        is_comment || is_total || is_header
    }

    fn card(&self, row: &SheetRow) -> Result<ListedCard> {
        let fault = |message: String| error_on_line(self.text, row.line, message);
        if row.cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            let error =
                fault(format!("this row has more cells than the {} of the header", self.columns.len()));
            return Err(error.with_help("if a name has the separator in it, put the name in \"quotes\""));
        }
        let name = Vec::from_iter(cell(row, self.name).split_whitespace()).join(" ");
        if name.is_empty() || cell(row, self.name).matches('\n').count() > 1 {
            return Err(fault(
                if name.is_empty() { "this row has no name" } else { "a quote on this row is never closed" }
                    .into(),
            ));
        }
        let count = self.count.map_or("1", |count| cell(row, count));
        let in_other_form = || u32::try_from(typed::whole_number(count)?).ok().map(u64::from);
        let copies = copies(without_zero_decimals(count).trim_matches(['x', 'X', '×']))
            .or_else(in_other_form)
            .ok_or_else(|| {
                fault(match count {
                    "" => format!("\"{name:.60}\" has no count"),
                    _ => format!(
                        "the count of \"{name:.60}\" is `{count:.20}`, which is not a number of copies"
                    ),
                })
                .with_help("write a whole number, or 0 to leave the card out")
            })?;
        Ok(ListedCard { name, copies, traits: Vec::new(), line: row.line })
    }
}

/// `3` from `3.0` or `3,00`, as a spreadsheet may format it.
fn without_zero_decimals(cell: &str) -> &str {
    match cell.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    }
}

/// Integers if all cells are, or else booleans, or else labels. A blank is 0, false or `""`.
fn typed_column(cells: &[&str]) -> Vec<TraitValue> {
    let integer = |cell: &&str| match *cell {
        "" => Some(TraitValue::Integer(0)),
        cell => typed::narrow(without_zero_decimals(cell))
            .parse::<i32>()
            .ok()
            .map(|value| TraitValue::Integer(value.into())),
    };
    let boolean = |cell: &&str| match cell.to_lowercase().as_str() {
        "yes" | "true" | "x" | "✓" | "✔" => Some(TraitValue::Boolean(true)),
        "no" | "false" | "" => Some(TraitValue::Boolean(false)),
        _ => None,
    };
    let is_blank = cells.iter().all(|cell| cell.is_empty());
    let integers = cells.iter().map(integer).collect::<Option<_>>().filter(|_| !is_blank);
    let labels = || cells.iter().map(|&cell| TraitValue::Label(cell.into())).collect();
    integers.or_else(|| cells.iter().map(boolean).collect()).unwrap_or_else(labels)
}
