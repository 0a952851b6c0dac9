//! `faro sweep` on one thread against `faro_sweep.pl`, and `shuffle` alone; whole processes.

use std::process::Command;

use crate::race::{Peers, alone, deckmath, race, timed};

const WINDOWS: [(&str, u64, u64); 6] = [
    ("to 10^7", 2, 10_000_000),
    ("10^7 sizes at 10^10", 10_u64.pow(10), 10_u64.pow(10) + 19_999_998),
    ("10^7 sizes at 10^11", 10_u64.pow(11), 10_u64.pow(11) + 19_999_998),
    ("10^7 sizes at 10^12", 10_u64.pow(12), 10_u64.pow(12) + 19_999_998),
    ("20,000 sizes at 10^12", 10_u64.pow(12), 10_u64.pow(12) + 39_998),
    ("20,000 sizes at 10^18", 10_u64.pow(18), 10_u64.pow(18) + 39_998),
];

pub fn run(peers: &Peers) {
    for (label, from, to) in WINDOWS {
        let mut peer = Command::new("perl");
        peer.arg(peers.file("faro_sweep.pl")).args([from.to_string(), to.to_string()]);
        let mut ours =
            deckmath(&format!("faro sweep --from {from} --to {to} --backend cpu --threads 1 --format json"));
        let (theirs, ours) =
            race(&format!("{label}: faro_sweep.pl, one thread"), || timed(&mut peer), || timed(&mut ours));
        let summary: serde_json::Value = serde_json::from_str(&ours).expect("JSON");
        assert_eq!(summary["order_sum"], theirs.trim());
    }
    for job in [
        "sweep monge --to 1e7 --threads 1",
        "sweep under-down --to 2e4 --threads 1",
        "apply in monge down-under --cards 1e6 --format json",
        "group in out --cards 52",
        "group monge milk under-down --cards 256",
        "riffle 1000",
    ] {
        alone(&format!("shuffle {job}"), &mut deckmath(&format!("shuffle {job}")));
    }
}
