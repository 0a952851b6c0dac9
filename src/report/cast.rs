//! One deal, and what the rules did to it.

use std::io;
use std::io::Write;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Report;
use super::outcomes::{hexagram, outcome_csv, outcome_json};
use super::scenarios::write_heading;
use super::table::{cells, csv_text, printable, write_table};
use crate::base::Hexagram;
use crate::language::Scenario;
use crate::methods::{Applied, Card, Cast};

pub struct Reading {
    pub scenario: Scenario,
    pub cast: Cast,
    /// The seed, if it decided anything.
    pub seed: Option<u64>,
}

/// As `--cards` takes them.
fn spelled(cards: &[Card]) -> String {
    let card = |card: &Card| format!("{}{}", card.value, if card.upright == Some(false) { "r" } else { "" });
    Vec::from_iter(cards.iter().map(card)).join(",")
}

fn draw(out: &mut dyn Write, hexagram: Hexagram) -> io::Result<()> {
    for line in (0..6).rev() {
        let (figure, kind) = if hexagram.bits() >> line & 1 == 1 {
            ("━━━━━━━━━", "yang")
        } else {
            ("━━━   ━━━", "yin")
        };
        writeln!(out, "  {}  {figure}  {kind}", line + 1)?;
    }
    writeln!(out, "\n{} {} {} {}", hexagram.figure(), hexagram.king_wen(), hexagram.name(), hexagram.pinyin())
}

impl Reading {
    fn notes(&self) -> Vec<&str> {
        self.cast.applied.iter().filter_map(|rule| rule.note.as_deref()).collect()
    }

    fn hexagram(&self) -> Option<Hexagram> {
        hexagram(self.cast.outcome.as_ref()?)
    }
}

impl Report for Reading {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        write_heading(out, &self.scenario)?;
        let mut facts = Vec::from_iter(self.seed.map(|seed| cells!["seed", seed]));
        facts.push(cells!["cards", spelled(&self.cast.cards)]);
        facts.extend(self.cast.chances.iter().map(|(name, value)| cells![name, value]));
        let mut lying = &self.cast.cards;
        for Applied { line, text, cards, .. } in &self.cast.applied {
            let mut lines = text.lines().map(|line| line.replace('\t', " "));
            facts.push(cells![format!("line {line}"), lines.next().unwrap_or_default()]);
            facts.extend(lines.map(|more| cells!["", more]));
            if std::mem::replace(&mut lying, cards) != cards {
                facts.push(cells!["cards now", spelled(cards)]);
            }
        }
        write_table(out, "<<", facts)?;
        writeln!(out)?;
        match (self.hexagram(), &self.cast.outcome) {
            (Some(hexagram), _) => draw(out, hexagram),
            (_, Some(outcome)) => writeln!(out, "Outcome: {}", printable(&outcome.to_string())),
            (_, None) => writeln!(out, "No outcome: a `require` rejects this deal."),
        }
    }

    fn json(&self) -> impl Serialize {
        let cards = |cards: &[Card]| {
            Value::from_iter(cards.iter().map(|card| json!({"value": card.value, "upright": card.upright})))
        };
        let rule = |rule: &Applied| json!({"line": rule.line, "text": rule.text, "note": rule.note, "cards": cards(&rule.cards)});
        json!({
            "outcome": self.cast.outcome.as_ref().map(outcome_json),
            "king_wen": self.hexagram().map(Hexagram::king_wen),
            "name": self.hexagram().map(Hexagram::name),
            "notes": self.notes(),
            "seed": self.seed.map(|seed| seed.to_string()),
            "cards": cards(&self.cast.cards),
            "chances": Map::from_iter(self.cast.chances.iter().map(|(name, value)| (name.clone(), outcome_json(value)))),
            "rules": Value::from_iter(self.cast.applied.iter().map(rule)),
        })
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let row = cells![
            self.cast.outcome.as_ref().map(outcome_csv).unwrap_or_default(),
            self.hexagram().map(|hexagram| hexagram.king_wen().to_string()).unwrap_or_default(),
            csv_text(&spelled(&self.cast.cards)),
            csv_text(&self.notes().join("; ")),
            self.seed.map(|seed| seed.to_string()).unwrap_or_default(),
        ];
        [cells!["outcome", "king_wen", "cards", "notes", "seed"], row].into_iter()
    }
}
