//! How time and peak memory grow with the work, on one thread. It needs GNU time.

use std::process::Command;

use crate::race::{Peers, deckmath, timed};

/// Each is a first size, and how many sizes follow.
const WINDOWS: [(u64, u64); 9] = [
    (2, 5_000_000),
    (2, 500_000_000),
    (10_u64.pow(10), 10_000_000),
    (10_u64.pow(11), 10_000_000),
    (10_u64.pow(12), 10_000_000),
    (10_u64.pow(12), 100_000_000),
    (10_u64.pow(14), 10_000_000),
    (10_u64.pow(15), 200_000),
    (10_u64.pow(18), 200_000),
];

pub fn run(peers: &Peers) {
    let report = |label: String, items: u64, job: String| {
        let (program, peak) = (deckmath(&format!("{job} --threads 1")), peers.scratch("peak", ""));
        let mut command = Command::new("time");
        command.args(["--format=%M", "--output"]).arg(&peak).arg(program.get_program());
        command.args(program.get_args());
        let seconds = (0..3).map(|_| timed(&mut command).0.as_secs_f64()).fold(f64::INFINITY, f64::min);
        let kibibytes: f64 = std::fs::read_to_string(peak).expect("a report").trim().parse().expect("a size");
        let (each, megabytes) = (seconds * 1e9 / items as f64, kibibytes * 1024e-6);
        println!("  {label:<56}{seconds:>10.3} s{each:>9.2} ns{megabytes:>6.0} MB");
    };
    for cards in [28, 40] {
        let states = 2 * (cards - 5..=cards).product::<u64>();
        let set = format!("--set cards={cards} --set lines=6");
        let job = format!("enumerate scenarios/open-any-deck.deck {set} --backend cpu");
        report(format!("enumerate open, {cards} cards, {:.2e} states", states as f64), states, job);
    }
    for draws in [10_000_000, 100_000_000] {
        let job = format!("simulate --draws {draws} --seed 1 --backend cpu");
        report(format!("simulate open, {draws:e} draws"), draws, job);
    }
    for (from, sizes) in WINDOWS {
        let job = format!("faro sweep --from {from} --to {} --backend cpu", from + 2 * (sizes - 1));
        report(format!("faro sweep, {sizes:e} sizes from {from:e}"), sizes, job);
    }
}
