//! How an answer moves with one or two params.

mod measures;
mod panels;

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value, json};

use self::measures::{Measure, measures};
use super::grid::Grid;
use super::picture::{Canvas, LineChart, MOST_SERIES, Picture};
use super::scenarios::{params_json, title};
use super::table::{cells, csv_text, figure, percent, printable, write_table};
use super::{Counts, Report};
use crate::base::Result;
use crate::language::Scenario;
use crate::methods::vary::{Variation, VariedPoint};

pub struct Varied<'a> {
    scenario: &'a Scenario,
    variations: &'a [Variation],
    points: &'a [VariedPoint],
    measures: Vec<Measure>,
    has_more_measures: bool,
}

fn counts_at(point: &VariedPoint) -> Option<Counts<'_>> {
    point.result.as_ref().ok().map(|(scenario, answer)| Counts::of(scenario, answer))
}

impl<'a> Varied<'a> {
    pub fn new(scenario: &'a Scenario, variations: &'a [Variation], points: &'a [VariedPoint]) -> Self {
        let (measures, has_more_measures) = measures(&Vec::from_iter(points.iter().map(counts_at)));
        Self { scenario, variations, points, measures, has_more_measures }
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
            .chain(
                self.has_more_measures
                    .then(|| format!("only the first {MOST_SERIES} figures are shown; JSON has them all")),
            )
            .collect()
    }

    fn counts(&self) -> impl Iterator<Item = Option<Counts<'a>>> + use<'a> {
        self.points.iter().map(counts_at)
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
