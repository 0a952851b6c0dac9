//! Further house rules, insurance and a round's distribution: against published figures, and dealing real rounds.

use std::collections::HashMap;

use deckmath::blackjack::{self, Action, Card, EarlySurrender, HandValues, Rules, Shoe};
use fastrand::Rng;
use serde_json::Value;

use crate::support::{assert_refused, json, stdout};

fn figure(arguments: &str, field: &str) -> f64 {
    json(&format!("blackjack {arguments}"), "")[field].as_f64().unwrap()
}

#[test]
fn each_rule_has_its_published_edge() {
    for (rule, evs) in [
        ("", [0.001_531_199_958, -0.004_568_862_973]),
        ("--no-hole-card", [0.000_464_271_580, -0.005_660_794_559]),
        ("--early-surrender any", [0.007_684_238_680, 0.001_721_149_787]),
        ("--early-surrender not-ace", [0.003_385_414_872, -0.002_147_436_211]),
        ("--hit-split-aces", [0.002_845_341_510, -0.002_763_759_520]),
        ("--charlie 6", [0.002_387_804_780, -0.003_106_346_092]),
    ] {
        for (shoe, ev) in ["--decks 1", "--shoe 24,24,24,24,24,24,24,24,24,96"].into_iter().zip(evs) {
            assert!(
                (figure(&format!("edge --max-hands 2 {shoe} {rule}"), "ev") - ev).abs() < 1e-11,
                "{shoe} {rule}"
            );
        }
    }
}

#[test]
fn variance_insurance_and_a_european_hand_have_their_published_values() {
    for (arguments, field, value) in [
        ("hand 6,5 --up 10 --no-hole-card", "hit", 0.031_701_9),
        ("hand 6,5 --up 10 --no-hole-card", "double", 0.009_251_4),
        ("edge --max-hands 2 --distribution --decks 1", "variance", 1.336_985_3),
        ("edge --max-hands 2 --distribution --decks 6", "variance", 1.314_554_1),
        ("insurance --decks 1", "ev", 48.0 / 51.0 - 1.0),
        ("insurance", "ev", 288.0 / 311.0 - 1.0),
        ("insurance --decks 1 --seen 2,3,4,5", "ev", 48.0 / 47.0 - 1.0),
    ] {
        assert!((figure(arguments, field) - value).abs() < 5e-8, "{arguments}");
    }
}

#[test]
fn hands_and_charts_follow_the_rules_and_name_them() {
    let advice = |flags: &str, hand: &str, up: &str| {
        let cells = json(&format!("blackjack chart {flags}"), "")["cells"].take();
        cells.as_array().unwrap().iter().find(|cell| cell["hand"] == hand && cell["up"] == up).unwrap()["best"].clone()
    };
    assert_eq!([advice("", "8,8", "10"), advice("--no-hole-card", "8,8", "10")], ["split", "hit"]);
    assert_eq!(
        [advice("--surrender", "hard 7", "A"), advice("--early-surrender any", "hard 7", "A")],
        ["hit", "surrender"]
    );
    let early = json("blackjack hand 4,3 --up A --early-surrender any", "");
    assert!(
        early["best"] == "surrender" && early["surrender"] == -0.5 && early["given_no_blackjack"] == false
    );
    assert_eq!(json("blackjack hand A,A,2,3,4 --up 10 --charlie 6", "")["best"], "hit");
    assert_eq!(json("blackjack hand A,A,2,3,4 --up 10", "")["hit"], Value::Null);
    let heading =
        stdout("blackjack edge --no-hole-card --charlie 7 --hit-split-aces --early-surrender not-ace", "");
    assert!(
        ["no hole card", "7-card Charlie", "hit split aces", "early surrender"]
            .iter()
            .all(|rule| heading.contains(rule))
    );
}

#[test]
fn what_cannot_be_played_is_refused() {
    for (arguments, cause) in [
        ("edge --surrender --no-hole-card", "after the peek"),
        ("edge --surrender --early-surrender any", "both late and early"),
        ("edge --hit-split-aces --max-hands 1", "no pair may be split"),
        ("odds 5 5 --charlie 2", "3 to 21"),
        ("edge --distribution", "--max-hands 2"),
        ("edge --shoe 1,1,1,0,0,0,0,0,0,1", "too small"),
        ("insurance --shoe 1,0,0,0,0,0,0,0,0,0", "too small"),
        ("edge --shoe 4,4,4", "ten counts"),
        ("edge --shoe 4,4,4,4,4,4,4,4,4,16 --decks 1", "cannot be used with"),
    ] {
        assert_refused(&format!("blackjack {arguments}"), "", cause);
    }
}

