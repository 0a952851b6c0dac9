//! `--plot`: a picture as SVG, or as PNG drawn with an embedded font.

mod axes;
mod bars;
mod canvas;
mod colours;
mod png;

use std::path::{Path, PathBuf};

use clap::Args;

pub use self::axes::{Axes, Scale};
pub use self::bars::{MOST_SERIES, bars};
pub use self::canvas::{Anchor, Canvas, INK, MUTED, PALETTE, Text};
pub use self::colours::{blend, tint};
use super::failure::{Failure, Result};
use super::file::Destination;

#[derive(Args)]
pub struct PlotFlags {
    /// Also draw a picture, as FILE.svg or FILE.png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub struct Plot {
    file: Destination,
    png: bool,
}

impl PlotFlags {
    /// Checks the destination, if there is one. Call it before the work.
    pub fn open(&self) -> Result<Option<Plot>> {
        self.plot.as_deref().map(Plot::new).transpose()
    }
}

impl Plot {
    fn new(path: &Path) -> Result<Self> {
        let is =
            |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        if !is("svg") && !is("png") {
            return Err(Failure::BadInput(format!(
                "--plot needs a name that ends in .svg or .png, not {}",
                path.display()
            )));
        }
        Ok(Self { file: Destination::new(path)?, png: is("png") })
    }

    pub fn save(&self, canvas: Canvas) -> Result {
        let svg = canvas.finish();
        let bytes = if self.png { png::rasterise(&svg)? } else { svg.into_bytes() };
        self.file.write(|out| Ok(out.write_all(&bytes)?))
    }
}
