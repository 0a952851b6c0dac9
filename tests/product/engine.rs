//! Questions that `exact` must answer with no help from a kernel, against published figures and plain sums.

use crate::support::{counts, json};

fn mean(rules: &str) -> f64 {
    json("exact -", rules)["mean_decimal"].as_f64().unwrap()
}

#[test]
fn published_figures_hold() {
    for (rules, expected) in [
        ("deck 1..365\ndraw 1 times 23\noutcome most(card) > 1", "0.507297"),
        ("deck 1..365\ndraw 1 times 88\noutcome most(card) > 2", "0.511065"),
        ("deck 1..365\ndraw 1 times 14\noutcome most(card) > 1", "0.223103"),
        ("deck 1..13 times 4\ndraw 52\noutcome all(card != card[pos - 1] over 2..52)", "0.045476"),
        ("deck 1..12\ndraw 12\noutcome not any(card == pos)", "0.367879"),
        ("deck 1..6\ndraw 1 times 4\noutcome sum(card) - min(card)", "12.244599"),
        ("deck 1..6\ndraw 1 times 200\noutcome sum(card)", "700.000000"),
        ("deck standard\ndeal seen until rank == 14\noutcome size(seen)", "10.600000"),
        ("deck standard\ndeal a until rank == 14\ndeal b until rank == 14\noutcome size(b)", "10.600000"),
        ("deck 1..100\ndeal h 21\noutcome highest(card, 11)", "50.500000"),
    ] {
        assert_eq!(format!("{:.6}", mean(rules)), expected, "{rules}");
    }
}

#[test]
fn a_battle_of_three_dice_against_two_has_its_published_counts() {
    let rules = "deck 1..6\ndraw 1 times 5\noutcome count(highest(card, n over 1..3) > highest(card, n over 4..5) for n in 1..2)";
    assert_eq!(counts(&json("exact -", rules)), [2275, 2611, 2890]);
}

#[test]
fn dealing_until_every_rank_shows_is_a_sum_of_unordered_hands() {
    let choose = |n: u32, k: u32| {
        (0..k).map(|taken| f64::from(n.saturating_sub(taken)) / f64::from(taken + 1)).product::<f64>()
    };
    let some_missing = |cards: u32| {
        (1..=13).map(move |ranks| {
            -(-1_f64).powi(ranks as i32) * choose(13, ranks) * choose(52 - 4 * ranks, cards)
                / choose(52, cards)
        })
    };
    let expected: f64 = (0..52).flat_map(some_missing).sum();
    assert!(
        (mean("deck standard\ndeal seen until distinct(rank) == 13\noutcome size(seen)") - expected).abs()
            < 1e-9
    );
}

#[test]
fn threads_and_a_tight_memory_limit_change_no_count() {
    let rules = "deck 1..13 times 4\ndeal seen until sum(card) >= 45\noutcome sum(card), size(seen)";
    let [one, many, tight] = ["--threads 1", "--threads 5", "--memory-limit 16"]
        .map(|flags| json(&format!("exact - {flags}"), rules)["outcomes"].take());
    assert!(one == many && one == tight);
}