/// Pips, with an ace as 1.
fn points(hand: &[u8]) -> u8 {
    let hard: u8 = hand.iter().sum();
    if hand.contains(&1) && hard <= 11 { hard + 10 } else { hard }
}

/// Deals and pays by itself, and asks the analyser only what to do.
struct Table {
    counts: [u16; 10],
    rules: Rules,
    advice: HashMap<(Vec<u8>, u8), HandValues>,
}

impl Table {
    fn advice(&mut self, hand: &[u8], up: u8) -> HandValues {
        let (card, mut sorted) = (|pips: u8| Card::VALUES[usize::from(pips) - 1], hand.to_vec());
        sorted.sort_unstable();
        *self.advice.entry((sorted, up)).or_insert_with(|| {
            let cards = Vec::from_iter(hand.iter().copied().map(card));
            blackjack::hand(&Shoe::from_counts(self.counts), &self.rules, &cards, card(up)).unwrap()
        })
    }

    fn round(&mut self, mut draw: impl FnMut() -> u8) -> f64 {
        let (first, mut dealer) = (vec![draw(), draw()], vec![draw(), draw()]);
        let (up, has_natural) = (dealer[0], points(&dealer) == 21);
        if points(&first) == 21 {
            return if has_natural { 0.0 } else { self.rules.natural_pays };
        }
        let opening = self.advice(&first, up).best();
        let is_early =
            self.rules.early_surrender != EarlySurrender::Never && (up != 1 || !self.rules.surrender);
        if has_natural && !self.rules.no_hole_card && !(opening == Action::Surrender && is_early) {
            return -1.0;
        }
        let hands = match opening {
            Action::Surrender => return -0.5,
            Action::Split => vec![vec![first[0], draw()], vec![first[0], draw()]],
            _ => vec![first.clone()],
        };
        let are_split_aces = opening == Action::Split && first[0] == 1;
        let mut bets = Vec::new();
        for mut hand in hands {
            let mut bet = 1.0;
            while bet == 1.0 && points(&hand) <= 21 && (!are_split_aces || self.rules.hit_split_aces) {
                let mut values = self.advice(&hand, up);
                (values.split, values.surrender, values.double) =
                    (None, None, values.double.filter(|_| !are_split_aces));
                match values.best() {
                    Action::Stand => break,
                    Action::Double => bet = 2.0,
                    _ => {}
                }
                hand.push(draw());
            }
            bets.push((hand, bet));
        }
        while points(&dealer) < 17 {
            dealer.push(draw());
        }
        let gain = |hand: &[u8]| match points(hand) {
            mine if mine > 21 || has_natural => -1.0,
            _ if points(&dealer) > 21 || self.rules.charlie == Some(hand.len() as u8) => 1.0,
            mine => f64::from(mine.cmp(&points(&dealer)) as i8),
        };
        bets.iter().map(|(hand, bet)| bet * gain(hand)).sum()
    }
}

#[test]
fn the_distribution_is_that_of_real_rounds() {
    const ROUNDS: u32 = 1_000_000;
    let changes: [fn(&mut Rules); 3] = [
        |rules| (rules.no_hole_card, rules.hit_split_aces, rules.natural_pays) = (true, true, 2.0),
        |rules| (rules.early_surrender, rules.surrender) = (EarlySurrender::NotAce, true),
        |rules| (rules.charlie, rules.early_surrender) = (Some(4), EarlySurrender::Any),
    ];
    for change in changes {
        let (counts, mut rules, mut rng) =
            ([5, 0, 4, 2, 0, 4, 3, 6, 0, 9], Rules::default(), Rng::with_seed(21));
        rules.max_hands = 2;
        change(&mut rules);
        let shoe = Shoe::from_counts(counts);
        let chances = blackjack::spread(&shoe, &rules).unwrap().chances;
        let mean: f64 = chances.iter().map(|(gain, chance)| gain * chance).sum();
        assert!((mean - blackjack::edge(&shoe, &rules).unwrap().ev).abs() < 1e-12);

        let mut cards = Vec::from_iter((1..).zip(counts).flat_map(|(pips, count)| vec![pips; count.into()]));
        let (mut table, mut seen) =
            (Table { counts, rules, advice: HashMap::new() }, vec![0.0; chances.len()]);
        for _ in 0..ROUNDS {
            rng.shuffle(&mut cards);
            let mut pile = cards.iter();
            let gain = table.round(|| *pile.next().unwrap());
            seen[chances.iter().position(|&(own, _)| own == gain).unwrap()] += 1.0;
        }
        for ((gain, chance), seen) in chances.into_iter().zip(seen) {
            let expected = chance * f64::from(ROUNDS);
            assert!(
                (seen - expected).abs() < 4.5 * expected.sqrt() + 1.0,
                "{:?}: {gain} came {seen} times, not {expected}",
                table.rules
            );
        }
    }
}
