//! How an answer moves with one or two params.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::counts::Figures;
use super::grid::Grid;
use super::picture::{Canvas, Curve, LineChart, MOST_SERIES, Picture, heat_map};
use super::scenarios::{params_json, title};
use super::table::{cells, csv_text, figure, percent, printable, write_table};
use super::{Counts, Report};
use crate::base::Result;
use crate::language::rules::Type;
use crate::language::{Outcome, Scenario};
use crate::methods::vary::{Variation, VariedPoint};

/// With more values than this of both params, lines give way to a heat map.
const MOST_LINES: usize = 6;

pub struct Varied<'a> {
    scenario: &'a Scenario,
    variations: &'a [Variation],
    points: &'a [VariedPoint],
    measures: Vec<Measure>,
}

/// One figure to follow: a mean, or the chance of one outcome.
struct Measure {
    name: String,
    is_chance: bool,
    /// At each point, with its interval if it is an estimate.
    values: Vec<Option<(f64, Option<[f64; 2]>)>>,
}

/// The name of each figure of a question, whether it is a chance, and its value and interval.
fn figures_of(figures: Figures<'_>) -> Vec<(String, bool, f64, Option<[f64; 2]>)> {
    let (distribution, rows) = (figures.distribution, figures.distribution.rows());
    let named = |what: &str| distribution.name().map_or(what.into(), |name| format!("{what} of {name}"));
    if let Some(mean) = distribution.mean() {
        let is_chance = figures.is_of(Type::Boolean);
        return vec![(
            named(if is_chance { "chance" } else { "mean" }),
            is_chance,
            mean.to_f64(),
            figures.mean_interval(),
        )];
    }
    let part_mean = |part: usize| {
        let term = |row: &crate::methods::Row| match &row.outcome {
            Outcome::Joint(parts) => Some(f64::from(parts[part].number()?) * figures.probability(&row.count)),
            _ => None,
        };
        Some((
            format!("mean of {}", figures.heading(part)),
            false,
            rows.iter().map(term).sum::<Option<f64>>()?,
            None,
        ))
    };
    let chance = |row: &crate::methods::Row| {
        let name =
            distribution.name().map_or(row.outcome.to_string(), |name| format!("{name}: {}", row.outcome));
        (name, true, figures.probability(&row.count), figures.interval(&row.count))
    };
    match (distribution.fairness().filter(|_| figures.is_of(Type::Hexagram)), rows.is_empty()) {
        (Some(fairness), _) => {
            vec![(named("total variation"), false, fairness.total_variation.to_f64(), None)]
        }
        (_, true) => Vec::new(),
        _ => {
            (0..2).map(part_mean).collect::<Option<_>>().unwrap_or_else(|| rows.iter().map(chance).collect())
        }
    }
}

impl<'a> Varied<'a> {
    pub fn new(scenario: &'a Scenario, variations: &'a [Variation], points: &'a [VariedPoint]) -> Self {
        let (mut varied, mut measures) =
            (Self { scenario, variations, points, measures: Vec::new() }, Vec::<Measure>::new());
        let counted =
            || varied.counts().map(|counts| counts.filter(|counts| !counts.distribution.rows().is_empty()));
        for (point, counts) in counted().enumerate() {
            for (name, is_chance, value, interval) in
                counts.iter().flat_map(Counts::questions).flat_map(figures_of)
            {
                let known =
                    measures.iter().position(|measure| measure.name == name).unwrap_or(measures.len());
                if known == measures.len() && known < MOST_SERIES {
                    // An outcome that a point lacks has no chance there.
                    let values =
                        counted().map(|counts| counts.filter(|_| is_chance).map(|_| (0.0, None))).collect();
                    measures.push(Measure { name, is_chance, values });
                }
                measures
                    .get_mut(known)
                    .into_iter()
                    .for_each(|measure| measure.values[point] = Some((value, interval)));
            }
        }
        varied.measures = measures;
        varied
    }

    /// What a reader should know besides the figures.
    pub fn notes(&self) -> Vec<String> {
        let mut failed = self.points.iter().filter_map(|point| Some((point, point.result.as_ref().err()?)));
        let undealt = failed.next().map(|(point, error)| {
            let others = Some(failed.count())
                .filter(|&others| others > 0)
                .map(|others| format!(", and {others} more settings"))
                .unwrap_or_default();
            format!("left out {}{others}: {}", self.setting(point), error.message())
        });
        let estimates = Some(self.counts().flatten().filter(Counts::is_estimate).count())
            .filter(|&estimates| estimates > 0);
        undealt
            .into_iter()
            .chain(estimates.map(|estimates| {
                format!(
                    "{estimates} of {} results are estimates, as no exact method can finish",
                    self.points.len()
                )
            }))
            .collect()
    }

    fn counts(&self) -> impl Iterator<Item = Option<Counts<'a>>> + use<'a> {
        self.points
            .iter()
            .map(|point| point.result.as_ref().ok().map(|(scenario, answer)| Counts::of(scenario, answer)))
    }

    fn setting(&self, point: &VariedPoint) -> String {
        Vec::from_iter(
            self.variations.iter().zip(&point.values).map(|(own, value)| format!("{} = {value}", own.name)),
        )
        .join(" with ")
    }

    fn subtitle(&self) -> String {
        let kind = if self.counts().flatten().any(|counts| counts.is_estimate()) {
            "Estimates with 95% intervals"
        } else {
            "Exact results"
        };
        let names = Vec::from_iter(self.variations.iter().map(|own| &*own.name));
        let fixed = self.scenario.settings.iter().filter(|setting| !names.contains(&&*setting.name));
        let more = fixed
            .map(|setting| format!("{} = {:.60}", setting.name, setting.value))
            .chain(self.scenario.has_choices().then(|| "with best play".into()));
        more.fold(format!("{kind} by {}", names.join(" and ")), |earlier, part| format!("{earlier}; {part}"))
    }

