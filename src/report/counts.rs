//! One distribution.

use std::io;
use std::io::Write;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use super::outcomes::{fairness_facts, fairness_json, fairness_to_show, hexagram, outcome_csv, outcome_json};
use super::picture::{Picture, bars};
use super::scenarios::{dealt, title, write_heading};
use super::shares::{backend_name, share_facts, share_json};
use super::table::{cells, decimal, grouped, long_number, time, write_table};
use crate::backend::WorkShare;
use crate::base::{Count, Hexagram, Result};
use crate::language::{Outcome, Scenario};
use crate::methods::{Distribution, Row};

/// Standard deviations that hold 95% of a normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// The result of `enumerate`, `exact` or `simulate`.
#[derive(Clone, Copy, Debug)]
pub struct Counts<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) distribution: &'a Distribution,
    method: Method<'a>,
    visited: u64,
}

/// How a distribution was found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Method<'a> {
    /// By visiting every state, on these processors.
    Enumerate(&'a [WorkShare]),
    /// By combinatorics, in this time.
    Exact(Duration),
    /// By Monte Carlo.
    Simulate {
        /// How many draws were played.
        draws: u64,
        /// Their seed.
        seed: u64,
        /// The processors that played them.
        shares: &'a [WorkShare],
    },
}

impl Method<'_> {
    fn shares(&self) -> &[WorkShare] {
        match self {
            Self::Enumerate(shares) | Self::Simulate { shares, .. } => shares,
            Self::Exact(_) => &[],
        }
    }
}

impl<'a> Counts<'a> {
    /// `distribution` must be that of `scenario`.
    pub fn new(scenario: &'a Scenario, distribution: &'a Distribution, method: Method<'a>) -> Self {
        Self {
            scenario,
            distribution,
            method,
            visited: method.shares().iter().map(|share| share.items).sum(),
        }
    }

    /// For a job of which these processors did only a part.
    #[doc(hidden)]
    pub fn with_visited(self, visited: u64) -> Self {
        Self { visited, ..self }
    }

    /// Why there are no rows, if there are none. A table says so itself.
    #[doc(hidden)]
    pub fn note(&self) -> Option<String> {
        self.distribution.rows().is_empty().then(|| self.nothing_kept())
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
            [
                cells,
                cells![long_number(count, false), decimal(self.probability(count))],
                Vec::from_iter(interval),
            ]
            .concat()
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

impl Report for Counts<'_> {
    fn picture(&self) -> Result<Picture> {
        let subtitle = match self.method {
            Method::Simulate { draws, .. } => {
                format!("Share of each outcome in {} random draws", grouped(draws))
            }
            _ => "Exact probability of each outcome".into(),
        };
        let (subtitle, with_target) =
            (format!("{subtitle}; {}", dealt(self.scenario)), fairness_to_show(self.distribution).is_some());
        Ok(bars(title(self.scenario), &subtitle, &[("", self.distribution)], with_target).finish())
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        write_heading(out, self.scenario)?;
        self.write_outcomes(out)?;
        let (states, total) = (self.scenario.states(), self.distribution.total());
        let mut facts = vec![cells!["states", long_number(&states, true)]];
        let visits_hands = matches!(self.method, Method::Enumerate(_)) && states != self.visited.into();
        if visits_hands {
            facts.push(cells![
                "visited",
                format!("{} hands, as the rules ignore order", grouped(self.visited))
            ]);
        }
        let mut played = states;
        if let Method::Simulate { draws, seed, .. } = self.method {
            facts.extend([cells!["draws", grouped(draws)], cells!["seed", seed]]);
            played = draws.into();
        }
        if *total != played {
            facts.push(cells!["kept by require", long_number(total, true)]);
        }
        let sampled = if self.is_estimate() { "sample's " } else { "" };
        let fairness =
            fairness_to_show(self.distribution).into_iter().flat_map(|fairness| fairness_facts(&fairness));
        facts.extend(fairness.map(|(name, figure)| cells![format!("{sampled}{name}"), figure]));
        if let Method::Exact(took) = self.method {
            facts.push(cells!["time", format!("{}, by combinatorics", time(took))]);
        }
        facts.extend(share_facts(
            self.method.shares(),
            if self.is_estimate() {
                "draws"
            } else if visits_hands {
                "hands"
            } else {
                "states"
            },
        ));
        write_table(out, "<<", facts)
    }

    fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct JsonCounts<Rows> {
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
        let shares = self.method.shares();
        let mut about = json!({
            "method": match self.method {
                Method::Enumerate(_) => "enumerate",
                Method::Exact(_) => "exact",
                Method::Simulate { .. } => "simulate",
            },
            "backend": if matches!(self.method, Method::Exact(_)) { "cpu" } else { backend_name(shares) },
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
        about["visited"] =
            (!matches!(self.method, Method::Exact(_))).then(|| self.visited.to_string()).into();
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
        summary["processors"] = shares.iter().map(share_json).collect();
        JsonCounts { about, outcomes: Vec::from_iter(self.distribution.rows().iter().map(row)), summary }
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
