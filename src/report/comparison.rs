//! Several distributions side by side.

use std::io;
use std::io::Write;

use serde::Serialize;
use serde_json::json;

use super::outcomes::{fairness_facts, fairness_to_show, outcome_csv, outcome_name, side_by_side};
use super::picture::{self, Picture, bars};
use super::scenarios::dealt;
use super::table::{cells, csv_text, decimal, long_number, write_table};
use super::{Counts, Report};
use crate::base::Result;
use crate::language::Outcome;

/// As many as a picture can tell apart.
pub const MOST_SERIES: usize = picture::MOST_SERIES;

pub struct Comparison<'a>(pub Vec<Counts<'a>>);

impl Comparison<'_> {
    fn shows_fairness(&self) -> bool {
        self.0.iter().any(|counts| fairness_to_show(counts.distribution).is_some())
    }

    fn rows(
        &self,
        name: fn(&str) -> String,
        outcome: fn(&Outcome) -> String,
        number: fn(f64) -> String,
    ) -> Vec<Vec<String>> {
        let row = |first: String, rest: Vec<String>| [vec![first], rest].concat();
        let header = row(
            "outcome".into(),
            self.0.iter().map(|counts| name(counts.scenario.source().name())).collect(),
        );
        let rows = side_by_side(&Vec::from_iter(self.0.iter().map(|counts| counts.distribution)));
        let rows =
            rows.into_iter().map(|(own, shares)| row(outcome(own), shares.into_iter().map(number).collect()));
        [header].into_iter().chain(rows).collect()
    }
}

impl Report for Comparison<'_> {
    fn picture(&self) -> Result<Picture> {
        let series = Vec::from_iter(
            self.0.iter().map(|counts| (counts.scenario.source().name(), counts.distribution)),
        );
        let title = Vec::from_iter(series.iter().map(|&(name, _)| name)).join(" · ");
        Ok(bars(&title, "Exact probability of each outcome", &series, self.shows_fairness()).finish())
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        write_table(
            out,
            &format!("<{}", ">".repeat(self.0.len())),
            self.rows(str::to_owned, outcome_name, decimal),
        )?;
        writeln!(out)?;
        let rows = self.0.iter().map(|Counts { scenario, distribution, .. }| {
            let figures = fairness_to_show(distribution)
                .map(|fairness| fairness_facts(&fairness).map(|(_, figure)| figure));
            [
                cells![scenario.source().name(), dealt(scenario), long_number(distribution.total(), true)],
                figures.map_or(cells!["no target"], Vec::from),
            ]
            .concat()
        });
        let header = cells!["scenario", "deck", "total", "total variation", "max error", "best, worst"];
        write_table(
            out,
            if self.shows_fairness() { "<<>>><" } else { "<<>" },
            [header].into_iter().chain(rows),
        )
    }

    fn json(&self) -> impl Serialize {
        json!({"scenarios": Vec::from_iter(self.0.iter().map(Report::json))})
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows(csv_text, outcome_csv, |share| share.to_string()).into_iter()
    }
}
