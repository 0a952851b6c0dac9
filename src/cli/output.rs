//! `--format`, `--output` and `--plot`: where a result goes. One that cannot be saved is printed.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use deckmath::report::{Counts, Format, Picture, Report};

use super::failure::{self, Failure, Result, tell};
use super::files::{Destination, buffered};
use super::progress::busy;

/// Names that promise what we do not write.
const FOREIGN_EXTENSIONS: [&str; 18] = [
    "xlsx", "xls", "ods", "numbers", "html", "htm", "pdf", "doc", "docx", "odt", "rtf", "xml", "yaml", "yml",
    "tsv", "png", "svg", "jpg",
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatFlag {
    Table,
    Json,
    Csv,
}

#[derive(Args)]
pub struct OutputFlags {
    /// How to write the result [default: table, or by the extension of --output]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<FormatFlag>,
    /// Write the result to a file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Args)]
pub struct PlotFlags {
    #[command(flatten)]
    output: OutputFlags,
    /// Also draw a picture, as FILE.svg or FILE.png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub struct Output {
    pub format: Format,
    file: Option<Destination>,
    plot: Option<Plot>,
}

struct Plot {
    file: Destination,
    is_png: bool,
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl OutputFlags {
    /// Checks the destination. Call it before the work.
    pub fn open(&self) -> Result<Output> {
        // Opening /dev/stdout afresh would lose the place that the shell has reached in it.
        let path = self.output.as_deref().filter(|&path| path != "-" && path != "/dev/stdout");
        let (file, extension) =
            (path.map(Destination::new).transpose()?, path.map(extension).unwrap_or_default());
        let promised = FormatFlag::from_str(&extension, true).ok();
        let chosen = self.format.or(promised).unwrap_or(FormatFlag::Table);
        let (format, name) = match chosen {
            FormatFlag::Table => (Format::Table, "a table in plain text"),
            FormatFlag::Json => (Format::Json, "JSON"),
            FormatFlag::Csv => (Format::Csv, "CSV"),
        };
        if FOREIGN_EXTENSIONS.contains(&extension.as_str())
            || promised.is_some_and(|promised| promised != chosen)
        {
            tell(&format!("warning: the output is {name}, though its name ends in .{extension}"));
            tell("help: a spreadsheet opens a file named .csv, and `--plot` draws an .svg or a .png");
        }
        Ok(Output { format, file, plot: None })
    }
}

impl PlotFlags {
    /// Checks both destinations. Call it before the work.
    pub fn open(&self) -> Result<Output> {
        let output = self.output.open()?;
        Ok(Output { plot: self.plot.as_deref().map(Plot::new).transpose()?, ..output })
    }
}

impl Output {
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(Destination::path)
    }

    pub fn has_plot(&self) -> bool {
        self.plot.is_some()
    }

    /// Whether the result goes to a terminal whose user has not turned colour off.
    pub fn takes_colour(&self) -> bool {
        self.file.is_none() && io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none()
    }

    pub fn report(&self, report: &impl Report) -> Result {
        let picture = self.has_plot().then(|| report.picture()).transpose()?;
        let written = self.write(|out| Ok(report.write(self.format, out)?));
        failure::all([written, picture.map_or(Ok(()), |picture| self.save_picture(&picture))])
    }

    pub fn counts(&self, counts: Counts<'_>) -> Result {
        if let Some(note) = counts.note().filter(|_| self.format != Format::Table) {
            tell(&format!("note: {note}"));
        }
        self.report(&counts.with_warnings(&failure::warnings()))
    }

    pub fn draw(&self, report: &impl Report) -> Result {
        if self.has_plot() { self.save_picture(&report.picture()?) } else { Ok(()) }
    }

    fn save_picture(&self, picture: &Picture) -> Result {
        self.plot.iter().try_for_each(|plot| plot.save(picture))
    }

    /// If the file cannot be written, `contents` is called again for stdout, and it is still a failure.
    pub fn write(&self, mut contents: impl FnMut(&mut dyn Write) -> Result) -> Result {
        let saved = self.file.as_ref().map(|file| file.write(&mut contents));
        match saved {
            None => buffered(io::stdout().lock(), contents),
            Some(Err(Failure::Writing(error))) if error.kind() != io::ErrorKind::BrokenPipe => {
                let printed = buffered(io::stdout().lock(), contents);
                let instead = if printed.is_ok() { "; the result was printed instead" } else { "" };
                failure::all([printed, Err(Failure::other(format!("{error}{instead}")))])
            }
            Some(saved) => saved,
        }
    }
}

impl Plot {
    fn new(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "png" if !cfg!(feature = "png") => {
                Err(Failure::bad_input("this deckmath was built without the feature `png`; plot to an .svg"))
            }
            kind @ ("svg" | "png") => Ok(Self { file: Destination::new(path)?, is_png: kind == "png" }),
            _ => Err(Failure::bad_input(format!(
                "--plot needs a name that ends in .svg or .png, not {}",
                path.display()
            ))),
        }
    }

    fn save(&self, picture: &Picture) -> Result {
        let bytes = busy(|| self.encoded(picture))?;
        self.file.write(|out| Ok(out.write_all(&bytes)?))
    }

    fn encoded(&self, picture: &Picture) -> Result<Vec<u8>> {
        match self.is_png {
            #[cfg(feature = "png")]
            true => {
                let (bytes, missing) = picture.png()?;
                if let Some(example) = missing {
                    tell(&format!(
                        "note: no font here can draw `{example}`; install one that can, or plot to an SVG"
                    ));
                }
                Ok(bytes)
            }
            _ => Ok(picture.svg().into()),
        }
    }
}
