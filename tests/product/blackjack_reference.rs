//! The analyser against `data/blackjack.csv`, whose figures are from Eric Farmer's analyser 7.6.

use std::collections::HashMap;

use deckmath::blackjack::{self, Card, Doubling, Rules, Shoe};

type Row<'a> = HashMap<&'a str, &'a str>;

fn rules(row: &Row<'_>) -> Rules {
    let mut rules = Rules::default();
    rules.hit_soft_17 = row["soft17"] == "H17";
    if !row["ruleset"].is_empty() {
        rules.doubling = if row["double_on"] == "any2" { Doubling::Any } else { Doubling::TenToEleven };
        rules.double_after_split = row["das"] == "1";
        rules.max_hands = row["max_hands"].parse().unwrap();
        rules.resplit_aces = row["resplit_aces"] == "1";
        rules.surrender = row["late_surrender"] == "1";
        rules.natural_pays = row["bj_pays"].parse().unwrap();
    }
    rules
}

fn compute(row: &Row<'_>) -> f64 {
    let (shoe, rules) = (Shoe::decks(row["decks"].parse().unwrap()).unwrap(), rules(row));
    let card = |name: &str| name.parse::<Card>().unwrap();
    let edge = |shoe: &Shoe| blackjack::edge(shoe, &rules).unwrap();
    let quantity = row["quantity"];
    match row["kind"] {
        "dealer" => {
            let odds = blackjack::dealer(&shoe, &rules, card(row["up"])).unwrap();
            let chance = match quantity {
                "bust" => odds.bust,
                "blackjack" => odds.natural,
                total => odds.totals[total.parse::<usize>().unwrap() - 17],
            };
            if row["conditioning"] == "no_dealer_bj" { chance / (1.0 - odds.natural) } else { chance }
        }
        "hand" | "split" => {
            let cards: Vec<Card> = row["hand"].split('-').map(card).collect();
            let values = blackjack::hand(&shoe, &rules, &cards, card(row["up"])).unwrap();
            values.allowed().find(|(action, _)| action.to_string() == quantity).unwrap().1
        }
        "overall" => edge(&shoe).ev,
        "overall_by_up" => edge(&shoe).by_up_card[card(row["up"]) as usize].unwrap(),
        "eor" => edge(&shoe.without(&[card(&quantity["remove=".len()..])]).unwrap()).ev - edge(&shoe).ev,
        kind => panic!("unknown kind {kind}"),
    }
}

/// Checks every `step`th row, and says how many that was.
fn check(step: usize) -> usize {
    let mut lines = include_str!("../data/blackjack.csv").lines();
    let header = lines.next().unwrap();
    let mut checked = 0;
    for line in lines.step_by(step) {
        let row: Row<'_> = header.split(',').zip(line.split(',')).collect();
        let computed = compute(&row);
        assert!((computed - row["value"].parse::<f64>().unwrap()).abs() < 1e-12, "{line}: got {computed}");
        checked += 1;
    }
    checked
}

#[test]
fn a_spread_of_the_published_figures_holds() {
    // The step shares no factor with the lengths of the file's groups of rows.
    assert_eq!(check(11), 99);
}

#[test]
#[ignore = "solves about 200 whole shoes"]
fn all_the_published_figures_hold() {
    assert_eq!(check(1), 1084);
}
