//! `deckmath scenarios`

use std::io::{self, Write};

use clap::Args;
use deckmath::{Scenario, Source};
use serde::Serialize;
use serde_json::{Value, json};

use super::distribution::heading;
use super::failure::{Failure, Result};
use super::output::{OutputFlags, Report, cells};
use super::table::{grouped, write_table};

#[derive(Args)]
pub struct Arguments {
    /// The built-in to print
    name: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let output = self.output.open()?;
        let Some(name) = self.name else {
            let scenarios = Source::built_ins().map(|source| Ok(Scenario::new(source, &[])?));
            return output.report(&Listing(scenarios.collect::<Result<_>>()?));
        };
        let source = Source::built_ins().find(|source| source.name() == name).ok_or_else(|| {
            let names: Vec<String> = Source::built_ins().map(|source| source.name().into()).collect();
            Failure::BadInput(format!(
                "there is no built-in scenario `{name}`; there are: {}",
                names.join(", ")
            ))
        })?;
        output.write(|out| Ok(out.write_all(source.text().as_bytes())?))
    }
}

struct Listing(Vec<Scenario>);

impl Listing {
    fn rows(&self, states: fn(String) -> String) -> impl Iterator<Item = Vec<String>> {
        let row = move |scenario: &Scenario| {
            cells![scenario.source().name(), states(scenario.states().to_string()), heading(scenario)]
        };
        [cells!["name", "states", "title"]].into_iter().chain(self.0.iter().map(row))
    }
}

impl Report for Listing {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        write_table(out, "<><", self.rows(grouped))
    }

    fn json(&self) -> impl Serialize {
        let entry = |row: Vec<String>| json!({"name": row[0], "states": row[1], "title": row[2]});
        json!({"scenarios": self.csv().skip(1).map(entry).collect::<Value>()})
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows(std::convert::identity)
    }
}
