//! A six-deck `blackjack edge`, with splits to four hands, against a yardstick.
//!
//! `open_method.c` does another job. It stands in for Eric Farmer's analyser, which takes about
//! twice its time for this one, and whose answer is the check.

use serde_json::Value;

use crate::race::{Peers, deckmath, race, timed};

const PUBLISHED_EV: f64 = -0.004_028_702_361_154;

pub fn run(peers: &Peers) {
    let on = |threads: u8| timed(&mut deckmath(&format!("blackjack edge --format json --threads {threads}")));
    let mut yardstick = peers.open_method(|text| text);
    let (_, edge) = race("six-deck edge: open_method.c, one thread", || timed(&mut yardstick), || on(1));
    let ev = serde_json::from_str::<Value>(&edge).expect("JSON")["ev"].as_f64().expect("a number");
    assert!((ev - PUBLISHED_EV).abs() < 1e-12, "{ev}");

    let (one, two) = race("six-deck edge: one thread against two", || on(1), || on(2));
    assert_eq!(one, two);
}
