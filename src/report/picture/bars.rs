//! Distributions as bars, against their target.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use super::{Anchor, Axes, Canvas, INK, PALETTE, Scale, Text};
use crate::language::Outcome;
use crate::methods::Distribution;
use crate::report::outcomes::{hexagram, side_by_side};

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 500.0;
/// Past this many, neighbouring outcomes share a bar.
const MOST_BARS: usize = 280;
const MOST_NAMED_TICKS: usize = 32;
/// Darker colours for the series that the palette does not reach.
const MORE_COLOURS: [&str; 5] = ["#332288", "#882255", "#999999", "#666611", "#663311"];
pub const MOST_SERIES: usize = PALETTE.len() + MORE_COLOURS.len();
const LEFT: f64 = 92.0;

/// What stands at one place on the horizontal axis.
#[derive(Clone, Default)]
struct Slot {
    label: String,
    shares: Vec<f64>,
    target: f64,
}

struct BarChart {
    slots: Vec<Slot>,
    axis: String,
    /// For integers: the first slot's lowest, and how many each slot holds.
    integers: Option<(f64, f64)>,
}

/// The target is drawn only if it is wanted, and all series have the same.
pub fn bars(title: &str, subtitle: &str, series: &[(&str, &Distribution)], with_target: bool) -> Canvas {
    let mut canvas = Canvas::new(WIDTH, HEIGHT, &shortened(title, 80), subtitle);
    let chart = BarChart::new(series, with_target);
    if chart.slots.is_empty() {
        canvas.text([WIDTH / 2.0, HEIGHT / 2.0], "No outcomes: the total is 0.", Text::LABEL);
        return canvas;
    }
    let has_target = chart.slots.iter().any(|slot| slot.target > 0.0);
    let legend_end = legend(&mut canvas, series, has_target);
    let highest = chart
        .slots
        .iter()
        .flat_map(|slot| slot.shares.iter().chain([&slot.target]))
        .copied()
        .fold(0.0, f64::max);
    let axes = Axes {
        x: Scale { values: [-0.5, chart.slots.len() as f64 - 0.5], pixels: [LEFT, WIDTH - Canvas::MARGIN] },
        y: Scale { values: [0.0, highest * 1.05], pixels: [HEIGHT - 60.0, legend_end + 20.0] },
    };
    let percent = |tick: f64| (tick, format!("{}%", (tick * 1e10).round() / 1e8));
    axes.draw_y(&mut canvas, "probability", axes.y.ticks(7).map(percent));
    let bar = 0.84 / series.len() as f64;
    for (place, slot) in chart.slots.iter().enumerate() {
        for ((index, &share), colour) in slot.shares.iter().enumerate().zip(colours()) {
            let start = place as f64 - 0.42 + index as f64 * bar;
            let ([left, top], [right, bottom]) = (axes.at(start, share), axes.at(start + bar, 0.0));
            canvas.rect([left, top], [right - left, bottom - top], colour);
        }
    }
    if has_target {
        let step =
            |(place, slot): (usize, &Slot)| [-0.5, 0.5].map(|side| axes.at(place as f64 + side, slot.target));
        canvas.line(chart.slots.iter().enumerate().flat_map(step), 1.5, INK);
    }
    axes.draw_x(&mut canvas, &chart.axis, chart.ticks());
    canvas
}

