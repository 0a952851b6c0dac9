//! `--plot`: a picture as SVG, or as PNG drawn with an embedded font.

mod axes;
mod canvas;

use std::path::{Path, PathBuf};

use clap::Args;
use resvg::{tiny_skia, usvg};

pub use self::axes::{Axes, Scale};
pub use self::canvas::{Anchor, Canvas, INK, MUTED, PALETTE, Text};
use super::failure::{Failure, Result};
use super::file::Destination;

/// Pixels to a unit of the canvas, for sharp text on dense screens.
const PNG_SCALE: f32 = 2.0;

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
        let bytes = if self.png { rasterise(&svg)? } else { svg.into_bytes() };
        self.file.write(|out| Ok(out.write_all(&bytes)?))
    }
}

fn rasterise(svg: &str) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| Failure::Other(format!("cannot draw the picture: {cause}"));
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_data(dejavu::sans::regular().into());
    fonts.load_font_data(dejavu::sans::bold().into());
    // The embedded font has no Chinese or Japanese. The system's, if any, fill in a user's text.
    if svg.chars().any(|c| c >= '\u{2e80}' && !('䷀'..='䷿').contains(&c)) {
        fonts.load_system_fonts();
    }
    let fonts = usvg::FontdbResolver::new(move || fonts);
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree =
        usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(|error| failed(&error))?;
    let size = tree.size().to_int_size().scale_by(PNG_SCALE);
    let pixmap = size.and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()));
    let mut pixmap = pixmap.ok_or_else(|| failed(&"it is too large"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(|error| failed(&error))
}
