//! The best params that a search found, beside those that it began with.

use std::io;
use std::io::Write;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Map, json};

use super::outcomes::{fairness_facts, fairness_json};
use super::picture::{Picture, bars};
use super::scenarios::{title, write_heading};
use super::table::{cells, grouped, time, write_table};
use super::{Counts, Method, Report};
use crate::base::Result;
use crate::language::{ParamValue, Scenario};
use crate::methods::{Distribution, Found, Objective};

pub struct Searched {
    pub original: Scenario,
    pub found: Found,
    pub objective: Objective,
    pub took: Duration,
}

impl Searched {
    fn after(&self) -> Counts<'_> {
        Counts::new(&self.found.scenario, &self.found.after, Method::Exact(self.took))
    }

    fn objective(&self) -> &'static str {
        match self.objective {
            Objective::TotalVariation => "total-variation",
            Objective::MaxError => "max-error",
        }
    }
}

fn params_json(scenario: &Scenario) -> Map<String, serde_json::Value> {
    let value = |value: ParamValue| match value {
        ParamValue::Single(value) => json!(value),
        ParamValue::Table(values) => json!(values),
    };
    scenario.open_params().map(|(name, own)| (name.into(), value(own))).collect()
}

impl Report for Searched {
    fn picture(&self) -> Result<Picture> {
        let series = [("before", &self.found.before), ("after", &self.found.after)];
        let subtitle = "Exact probability of each outcome, before and after the search";
        Ok(bars(title(&self.original), subtitle, &series, true).finish())
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let Found { scenario, before, after, candidates, optimal, .. } = &self.found;
        write_heading(out, scenario)?;
        let mut rows = vec![cells!["", "before", "after"]];
        let params = params_json(&self.original).into_iter().zip(params_json(scenario));
        rows.extend(params.map(|((name, before), (_, after))| cells![name, before, after]));
        let figures =
            |distribution: &Distribution| distribution.fairness().map(|fairness| fairness_facts(&fairness));
        let before =
            figures(before).map_or([const { String::new() }; 3], |facts| facts.map(|(_, figure)| figure));
        rows.extend(
            figures(after)
                .into_iter()
                .flatten()
                .zip(before)
                .map(|((name, after), before)| cells![name, before, after]),
        );
        write_table(out, "<<<", rows)?;

        let objective = self.objective().replace('-', " ");
        let candidates = match candidates.to_u64() {
            Some(candidates) => grouped(candidates),
            None => format!("about 10^{}", candidates.to_string().len() - 1),
        };
        let verdict = match optimal {
            true => format!("optimal: none of {candidates} candidates has less"),
            false => format!("best found: another of {candidates} candidates may have less"),
        };
        writeln!(out, "\n{verdict} {objective} ({})", time(self.took))
    }

    fn json(&self) -> impl Serialize {
        let mut result = json!(self.after().json());
        result["method"] = "search".into();
        result["minimize"] = self.objective().into();
        result["params"] = params_json(&self.found.scenario).into();
        result["optimal"] = self.found.optimal.into();
        result["candidates"] = self.found.candidates.to_string().into();
        result["before"] = json!({
            "params": params_json(&self.original),
            "fairness": self.found.before.fairness().as_ref().map(fairness_json),
        });
        result
    }

    /// The best candidate's distribution, with the same answer at the end of each row.
    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let (mut header, mut answer) = (cells!["optimal"], cells![self.found.optimal]);
        for (name, value) in params_json(&self.found.scenario) {
            header.push(format!("param {name}"));
            answer.push(value.to_string());
        }
        let ends = [header].into_iter().chain(std::iter::repeat(answer));
        Vec::from_iter(self.after().csv()).into_iter().zip(ends).map(|(row, end)| [row, end].concat())
    }
}
