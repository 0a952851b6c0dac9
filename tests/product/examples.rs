//! Each example scenario against an answer from elsewhere.

use serde_json::Value;

use crate::enumerate::POKER_HANDS;
use crate::support::{counts, json, tarot_counts};

fn exact(example: &str) -> Value {
    json(&format!("exact scenarios/{example}"), "")
}

fn choose(n: u128, k: u128) -> u128 {
    (0..k).fold(1, |ways, taken| ways * n.saturating_sub(taken) / (taken + 1))
}

fn factorial(n: u128) -> u128 {
    (1..=n).product()
}

fn count_of(result: &Value, outcome: i32) -> u128 {
    let index = result["outcomes"].as_array().unwrap().iter().position(|row| row["outcome"] == outcome);
    counts(result)[index.unwrap()]
}

#[test]
fn poker() {
    assert_eq!(counts(&exact("poker.deck")), POKER_HANDS.map(|hands| hands * 120));
}

#[test]
fn bridge_patterns() {
    let result = exact("bridge-patterns.deck");
    assert_eq!(counts(&result).len(), 39);
    for (pattern, hands) in
        [(4432, 136_852_887_600), (5332, 98_534_079_072), (4333, 66_905_856_160), (13000, 4)]
    {
        assert_eq!(count_of(&result, pattern), hands * factorial(13));
    }
}

#[test]
fn bridge_points() {
    let result = exact("bridge-points.deck");
    for (points, hands) in [(0, 2_310_789_600), (10, 59_723_754_816), (37, 4)] {
        assert_eq!(count_of(&result, points), hands * factorial(13));
    }
}

#[test]
fn a_mulligan_is_two_hypergeometric_draws() {
    let hands = |lands| choose(24, lands) * choose(36, 7 - lands) * factorial(7);
    let (all, redrawn): (u128, u128) = ((0..=7).map(hands).sum(), [0, 1, 6, 7].map(hands).iter().sum());
    let expected =
        (0..=7).map(|lands| hands(lands) * (redrawn + if (2..=5).contains(&lands) { all } else { 0 }));
    assert_eq!(counts(&exact("mulligan.deck")), Vec::from_iter(expected));
}

#[test]
fn passing_a_total_matches_dealing_card_by_card() {
    fn deal(left: &mut [u128; 11], total: usize, dealt: u128, ways: u128, by_length: &mut [u128; 13]) {
        if total > 21 {
            by_length[dealt as usize] += ways * (dealt..12).map(|taken| 52 - taken).product::<u128>();
            return;
        }
        for card in 1..=10 {
            if left[card] > 0 {
                left[card] -= 1;
                deal(left, total + card, dealt + 1, ways * (left[card] + 1), by_length);
                left[card] += 1;
            }
        }
    }
    let mut by_length = [0; 13];
    deal(&mut [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16], 0, 0, 1, &mut by_length);
    assert_eq!(counts(&exact("pass-a-total.deck")), by_length[3..]);
}

#[test]
fn the_open_method_on_twenty_cards_is_open() {
    assert!(
        tarot_counts().contains(&("open", counts(&exact("open-any-deck.deck --set cards=20 --set lines=6"))))
    );
}

/// All yin comes from a hand of even cards, or from one whose only odd card is 11 and which lacks 8.
#[test]
fn the_open_method_on_78_cards() {
    let result = exact("open-any-deck.deck");
    let hands = choose(39, 10) + choose(38, 9);
    assert_eq!([count_of(&result, 0), count_of(&result, 1023)], [2 * hands * factorial(10); 2]);
}
