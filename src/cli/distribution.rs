//! A distribution as a table, JSON or CSV.

use std::io::{self, Write};
use std::time::Duration;

use deckmath::{
    Count, Distribution, Fairness, Fraction, Hexagram, Outcome, Processor, Row, Scenario, WorkShare,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::failure::{Result, tell};
use super::output::{Format, Output, Report, cells, csv_text};
use super::plot::{Plot, bars};
use super::table::{decimal, grouped, magnitude, printable, time, write_table};

/// Standard deviations that hold 95% of a normal distribution.
const Z: f64 = 1.959_963_984_540_054;

pub struct Counted<'a> {
    pub scenario: &'a Scenario,
    pub distribution: &'a Distribution,
    pub method: Method<'a>,
}

pub enum Method<'a> {
    Enumerate(&'a [WorkShare]),
    Exact(Duration),
    Simulate { draws: u64, seed: u64, stints: &'a [WorkShare] },
}

impl Method<'_> {
    fn stints(&self) -> &[WorkShare] {
        match self {
            Self::Enumerate(stints) | Self::Simulate { stints, .. } => stints,
            Self::Exact(_) => &[],
        }
    }
}

impl Counted<'_> {
    pub fn write(&self, output: &Output, plot: Option<Plot>) -> Result {
        if self.distribution.rows().is_empty() && output.format != Format::Table {
            tell(&format!("note: {}", self.nothing_kept()));
        }
        if let Some(plot) = plot {
            let subtitle = match self.method {
                Method::Simulate { draws, .. } => {
                    format!("Share of each outcome in {} random draws", grouped(draws))
                }
                _ => "Exact probability of each outcome".into(),
            };
            plot.save(bars(heading(self.scenario), &subtitle, &[("", self.distribution)]))?;
        }
        output.report(self)
    }

    fn is_estimate(&self) -> bool {
        matches!(self.method, Method::Simulate { .. })
    }

    fn nothing_kept(&self) -> String {
        let item = if self.is_estimate() { "draw" } else { "state" };
        format!("no {item} passes every `require`, so the total is 0 and there are no probabilities")
    }

    /// For an estimate, Wilson's 95% interval.
    fn interval(&self, count: &Count) -> Option<[f64; 2]> {
        let draws = self.distribution.total().to_u64().filter(|_| self.is_estimate())? as f64;
        let (share, pull) = (self.probability(count), Z * Z / draws);
        let (centre, reach) = (share + pull / 2.0, (pull * (share * (1.0 - share) + pull / 4.0)).sqrt());
        Some([
            ((centre - reach) / (1.0 + pull)).clamp(0.0, share),
            ((centre + reach) / (1.0 + pull)).clamp(share, 1.0),
        ])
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
        let interval = Vec::from_iter(self.is_estimate().then(|| "95% interval".into()));
        let header = [header, cells!["count", "probability"], interval].concat();
        let rows = rows.into_iter().map(|(cells, count)| {
            let interval = self.interval(count).map(|ends| ends.map(decimal).join(" to "));
            [cells, cells![count, decimal(self.probability(count))], Vec::from_iter(interval)].concat()
        });
        write_table(out, &format!("{alignment}>><"), [header].into_iter().chain(rows))?;
        writeln!(out)
    }

    fn write_outcomes(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.distribution.rows();
        let Some(first) = rows.first() else {
            return writeln!(out, "No outcomes: {}.\n", self.nothing_kept());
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
        let mut played = states;
        if let Method::Simulate { draws, seed, .. } = self.method {
            facts.extend([cells!["draws", grouped(draws)], cells!["seed", seed]]);
            played = draws.into();
        }
        if *total != played {
            facts.push(cells!["kept by require", grouped(total)]);
        }
        let sampled = if self.is_estimate() { "sample's " } else { "" };
        let fairness =
            self.distribution.fairness().into_iter().flat_map(|fairness| fairness_facts(&fairness));
        facts.extend(fairness.map(|(name, figure)| cells![format!("{sampled}{name}"), figure]));
        if let Method::Exact(took) = self.method {
            facts.push(cells!["time", format!("{}, by combinatorics", time(took))]);
        }
        facts.extend(share_facts(self.method.stints(), if self.is_estimate() { "draws" } else { "states" }));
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
            #[serde(skip_serializing_if = "Option::is_none")]
            interval: Option<[f64; 2]>,
        }
        let stints = self.method.stints();
        let mut about = json!({
            "method": match self.method {
                Method::Enumerate(_) => "enumerate",
                Method::Exact(_) => "exact",
                Method::Simulate { .. } => "simulate",
            },
            "backend": if matches!(self.method, Method::Exact(_)) { "cpu" } else { backend_name(stints) },
            "scenario": self.scenario.source().name(),
            "title": self.scenario.title(),
            "states": self.scenario.states().to_string(),
            "total": self.distribution.total().to_string(),
        });
        if let Method::Simulate { draws, seed, .. } = self.method {
            about["draws"] = draws.to_string().into();
            about["seed"] = seed.to_string().into();
            about["confidence"] = 0.95.into();
        }
        let row = |Row { outcome, count, .. }: &Row| JsonRow {
            interval: self.interval(count),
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
        summary["processors"] = stints.iter().map(share_json).collect();
        Document { about, outcomes: Vec::from_iter(self.distribution.rows().iter().map(row)), summary }
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let mut header = cells!["outcome", "count", "probability"];
        if self.is_estimate() {
            header.extend(cells!["low", "high"]);
        }
        if self.has_hexagrams() {
            header.extend(cells!["king_wen", "name"]);
        }
        let rows = self.distribution.rows().iter().map(|Row { outcome, count, .. }| {
            let mut row = cells![outcome_csv(outcome), count, self.probability(count)];
            row.extend(self.interval(count).iter().flatten().map(f64::to_string));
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

pub fn fairness_facts(fairness: &Fairness) -> [(&'static str, String); 3] {
    let unbounded = || "none: an outcome outside the target occurs".into();
    [
        ("total variation", with_decimal(&fairness.total_variation)),
        ("max error", fairness.max_error.as_ref().map_or_else(unbounded, with_decimal)),
        ("best, worst", format!("{}, {}", outcome_name(&fairness.best), outcome_name(&fairness.worst))),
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

/// `cpu` or `gpu`, whichever finished; or `stored`, for a result that came whole from files.
pub fn backend_name(stints: &[WorkShare]) -> &'static str {
    match stints.last().map(|share| &share.processor) {
        Some(Processor::Gpu(_)) => "gpu",
        Some(Processor::Cpu(_)) => "cpu",
        None => "stored",
    }
}

/// Back end, time and speed: the last lines of a table.
pub fn share_facts(stints: &[WorkShare], items: &str) -> Vec<Vec<String>> {
    let facts = |share: &WorkShare| {
        let part =
            if stints.len() > 1 { format!(", for {} {items}", grouped(share.items)) } else { String::new() };
        [
            cells!["back end", format!("{}{part}", share.processor)],
            cells!["time", format!("{}, after {} of set-up", time(share.work), time(share.setup))],
            cells!["speed", format!("{} {items} a second", magnitude(share.rate()))],
        ]
    };
    stints.iter().flat_map(facts).collect()
}

pub fn share_json(share: &WorkShare) -> Value {
    json!({
        "name": share.processor.to_string(),
        "software": matches!(&share.processor, Processor::Gpu(adapter) if adapter.is_software()),
        "items": share.items.to_string(),
        "setup_seconds": share.setup.as_secs_f64(),
        "seconds": share.work.as_secs_f64(),
        "per_second": share.rate(),
    })
}
