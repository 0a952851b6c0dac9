//! A six-deck `blackjack edge`, with splits to four hands. No package has a peer for it, so it runs
//! alone, and the answer of Eric Farmer's analyser is the check.

use serde_json::Value;

use crate::race::{Peers, alone, deckmath, race, timed};

const PUBLISHED_EV: f64 = -0.004_028_702_361_154;

pub fn run(_: &Peers) {
    let on = |threads: u8| timed(&mut deckmath(&format!("blackjack edge --format json --threads {threads}")));
    let (one, two) = race("six-deck edge: one thread against two", || on(1), || on(2));
    let ev = serde_json::from_str::<Value>(&one).expect("JSON")["ev"].as_f64().expect("a number");
    assert!((ev - PUBLISHED_EV).abs() < 1e-12, "{ev}");
    assert_eq!(one, two);
    for rules in [
        "--no-hole-card",
        "--early-surrender any",
        "--hit-split-aces",
        "--charlie 6",
        "--max-hands 2 --distribution",
        "--max-hands 2 --distribution --hit-split-aces",
    ] {
        alone(&format!("edge {rules}"), &mut deckmath(&format!("blackjack edge {rules} --threads 1")));
    }
}