    fn grid(&self, measure: &Measure, [down, across]: [&Variation; 2]) -> Grid {
        let labels = |variation: &Variation| variation.values.iter().map(i32::to_string).collect();
        let cells = measure
            .values
            .chunks(across.values.len())
            .map(|row| row.iter().map(|cell| cell.map(|(value, _)| value)).collect());
        Grid {
            down: down.name.clone(),
            across: across.name.clone(),
            rows: labels(down),
            columns: labels(across),
            cells: cells.collect(),
            is_chance: measure.is_chance,
        }
    }

    /// Along the variation of number `axis`, through the points that are `on_it`.
    fn curve(&self, name: String, measure: &Measure, axis: usize, on_it: impl Fn(&[i32]) -> bool) -> Curve {
        let points = self.points.iter().zip(&measure.values).filter(|(point, _)| on_it(&point.values));
        let mut points = Vec::from_iter(points.filter_map(|(point, value)| {
            value.map(|(value, interval)| (f64::from(point.values[axis]), value, interval))
        }));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Curve { name, points }
    }

    fn panels(&self) -> Vec<Canvas> {
        let (title, subtitle) = (title(self.scenario), self.subtitle());
        let chart = |axis: usize, up: &str, is_share: bool, curves| {
            LineChart { across: &self.variations[axis].name, up, is_share, curves }.draw(title, &subtitle)
        };
        let [first, second] = self.variations else {
            let groups = self.measures.chunk_by(|a, b| a.is_chance && b.is_chance).map(|group| {
                let curves =
                    group.iter().map(|measure| self.curve(measure.name.clone(), measure, 0, |_| true));
                chart(
                    0,
                    if group.len() > 1 { "chance" } else { &group[0].name },
                    group[0].is_chance,
                    curves.collect(),
                )
            });
            return groups.collect();
        };
        let (axis, lines) = if first.values.len() >= second.values.len() { (0, second) } else { (1, first) };
        let panel = |measure: &Measure| {
            if lines.values.len() > MOST_LINES {
                return heat_map(
                    title,
                    &format!("{subtitle}: {}", measure.name),
                    &self.grid(measure, [first, second]),
                );
            }
            let line = |&value: &i32| {
                self.curve(format!("{} = {value}", lines.name), measure, axis, |values| {
                    values[1 - axis] == value
                })
            };
            chart(axis, &measure.name, measure.is_chance, lines.values.iter().map(line).collect())
        };
        self.measures.iter().map(panel).collect()
    }

    fn rows(
        &self,
        name: fn(&str) -> String,
        cell: impl Fn(&Measure, Option<(f64, Option<[f64; 2]>)>) -> String,
    ) -> Vec<Vec<String>> {
        let names =
            self.variations.iter().map(|own| &own.name).chain(self.measures.iter().map(|own| &own.name));
        let row = |(index, point): (usize, &VariedPoint)| {
            point
                .values
                .iter()
                .map(i32::to_string)
                .chain(self.measures.iter().map(|measure| cell(measure, measure.values[index])))
                .collect()
        };
        [names.map(|own| name(own)).collect()]
            .into_iter()
            .chain(self.points.iter().enumerate().map(row))
            .collect()
    }
}

impl Report for Varied<'_> {
    fn picture(&self) -> Result<Picture> {
        let nothing = || {
            LineChart { across: "", up: "", is_share: false, curves: Vec::new() }
                .draw(title(self.scenario), &self.subtitle())
        };
        Canvas::stacked(self.panels().into_iter().chain(self.measures.is_empty().then(nothing)))
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}\n{}", printable(title(self.scenario)), printable(&self.subtitle()))?;
        if let [down, across] = self.variations {
            return self.measures.iter().try_for_each(|measure| {
                write!(out, "\n{}, ", printable(&measure.name))?;
                self.grid(measure, [down, across]).write(out)
            });
        }
        let rows = self.rows(str::to_owned, |measure, cell| {
            let text = if measure.is_chance { percent } else { figure };
            match cell {
                Some((value, Some([low, high]))) => format!("{} ± {}", text(value), text((high - low) / 2.0)),
                cell => cell.map_or("·".into(), |(value, _)| text(value)),
            }
        });
        writeln!(out)?;
        write_table(out, &">".repeat(rows[0].len()), rows)
    }

    fn json(&self) -> impl Serialize {
        let point = |point: &VariedPoint| match &point.result {
            Ok((scenario, answer)) => json!(Counts::of(scenario, answer).json()),
            Err(error) => {
                let mut params: Map<String, Value> = params_json(self.scenario.params());
                params.extend(
                    self.variations
                        .iter()
                        .zip(&point.values)
                        .map(|(own, value)| (own.name.clone(), json!(value))),
                );
                json!({"params": params, "error": error.message()})
            }
        };
        json!({
            "scenario": self.scenario.source().name(),
            "title": self.scenario.title(),
            "vary": Value::from_iter(self.variations.iter().map(|own| json!({"name": own.name, "values": own.values}))),
            "warnings": self.notes(),
            "points": Value::from_iter(self.points.iter().map(point)),
        })
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let kinds = self
            .counts()
            .map(|counts| counts.map_or("", |counts| if counts.is_estimate() { "false" } else { "true" }));
        let rows =
            self.rows(csv_text, |_, cell| cell.map(|(value, _)| value.to_string()).unwrap_or_default());
        rows.into_iter()
            .zip(["exact"].into_iter().chain(kinds))
            .map(|(row, kind)| [row, cells![kind]].concat())
    }
}
