//! A sweep's orders against its sizes. The picture is of counts on a grid, so a billion sizes
//! make no larger a file than a million.

use super::names::{formulas, line_name};
use crate::report::picture::{Anchor, Axes, Canvas, MUTED, Scale, Text, blend};
use crate::report::table::{counted, grouped};
use crate::shuffle::faro::{Shuffle, Summary};

const SHADES: usize = 16;
/// From few sizes to many.
const RAMP: [&str; 6] = ["#fdeec0", "#fbb45f", "#e8604c", "#a62f7c", "#521a80", "#120d32"];
/// The ramp's pale end would hide a lone dot.
const PALEST_DOT: f64 = 0.45;
/// Fewer sizes than this are drawn as large dots.
const FEW: u64 = 500;
/// Far from every shade of the ramp in lightness or in hue.
const PRIMES: &str = "#009e73";
const LEFT: f64 = 96.0;
const RIGHT: f64 = 150.0;
const TOP: f64 = Canvas::HEADER + 16.0;
const BOTTOM: f64 = 64.0;
const LABEL_HEIGHT: f64 = 12.0;

pub fn draw(summary: &Summary) -> Canvas {
    let [width, height] = [summary.density.len(), summary.density[0].len()].map(|cells| cells as f64);
    let (first, last) = (*summary.sizes.start(), *summary.sizes.end());
    let title = format!("How many perfect {}-shuffles restore a deck of n cards?", summary.shuffle);
    let subtitle = format!(
        "{} from {} to {}. Those with {} prime lie on the dashed lines; all other lines are of composites.",
        counted(summary.decks, "even size"),
        grouped(first),
        grouped(last),
        formulas(summary.shuffle)[1],
    );
    let mut canvas = Canvas::new(LEFT + width + RIGHT, TOP + height + BOTTOM, &title, &subtitle);

    // The ticks of a narrow window would differ only in their last digits, so count from its start.
    let origin = if last - first < first / 100 { first } else { 0 };
    // The grid gives each size a stretch of two, and draws it at the start.
    let sizes = [(first - origin) as f64, (last - origin) as f64 + 2.0];
    let axes = Axes {
        x: Scale { values: sizes, pixels: [LEFT, LEFT + width] },
        y: Scale { values: [0.0, last as f64], pixels: [TOP + height, TOP] },
    };
    let name = if origin == 0 { "cards, n".into() } else { format!("cards, n − {}", grouped(origin)) };
    axes.draw_y(&mut canvas, "shuffles", ticks(axes.y, 5));
    axes.draw_x(&mut canvas, &name, ticks(axes.x, 8));

    let shading = Shading::new(summary);
    draw_cells(&mut canvas, summary, &shading, TOP + height);
    label_lines(&mut canvas, summary, &axes);
    // Nothing lies above the first line, so that corner is free unless the window starts high.
    let corner = if first < last / 2 {
        [LEFT + 24.0, TOP + 24.0]
    } else {
        [LEFT + width - 160.0, TOP + height + 34.0]
    };
    shading.draw_key(&mut canvas, corner);
    canvas
}

fn ticks(scale: Scale, most: u32) -> impl Iterator<Item = (f64, String)> {
    let end = scale.values[1];
    let label = move |tick: f64| match end {
        _ if tick == 0.0 => "0".into(),
        ..1e7 => grouped(tick as u64),
        ..2e9 => format!("{} M", tick / 1e6),
        _ => {
            let rounded: f64 = format!("{tick:.5e}").parse().unwrap_or(tick);
            format!("{rounded:e}")
        }
    };
    scale.ticks(most).filter(|tick| tick.fract() == 0.0).map(move |tick| (tick, label(tick)))
}

/// Counts span several powers of ten, so shades go by their logarithm.
struct Shading {
    /// The counts at the two ends of the ramp.
    fewest: u64,
    most: u64,
    palest: f64,
}

impl Shading {
    fn new(summary: &Summary) -> Self {
        let mut counts: Vec<u64> =
            summary.density.iter().flatten().copied().filter(|&count| count > 0).collect();
        counts.sort_unstable();
        // A few cells hold far more or far less than the rest, and would use up the ramp.
        let per_mille = |place: usize| counts.get(counts.len() * place / 1000).copied().unwrap_or(1);
        let (fewest, palest) = (per_mille(10), if per_mille(500) <= 2 { PALEST_DOT } else { 0.0 });
        Self { fewest, most: per_mille(995).max(2 * fewest), palest }
    }

