//! `deckmath bench`: the same jobs on every processor.

use std::io::{self, Write};

use clap::Args;
use deckmath::faro::{self, Shuffle};
use deckmath::{Backend, Error, Options, Processor, Scenario, WorkShare};
use serde::Serialize;
use serde_json::{Value, json};

use super::devices::Hardware;
use super::distribution::share_json;
use super::failure::{Failure, Result};
use super::flags::ThreadFlags;
use super::output::{OutputFlags, Report, cells, csv_text};
use super::progress::watched;
use super::table::{grouped, magnitude, time, write_table};

#[derive(Args)]
pub struct Arguments {
    /// Time only the adapters whose line in `deckmath devices` contains NAME
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Run each job this many times, and report the fastest
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    repeat: u8,
    /// Leave out the large jobs
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    threads: ThreadFlags,
    #[command(flatten)]
    output: OutputFlags,
}

struct Benchmark {
    hardware: Hardware,
    repeat: u8,
    timings: Vec<Timing>,
}

struct Timing {
    job: String,
    share: WorkShare,
    /// Throughput as a multiple of one CPU thread's.
    ratio: f64,
    /// Whether every run gave the result of one CPU thread.
    agrees: bool,
}

impl Arguments {
    pub fn run(self) -> Result {
        let output = self.output.open()?;
        self.threads.apply()?;
        let mut hardware = Hardware::find();
        if let Some(name) = &self.adapter {
            hardware
                .adapters
                .retain(|adapter| adapter.to_string().to_lowercase().contains(&name.to_lowercase()));
            if hardware.adapters.is_empty() {
                return Err(Failure::BadInput(format!(
                    "no adapter matches `{name}`; `deckmath devices` lists them"
                )));
            }
        }
        let mut benchmark = Benchmark { hardware, repeat: self.repeat, timings: Vec::new() };
        let sizes = if self.quick { 1 } else { 2 };
        for name in &["open", "fixed"][..sizes] {
            let scenario = Scenario::open(name)?;
            let job = |options: &Options| {
                deckmath::enumerate(&scenario, options).map(|run| (run.distribution, run.stints))
            };
            benchmark.time(&format!("enumerate {name}"), job)?;
        }
        for &last in &[100_000, 10_000_000][..sizes] {
            let job = |options: &Options| {
                faro::sweep(2..=last, Shuffle::In, options).map(|run| (run.summary, run.stints))
            };
            benchmark.time(&format!("faro sweep to {}", grouped(last)), job)?;
        }
        output.report(&benchmark)?;
        match benchmark.timings.iter().find(|timing| !timing.agrees) {
            Some(Timing { job, share, .. }) => {
                Err(Failure::Other(format!("`{job}` differs on {}", share.processor)))
            }
            None => Ok(()),
        }
    }
}

impl Benchmark {
    fn time<T: PartialEq + Send>(
        &mut self,
        name: &str,
        job: impl Fn(&Options) -> std::result::Result<(T, Vec<WorkShare>), Error> + Sync,
    ) -> Result {
        let mut processors = vec![Processor::Cpu(1), Processor::Cpu(self.hardware.threads)];
        processors.extend(self.hardware.adapters.iter().cloned().map(Processor::Gpu));
        processors.dedup();
        let mut baseline: Option<(T, f64)> = None;
        for processor in processors {
            let runs = (0..self.repeat).map(|_| run_on(&processor, name, &job));
            let mut runs = runs.collect::<Result<Vec<(T, WorkShare)>>>()?;
            runs.sort_by_key(|(_, share)| std::cmp::Reverse(share.work));
            let share = runs[runs.len() - 1].1.clone();
            let (expected, rate) = baseline.get_or_insert_with(|| (runs.remove(0).0, share.rate()));
            let agrees = runs.iter().all(|(result, _)| result == expected);
            self.timings.push(Timing { job: name.into(), ratio: share.rate() / *rate, share, agrees });
        }
        Ok(())
    }
}

fn run_on<T: Send>(
    processor: &Processor,
    name: &str,
    job: &(impl Fn(&Options) -> std::result::Result<(T, Vec<WorkShare>), Error> + Sync),
) -> Result<(T, WorkShare)> {
    let (threads, options) = match processor {
        Processor::Cpu(threads) => (*threads, Options::default().backend(Backend::Cpu)),
        Processor::Gpu(adapter) => (
            rayon::current_num_threads(),
            Options::default().backend(Backend::Gpu).adapter(adapter.to_string()),
        ),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Failure::Other(format!("cannot start the threads: {error}")))?;
    let (result, stints) = watched(options, &format!("in {name}"), |options| pool.install(|| job(options)))?;
    match <[WorkShare; 1]>::try_from(stints) {
        Ok([share]) if share.processor == *processor => Ok((result, share)),
        _ => Err(Failure::Other(format!("{processor} did not finish `{name}`"))),
    }
}

impl Report for Benchmark {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "deckmath {}, fastest of {} runs, on:\n", env!("CARGO_PKG_VERSION"), self.repeat)?;
        self.hardware.table(out)?;
        writeln!(out)?;
        let header =
            cells!["job", "items", "processor", "set-up", "work", "items a second", "ratio", "counts"];
        let rows = self.timings.iter().map(|Timing { job, share, ratio, agrees }| {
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
            "repeat": self.repeat,
            "timings": self.timings.iter().map(timing).collect::<Value>(),
        })
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let header = cells!["job", "items", "processor", "setup_seconds", "seconds", "per_second", "agrees"];
        let rows = self.timings.iter().map(|Timing { job, share, agrees, .. }| {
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
