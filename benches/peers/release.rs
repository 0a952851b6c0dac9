//! The kernels against those of an earlier build, which `DECKMATH_EARLIER` names. Set-up is left out.

use std::process::Command;
use std::time::Duration;

use crate::race::{Peers, deckmath, race, timed};

pub fn run(peers: &Peers) {
    let Some(earlier) = std::env::var_os("DECKMATH_EARLIER") else {
        return println!("  skipped: DECKMATH_EARLIER names no program");
    };
    for (on, flags) in [("the adapter", "--backend gpu"), ("one thread", "--backend cpu --threads 1")] {
        for (label, scenario) in crate::scenarios::for_kernels(peers) {
            let job = format!("enumerate {} {flags} --format json", scenario.display());
            let (mut theirs, mut ours) = (Command::new(&earlier), deckmath(&format!("{job} --ordered")));
            theirs.args(job.split(' '));
            let (theirs, ours) =
                race(&format!("{label}, on {on}"), || worked(&mut theirs), || worked(&mut ours));
            assert_eq!(theirs, ours);
        }
        let job = format!("faro sweep --to 1e7 {flags} --format json");
        let (mut theirs, mut ours) = (Command::new(&earlier), deckmath(&job));
        theirs.args(job.split(' '));
        let (theirs, ours) =
            race(&format!("faro sweep to 10^7, on {on}"), || worked(&mut theirs), || worked(&mut ours));
        assert_eq!(theirs, ours);
    }
}

fn worked(command: &mut Command) -> (Duration, serde_json::Value) {
    let result: serde_json::Value = serde_json::from_str(&timed(command).1).expect("JSON");
    let counts = result["outcomes"].as_array().into_iter().flatten().map(|row| &row["count"]);
    (
        Duration::from_secs_f64(result["processors"][0]["seconds"].as_f64().expect("a time")),
        counts.chain([&result["order_sum"]]).cloned().collect(),
    )
}
