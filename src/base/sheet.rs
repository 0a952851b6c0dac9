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
    let named = text.lines().next().and_then(|line| line.trim_matches('"').strip_prefix("sep="));
    if let Some(&[separator]) = named.map(str::as_bytes) {
        return split(&text, separator).filter(|row| row.line > 1).collect();
    }
    let readings = SEPARATORS.map(|(separator, twins)| {
        Vec::from_iter(split(&text.replace(twins, &char::from(separator).to_string()), separator))
    });
    let sense = |rows: &Vec<SheetRow>| rows.iter().filter(|row| makes_sense(&row.cells)).count();
    readings.into_iter().max_by_key(sense).unwrap_or_default()
}

fn split(text: &str, separator: u8) -> impl Iterator<Item = SheetRow> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    reader.into_records().flatten().filter_map(|record| {
        // A record's position is that of the blank lines before it.
        let start = record.position()?;
        let blank_lines =
            text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let cells = Vec::from_iter(record.iter().map(|cell| unquoted(cell).to_owned()));
        let first = cells.iter().find(|cell| !cell.is_empty())?;
        let is_comment = first.starts_with(['#', '＃']) || first.starts_with("```");
        (!is_comment).then_some(SheetRow { line: start.line() as usize + blank_lines, cells })
    })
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
