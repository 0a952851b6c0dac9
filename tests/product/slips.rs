//! Legal scenarios that are probably not what was meant keep their meaning, and get a warning.

use deckmath::{ErrorKind, Scenario};

use crate::support::{assert_refused, counts, deckmath, finish, json, stdout};

fn warnings(text: &str, flags: &str) -> String {
    let run = finish(&mut deckmath(&format!("exact - {flags}")), text);
    assert_eq!(run.status, 0, "{text}: {}", run.stderr);
    run.stderr
}

fn with_deck(deck: &str) -> String {
    format!("param n = 9\nparam lands = 24\n{deck}\ndraw 1\noutcome card[1]")
}

fn with_rule(rule: &str) -> String {
    format!(
        "param k = 0\ndeck 1..4, 6..13, 20 times 0\ndraw 2\ndef rank = card % 5\nlet top = card[1]\n{rule}"
    )
}

#[test]
fn a_slip_says_how_it_was_read_and_what_to_write() {
    for (text, read, meant) in [
        (with_deck("deck 0 times 1,000, 1 times 10"), "1 and 0", "`1000`"),
        ("deck standard\ncard \"As\" with wild\ndeal h 1\noutcome any(wild)".into(), "one more", "`times 0`"),
        ("deck 1..6\ndeal h 1\nremove 6\noutcome sum(card)".into(), "from the start", "move it up"),
        (
            "deck 1..6\ndeal h 1\ndef six = has(6)\noutcome any(six over h)".into(),
            "does not narrow",
            "`over` inside",
        ),
        (
            "card \"A\" with kind = \"Unit\"\ncard \"B\" with kind = \"unit\"\ndeal h 1\noutcome last(kind)"
                .into(),
            "count as different",
            "spell them alike",
        ),
        (with_deck("deck 1..1,000"), "1 and 0", "`1_000`"),
        (with_deck("deck 0 times 1,500"), "1 and 500", "`1500`"),
        (with_deck("deck 7, 2,500"), "2 and 500", "`2500`"),
        (with_deck("deck １．．１，０００"), "1 and 0", "`1000`"),
        (with_deck("deck 1-13 times 4"), "value -12", "`1..13`"),
        (with_deck("deck 1 - 13"), "value -12", "`1..13`"),
        (with_deck("deck 1-n"), "subtraction", "`1..n`"),
        (with_deck("deck 1-13 * 4"), "subtraction", "`1..13 times 4`"),
        (with_deck("deck 1..6\ntarget 1-6"), "value -5", "`1..6`"),
        (with_deck("deck 1..13 * 4"), "`1..52`", "`1..13 times 4`"),
        (with_deck("deck 4 * 1..13"), "`4..13`", "`1..13 times 4`"),
        (with_rule("outcome card[1] > 50"), "never true", "more than 50"),
        (with_deck("deck 0 * 36, 1"), "`0`", "`0 times 36`"),
        (with_rule("outcome card[1] in [2-5]"), "value -3", "`2..5`"),
        (with_rule("outcome card[1] in 5..2"), "nothing is in it", "`2..5`"),
        (with_rule("outcome has(5)"), "never true", "1..4, 6..13"),
        (with_rule("outcome has(k)"), "never true", "1..4, 6..13"),
        (with_rule("outcome count(card == 5)"), "never true", "1..4, 6..13"),
        (with_rule("outcome any(5 != card)"), "always true", "1..4, 6..13"),
        (with_rule("outcome top == 14"), "never true", "gives 14"),
        (with_rule("outcome rank[2] == 5"), "never true", "gives 5"),
        (with_rule("outcome count(card in [1, 14..19])"), "never matches", "gives 14..19"),
    ] {
        let said = warnings(&text, "");
        assert!(said.starts_with("warning") && said.contains(read) && said.contains(meant), "{text}\n{said}");
    }
}

#[test]
fn what_is_meant_gets_no_warning() {
    let decks = [
        "deck 1..n - 1",
        "deck 1..n-1",
        "deck n-1",
        "deck 0 times 60 - lands",
        "deck 0 times 60-lands",
        "deck 1 times 52 * 8",
        "deck 1..2 * n",
        "deck 100,200,300",
        "deck 0 times 5,100 times 2",
        "deck 1, 100",
        "deck (1-13)",
        "deck 1..(13 * 4)",
        "deck -13..-1",
        "deck 1..13,",
    ];
    let rules = [
        "outcome card[1] in 1..k",
        "outcome card[1] + card[2] == 5",
        "outcome card[1] == card[2]",
        "outcome has(20)",
        "outcome sum(card) in [21-1]",
        "outcome card[1] in 5..6",
        "outcome card[2] in [top-1, 21-top]",
        "outcome count(card == pos + 20)",
        "outcome rank[1] == 0",
        "swap 1, 2 if false\noutcome has(2)",
    ];
    for text in decks.map(with_deck).into_iter().chain(rules.map(with_rule)) {
        assert_eq!(warnings(&text, ""), "", "{text}");
    }
    for example in ["scenarios", "scenarios/games"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
        .filter(|entry| entry.as_ref().unwrap().path().is_file())
    {
        let scenario = Scenario::open(example.unwrap().path()).unwrap();
        assert!(scenario.warnings().is_empty(), "{}", scenario.warnings()[0]);
    }
}

#[test]
fn a_slip_keeps_its_meaning_and_the_heading_shows_it() {
    let text = with_deck("deck 1..13 * 4");
    assert_eq!(counts(&json("exact -", &text)), [1; 52]);
    assert!(stdout("exact -", &with_deck("deck 1-13 times 4")).contains("\n4 cards, 1 dealt\n"));
    let scenario: Scenario = text.parse().unwrap();
    let warning = &scenario.warnings()[0];
    assert_eq!(
        (warning.kind(), &text[warning.span().unwrap()], warning.line()),
        (ErrorKind::Slip, "1..13 * 4", 3)
    );
}

#[test]
fn an_error_names_the_slip_behind_it() {
    assert_refused("exact -", "deck 1-13\ndraw 5\noutcome 1", "for a range write `1..13`");
}

#[test]
fn a_param_that_is_set_twice_takes_the_last_and_says_so() {
    let text = with_deck("deck 1..n");
    assert!(warnings(&text, "--set n=3 --set n=4").contains("4 is used and 3 is not"));
    assert_eq!(counts(&json("exact - --set n=3 --set n=4", &text)), [1; 4]);
    assert_eq!(warnings(&text, "--set n=4 --set n=4"), "");
}
