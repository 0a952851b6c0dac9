//! The exact `blackjack` commands.

use std::fs;

use deckmath::blackjack::{self, Card, Rules, Shoe};
use serde_json::Value;

use crate::support::{assert_refused, deckmath, finish, json, stdout};

/// The JSON of a `blackjack` command.
pub fn ask(arguments: &str) -> Value {
    json(&format!("blackjack {arguments}"), "")
}

#[track_caller]
pub fn assert_near(number: &Value, expected: f64, tolerance: f64) {
    assert!((number.as_f64().unwrap() - expected).abs() <= tolerance, "{number}, not {expected}");
}

/// The flags for one deck of which only `left` remains.
fn only(left: &str) -> String {
    let left: Vec<Card> = left.split_terminator(',').map(|name| name.parse().unwrap()).collect();
    let counts = Shoe::decks(1).unwrap().without(&left).unwrap().counts();
    let seen =
        Card::VALUES.into_iter().zip(counts).flat_map(|(card, count)| vec![card.to_string(); count.into()]);
    format!("--decks 1 --seen {}", seen.collect::<Vec<_>>().join(","))
}

#[test]
fn odds_and_the_true_bayes_update() {
    for (cards, expected) in [
        ("A 6", [0.726459467685, 0.046295928722, 0.227244603593]),
        ("a a", [0.424238578126, 0.158305405738, 0.417456016135]),
    ] {
        let odds = ask(&format!("odds {cards} --decks 1"));
        for (field, expected) in ["win", "push", "lose"].into_iter().zip(expected) {
            assert_near(&odds[field], expected, 1e-12);
        }
    }
    let update = ask("bayes A 6 --decks 1");
    assert_near(&update["prior"], 0.631771, 1e-6);
    assert_near(&update["likelihood"], 0.090186, 1e-6);
    assert_near(&update["evidence"], 4.0 / 51.0, 1e-15);
    assert_near(&update["posterior"], 0.726459467685, 1e-12);
}

#[test]
fn each_rule_flag_reaches_the_analyser() {
    for (flags, ev) in [
        ("", -0.004028702361154),
        ("--soft17 hit --max-hands 2 --no-das", -0.007932310665676),
        ("--soft17 hit --resplit-aces", -0.005471989641945),
        ("--decks 1 --double 10-11 --no-das", -0.002267056722866),
        ("--decks 1 --pays 6:5", -0.012128389877845),
    ] {
        assert_near(&ask(&format!("edge {flags}"))["ev"], ev, 1e-12);
    }
    assert_eq!(ask("hand 10,6 --up K --surrender")["best"], "surrender");
    assert_eq!(ask("hand 10,6 --up K --seen 5,5")["best"], "stand");
    assert_eq!(ask("hand 5,4 --up 5 --double 9-11")["best"], "double");
    assert!(ask("hand 5,3 --up 5 --double 9-11")["double"].is_null());
}

#[test]
fn hands_offer_only_what_is_allowed() {
    let sixteen = ask("hand 10,6 --up 10");
    assert!(sixteen["best"] == "hit" && sixteen["split"].is_null() && sixteen["surrender"].is_null());
    assert_eq!(ask("hand t ６ --up q"), sixteen);
    let three_cards = ask("hand 4,5,7 --up 10 --surrender");
    assert!(
        three_cards["best"] == "stand"
            && three_cards["double"].is_null()
            && three_cards["surrender"].is_null()
    );
    assert_near(&ask("hand K,Q --up 6 --max-hands 2")["split"], 0.56676721121609, 1e-12);
    assert_eq!(
        stdout("blackjack hand A,K --up 6 --format csv", ""),
        "stand,hit,double,split,surrender,best\n1.5,,,,,stand\n"
    );
}

#[test]
fn the_dealer_is_shown_before_and_after_the_peek() {
    let ace = ask("dealer A --decks 1");
    assert_near(&ace["final"]["blackjack"], 16.0 / 51.0, 1e-15);
    assert_near(&ace["final"]["21"], 0.051564646924188, 1e-12);
    assert_near(&ace["given_no_blackjack"]["bust"], 0.169814943081004, 1e-12);
    let doomed = ask(&format!("dealer A {}", only("A,K,K")));
    assert!(doomed["final"]["blackjack"] == 1.0 && doomed["given_no_blackjack"]["17"].is_null());
}

#[test]
fn effects_of_removal_are_given_on_request() {
    assert_near(&ask("edge --max-hands 2 --removal")["removal"]["5"], 0.001245835585355, 1e-12);
}

#[test]
fn the_number_of_threads_changes_no_digit() {
    let edge_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| blackjack::edge(&Shoe::decks(2).unwrap(), &Rules::default()).unwrap())
    };
    assert_eq!(edge_on(1), edge_on(5));
}

