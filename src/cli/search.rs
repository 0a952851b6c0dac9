//! `deckmath search`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use deckmath::{Distribution, Found, Objective, Options, ParamValue, Scenario};
use serde::Serialize;
use serde_json::{Map, json};

use super::claims::Role;
use super::distribution::{Counted, Method, fairness_facts, fairness_json, heading};
use super::failure::{Result, tell};
use super::file::Destination;
use super::flags::{ScenarioFlags, ThreadFlags, natural, seconds};
use super::output::{OutputFlags, Report, cells};
use super::plot::{PlotFlags, bars};
use super::progress::{interrupted, watched};
use super::table::{grouped, printable, time, write_table};

#[derive(Clone, Copy, ValueEnum)]
enum Minimize {
    /// Half the sum of |p - target|
    TotalVariation,
    /// The largest |p / target - 1|
    MaxError,
}

#[derive(Args)]
#[command(mut_arg("scenario", |scenario| scenario.default_value(None).required(true)))]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// What to make as small as possible
    #[arg(long, value_enum, default_value = "total-variation")]
    minimize: Minimize,
    /// Stop with the best found after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// Steers the local search; a proved optimum does not depend on it
    #[arg(long, value_name = "S", default_value = "0", value_parser = natural)]
    seed: u64,
    /// Write the scenario, with the best params in it, to this file
    #[arg(long, value_name = "FILE.deck")]
    save: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
}

struct Searched {
    original: Scenario,
    found: Found,
    objective: String,
    took: Duration,
}

impl Arguments {
    pub fn run(self) -> Result {
        let original = self.scenario.load()?;
        let (output, plot) = (self.output.open()?, self.plot.open()?);
        let save =
            self.save.as_deref().map(|path| Destination::with_role(path, Role::Revision)).transpose()?;
        self.threads.apply()?;
        let objective = match self.minimize {
            Minimize::TotalVariation => Objective::TotalVariation,
            Minimize::MaxError => Objective::MaxError,
        };
        let (started, options) =
            (Instant::now(), Options::default().time_limit(self.time_limit).stop_when(interrupted()?));
        let found =
            watched(options, "", |options| deckmath::search(&original, objective, self.seed, options))?;
        if let Some(file) = save {
            let saved = found.scenario.source();
            file.write(|out| Ok(out.write_all(saved.text().as_bytes())?))?;
            if !Scenario::new(saved.clone(), &[]).is_ok_and(|alone| alone.states() == found.scenario.states())
            {
                tell(
                    "note: a coin or roll that --set fixed is free in the saved file; set it again to get this result",
                );
            }
        }
        if let Some(plot) = plot {
            let series = [("before", &found.before), ("after", &found.after)];
            plot.save(bars(
                heading(&original),
                "Exact probability of each outcome, before and after the search",
                &series,
            ))?;
        }
        if !found.optimal {
            tell("note: the search stopped before it had covered every candidate");
        }
        let objective =
            self.minimize.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default();
        output.report(&Searched { original, found, objective, took: started.elapsed() })
    }
}

impl Searched {
    fn after(&self) -> Counted<'_> {
        Counted {
            scenario: &self.found.scenario,
            distribution: &self.found.after,
            method: Method::Exact(self.took),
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
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let Found { scenario, before, after, candidates, optimal, .. } = &self.found;
        writeln!(out, "{}\n", printable(heading(scenario)))?;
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

        let objective = self.objective.replace('-', " ");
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
        result["minimize"] = self.objective.as_str().into();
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
