//! `exact`, `search` and checkpoints, as whole processes.

use std::process::Command;

use crate::race::{Peers, alone, deckmath, race, timed};

pub fn exact(peers: &Peers) {
    let mut peer = Command::new("python3");
    peer.arg(peers.file("open_method.py")).args(["78", "10"]);
    let mut ours = deckmath("exact scenarios/open-any-deck.deck --format csv");
    let (theirs, ours) =
        race("open, 78 cards draw 10: open_method.py", || timed(&mut peer), || timed(&mut ours));
    let all_yin = theirs.split(' ').nth(2).expect("the peer's first count");
    assert!(ours.contains(&format!("\n0,{all_yin},")));

    alone("13-card bridge pattern", &mut deckmath("exact scenarios/bridge-patterns.deck"));
    let sum = peers.scratch("sum.deck", "deck 1..100\ndraw 10\noutcome sum(card)");
    alone("sum of 10 cards from 1..100", deckmath("exact").arg(sum));
    alone("poker", &mut deckmath("exact scenarios/poker.deck"));
}

pub fn search(_: &Peers) {
    for (example, objective) in
        [("two-pairs", "total-variation"), ("two-pairs", "max-error"), ("three-pairs", "max-error")]
    {
        let mut command = deckmath(&format!("search scenarios/{example}.deck --minimize {objective}"));
        assert!(alone(&format!("{example}, {objective}, proved"), &mut command).contains("optimal"));
    }
}

/// The time inside steps leaves out saves, so one run measures their share free of noise.
pub fn checkpoint(peers: &Peers) {
    let large = deckmath::Source::find("open").expect("a built-in").text().replace("14..21", "14..53");
    let large = format!("enumerate {}", peers.scratch("large.deck", &large).display());
    for (label, job) in
        [("enumerate, 52 cards", large.as_str()), ("faro sweep to 6e8", "faro sweep --to 6e8")]
    {
        let checkpoint = peers.scratch("checkpoint", "");
        std::fs::remove_file(&checkpoint).expect("a scratch file");
        let (whole, result) =
            timed(deckmath(&format!("{job} --backend cpu --format json --checkpoint")).arg(checkpoint));
        let result: serde_json::Value = serde_json::from_str(&result).expect("JSON");
        let (whole, work) =
            (whole.as_secs_f64(), result["processors"][0]["seconds"].as_f64().expect("a time"));
        println!("  {label:<56}{work:>10.3} s{whole:>10.3} s{:>9.3}", work / whole);
    }
}
