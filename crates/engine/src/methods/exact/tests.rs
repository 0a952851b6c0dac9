use strum::VariantArray;

use super::*;
use crate::Scenario;
use crate::methods::enumerate::HandGroups;
use crate::methods::exact::plan::Unfolding;
use crate::methods::exact::reductions::Reduction;
use crate::testing::{random_scenario, reference_counts};
use deckmath_base::Watch;

/// By that one unfolding, in the first order of classes that the rules suggest.
fn unfolded(
    scenario: &Scenario,
    unfolding: Unfolding,
    reductions: &Reductions,
    most_bytes: usize,
) -> Option<Distribution> {
    let watch = &Watch::default();
    let counts = Program::all(scenario).into_iter().zip(&scenario.questions).map(|(program, question)| {
        let urns = Urns::new(&program, reductions, watch)
            .unwrap()
            .in_order(&program, Urns::orders(&program).first().copied());
        let plans = [Plan::new(unfolding, &urns)?];
        let endings = Race::new(&program, reductions, &plans, most_bytes, watch).run(f64::MAX).ok()?;
        Some(Vec::from_iter(endings.bins().map(|(bin, count)| (question.range().lo + bin, Count(count)))))
    });
    Some(Distribution::new(scenario, counts.collect::<Option<Vec<_>>>()?))
}

pub fn assert_every_plan_gives(scenario: &Scenario, expected: &Distribution, reductions: &Reductions) {
    for &unfolding in Unfolding::VARIANTS {
        let found = unfolded(scenario, unfolding, reductions, usize::MAX);
        assert!(
            found.as_ref() == Some(expected),
            "{unfolding:?}, {reductions:?}:\n{}",
            scenario.source().text()
        );
    }
}

/// Few random scenarios ask only which of two cards is the higher.
fn of_order(seed: u64) -> Scenario {
    let mut rng = fastrand::Rng::with_seed(seed);
    let test = |rng: &mut fastrand::Rng| {
        let (first, sign) = (rng.u8(1..=5), rng.choice(["<", "<", ">=", ">", "=="]).unwrap());
        let second =
            if rng.u8(..6) == 0 { "3".into() } else { format!("card[{}]", (first + rng.u8(..4)) % 5 + 1) };
        format!("(if card[{first}] {sign} {second} then {} else 0)", rng.u8(1..4))
    };
    let tests = Vec::from_iter((0..5).map(|_| test(&mut rng))).join(" + ");
    let deck = rng.choice(["1..7", "1..4 times 2", "1..5, 2, 2", "7, 5, 3, 3, 2, 1"]).unwrap();
    format!("deck {deck}\ndraw 5\noutcome {tests}").parse().unwrap()
}

#[test]
fn each_reduction_fires_and_changes_no_count() {
    let mut fired = vec![0; Reduction::VARIANTS.len()];
    for scenario in (0..1500).map(|seed| random_scenario(seed, 20_000)).chain((0..100).map(of_order)) {
        let (expected, reductions) = (reference_counts(&scenario), Reductions::default());
        assert_every_plan_gives(&scenario, &expected, &reductions);
        assert_every_plan_gives(&scenario, &expected, &Reductions::without(Reduction::VARIANTS));
        assert!(scenario.exact(&Options::default()).unwrap() == expected, "{}", scenario.source().text());
        for &reduction in Reduction::VARIANTS.iter().filter(|&&reduction| reductions.has_fired(reduction)) {
            fired[reduction as usize] += 1;
            assert_every_plan_gives(&scenario, &expected, &Reductions::without(&[reduction]));
        }
    }
    assert!(
        fired.iter().all(|&scenarios| scenarios >= 25),
        "{:?} fired in {fired:?} scenarios",
        Reduction::VARIANTS
    );
}

#[test]
fn layers_that_do_not_fit_are_taken_in_halves() {
    let scenario: Scenario =
        "deck 1..24\ndraw 4\noutcome (card[1] * card[2] * 31 + card[3] * card[4] * card[2] + card[1]) % 11"
            .parse()
            .unwrap();
    let found = unfolded(&scenario, Unfolding::Cards, &Reductions::default(), 300_000);
    assert_eq!(found, Some(reference_counts(&scenario)));
    assert_eq!(unfolded(&scenario, Unfolding::Cards, &Reductions::default(), 1_000), None);
}

