//! What a scenario is called and what it deals, and the list of built-ins.

use std::io;
use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use super::table::{cells, counted, grouped, printable, write_table};
use crate::language::Scenario;
pub(super) fn title(scenario: &Scenario) -> &str {
    scenario.title().unwrap_or(scenario.source().name())
}

/// Such as `52 cards, 5 dealt`. It shows at a glance a deck that was read otherwise than meant.
pub(super) fn dealt(scenario: &Scenario) -> String {
    let (deck, positions) = (counted(scenario.deck.len() as u64, "card"), scenario.positions());
    match scenario.deals.len() {
        1 => format!("{deck}, {positions} dealt"),
        deals => format!("{deck}, {positions} dealt in {deals} deals with a reshuffle between"),
    }
}

pub(super) fn write_heading(out: &mut dyn Write, scenario: &Scenario) -> io::Result<()> {
    writeln!(out, "{}\n{}\n", printable(title(scenario)), dealt(scenario))
}

pub struct Listing(pub Vec<Scenario>);

impl Listing {
    fn rows(&self, states: fn(String) -> String) -> impl Iterator<Item = Vec<String>> {
        let row = move |scenario: &Scenario| {
            cells![scenario.source().name(), states(scenario.states().to_string()), title(scenario)]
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
