//! `exact`, `search` and checkpoints.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use deckmath::Options;

use crate::race::{Peers, alone, deckmath, in_process, race, timed};

pub fn exact(peers: &Peers) {
    let mut peer = Command::new("python3");
    peer.arg(peers.file("open_method.py")).args(["78", "10"]);
    let mut ours = deckmath("exact scenarios/open-any-deck.deck --format csv --threads 1");
    let (theirs, ours) =
        race("open, 78 cards draw 10: open_method.py", || by_its_own_clock(&mut peer), || timed(&mut ours));
    let all_yin = theirs.split(' ').nth(1).expect("the peer's first count");
    assert!(ours.contains(&format!("\n0,{all_yin},")));
    let ours = || in_process("scenarios/open-any-deck.deck", &Options::default());
    race("the same in process", || by_its_own_clock(&mut peer), ours);

    for (label, arguments) in [
        ("13-card bridge pattern", "exact scenarios/bridge-patterns.deck"),
        ("seven-card poker", "exact poker-hands"),
        ("baccarat", "exact baccarat"),
        ("best play of sixteen against a ten", "exact blackjack-sixteen"),
        ("magic-lands for 60 settings", "run magic-lands --vary lands=1..60"),
    ] {
        alone(label, &mut deckmath(&format!("{arguments} --threads 1")));
    }
    for (label, rules) in [
        ("birthdays of 23 people", "deck 1..365\ndraw 1 times 23\noutcome most(card) > 1"),
        (
            "no equal neighbours in 52 cards",
            "deck 1..13 times 4\ndraw 52\noutcome all(card != card[pos - 1] over 2..52)",
        ),
        (
            "cards until every rank has shown",
            "deck standard\ndeal h until distinct(rank) == 13\noutcome size(h)",
        ),
    ] {
        alone(label, deckmath("exact --threads 1").arg(peers.scratch("alone.deck", rules)));
    }
    for dice in 4..=7 {
        let duels = format!(
            "count(highest(card, n over 1..{dice}) > highest(card, n over {}..{}) for n in 1..{dice})",
            dice + 1,
            2 * dice
        );
        let battle =
            peers.scratch("battle.deck", &format!("deck 1..6\ndraw 1 times {}\noutcome {duels}", 2 * dice));
        alone(&format!("{dice} dice against {dice}"), deckmath("exact --threads 1").arg(battle));
    }
    let shapes = "deck standard times 2\ndeal h 11\noutcome 10 * run(rank) + most(rank), most(suit)";
    for (label, rules) in [
        ("cards until a total of 70", "deck 1..13 times 4\ndeal h until sum(card) >= 70\noutcome sum(card)"),
        ("seven-card poker, eight decks", "deck standard times 8\ndeal h 7\noutcome poker_class(h)"),
        ("runs, sets and suits in 11 cards", shapes),
    ] {
        let file = peers.scratch("threads.deck", rules);
        let on = |threads: u8| timed(deckmath(&format!("exact --format csv --threads {threads}")).arg(&file));
        let (one, two) = race(&format!("{label}: one thread, two"), || on(1), || on(2));
        assert_eq!(one, two);
    }
}

/// A peer in Python prints its time first, which leaves out starting and importing.
pub fn by_its_own_clock(peer: &mut Command) -> (Duration, String) {
    let printed = timed(peer).1;
    let (seconds, answer) = printed.split_once(' ').expect("a time and an answer");
    (Duration::from_secs_f64(seconds.parse().expect("seconds")), answer.trim().into())
}

/// Questions from icepool's own ground. Neither side's start is counted.
pub fn pools(peers: &Peers) {
    for file in decks_in("benches/pools") {
        let case = file.file_stem().expect("a name").to_string_lossy();
        let mut peer = Command::new("python3");
        peer.arg(peers.file("pools.py")).arg(&*case);
        let ours = || in_process(&file, &Options::default());
        let (theirs, ours) = race(&format!("{case}: pools.py"), || by_its_own_clock(&mut peer), ours);
        assert_eq!(Some(theirs), ours.mean().map(|mean| mean.to_string().trim_end_matches("/1").into()));
    }
}

/// Poker ranges, and classics that need a symmetry.
pub fn hard(_: &Peers) {
    for file in decks_in("benches/hard") {
        alone(&file.file_stem().expect("a name").to_string_lossy(), deckmath("exact --threads 1").arg(&file));
    }
}

fn decks_in(folder: &str) -> BTreeSet<PathBuf> {
    std::fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("a file").path()).collect()
}

/// How long each method runs on past its time limit, at worst over several limits.
pub fn stopping(peers: &Peers) {
    let products = "param n = 120 in 10..200\ndeck 1..n\ndraw 5\ntarget 0..6\n\
    outcome (card[1] * card[2] + card[3] * card[4] + card[5] * card[1] + card[2] * card[3] + card[4] * card[5]) / 2 % 7";
    let products = peers.scratch("products.deck", products).display().to_string();
    let hoard = peers
        .scratch("hoard.deck", "deck 1..13 times 4\ndeal h until sum(card) >= 100\noutcome sum(card)")
        .display()
        .to_string();
    let checkpoint = peers.scratch("checkpoint", "");
    let long_run = |job: &str| format!("{job} --checkpoint {}", checkpoint.display());
    for (label, job) in [
        ("exact", format!("exact {products}")),
        ("exact, holding millions of partial deals", format!("exact {hoard} --force")),
        ("search", format!("search {products} --set n=10")),
        ("simulate", long_run("simulate --draws 1e12 --seed 1 --backend cpu")),
        ("simulate on an adapter", long_run("simulate --draws 1e11 --seed 1 --backend gpu")),
        ("faro sweep", long_run("faro sweep --to 1e10 --backend cpu")),
    ] {
        let late = [1.0, 2.5, 5.0].map(|limit| {
            _ = std::fs::remove_file(&checkpoint);
            let started = Instant::now();
            deckmath(&format!("{job} --time-limit {limit}")).output().expect("a run");
            started.elapsed().as_secs_f64() - limit
        });
        println!("  {label:<68}{:>10.3} s", late.into_iter().fold(f64::MIN, f64::max));
    }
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
    let large = deckmath::Source::built_in("open").expect("a built-in").text().replace("14..21", "14..53");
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