/// In tests even a little work is shared out, and a little garbage collected.
#[test]
fn threads_change_no_count() {
    let wide = "deck 1..9\ndraw 5\noutcome max(card[1] * 40000000 - card[2] * card[3] * 999, card[4] * 9999999 * card[5] / 3) % 17";
    let poker = "deck 0..15\ndraw 5\noutcome 20 * most(card / 4) + 5 * run(card / 4) + most(card % 4), highest(card, 2)";
    let scenarios = (0..200)
        .map(|seed| random_scenario(seed, 20_000))
        .chain([wide, poker].map(|text| text.parse().unwrap()));
    let pools =
        [1, 2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for scenario in scenarios {
        let expected = reference_counts(&scenario);
        for pool in &pools {
            pool.install(|| assert_every_plan_gives(&scenario, &expected, &Reductions::default()));
        }
    }
}

/// The counts of the first question, by bin and in the states of the scenario.
fn assert_bins(scenario: &Scenario, program: &Program, bins: impl IntoIterator<Item = (i64, UBig)>) {
    let lowest = scenario.questions[0].range().lo;
    let in_states = |(bin, count)| (lowest + bin, Count(count * scenario.states().0 / program.space.size()));
    let found = Distribution::new(scenario, [bins.into_iter().map(in_states)]);
    assert!(found.rows() == reference_counts(scenario).rows(), "{}", scenario.source().text());
}

fn by_a_table(scenario: &Scenario) -> Option<String> {
    let (program, watch) = (Program::first(scenario), &Watch::default());
    let groups = HandGroups::within_deals(std::slice::from_ref(&program), watch).unwrap();
    let table = table::CardTable::new(&program, &program.without_statistics(), &groups, watch).unwrap()?;
    assert_bins(scenario, &program, (0..).zip(table.count(watch).unwrap()?));
    Some(table.plan())
}

fn by_a_simpler_program(scenario: &Scenario) -> Option<()> {
    let (_, simpler) = routes::simpler(&Program::first(scenario))?;
    assert_bins(scenario, &simpler, count_bins(&simpler, &Options::default()).unwrap()?);
    Some(())
}

#[test]
fn tables_and_simpler_programs_change_no_count() {
    let scenarios = || (0..2000).map(|seed| random_scenario(seed, 20_000));
    assert!(scenarios().filter_map(|scenario| by_a_table(&scenario)).count() > 100);
    assert!(scenarios().filter_map(|scenario| by_a_simpler_program(&scenario)).count() > 25);
}

#[test]
fn a_table_exchanges_just_the_suits_that_the_rules_cannot_tell_apart() {
    let deck = "deck 0..11\ndef rank = card / 4\ndef suit = card % 4\n";
    let value = "def value(h) = 10 * most(suit over h) + 3 * most(rank over h) + max(rank over h)\n";
    let duel = "deal b 2\ndeal board 3\noutcome value(a + board) - value(b + board)";
    for (rules, alike) in [
        ("deal a 1\nrequire rank[1] > 0", Some(24)),
        ("known a = 0, 1", Some(4)),
        ("known a = 0, 5", Some(2)),
        ("known a = 0, 5, 10", None),
        ("deal a 1\nrequire card[1] in [0, 4, 5]", Some(2)),
        ("deal a 1\nrequire suit[1] == 3 or rank[1] == 2", Some(6)),
    ] {
        let plan = by_a_table(&format!("{deck}{value}{rules}\n{duel}").parse().unwrap()).unwrap();
        let said =
            plan.split_once("up to ").map(|(_, rest)| rest.split(' ').next().unwrap().parse().unwrap());
        assert_eq!(said, alike, "{rules}");
    }
    let three = "deal a 1\ndeal b 1\ndeal c 1\ndeal board 2\nrequire rank[1] > 0 and rank[2] < 2 and rank[1] != rank[3]\n\
        outcome value(a + board) > value(b + board), value(c + board)";
    let by_suit = "deal a 2\ndeal board 3\noutcome value(a + board) + max(suit over a)";
    assert!(by_a_table(&format!("{deck}{value}{three}").parse().unwrap()).unwrap().contains("up to 24"));
    assert!(!by_a_table(&format!("{deck}{value}{by_suit}").parse().unwrap()).unwrap().contains("up to"));
}

#[test]
fn parts_and_other_spellings_are_found() {
    for rules in [
        "deck 1..3\ndraw 1 times 6\ndef s(k) = max(card over k..k + 1)\noutcome s(1) * s(3) - s(5)",
        "deck 1..4\ndraw 2, 2, 2\nroll r in 1..3\ndef s(k) = card[k] * card[k + 1]\nrequire s(1) + card[6] > r\noutcome s(3) + card[5], card[6] + card[5]",
        "roll 3d4 + 2d6\noutcome most(dice), sum(dice)",
        "deck 1..4 times 2\ndraw 4\noutcome count(abs(card - card[pos + 1]) > 0 over 1..3)",
        "deck 1..7\ndraw 4\noutcome count(max(card, card[pos + 1]) == card over 1..3), card[1] - 3 * card[2] < 0",
        "deck -3..5\ndraw 4\noutcome (sum(card * pos) - card[1] * card[2]) % 3",
    ] {
        assert!(by_a_simpler_program(&rules.parse().unwrap()).is_some(), "{rules}");
    }
}

#[test]
fn a_deck_is_pinned_only_where_its_order_cannot_matter() {
    let pairs = |test: &str, last: u8| format!("count({test} over 1..{last})");
    for (deal, outcome, is_pinned) in [
        ("deck 1..4\ndraw 4, 4", pairs("card == card[pos + 4]", 4), true),
        ("deck 1..2 times 2\ndraw 4, 4", pairs("card > card[pos + 4]", 4), true),
        ("deck 1, 1, 2\ndraw 3, 3, 3", pairs("card + card[pos + 3] == card[7 + pos % 3] + 1", 3), true),
        ("deck 1..5\ndraw 3, 3", "count(card == card[4] or card == card[pos + 3] over 1..3)".into(), true),
        ("deck 1..5\ndraw 3, 3", pairs("card < card[pos + 3]", 3), false),
        ("deck 1..3 times 2\ndraw 3, 3", pairs("card == card[pos + 3]", 3), false),
        ("deck 1..2 times 2\ndraw 4, 4", pairs("card == card[pos + 4]", 3), false),
        (
            "deck 1..2 times 2\ndraw 4, 4",
            "sum(if card == card[pos + 4] then pos else 0 over 1..4)".into(),
            false,
        ),
        ("deck 1..4\ndraw 4, 4", pairs("card == card[pos + 4]", 4) + " + card[1] + card[5]", false),
    ] {
        let scenario: Scenario = format!("{deal}\noutcome {outcome}").parse().unwrap();
        let pinned = pinning::pinned(&Program::first(&scenario));
        assert_eq!(pinned.is_some(), is_pinned, "{deal}: {outcome}");
        pinned.inspect(|pinned| {
            assert_bins(&scenario, pinned, count_bins(pinned, &Options::default()).unwrap().unwrap())
        });
    }
}

/// The first two have a forecast far over their work at some point.
#[test]
fn what_can_be_finished_within_the_limit_is_not_refused() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let duels = "count(highest(card, n over 1..10) > highest(card, n over 11..20) for n in 1..10)";
    for rules in [
        &format!("deck 1..12\ndraw 1 times 20\noutcome {duels}"),
        "deck 1..13 times 8\ndraw 100\noutcome any(sum(card over 1..n) == 30 for n in 1..100)",
        "deck 1..11\ndraw 11\noutcome count(card + 1 == card[pos + 1] over 1..10)",
        "deck standard times 2\ndeal h 5\noutcome poker_class(h)",
    ] {
        let (program, watch) = (Program::first(&rules.parse::<Scenario>().unwrap()), &Watch::default());
        let reductions = Reductions::default();
        let plans = Plan::all(&program, &Urns::new(&program, &reductions, watch).unwrap());
        let race = || Race::new(&program, &reductions, &plans, usize::MAX, watch);
        let mut unlimited = race();
        let Endings { graph, plan, .. } = one_thread.install(|| unlimited.run(f64::MAX)).unwrap();
        assert!(
            one_thread.install(|| race().run_to_the_limit(1.1 * unlimited.spent, false)).is_ok(),
            "{rules}"
        );

        let budget = budget::Budget { work: u64::MAX, bytes: usize::MAX, watch };
        let least =
            survey::least_work(&program, &reductions, plan, 100.0 * graph.work as f64, budget).unwrap();
        assert!((0.02..1.0).contains(&(least / graph.work as f64)), "{least} of {}: {rules}", graph.work);
    }
}

#[test]
fn formulas_equal_the_reference() {
    for deal in [
        "deck 1..5\ndraw 1 times 6",
        "deck 2..7\ndraw 1 times 3",
        "deck 1..4 times 2\ndraw 5",
        "deck 1..3 times 3\ndraw 4, 1",
    ] {
        for statistic in ["most", "distinct", "run"]
            .map(|name| format!("{name}(card over 1..{})", if deal.contains("times 6") { 6 } else { 3 }))
        {
            for rules in
                [format!("outcome {statistic}"), format!("require {statistic} != 2\noutcome {statistic} > 2")]
            {
                let scenario: Scenario = format!("{deal}\n{rules}").parse().unwrap();
                let program = Program::first(&scenario);
                assert_bins(&scenario, &program, formulas::Formula::of(&program).expect(&rules).count());
            }
        }
    }
}
