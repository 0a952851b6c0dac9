//! `--format` and `--output`: one result, as a table, JSON or CSV.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::failure::Result;
use super::file::{Destination, buffered};
use super::table::{is_unprintable, printable};

/// A command's result.
pub trait Report {
    /// For people. Text from a user must pass through [`printable`].
    fn table(&self, out: &mut dyn Write) -> io::Result<()>;

    fn json(&self) -> impl Serialize;

    /// The header, then the rows. Text from a user must pass through [`csv_text`].
    fn csv(&self) -> impl Iterator<Item = Vec<String>>;
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

#[derive(Args)]
pub struct OutputFlags {
    /// How to write the result [default: table, or by the extension of --output]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write the result to a file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub struct Output {
    pub format: Format,
    file: Option<Destination>,
}

impl OutputFlags {
    /// Checks the destination. Call it before the work.
    pub fn open(&self) -> Result<Output> {
        // Opening /dev/stdout afresh would lose the place that the shell has reached in it.
        let path = self.output.as_deref().filter(|&path| path != "-" && path != "/dev/stdout");
        let file = path.map(Destination::new).transpose()?;

        let by_extension = || Format::from_str(path?.extension()?.to_str()?, true).ok();
        Ok(Output { format: self.format.or_else(by_extension).unwrap_or(Format::Table), file })
    }
}

impl Output {
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(Destination::path)
    }

    pub fn report(&self, report: &impl Report) -> Result {
        self.write(|out| match self.format {
            Format::Table => Ok(report.table(out)?),
            Format::Json => {
                serde_json::to_writer_pretty(Escaping(out), &report.json()).map_err(io::Error::from)?;
                Ok(writeln!(out)?)
            }
            Format::Csv => Ok(write_csv(out, report.csv())?),
        })
    }

    /// Whether the result goes to a terminal whose user has not turned colour off.
    pub fn takes_colour(&self) -> bool {
        self.file.is_none() && io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none()
    }

    /// For a result that is plain text, or too large to hold.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> Result) -> Result {
        match &self.file {
            Some(file) => file.write(contents),
            None => buffered(io::stdout().lock(), contents),
        }
    }
}

/// Escapes the control characters that JSON would allow. serde_json writes whole characters.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let escapes = |c: char| c != '\n' && is_unprintable(c);
        for piece in str::from_utf8(bytes).map_err(io::Error::other)?.split_inclusive(escapes) {
            let plain = piece.trim_end_matches(escapes);
            self.0.write_all(plain.as_bytes())?;
            piece[plain.len()..].chars().try_for_each(|c| write!(self.0, "\\u{:04x}", u32::from(c)))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn write_csv(out: &mut dyn Write, rows: impl Iterator<Item = Vec<String>>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        // The crate's own conversion would hide a closed pipe.
        writer.write_record(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    writer.flush()
}

/// Text that a spreadsheet will not run as a formula.
pub fn csv_text(text: &str) -> String {
    let quote = if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        "'"
    } else {
        ""
    };
    format!("{quote}{}", printable(text))
}

/// The cells of a row, from anything that displays.
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use cells;
