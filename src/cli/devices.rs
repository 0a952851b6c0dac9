//! `deckmath devices`

use std::io::{self, Write};

use clap::Args;
use deckmath::{Adapter, Error, Processor};
use serde::Serialize;
use serde_json::{Value, json};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::failure::{Result, tell};
use super::output::{OutputFlags, Report, cells, csv_text};
use super::table::write_table;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        self.output.open()?.report(&Hardware::find())
    }
}

pub struct Hardware {
    cpu: String,
    pub threads: usize,
    pub adapters: Vec<Adapter>,
}

impl Hardware {
    pub fn find() -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let cpu = system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into();
        let adapters = deckmath::adapters();
        if adapters.is_empty() {
            tell(&format!("note: {}", Error::NoAdapter));
        }
        Self { cpu, threads: rayon::current_num_threads(), adapters }
    }
}

impl Report for Hardware {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let adapters = self.adapters.iter().map(|adapter| cells![adapter, adapter.driver]);
        write_table(out, "<<", [cells![Processor::Cpu(self.threads), self.cpu]].into_iter().chain(adapters))
    }

    fn json(&self) -> impl Serialize {
        let adapter = |adapter: &Adapter| {
            let Adapter { name, api, kind, driver, .. } = adapter;
            json!({"name": name, "api": api, "kind": kind, "software": adapter.is_software(), "driver": driver})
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