    fn shade(&self, count: u64) -> Option<usize> {
        let [count_ratio, most_ratio] = [count, self.most].map(|count| count as f64 / self.fewest as f64);
        let place = count_ratio.log(most_ratio).clamp(0.0, 1.0);
        (count > 0).then_some((place * (SHADES - 1) as f64).round() as usize)
    }

    fn colour(&self, shade: usize) -> String {
        blend(&RAMP, self.palest + (1.0 - self.palest) * shade as f64 / (SHADES - 1) as f64)
    }

    fn draw_key(&self, canvas: &mut Canvas, [x, y]: [f64; 2]) {
        let (swatch, small) = (10.0, Text { size: 10.0, ..Text::NOTE });
        for shade in 0..SHADES {
            canvas.rect([x + swatch * shade as f64, y], [swatch, 8.0], &self.colour(shade));
        }
        canvas.text([x, y + 17.0], &grouped(self.fewest), small);
        let most = format!("{}+ sizes a dot", grouped(self.most));
        canvas.text([x + swatch * SHADES as f64, y + 17.0], &most, Text { anchor: Anchor::End, ..small });
    }
}

/// One path for each shade, made of upward strokes through its runs of cells.
fn draw_cells(canvas: &mut Canvas, summary: &Summary, shading: &Shading, bottom: f64) {
    // A few sizes are drawn as dots, large enough to see.
    let (pen, cap) = match summary.decks {
        ..FEW => (5.0, "round"),
        FEW..10_000 => (2.2, "round"),
        10_000..200_000 => (1.2, "round"),
        _ => (1.0, "square"),
    };
    let mut paths = vec![(String::new(), [0, 0]); SHADES];
    for (x, column) in (0..).zip(&summary.density) {
        let shades: Vec<Option<usize>> = column.iter().map(|&count| shading.shade(count)).collect();
        let mut y = 0;
        for run in shades.chunk_by(PartialEq::eq) {
            let length = run.len() as i32;
            if let Some((path, pen_at)) = run[0].map(|shade| &mut paths[shade]) {
                *path += &format!("m{} {}v{}", x - pen_at[0], y - pen_at[1], length - 1);
                *pen_at = [x, y + length - 1];
            }
            y += length;
        }
    }
    canvas.element(&format!(
        r#"<g transform="translate({} {}) scale(1 -1)" fill="none" stroke-width="{pen}" stroke-linecap="{cap}">"#,
        LEFT + 0.5,
        bottom - 0.5,
    ));
    for (shade, (path, _)) in paths.iter().enumerate().filter(|(_, (path, _))| !path.is_empty()) {
        canvas.element(&format!(r#"<path stroke="{}" d="{path}"/>"#, shading.colour(shade)));
    }
    canvas.element("</g>");
}

/// Names each line where it leaves the picture, with its share of the primes, while there is room.
fn label_lines(canvas: &mut Canvas, summary: &Summary, axes: &Axes) {
    let still = if summary.shuffle == Shuffle::Out { 2.0 } else { 0.0 };
    let (left, right) = (axes.x.values[0], axes.x.values[1] - 2.0);
    let first_moving = *summary.sizes.start() as f64 - still;
    let (x, mut free_from) = (axes.x.pixels[1] + 8.0, 0.0);
    let share = Text { size: 11.0, colour: MUTED, anchor: Anchor::End, ..Text::LABEL };
    let share_x = x + RIGHT - 8.0 - Canvas::MARGIN;
    for line in summary.lines.iter().take(12).filter(|line| line.primes > 0) {
        let ends = [left, right].map(|x| axes.at(x, (first_moving + (x - left)) / line.k as f64));
        let y = ends[1][1];
        if y >= free_from {
            let [[x1, y1], [x2, y2]] = ends;
            canvas.element(&format!(r#"<path d="M{x1:.2} {y1:.2}L{x2:.2} {y2:.2}" stroke="{PRIMES}" stroke-width="2" stroke-dasharray="7 7"/>"#));
            let name = Text { colour: PRIMES, bold: true, size: 11.0, ..Text::NOTE };
            canvas.text([x, y], &line_name(summary.shuffle, line.k), name);
            let percent = 100.0 * line.primes as f64 / summary.primes as f64;
            canvas.text([share_x, y], &format!("{percent:.1}%"), share);
            free_from = y + LABEL_HEIGHT;
        }
    }
    if summary.primes > 0 {
        canvas.text([share_x, TOP - 18.0], "share of primes", share);
    }
}
