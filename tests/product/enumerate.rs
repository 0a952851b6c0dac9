//! `enumerate` against published counts.

use crate::support::{counts, has_gpu, json, stdout, tarot_counts};

pub const POKER_HANDS: [u128; 9] = [40, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540];

#[test]
fn the_cpu_gives_the_known_counts_of_every_built_in() {
    assert_eq!(tarot_counts().len(), 9);
    for (name, expected) in tarot_counts() {
        assert_eq!(counts(&json(&format!("enumerate {name} --backend cpu"), "")), expected, "{name}");
    }
}

#[test]
fn the_shader_gives_the_known_counts_of_open() {
    if has_gpu() {
        let result = json("enumerate --backend gpu", "");
        assert_eq!(result["backend"], "gpu");
        assert!(tarot_counts().contains(&("open", counts(&result))));
    }
}

#[test]
fn poker_gives_the_published_counts() {
    let result = json("enumerate scenarios/poker.deck --threads 3", "");
    assert_eq!(counts(&result), POKER_HANDS.map(|hands| hands * 120));
    assert_eq!(result["outcomes"][0]["outcome"], "straight flush");
}

#[test]
fn one_outcome_can_pass_2_to_the_32() {
    let result = json("enumerate - --backend cpu", "deck 1..30\ndraw 7\noutcome has(1)");
    let six_of_29 = (24..=29).product::<u128>();
    assert_eq!(counts(&result), [23 * six_of_29, 7 * six_of_29]);
}

#[test]
fn json_has_the_promised_fields() {
    let result = json("enumerate", "");
    for (pointer, expected) in [
        ("/method", "enumerate"),
        ("/backend", "cpu"),
        ("/states", "55814400"),
        ("/total", "55814400"),
        ("/outcomes/0/count", "483840"),
        ("/fairness/total_variation", "1983/51680"),
        ("/fairness/max_error", "719/1615"),
    ] {
        assert_eq!(result.pointer(pointer).unwrap(), expected);
    }
    assert_eq!(result["outcomes"][1]["outcome"], 1);
    assert_eq!(result["outcomes"][0]["probability"], 483840.0 / 55814400.0);
}

#[test]
fn the_table_of_fixed_has_the_published_rows_and_ends_with_its_speed() {
    let table = stdout("enumerate fixed", "");
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(rows.contains(&vec!["000001", "䷗", "24", "復", "fù", "28062720", "0.0157121"]));
    let by_yang: Vec<&str> = rows
        .iter()
        .skip_while(|row| row.first() != Some(&"yang"))
        .skip(1)
        .take(4)
        .flat_map(|row| [row[2], row[4]])
        .collect();
    assert_eq!(
        by_yang,
        [
            "0.0170279",
            "0.0170279",
            "0.0157121",
            "0.0942724",
            "0.0143034",
            "0.2145511",
            "0.0174149",
            "0.3482972"
        ]
    );
    assert!(table.ends_with("states a second\n"));
}