#[test]
fn the_chart_is_basic_strategy() {
    let chart = stdout("blackjack chart --surrender", "").replace('*', "");
    let rows: Vec<String> =
        chart.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in [
        "hard 9 H Dh Dh Dh Dh H H H H H",
        "hard 11 Dh Dh Dh Dh Dh Dh Dh Dh Dh H",
        "hard 12 H H S S S H H H H H",
        "hard 15 S S S S S H H H Rh H",
        "hard 16 S S S S S H H Rh Rh Rh",
        "soft 13 H H H Dh Dh H H H H H",
        "soft 18 S Ds Ds Ds Ds S S H H H",
        "4,4 H H H P P H H H H H",
        "8,8 P P P P P P P P P P",
        "9,9 P P P P P S P P S S",
    ] {
        assert!(rows.iter().any(|printed| printed == row), "no row {row} in\n{chart}");
    }
    assert!(!chart.contains('\x1b'), "colour in a pipe");
}

#[test]
fn the_chart_marks_totals_whose_cards_matter() {
    let chart = ask("chart");
    let cells = chart["cells"].as_array().unwrap();
    let marked: Vec<_> = cells.iter().filter(|cell| cell["has_exception"] == true).collect();
    assert_eq!((cells.len(), marked.len()), (330, 1));
    assert!(marked[0]["hand"] == "hard 12" && marked[0]["up"] == "4" && marked[0]["best"] == "stand");
    assert_eq!(ask("hand 10,2 --up 4")["best"], "hit");
}

#[test]
fn compare_sets_each_guess_beside_the_exact_odds() {
    let (win, push, lose) = (0.726459467685, 0.046295928722, 0.227244603593);
    for (pushes, exact) in [("ignore", win / (win + lose)), ("half", win + push / 2.0), ("lose", win)] {
        let result = ask(&format!("compare --decks 1 --pushes {pushes}"));
        let pairs = result["pairs"].as_array().unwrap();
        let ace_six = pairs.iter().find(|pair| pair["mine"] == "A" && pair["dealer"] == "6").unwrap();
        assert_near(&ace_six["error"], 0.312 / 0.504 - exact, 1e-11);
        let errors = || pairs.iter().map(|pair| pair["error"].as_f64().unwrap().abs());
        assert_eq!(pairs.len(), 100);
        assert_near(&result["mean_error"], errors().sum::<f64>() / 100.0, 1e-15);
        assert_near(&result["worst_error"], errors().fold(0.0, f64::max), 1e-15);
    }
}

#[test]
fn pictures_hold_what_the_tables_say() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.svg");
    for (command, label) in [("chart", "soft 18"), ("compare", "Pushes are left out")] {
        let finished = finish(deckmath(&format!("blackjack {command} --decks 1 --plot")).arg(&path), "");
        assert!(finished.stdout.contains(label), "{}", finished.stderr);
        let picture = fs::read_to_string(&path).unwrap();
        assert!(picture.contains(label) && picture.matches("<rect").count() > 100);
    }
}

#[test]
fn impossible_questions_exit_2_with_the_cause() {
    let refused = |arguments: &str, cause| assert_refused(&format!("blackjack {arguments}"), "", cause);
    for (arguments, cause) in [
        ("odds A 11", "unknown card `11`"),
        ("hand 10,X --up 5", "unknown card `X`"),
        ("hand 10 --up 5", "at least two cards"),
        ("hand 10,9,5 --up 5", "bust, with 24"),
        ("hand A,A,A,A --up A --decks 1", "no A left"),
        (
            "edge --decks 1 --seen K,K,K,K,K",
            "among those seen: the shoe cannot hold these cards: it has no K left",
        ),
        ("edge --decks 0", "from 1 to 1000 decks"),
        ("edge --max-hands 0", "1 to 8 hands"),
        ("chart --max-hands 9", "1 to 8 hands"),
        ("edge --pays 3:0", "like 3:2"),
        ("edge --pays=-1", "a natural pays 0 to"),
        ("edge --double 8-11", "8-11"),
    ] {
        refused(arguments, cause);
    }
    for (command, left, cause) in [
        ("edge", "", "too small"),
        ("compare", "5", "too small"),
        ("chart", "2,3,4,5,6", "too small"),
        ("dealer 2", "2,3,4,5", "too small"),
        ("odds 5 6", "5,6", "too small"),
        ("hand 10,6 --up 10", "10,6,10,10", "too small"),
        ("hand 8,8 --up 10", "8,8,8,8,10,10,10,10,9", "allow fewer hands"),
        ("hand 10,9 --up A", "10,9,A,10,10,10", "gives the dealer a natural"),
        ("bayes 10 10", "10,10,10,10,10,10", "never wins"),
    ] {
        refused(&format!("{command} {}", only(left)), cause);
    }
}
