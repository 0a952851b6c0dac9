//! A distribution as a table, JSON or CSV.

use std::io::{self, Write};

use deckmath::{Count, Distribution, Fairness, Fraction, Hexagram, Outcome, Processor, Row, Scenario, Stint};
use serde::Serialize;
use serde_json::{Value, json};

use super::failure::{Result, tell};
use super::output::{Format, Output, Report, cells, csv_text};
use super::table::{decimal, grouped, magnitude, printable, time, write_table};

const NOTHING_KEPT: &str =
    "no state passes every `require`, so the total is 0 and there are no probabilities";

pub struct Counted<'a> {
    pub scenario: &'a Scenario,
    pub distribution: &'a Distribution,
    pub method: Method<'a>,
}

pub enum Method<'a> {
    Enumerate(&'a [Stint]),
}

impl Counted<'_> {
    pub fn write(&self, output: &Output) -> Result {
        if self.distribution.rows().is_empty() && output.format != Format::Table {
            tell(&format!("note: {NOTHING_KEPT}"));
        }
        output.report(self)
    }

    fn probability(&self, count: &Count) -> f64 {
        count.share_of(self.distribution.total()).map_or(0.0, |share| share.to_f64())
    }

    fn hexagrams(&self) -> impl Iterator<Item = (Hexagram, &Count)> {
        self.distribution.rows().iter().filter_map(|row| Some((hexagram(&row.outcome)?, &row.count)))
    }

    fn has_hexagrams(&self) -> bool {
        self.hexagrams().next().is_some()
    }

    fn by_yang_lines(&self) -> impl Iterator<Item = (u32, Count)> {
        let with =
            |yang: u32| self.hexagrams().filter(move |(hexagram, _)| hexagram.bits().count_ones() == yang);
        (0..=6).map(move |yang| (yang, with(yang).map(|(_, count)| count).sum()))
    }

    fn write_rows(
        &self,
        out: &mut dyn Write,
        alignment: &str,
        header: Vec<String>,
        rows: Vec<(Vec<String>, &Count)>,
    ) -> io::Result<()> {
        let header = [header, cells!["count", "probability"]].concat();
        let rows = rows
            .into_iter()
            .map(|(cells, count)| [cells, cells![count, decimal(self.probability(count))]].concat());
        write_table(out, &format!("{alignment}>>"), [header].into_iter().chain(rows))?;
        writeln!(out)
    }

    fn write_outcomes(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.distribution.rows();
        let Some(first) = rows.first() else {
            return writeln!(out, "No outcomes: {NOTHING_KEPT}.\n");
        };
        if !self.has_hexagrams() {
            let alignment = if matches!(first.outcome, Outcome::Integer(_)) { ">" } else { "<" };
            let rows = rows.iter().map(|row| (cells![row.outcome], &row.count));
            return self.write_rows(out, alignment, cells!["outcome"], rows.collect());
        }
        let described = |hexagram: Hexagram| {
            let name = format!("{} {}", hexagram.name(), hexagram.pinyin());
            cells![format!("{:06b}", hexagram.bits()), hexagram.figure(), hexagram.king_wen(), name]
        };
        let rows = self.hexagrams().map(|(hexagram, count)| (described(hexagram), count));
        self.write_rows(out, "<<><", cells!["bits", "figure", "King Wen", "name"], rows.collect())?;
        let groups: Vec<(u32, Count)> = self.by_yang_lines().collect();
        self.write_rows(
            out,
            ">",
            cells!["yang lines"],
            groups.iter().map(|(yang, count)| (cells![yang], count)).collect(),
        )
    }
}

