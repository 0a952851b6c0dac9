//! Each kind of picture against its last approved drawing. Open a snapshot to see it, and accept a new
//! one with `INSTA_UPDATE=always cargo test`.

use crate::support::{deckmath, finish};

const RULES: &str = "title \"Two dice, under a title that is far too long to fit across the picture at the usual size of its type\"\n\
                     param sides = 4\nparam bonus = 0\nroll a in 1..sides\nroll b in 1..4\n";

#[test]
fn each_picture_is_drawn_as_approved() {
    for (name, command, question) in [
        ("bars", "run -", "outcome a + b"),
        ("bars_with_intervals", "simulate - --draws 200 --seed 1", "outcome a + b"),
        ("questions", "run -", "ask double = a == b\nask both = a, max(a, b)"),
        ("line", "run - --vary sides=2..8", "outcome a > b"),
        ("lines", "run - --vary sides=2..8 --vary bonus=0,1", "outcome max(a, b) + bonus"),
        ("heat_map", "run - --vary sides=2..8 --vary bonus=-3..3", "outcome a + bonus > b"),
        ("search", "search scenarios/two-dice.deck", ""),
        ("hexagrams", "run open", ""),
        ("hexagram_errors", "compare open fixed fair", ""),
        ("scarf", "faro trace 8 --numbers", ""),
        ("scarf_cycles", "faro trace 52 --shuffle out --colour cycle", ""),
        ("scarf_following", "faro trace 10 --follow 3", ""),
        ("sweep", "faro sweep --to 200", ""),
        ("recipe_scarf", "shuffle apply monge cut:1 --cards 9", ""),
        ("recipe_sweep", "shuffle sweep under-down --to 200", ""),
        ("riffles", "shuffle riffle 52", ""),
        ("blackjack_chart", "blackjack chart", ""),
        ("blackjack_guesses", "blackjack compare", ""),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("picture.svg");
        let run = finish(deckmath(&format!("{command} --plot")).arg(&file), &format!("{RULES}{question}"));
        assert_eq!(run.status, 0, "{command}: {}", run.stderr);
        insta::assert_binary_snapshot!(&*format!("{name}.svg"), std::fs::read(file).unwrap());
    }
}
