//! `deckmath verify`

use std::io::{self, Write};
use std::time::Duration;

use clap::Args;
use deckmath::{Check, Processor, SIGNIFICANCE, Scenario, Verdict};
use serde::Serialize;
use serde_json::{Value, json};

use super::distribution::heading;
use super::failure::{Failure, Result};
use super::flags::{JobFlags, ScenarioFlags, SeedFlag, positive, seconds};
use super::output::{OutputFlags, Report, cells, csv_text};
use super::progress::watched;
use super::table::{printable, time, write_table};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// How many random states each simulation plays
    #[arg(long, value_name = "N", default_value = "1e7", value_parser = positive)]
    draws: u64,
    #[command(flatten)]
    seed: SeedFlag,
    /// Skip a run that is estimated to take longer
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    output: OutputFlags,
}

struct Verification {
    scenario: Scenario,
    seed: u64,
    checks: Vec<Check>,
}

impl Arguments {
    pub fn run(self) -> Result {
        let scenario = self.scenario.load()?;
        let output = self.output.open()?;
        let (seed, options) = (self.seed.announced(), self.job.options()?.time_limit(self.time_limit));
        let checks =
            watched(options, "states", |options| deckmath::verify(&scenario, self.draws, seed, options))?;
        let verification = Verification { scenario, seed, checks };
        output.report(&verification)?;
        verification.conclusion().map(drop).map_err(Failure::Other)
    }
}

impl Verification {
    fn count(&self, verdict: Verdict) -> usize {
        self.checks.iter().filter(|check| check.verdict == verdict).count()
    }

    fn conclusion(&self) -> std::result::Result<String, String> {
        match (self.count(Verdict::Differs), self.count(Verdict::Agrees)) {
            (0, 0) => Err("nothing could be compared".into()),
            (0, agree) => Ok(format!("Comparisons made: {agree}. All agree.")),
            (differ, agree) => Err(format!("{differ} of {} comparisons differ", differ + agree)),
        }
    }

    /// Method, processor, verdict, seconds and detail; then a row for a GPU that did not run.
    fn rows(&self) -> impl Iterator<Item = (&str, String, &str, Duration, &str)> {
        let rows = self.checks.iter().map(|check| {
            let verdict = match check.verdict {
                Verdict::Baseline => "baseline",
                Verdict::Agrees => "agrees",
                Verdict::Skipped => "skipped",
                _ => "differs",
            };
            (check.method, check.processor.to_string(), verdict, check.time, check.detail.as_str())
        });
        let no_gpu = self.checks.iter().all(|check| matches!(check.processor, Processor::Cpu(_)));
        let why = "no adapter was found, or --backend is cpu";
        let skipped =
            ["enumerate", "simulate"].map(|method| (method, "GPU".into(), "skipped", Duration::ZERO, why));
        rows.chain(skipped.into_iter().filter(move |_| no_gpu))
    }
}

impl Report for Verification {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}\n", printable(heading(&self.scenario)))?;
        let rows = self.rows().map(|(method, processor, verdict, took, detail)| {
            cells![method, processor, time(took), verdict, detail]
        });
        write_table(
            out,
            "<<><<",
            [cells!["method", "on", "time", "verdict", "detail"]].into_iter().chain(rows),
        )?;
        self.conclusion().map_or(Ok(()), |conclusion| writeln!(out, "\n{conclusion}"))
    }

    fn json(&self) -> impl Serialize {
        let checks = self.rows().map(|(method, processor, verdict, took, detail)| {
            json!({"method": method, "processor": processor, "verdict": verdict, "seconds": took.as_secs_f64(), "detail": detail})
        });
        json!({
            "scenario": self.scenario.source().name(),
            "ok": self.conclusion().is_ok(),
            "seed": self.seed.to_string(),
            "significance": SIGNIFICANCE,
            "checks": checks.collect::<Value>(),
        })
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let rows = self.rows().map(|(method, processor, verdict, took, detail)| {
            cells![method, csv_text(&processor), verdict, took.as_secs_f64(), csv_text(detail)]
        });
        [cells!["method", "processor", "verdict", "seconds", "detail"]].into_iter().chain(rows)
    }
}