impl Report for Counted<'_> {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}\n", printable(heading(self.scenario)))?;
        self.write_outcomes(out)?;
        let (states, total) = (self.scenario.states(), self.distribution.total());
        let mut facts = vec![cells!["states", grouped(&states)]];
        if *total != states {
            facts.push(cells!["kept by require", grouped(total)]);
        }
        facts.extend(self.distribution.fairness().iter().flat_map(fairness_facts));
        match self.method {
            Method::Enumerate(stints) => facts.extend(stint_facts(stints, "states")),
        }
        write_table(out, "<<", facts)
    }

    fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Document<Rows> {
            #[serde(flatten)]
            about: Value,
            outcomes: Rows,
            #[serde(flatten)]
            summary: Value,
        }
        #[derive(Serialize)]
        struct JsonRow {
            outcome: Value,
            #[serde(flatten)]
            hexagram: Option<Value>,
            count: String,
            probability: f64,
        }
        let Method::Enumerate(stints) = self.method;
        let about = json!({
            "method": "enumerate",
            "backend": backend_name(stints),
            "scenario": self.scenario.source().name(),
            "title": self.scenario.title(),
            "states": self.scenario.states().to_string(),
            "total": self.distribution.total().to_string(),
        });
        let row = |Row { outcome, count, .. }: &Row| JsonRow {
            outcome: outcome_json(outcome),
            hexagram: hexagram(outcome)
                .map(|hexagram| json!({"king_wen": hexagram.king_wen(), "name": hexagram.name()})),
            count: count.to_string(),
            probability: self.probability(count),
        };
        let mut summary = json!({"fairness": self.distribution.fairness().as_ref().map(fairness_json)});
        if self.has_hexagrams() {
            let group = |(yang, count): (u32, Count)| json!({"yang": yang, "count": count.to_string(), "probability": self.probability(&count)});
            summary["yang_lines"] = self.by_yang_lines().map(group).collect();
        }
        summary["processors"] = stints.iter().map(stint_json).collect();
        Document { about, outcomes: Vec::from_iter(self.distribution.rows().iter().map(row)), summary }
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let mut header = cells!["outcome", "count", "probability"];
        if self.has_hexagrams() {
            header.extend(cells!["king_wen", "name"]);
        }
        let rows = self.distribution.rows().iter().map(|Row { outcome, count, .. }| {
            let mut row = cells![outcome_csv(outcome), count, self.probability(count)];
            row.extend(
                hexagram(outcome)
                    .into_iter()
                    .flat_map(|hexagram| cells![hexagram.king_wen(), hexagram.name()]),
            );
            row
        });
        [header].into_iter().chain(rows)
    }
}

pub fn heading(scenario: &Scenario) -> &str {
    scenario.title().unwrap_or(scenario.source().name())
}

pub fn hexagram(outcome: &Outcome) -> Option<Hexagram> {
    match outcome {
        Outcome::Hexagram(hexagram) => Some(*hexagram),
        _ => None,
    }
}

/// An outcome as one would name it in a sentence.
pub fn outcome_name(outcome: &Outcome) -> String {
    match hexagram(outcome) {
        Some(hexagram) => format!("{:06b} {} {}", hexagram.bits(), hexagram.figure(), hexagram.name()),
        None => outcome.to_string(),
    }
}

pub fn outcome_json(outcome: &Outcome) -> Value {
    match outcome {
        Outcome::Integer(value) => json!(value),
        Outcome::Boolean(value) => json!(value),
        Outcome::Hexagram(hexagram) => json!(hexagram.bits()),
        label => json!(label.to_string()),
    }
}

pub fn outcome_csv(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Label(label) => csv_text(label),
        number => number.to_string(),
    }
}

pub fn with_decimal(fraction: &Fraction) -> String {
    format!("{fraction} = {}", decimal(fraction.to_f64()))
}

fn fairness_facts(fairness: &Fairness) -> [Vec<String>; 3] {
    let unbounded = || "none: an outcome outside the target occurs".into();
    [
        cells!["total variation", with_decimal(&fairness.total_variation)],
        cells!["max error", fairness.max_error.as_ref().map_or_else(unbounded, with_decimal)],
        cells!["best, worst", format!("{}, {}", outcome_name(&fairness.best), outcome_name(&fairness.worst))],
    ]
}

pub fn fairness_json(fairness: &Fairness) -> Value {
    json!({
        "total_variation": fairness.total_variation.to_string(),
        "max_error": fairness.max_error.as_ref().map(Fraction::to_string),
        "total_variation_decimal": fairness.total_variation.to_f64(),
        "max_error_decimal": fairness.max_error.as_ref().map(Fraction::to_f64),
        "best": outcome_json(&fairness.best),
        "worst": outcome_json(&fairness.worst),
    })
}

/// `cpu` or `gpu`: the one that finished.
pub fn backend_name(stints: &[Stint]) -> &'static str {
    match stints.last().map(|stint| &stint.processor) {
        Some(Processor::Gpu(_)) => "gpu",
        _ => "cpu",
    }
}

/// Back end, time and speed: the last lines of a table.
pub fn stint_facts(stints: &[Stint], items: &str) -> Vec<Vec<String>> {
    let facts = |stint: &Stint| {
        let part =
            if stints.len() > 1 { format!(", for {} {items}", grouped(stint.items)) } else { String::new() };
        [
            cells!["back end", format!("{}{part}", stint.processor)],
            cells!["time", format!("{}, after {} of set-up", time(stint.work), time(stint.setup))],
            cells!["speed", format!("{} {items} a second", magnitude(stint.rate()))],
        ]
    };
    stints.iter().flat_map(facts).collect()
}

pub fn stint_json(stint: &Stint) -> Value {
    json!({
        "name": stint.processor.to_string(),
        "software": matches!(&stint.processor, Processor::Gpu(adapter) if adapter.is_software()),
        "items": stint.items.to_string(),
        "setup_seconds": stint.setup.as_secs_f64(),
        "seconds": stint.work.as_secs_f64(),
        "per_second": stint.rate(),
    })
}
