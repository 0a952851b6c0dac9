//! deckmath beside the programs one would otherwise run, turn and turn about in one run:
//! `DECKMATH_PEERS=FOLDER cargo bench --bench peers [-- SECTION...]`.
//!
//! `docs/performance.md` says what the folder holds. Every race also checks that both agree.

mod blackjack;
mod enumerate;
mod faro;
mod methods;
mod race;
mod shader;

use race::Peers;

type Section = (&'static str, fn(&Peers));

const SECTIONS: &[Section] = &[
    ("enumerate", enumerate::run),
    ("shader", shader::run),
    ("exact", methods::exact),
    ("search", methods::search),
    ("checkpoint", methods::checkpoint),
    ("faro", faro::run),
    ("blackjack", blackjack::run),
];

fn main() {
    let Some(peers) = Peers::from_environment() else {
        return eprintln!("skipped: set DECKMATH_PEERS to the folder of the peer programs");
    };
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    print!("{}", race::timed(&mut race::deckmath("devices")).1);
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n{name:<58}{:>12}{:>12}{:>9}", "other", "deckmath", "ratio");
            run(&peers);
        }
    }
}
