//! The processors of this machine, and how fast each one is.

use std::io;
use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use super::shares::share_json;
use super::table::{cells, csv_text, grouped, magnitude, time, write_table};
use crate::backend::{Adapter, Processor};
use crate::runs::bench::{Benchmark, Timing};

pub struct Hardware {
    pub cpu: String,
    pub threads: usize,
    pub adapters: Vec<Adapter>,
}

impl Report for Hardware {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let adapters = self.adapters.iter().map(|adapter| cells![adapter.number(), adapter, adapter.driver]);
        write_table(
            out,
            "><<",
            [cells!["", Processor::Cpu(self.threads), self.cpu]].into_iter().chain(adapters),
        )
    }

    fn json(&self) -> impl Serialize {
        let adapter = |adapter: &Adapter| {
            let Adapter { name, api, kind, driver, .. } = adapter;
            json!({"name": name, "api": api, "kind": kind, "software": adapter.is_software(), "driver": driver, "number": adapter.number()})
        };
        json!({
            "cpu": {"name": self.cpu, "threads": self.threads},
            "adapters": self.adapters.iter().map(adapter).collect::<Value>(),
        })
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let row = |adapter: &Adapter| {
            cells![csv_text(&adapter.name), adapter.kind, adapter.api, csv_text(&adapter.driver)]
        };
        let known = [cells!["name", "kind", "api", "driver"], cells![csv_text(&self.cpu), "cpu", "", ""]];
        known.into_iter().chain(self.adapters.iter().map(row))
    }
}

pub struct Timings {
    pub hardware: Hardware,
    pub benchmark: Benchmark,
}

impl Report for Timings {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "deckmath {}, fastest of {} runs, on:\n",
            env!("CARGO_PKG_VERSION"),
            self.benchmark.repeat
        )?;
        self.hardware.table(out)?;
        writeln!(out)?;
        let header =
            cells!["job", "items", "processor", "set-up", "work", "items a second", "ratio", "counts"];
        let rows = self.benchmark.timings.iter().map(|Timing { job, share, ratio, agrees }| {
            let (ratio, verdict) = (format!("{ratio:.2}"), if *agrees { "agree" } else { "DIFFER" });
            cells![
                job,
                grouped(share.items),
                share.processor,
                time(share.setup),
                time(share.work),
                magnitude(share.rate()),
                ratio,
                verdict
            ]
        });
        write_table(out, "<><>>>><", [header].into_iter().chain(rows))?;
        if self.hardware.adapters.iter().any(|adapter| adapter.is_software()) {
            writeln!(out, "\nA software adapter runs on the CPU. Its times say nothing about a real GPU.")?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let timing = |Timing { job, share, ratio, agrees }: &Timing| json!({"job": job, "processor": share_json(share), "ratio": ratio, "agrees": agrees});
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "hardware": self.hardware.json(),
            "repeat": self.benchmark.repeat,
            "timings": self.benchmark.timings.iter().map(timing).collect::<Value>(),
        })
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let header = cells!["job", "items", "processor", "setup_seconds", "seconds", "per_second", "agrees"];
        let rows = self.benchmark.timings.iter().map(|Timing { job, share, agrees, .. }| {
            let processor = csv_text(&share.processor.to_string());
            cells![
                job,
                share.items,
                processor,
                share.setup.as_secs_f64(),
                share.work.as_secs_f64(),
                share.rate(),
                agrees
            ]
        });
        [header].into_iter().chain(rows)
    }
}