impl BarChart {
    fn new(series: &[(&str, &Distribution)], with_target: bool) -> Self {
        let mut rows = side_by_side(&Vec::from_iter(series.iter().map(|&(_, distribution)| distribution)));
        let mut targets = targets_of(series[0].1);
        if !with_target || series.iter().any(|(_, other)| targets_of(other) != targets) {
            targets.clear();
        }
        let integer = |(outcome, _): &(&Outcome, _)| {
            if let Outcome::Integer(value) = outcome { Some(i64::from(*value)) } else { None }
        };
        let integers: Option<Vec<i64>> = rows.iter().map(integer).collect();
        rows.sort_by_key(|(outcome, _)| hexagram(outcome).map(|hexagram| hexagram.bits().count_ones()));

        let places: Vec<usize> = match &integers {
            Some(values) => values.iter().map(|value| (value - values[0]) as usize).collect(),
            None => (0..rows.len()).collect(),
        };
        let span = places.last().map_or(0, |last| last + 1);
        let shared = span.div_ceil(MOST_BARS).max(1);
        let mut slots =
            vec![Slot { shares: vec![0.0; series.len()], ..Slot::default() }; span.div_ceil(shared)];
        for ((outcome, shares), place) in rows.iter().zip(places) {
            let slot = &mut slots[place / shared];
            slot.label =
                hexagram(outcome).map_or_else(|| outcome.to_string(), |hexagram| hexagram.figure().into());
            slot.shares.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
            slot.target += targets.get(outcome).unwrap_or(&0.0);
        }
        let axis = match shared {
            1 if rows.iter().all(|(outcome, _)| hexagram(outcome).is_some()) => {
                "hexagram, from no yang lines to six".into()
            }
            1 => "outcome".into(),
            _ => format!("outcome, {shared} to a bar"),
        };
        Self {
            slots,
            axis,
            integers: integers.and_then(|values| Some((*values.first()? as f64, shared as f64))),
        }
    }

    fn ticks(&self) -> Vec<(f64, String)> {
        let slots = self.slots.len();
        if let Some((lowest, shared)) = self.integers {
            let values = Scale { values: [lowest, lowest + slots as f64 * shared - 1.0], pixels: [0.0, 1.0] };
            let ticks = values
                .ticks(if shared > 1.0 { 10 } else { 20 })
                .filter(|tick| (tick - tick.round()).abs() < 1e-6);
            return ticks
                .map(|tick| ((tick - lowest + 0.5) / shared - 0.5, (tick.round() + 0.0).to_string()))
                .collect();
        }
        let figures = self.slots.iter().all(|slot| slot.label.chars().count() == 1) && slots <= 64;
        let every = if figures { 1 } else { slots.div_ceil(MOST_NAMED_TICKS) };
        let room = (140 * every / slots).max(2);
        self.slots
            .iter()
            .enumerate()
            .step_by(every)
            .map(|(place, slot)| (place as f64, shortened(&slot.label, room)))
            .collect()
    }
}

fn targets_of(distribution: &Distribution) -> HashMap<&Outcome, f64> {
    let targets =
        distribution.rows().iter().filter_map(|row| Some((&row.outcome, distribution.target(row)?.to_f64())));
    targets.filter(|&(_, target)| target > 0.0).collect()
}

fn colours() -> impl Iterator<Item = &'static str> {
    PALETTE.into_iter().chain(MORE_COLOURS)
}

/// Returns the height of its last line.
fn legend(canvas: &mut Canvas, series: &[(&str, &Distribution)], has_target: bool) -> f64 {
    let names = series.iter().map(|(name, _)| shortened(name, 32)).filter(|_| series.len() > 1);
    let keys = names.zip(colours()).map(|(name, colour)| (name, colour, 10.0));
    let (mut x, mut y) = (LEFT, Canvas::HEADER + 6.0);
    for (name, colour, thickness) in keys.chain(has_target.then(|| ("target".into(), INK, 1.5))) {
        let width = 32.0 + 7.0 * name.width() as f64;
        if x + width > WIDTH {
            (x, y) = (LEFT, y + 18.0);
        }
        canvas.line([[x, y], [x + 12.0, y]], thickness, colour);
        canvas.text([x + 17.0, y], &name, Text { anchor: Anchor::Start, ..Text::LABEL });
        x += width;
    }
    y
}

fn shortened(text: &str, room: usize) -> String {
    if text.chars().count() <= room {
        text.into()
    } else {
        text.chars().take(room - 1).chain(['…']).collect()
    }
}
