//! A table as a spreadsheet saves it or a person types it: rows of cells, whatever lies between them.

/// Each with its full-width twins. Of those that do equally well, the last is used.
const SEPARATORS: [(u8, &[char]); 5] =
    [(b' ', &['\u{3000}', '\u{a0}']), (b'|', &['｜']), (b'\t', &[]), (b';', &['；']), (b',', &['，', '、'])];

#[derive(Debug, PartialEq, Eq)]
pub struct SheetRow {
    /// Counted from 1.
    pub line: usize,
    /// Trimmed. Empty ones keep their places, so that columns line up.
    pub cells: Vec<String>,
}

/// The rows that are not blank, comments or the fence of a pasted block. A first line `sep=;` names the
/// separator. Otherwise it is the one under which the most rows make sense to the caller.
pub fn rows(text: &str, makes_sense: impl Fn(&[String]) -> bool) -> Vec<SheetRow> {
    let text = text.replace(['\u{feff}', '\u{200b}'], "").replace(['“', '”', '„', '＂'], "\"");
    let without_comments = |text: &str, separator: u8| {
        split(text, separator).into_iter().filter(|row| !row.first().starts_with(['#', '＃']))
    };
    if let Some(separator) = named_separator(&text) {
        return without_comments(&text, separator).filter(|row| row.line > 1).collect();
    }
    let readings = SEPARATORS.map(|(separator, twins)| {
        Vec::from_iter(without_comments(&text.replace(twins, &char::from(separator).to_string()), separator))
    });
    let sense = |rows: &Vec<SheetRow>| rows.iter().filter(|row| makes_sense(&row.cells)).count();
    readings.into_iter().max_by_key(sense).unwrap_or_default()
}

/// The rows from the first that has a cell which `is_header`, if one near the top has. The separator is the
/// one that cuts that row into most cells, and never a space.
pub fn under_header(text: &str, is_header: impl Fn(&str) -> bool) -> Option<Vec<SheetRow>> {
    const MOST_TITLE_ROWS: usize = 10;
    let text = text.replace(['\u{feff}', '\u{200b}'], "");
    let separators = named_separator(&text).map_or(b"|\t;,".into(), |separator| vec![separator]);
    let reading = |separator: u8| {
        let mut rows = split(&text, separator);
        let header =
            rows.iter().take(MOST_TITLE_ROWS).position(|row| row.cells.iter().any(|cell| is_header(cell)))?;
        rows.drain(..header);
        // Markdown's rule under the header.
        rows.retain(|row| !row.cells.iter().all(|cell| cell.chars().all(|c| "-:".contains(c))));
        Some(rows)
    };
    let (mut rows, one_column) =
        (separators.into_iter().filter_map(reading).max_by_key(|rows| rows[0].cells.len())?, 0x1f);
    if rows[0].cells.len() == 1 {
        rows = reading(one_column)?;
    }
    Some(rows)
}

impl SheetRow {
    fn first(&self) -> &str {
        self.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str)
    }
}

fn named_separator(text: &str) -> Option<u8> {
    let named = text.lines().next()?.trim_matches('"').strip_prefix("sep=")?;
    named.bytes().next().filter(|first| first.is_ascii() && named.bytes().all(|byte| byte == *first))
}

fn split(text: &str, separator: u8) -> Vec<SheetRow> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().filter_map(|record| {
        // A record's position is that of the blank lines before it.
        let start = record.position()?;
        let blank_lines =
            text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let cells = Vec::from_iter(record.iter().map(|cell| unquoted(cell).to_owned()));
        Some(SheetRow { line: start.line() as usize + blank_lines, cells })
    });
    rows.filter(|row| !row.first().is_empty() && !row.first().starts_with("```")).collect()
}

/// CSV leaves quotes that come after a space, and a spreadsheet marks text with an apostrophe.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim().trim_matches('"');
    let marked = cell.strip_prefix(['\'', '‘', '’']);
    marked.map_or(cell, |inside| inside.trim_end_matches(['\'', '’'])).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_keeps_its_columns_its_lines_and_its_names() {
        let sheet = "Deck;;\n;;\nName;Rare;Cost\n\n\"Ebb; Flow\";;1,5\n# later\n Kings' ;ｘ;2\n";
        let read = |text: &str| {
            Vec::from_iter(
                rows(text, |cells| cells.len() == 3)
                    .into_iter()
                    .map(|row| format!("{} {}", row.line, row.cells.join("/"))),
            )
        };
        assert_eq!(read(sheet), ["1 Deck//", "3 Name/Rare/Cost", "5 Ebb; Flow//1,5", "7 Kings'/ｘ/2"]);
        assert_eq!(read("sep=:\na,b,c:d"), ["2 a,b,c/d"]);
    }
}
