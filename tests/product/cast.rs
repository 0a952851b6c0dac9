//! Single deals, which pin what the symmetric tables cannot.

use serde_json::json as value;

use crate::support::{assert_refused, json, stdout};

fn outcome(arguments: &str) -> u64 {
    json(&format!("cast {arguments}"), "")["outcome"].as_u64().unwrap()
}

#[test]
fn the_first_card_is_the_bottom_line() {
    assert_eq!(json("cast plain --cards 1,2,4,6,10,12", "")["king_wen"], 24);
    assert_eq!(json("cast plain --cards 2,4,6,10,12,1", "")["king_wen"], 23);
    let drawn = stdout("cast plain --cards 1,2,4,6,10,12", "");
    assert!(drawn.ends_with("  2  ━━━   ━━━  yin\n  1  ━━━━━━━━━  yang\n\n䷗ 24 復 fù\n"), "{drawn}");
}

#[test]
fn the_four_special_cases_of_fixed() {
    for (cards, bits, notes) in [
        ("1,3,5,2,4,6", 63, value!(["旋乾"])),
        ("1,3,5,2r,4r,6r", 63, value!(["重乾"])),
        ("1r,3r,5r,2r,4r,6r", 0, value!(["旋坤"])),
        ("1r,3r,5r,2,4,6", 0, value!(["重坤"])),
        ("1r,3,5,2,4,6", 0b000111, value!([])),
        // The 8 becomes an 11 first, and keeps its spin.
        ("1,3,8,2r,4r,6r", 63, value!(["重乾"])),
    ] {
        let result = json(&format!("cast fixed --cards {cards}"), "");
        assert_eq!((&result["outcome"], &result["notes"]), (&value!(bits), &notes), "{cards}");
    }
}

#[test]
fn on_a_tie_open_exchanges_the_upright_card() {
    assert_eq!(outcome("open --cards 8,1r,3r,5r,2r,4r"), 0b001111);
    assert_eq!(outcome("open --cards 8r,1,3,5,2,4"), 0b001110);
    assert_eq!(outcome("open --cards 11,1,3,2,4,6"), 0b000110);
    assert_eq!(outcome("open --cards 11r,1,3,2,4,6"), 0b000111);
    assert_eq!(outcome("open --cards 8,1,3,5,2,4 --set lone_upright=false"), 0b001110);
}

#[test]
fn a_seeded_deal_typed_back_in_reads_the_same() {
    for (scenario, seed) in
        ["open", "fixed"].into_iter().flat_map(|scenario| (0..12).map(move |seed| (scenario, seed)))
    {
        let table = stdout(&format!("cast {scenario} --seed {seed}"), "");
        let cards = table.lines().find_map(|line| line.strip_prefix("cards")).unwrap();
        assert_eq!(
            outcome(&format!("{scenario} --cards {cards}")),
            outcome(&format!("{scenario} --seed {seed}"))
        );
    }
}

#[test]
fn impossible_deals_are_refused() {
    for (flags, cause) in [
        ("--cards 1,1r,2,3,4,5", "card 1 is given twice"),
        ("--cards 13,1,2,3,4,5", "card 13 is not in the deck"),
        ("--cards 1,2,3", "deals 6 cards, not 3"),
        ("--cards 1,2,3,4,5,x", "`x` is not a card"),
        ("--set lone_upright=2", "true or false"),
    ] {
        assert_refused(&format!("cast {flags}"), "", cause);
    }
    assert!(
        stdout("cast - --cards 1,1", "deck 1..2\ndraw 1, 1\nrequire has(2)\noutcome 0")
            .contains("rejects this deal")
    );
}
