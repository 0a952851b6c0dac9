//! `deckmath compare`

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use deckmath::{Distribution, Error, Options, Outcome, Scenario, Setting, WorkShare};
use serde::Serialize;
use serde_json::json;

use super::distribution::{Counted, Method, fairness_facts, outcome_csv, outcome_name};
use super::failure::{Failure, Result, tell};
use super::flags::{JobFlags, load, source};
use super::output::{OutputFlags, Report, cells, csv_text};
use super::plot::{MOST_SERIES, PlotFlags, bars};
use super::progress::watched;
use super::table::{decimal, grouped, write_table};

#[derive(Args)]
pub struct Arguments {
    /// Built-in names or paths
    #[arg(required = true)]
    scenarios: Vec<PathBuf>,
    /// Give a param another value, in each scenario that has it
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<Setting>,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let scenarios = self.load()?;
        let (output, plot) = (self.output.open()?, self.plot.open()?);
        if plot.is_some() && scenarios.len() > MOST_SERIES {
            return Err(Failure::BadInput(format!("--plot can tell at most {MOST_SERIES} scenarios apart")));
        }
        let options = self.job.options()?;
        let results =
            scenarios.iter().map(|scenario| count(scenario, &options)).collect::<Result<Vec<_>>>()?;
        let counted =
            scenarios.iter().zip(&results).map(|(scenario, (distribution, took, stints))| Counted {
                scenario,
                distribution,
                method: if stints.is_empty() { Method::Exact(*took) } else { Method::Enumerate(stints) },
            });
        let comparison = Comparison(counted.collect());
        if let Some(plot) = plot {
            let series: Vec<_> = comparison
                .0
                .iter()
                .map(|counted| (counted.scenario.source().name(), counted.distribution))
                .collect();
            let names: Vec<&str> = series.iter().map(|&(name, _)| name).collect();
            plot.save(bars(&names.join(" · "), "Exact probability of each outcome", &series))?;
        }
        output.report(&comparison)
    }

    fn load(&self) -> Result<Vec<Scenario>> {
        if self.scenarios.iter().filter(|&name| name == "-").count() > 1 {
            return Err(Failure::BadInput("`-` is given twice, but stdin can be read only once".into()));
        }
        let plain = self.scenarios.iter().map(|name| Ok(Scenario::new(source(name)?, &[])?));
        let plain = plain.collect::<Result<Vec<Scenario>>>()?;
        if let Some(unused) = self
            .settings
            .iter()
            .find(|setting| !plain.iter().any(|scenario| scenario.declares(setting.name())))
        {
            return Err(Failure::BadInput(format!(
                "none of these scenarios has a param `{}` to set",
                unused.name()
            )));
        }
        let own_settings = |scenario: &Scenario| {
            Vec::from_iter(self.settings.iter().filter(|setting| scenario.declares(setting.name())).cloned())
        };
        plain.iter().map(|scenario| load(scenario.source().clone(), &own_settings(scenario))).collect()
    }
}

/// By `exact`, or by `enumerate` where that gives up.
fn count(
    scenario: &Scenario,
    options: &Options,
) -> Result<(Distribution, std::time::Duration, Vec<WorkShare>)> {
    let started = Instant::now();
    let (distribution, stints) = match deckmath::exact(scenario) {
        Err(Error::Limit(_)) => {
            tell(&format!("note: {} is too large for `exact`; enumerating it", scenario.source().name()));
            let run = watched(options.clone(), "states", |options| deckmath::enumerate(scenario, options))?;
            (run.distribution, run.stints)
        }
        exact => (exact?, Vec::new()),
    };
    Ok((distribution, started.elapsed(), stints))
}

struct Comparison<'a>(Vec<Counted<'a>>);

/// Every outcome of any of `distributions`, with its probability in each. Numbers rise, and other
/// outcomes come in the order first met.
pub fn side_by_side<'a>(distributions: &[&'a Distribution]) -> Vec<(&'a Outcome, Vec<f64>)> {
    let (mut rows, mut row_of) = (Vec::new(), HashMap::new());
    for (column, distribution) in distributions.iter().enumerate() {
        for row in distribution.rows() {
            let index = *row_of.entry(&row.outcome).or_insert_with(|| {
                rows.push((&row.outcome, vec![0.0; distributions.len()]));
                rows.len() - 1
            });
            rows[index].1[column] =
                row.count.share_of(distribution.total()).map_or(0.0, |share| share.to_f64());
        }
    }
    rows.sort_by_key(|(outcome, _)| if let Outcome::Integer(value) = outcome { Some(*value) } else { None });
    rows
}

impl Comparison<'_> {
    fn rows(
        &self,
        name: fn(&str) -> String,
        outcome: fn(&Outcome) -> String,
        number: fn(f64) -> String,
    ) -> Vec<Vec<String>> {
        let row = |first: String, rest: Vec<String>| [vec![first], rest].concat();
        let header = row(
            "outcome".into(),
            self.0.iter().map(|counted| name(counted.scenario.source().name())).collect(),
        );
        let rows = side_by_side(&Vec::from_iter(self.0.iter().map(|counted| counted.distribution)));
        let rows =
            rows.into_iter().map(|(own, shares)| row(outcome(own), shares.into_iter().map(number).collect()));
        [header].into_iter().chain(rows).collect()
    }
}

impl Report for Comparison<'_> {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        write_table(
            out,
            &format!("<{}", ">".repeat(self.0.len())),
            self.rows(str::to_owned, outcome_name, decimal),
        )?;
        writeln!(out)?;
        let rows = self.0.iter().map(|Counted { scenario, distribution, .. }| {
            let figures =
                distribution.fairness().map(|fairness| fairness_facts(&fairness).map(|(_, figure)| figure));
            [
                cells![scenario.source().name(), grouped(distribution.total())],
                figures.map_or(cells!["no target"], Vec::from),
            ]
            .concat()
        });
        write_table(
            out,
            "<>>><",
            [cells!["scenario", "total", "total variation", "max error", "best, worst"]]
                .into_iter()
                .chain(rows),
        )
    }

    fn json(&self) -> impl Serialize {
        json!({"scenarios": Vec::from_iter(self.0.iter().map(Report::json))})
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows(csv_text, outcome_csv, |share| share.to_string()).into_iter()
    }
}
