//! Classics that `exact` counts only by a symmetry, against their formulas.

use dashu_int::UBig;

use crate::support::{fraction, json};

fn count_of(rules: &str, outcome: impl Into<serde_json::Value>) -> UBig {
    let (result, outcome) = (json("exact -", rules), outcome.into());
    let row = result["outcomes"].as_array().unwrap().iter().find(|row| row["outcome"] == outcome).unwrap();
    row["count"].as_str().unwrap().parse().unwrap()
}

#[test]
fn matches_are_counted_by_inclusion_and_exclusion() {
    let derangements = (2..=52_u8)
        .fold([UBig::ONE, UBig::ZERO], |[before, last], n| [last.clone(), (before + last) * (n - 1)]);
    assert_eq!(count_of("deck 1..52\ndraw 52\noutcome count(card == pos)", 0), derangements[1]);
    // The ménage number for twenty couples.
    let menage = "deck 1..20\ndraw 20\noutcome any(card == pos or card == pos % 20 + 1)";
    assert_eq!(count_of(menage, false), UBig::from(312_400_218_671_253_762_u64));
    // Doyle, Grinstead and Snell, "Frustration solitaire".
    let frustration = json("exact -", "deck 1..13 times 4\ndraw 52\noutcome all(card != (pos - 1) % 13 + 1)");
    assert_eq!(
        fraction(&frustration, true),
        "4610507544750288132457667562311567997623087869/284025438982318025793544200005777916187500000000"
    );
}

#[test]
fn rises_are_eulerian_however_they_are_spelt() {
    let mut row = vec![UBig::ONE];
    for n in 2..=30 {
        let entry = |k: usize| row.get(k).cloned().unwrap_or_default();
        row = (0..n).map(|k| entry(k) * (k + 1) + entry(k.wrapping_sub(1)) * (n - k)).collect();
    }
    for rise in ["card < card[pos + 1]", "card[pos + 1] - card >= 1", "max(card, card[pos + 1]) != card"] {
        assert_eq!(
            count_of(&format!("deck 1..30\ndraw 30\noutcome count({rise} over 1..29)"), 12),
            row[12],
            "{rise}"
        );
    }
}

#[test]
fn two_shuffled_decks_match_as_one_does_its_own_order() {
    let chance = |rules: &str| fraction(&json("exact -", rules), true).to_owned();
    let one = chance("deck 1..13 times 4\ndraw 52\noutcome all(card != (pos - 1) % 13 + 1)");
    let two =
        "deck standard\ndeal a 52\nreshuffle\ndeal b 52\noutcome all(rank[n] != rank[n + 52] for n in 1..52)";
    assert_eq!(chance(two), one);
    assert_eq!(
        chance("deck 1..52\ndraw 10, 10\noutcome any(card == card[pos + 10] over 1..10)"),
        chance("deck 1..52\ndraw 10\noutcome any(card == pos)")
    );
}

#[test]
fn records_are_stirling_numbers_however_they_are_spelt() {
    let mut row = vec![UBig::ONE];
    for n in 1..30_u8 {
        let entry = |k: usize| row.get(k).cloned().unwrap_or_default();
        row = (0..=row.len()).map(|k| entry(k) * n + entry(k.wrapping_sub(1))).collect();
    }
    for record in ["card[n] > max(card over 1..n - 1)", "all(card[m] < card[n] for m in 1..n - 1)"] {
        assert_eq!(
            count_of(&format!("deck 1..30\ndraw 30\noutcome count({record} for n in 2..30)"), 3),
            row[3]
        );
    }
}

#[test]
fn the_secretary_who_passes_over_three_of_ten_wins_as_published() {
    let rules = "deck 1..10\ndraw 10\nlet bar = max(card over 1..3)\n\
        outcome any(card[n] == 10 and max(card over 1..n - 1) == bar for n in 4..10)";
    assert_eq!(fraction(&json("exact -", rules), true), "3349/8400");
}

#[test]
fn inversions_are_mahonian() {
    let mut row = vec![UBig::ONE];
    for n in 2..=30 {
        row = (0..row.len() + n - 1)
            .map(|k| row.iter().take(k + 1).skip((k + 1).saturating_sub(n)).sum())
            .collect();
    }
    let rules = "deck 1..30\ndraw 30\noutcome sum(count(card[m] > card[n] for m in 1..n) for n in 1..30)";
    assert_eq!(count_of(rules, 200), row[200]);
}

#[test]
fn equal_neighbours_are_found_however_they_are_spelt() {
    let none = |differ: &str| {
        count_of(&format!("deck 1..13 times 4\ndraw 52\noutcome all({differ} over 2..52)"), true)
    };
    assert_eq!(none("abs(card - card[pos - 1]) > 0"), none("card != card[pos - 1]"));
}

#[test]
fn only_the_parity_is_kept_where_only_that_is_read() {
    let plain = "deck 1..52\ndraw 52\noutcome count(card % 2 == 1 and pos % 2 == 1) % 2";
    assert_eq!(count_of("deck 1..52\ndraw 52\noutcome sum(card * pos) % 2", 1), count_of(plain, 1));
}

#[test]
fn a_repeated_part_is_solved_once() {
    let scores = "deck 1..6\ndraw 1 times 48\n\
        def score(k) = sum(card over 4 * k - 3..4 * k) - min(card over 4 * k - 3..4 * k)\n\
        outcome all(highest(score(k), n for k in 1..6) >= highest(score(k), n for k in 7..12) for n in 1..6)";
    assert_eq!(
        fraction(&json("exact -", scores), true),
        "4701686587522549409131102629348356111/22452257707354557240087211123792674816"
    );
}
