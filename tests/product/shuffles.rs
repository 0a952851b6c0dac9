//! Recipes against published figures, PARI/GP, and shuffling a plain list.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{assert_refused, counts, deckmath, finish, has_gpu, json, stdout};

type Deck = Vec<u64>;

fn weave(packets: Vec<&[u64]>) -> Deck {
    let longest = packets.iter().map(|packet| packet.len()).max().unwrap();
    (0..longest).flat_map(|card| packets.iter().filter_map(move |packet| packet.get(card))).copied().collect()
}

/// As it is done at the table. `None` if it does not fit.
fn by_hand(deck: &[u64], text: &str) -> Option<Deck> {
    let parts = Vec::from_iter(text.split(':'));
    let [k, j] = [1, 2].map(|at| parts.get(at).map_or(0, |number| number.parse::<usize>().unwrap()));
    let (n, mut held, mut pile) = (deck.len(), VecDeque::from(deck.to_vec()), VecDeque::new());
    match (parts[0], k) {
        _ if k + j > n => return None,
        ("out", 0) => return Some(weave(vec![&deck[..n.div_ceil(2)], &deck[n.div_ceil(2)..]])),
        ("in", 0) => return Some(weave(vec![&deck[n / 2..], &deck[..n / 2]])),
        ("out", _) => return (n % k == 0).then(|| weave(deck.chunks(n / k).collect())),
        ("in", _) => return (n % k == 0).then(|| weave(deck.chunks(n / k).rev().collect())),
        ("faro", _) => return Some([&deck[k..k + j], &weave(vec![&deck[..k], &deck[k + j..]])].concat()),
        ("cut", _) => held.rotate_left(k),
        ("run", _) => held.make_contiguous()[..k].reverse(),
        ("reverse", _) => held.make_contiguous().reverse(),
        ("deal", _) => {
            let mut piles = vec![Vec::new(); k];
            deck.iter().enumerate().for_each(|(turn, &card)| piles[turn % k].insert(0, card));
            return Some(piles.concat());
        }
        (name, _) => {
            for turn in 0.. {
                let from_below = name == "milk" && turn % 2 == 0;
                let Some(card) = (if from_below { held.pop_back() } else { held.pop_front() }) else { break };
                match (name, turn % 2) {
                    ("monge", 0) | ("monge-under", 1) => pile.push_back(card),
                    ("down-under", 1) | ("under-down", 0) => held.push_back(card),
                    _ => pile.push_front(card),
                }
            }
        }
    }
    Some(pile.into_iter().chain(held).collect())
}

fn after(mut deck: Deck, recipe: &str) -> Option<Deck> {
    for word in recipe.split(' ') {
        let (once, times) = word.split_once('*').unwrap_or((word, "1"));
        let places = by_hand(&Vec::from_iter(0..deck.len() as u64), once.trim_start_matches("un-"))?;
        for _ in 0..times.parse().unwrap() {
            let before = deck.clone();
            for (to, from) in places.iter().map(|&from| from as usize).enumerate() {
                if once.starts_with("un-") { deck[from] = before[to] } else { deck[to] = before[from] }
            }
        }
    }
    Some(deck)
}

fn order_by_hand(cards: u64, recipe: &str) -> Option<u64> {
    let new = Vec::from_iter(0..cards);
    let once = after(new.clone(), recipe)?;
    let decks = std::iter::successors(Some(once.clone()), |deck| {
        Some(once.iter().map(|&from| deck[from as usize]).collect())
    });
    Some(1 + decks.take_while(|deck| *deck != new).count() as u64)
}

fn random_recipe(rng: &mut Rng) -> String {
    let forms = "in out in:K out:K faro:K faro:K:K cut:K run:K reverse deal:K monge monge-under milk down-under under-down";
    let word = |rng: &mut Rng| {
        let form = rng.choice(Vec::from_iter(forms.split(' '))).unwrap();
        let filled = form.replacen('K', &rng.u8(1..6).to_string(), 1).replace('K', &rng.u8(0..6).to_string());
        format!(
            "{}{filled}*{}",
            if rng.u8(..4) == 0 { "un-" } else { "" },
            [0, 1, 1, 1, 2, 6][rng.usize(..6)]
        )
    };
    Vec::from_iter((0..rng.u8(1..4)).map(|_| word(rng))).join(" ")
}

fn shuffle(arguments: &str) -> Value {
    json(&format!("shuffle {arguments}"), "")
}

fn rows(arguments: &str) -> Vec<(u64, u64)> {
    let row = |row: &str| {
        row.split_once(',').map(|(cards, order)| (cards.parse().unwrap(), order.parse().unwrap()))
    };
    stdout(&format!("shuffle sweep {arguments} --format csv"), "").lines().skip(1).filter_map(row).collect()
}

#[test]
fn each_move_has_its_published_result_and_order() {
    for (recipe, eight, order) in [
        ("out", [1, 5, 2, 6, 3, 7, 4, 8], "8"),
        ("in", [5, 1, 6, 2, 7, 3, 8, 4], "52"),
        ("out:4", [1, 3, 5, 7, 2, 4, 6, 8], "4"),
        ("in:4", [7, 5, 3, 1, 8, 6, 4, 2], "26"),
        ("faro:3:2", [4, 5, 1, 6, 2, 7, 3, 8], "10"),
        ("cut:3", [4, 5, 6, 7, 8, 1, 2, 3], "52"),
        ("run:3", [3, 2, 1, 4, 5, 6, 7, 8], "2"),
        ("deal:3", [7, 4, 1, 8, 5, 2, 6, 3], "12"),
        ("monge", [8, 6, 4, 2, 1, 3, 5, 7], "12"),
        ("monge-under", [7, 5, 3, 1, 2, 4, 6, 8], "51"),
        ("milk", [4, 5, 3, 6, 2, 7, 1, 8], "51"),
        ("down-under", [8, 4, 6, 2, 7, 5, 3, 1], "510"),
        ("under-down", [1, 5, 7, 3, 8, 6, 4, 2], "2295"),
    ] {
        assert_eq!(shuffle(&format!("apply {recipe} --cards 8"))["deck"], json!(eight));
        assert_eq!(shuffle(&format!("apply {recipe} --cards 52"))["order"], order, "{recipe}");
    }
}

#[test]
fn published_questions_have_their_answers() {
    for (question, field, answer) in [
        ("apply in out --cards 52", "order", "252"),
        ("apply in in out --cards 52", "order", "60"),
        ("apply out cut:1 --cards 52", "order", "72"),
        ("apply monge --cards 78", "order", "26"),
        ("apply under-down --cards 78", "order", "1517"),
        ("apply faro:101:801 --cards 1002", "order", "5812104600"),
        ("sweep monge --to 1000", "order_sum", "182490"),
        ("sweep monge --to 1000", "decks", "999"),
        ("sweep monge --to 1000 --step 2", "order_sum", "91399"),
        ("sweep milk --to 1000", "order_sum", "216035"),
        ("sweep milk cut:0 --to 1000", "order_sum", "216035"),
        ("group in out --cards 12", "order", "7680"),
        ("group in out --cards 24", "order", "194641920"),
        ("group in out --cards 32", "order", "160"),
        ("group in out --cards 52", "order", &((1..=26).product::<u128>() << 26).to_string()),
        ("group monge reverse --cards 12", "order", "95040"),
    ] {
        assert_eq!(shuffle(question)[field], answer, "{question}");
    }
    assert_eq!(shuffle("apply in out --cards 52")["cycle_lengths"], json!([36, 7, 7, 2]));
}

#[test]
fn four_faros_and_three_moves_make_the_mnemonica_stack() {
    let made = shuffle("apply out*4 run:26 faro:18 cut:9 --deck AS..KS,AH..KH,KD..AD,KC..AC")["deck"].take();
    let cards = made.as_array().unwrap();
    assert_eq!(
        json!([&cards[..7], &cards[50..]].concat()),
        json!(["4C", "2H", "7D", "3C", "4H", "6D", "AS", "AH", "9D"])
    );
    assert_eq!(made, shuffle("apply cut:0 --deck Mnemonica")["deck"]);
    for stack in ["new", "si-stebbins"] {
        let deck = shuffle(&format!("apply in --deck {stack}"))["deck"].take();
        assert_eq!(BTreeSet::from_iter(deck.as_array().unwrap().iter().map(Value::to_string)).len(), 52);
    }
}

#[test]
fn recipes_and_cards_may_be_typed_as_people_do() {
    let run = finish(
        deckmath("shuffle apply --format csv").args([
            "ＣＵＴ : １, Reverse × 2",
            "--deck",
            "t♠..Qs, 2h 3H,=The Fool",
        ]),
        "",
    );
    assert_eq!(run.stdout, "position,card,from\n1,JS,2\n2,QS,3\n3,2H,4\n4,3H,5\n5,'=The Fool,6\n6,10S,1\n");
}

#[test]
fn random_recipes_agree_with_shuffling_a_plain_list() {
    let (mut rng, mut fitted) = (Rng::with_seed(1), 0);
    for _ in 0..150 {
        let (recipe, from, step) = (random_recipe(&mut rng), rng.u64(2..9), rng.usize(1..5));
        let expected = Vec::from_iter(
            (from..=36).step_by(step).filter_map(|cards| Some((cards, order_by_hand(cards, &recipe)?))),
        );
        let sweep = format!("{recipe} --from {from} --to 36 --step {step}");
        let Some(&(cards, order)) = rng.choice(&expected) else {
            assert_refused(&format!("shuffle sweep {sweep}"), "", "fits no size");
            continue;
        };
        assert_eq!(rows(&sweep), expected, "{sweep}");
        let applied = shuffle(&format!("apply {recipe} --cards {cards}"));
        assert_eq!(
            json!([applied["deck"], applied["order"]]),
            json!([after((1..=cards).collect(), &recipe), order.to_string()]),
            "{recipe}"
        );
        fitted += 1;
    }
    assert!(fitted > 100, "only {fitted} fitted a deck");
}

#[test]
fn multiplications_agree_with_shuffling_each_deck() {
    let backends = if has_gpu() { &["cpu", "gpu"][..] } else { &["cpu"] };
    for (recipe, step) in [
        ("in", 1),
        ("out*6", 3),
        ("monge", 1),
        ("monge-under", 5),
        ("un-milk*4", 2),
        ("in:3", 1),
        ("out:2", 1),
        ("out:5", 2),
        ("in:12", 1),
        ("out:150", 1),
    ] {
        // A move that does nothing makes it a recipe like any other.
        let expected = rows(&format!("{recipe} cut:0 --to 4000 --step {step}"));
        for backend in backends {
            assert_eq!(
                rows(&format!("{recipe} --to 4000 --step {step} --backend {backend}")),
                expected,
                "{recipe} on the {backend}"
            );
        }
    }
}

/// Around Wieferich squares, squares and cubes of sieving primes, and each change of word size.
fn assert_windows_match_pari(backend: &str, takes: impl Fn(&str, u64) -> bool) {
    for row in include_str!("../data/sweep_windows.csv").lines().skip(1) {
        let [recipe, from, to, step, sum] = Vec::from_iter(row.split(','))[..] else { panic!("{row}") };
        if takes(recipe, to.parse().unwrap()) {
            let swept =
                shuffle(&format!("sweep {recipe} --from {from} --to {to} --step {step} --backend {backend}"));
            assert_eq!([&swept["order_sum"], &swept["backend"]], [sum, backend], "{row}");
        }
    }
}

#[test]
fn windows_match_pari_on_the_cpu() {
    assert_windows_match_pari("cpu", |_, _| true);
}

#[test]
fn windows_match_pari_on_the_gpu() {
    if has_gpu() {
        assert_windows_match_pari("gpu", |recipe, to| to < if recipe == "in" { 1 << 49 } else { 1 << 41 });
    }
}

#[test]
fn a_group_has_what_breadth_first_search_reaches() {
    let (mut rng, mut orders) = (Rng::with_seed(2), BTreeSet::new());
    for _ in 0..60 {
        let (recipes, new) = ([(); 2].map(|()| random_recipe(&mut rng)), Vec::from_iter(0..rng.u64(5..=8)));
        let Some(moves) = recipes.iter().map(|recipe| after(new.clone(), recipe)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let run =
            finish(deckmath(&format!("shuffle group --cards {} --format csv", new.len())).args(&recipes), "");
        let (mut reached, mut pending) = (BTreeSet::new(), vec![new]);
        while let Some(deck) = pending.pop() {
            if reached.insert(deck.clone()) {
                pending.extend(
                    moves.iter().map(|places| Vec::from_iter(places.iter().map(|&from| deck[from as usize]))),
                );
            }
        }
        assert!(run.stdout.ends_with(&format!(",{}\n", reached.len())), "{recipes:?}");
        orders.insert(reached.len());
    }
    assert!(orders.len() > 8, "{orders:?}");
}

#[test]
fn riffles_have_bayer_and_diaconis_distances() {
    for (cards, enough, riffles, total_variation, separation) in [
        (52, 7, 7, 0.334_060_999_468_152, 0.999_994_557_275_453),
        (52, 7, 11, 0.021_502_375_949_235, 0.479_495_807_701_967),
        (78, 8, 8, 0.306_531_608_457_497, 0.999_998_023_795_617),
        (2, 1, 1, 0.25, 0.5),
    ] {
        let result = shuffle(&format!("riffle {cards}"));
        let separations = Vec::from_iter(
            result["rows"].as_array().unwrap().iter().map(|row| row["separation"].as_f64().unwrap()),
        );
        assert!(result["enough"] == enough && separations.iter().filter(|&&own| own < 0.01).count() == 1);
        assert!((separations[riffles - 1] - separation).abs() < 1e-14);
        assert!(
            (result["rows"][riffles - 1]["total_variation"].as_f64().unwrap() - total_variation).abs()
                < 1e-14
        );
    }
}

#[test]
fn too_few_riffles_show_in_a_simulation() {
    let simulated = |flags: &str, rules: &str| counts(&json(&format!("simulate - --seed 1 {flags}"), rules));
    let still_on_top = simulated("--riffles 3 --draws 4e5", "deck 1..52\ndraw 1\noutcome has(1)")[1];
    assert!((still_on_top as f64 / 4e5 - 0.125_137_9).abs() < 0.002, "{still_on_top}");
    // One riffle of three cards: four of the eight cuts and weaves change nothing, and none reverses them.
    let arrangements =
        simulated("--riffles 1 --draws 8e4", "deck 1..3\ndraw 3\noutcome 3 * card[1] + card[2]");
    assert!(Vec::from_iter(arrangements.iter().map(|count| (count + 500) / 1000)) == [40, 10, 10, 10, 10]);
    let written = "deck 5, 1..4\ndeal a 1 from card < 3\ndeal b 1 from card > 2\nreshuffle\ndeal c 3\noutcome sum(card over a + b + c) == 14";
    assert_eq!(simulated("--riffles 0 --draws 9", written), [0, 9]);
}

#[test]
fn stored_recipes_and_riffles_still_merge() {
    let folder = tempfile::tempdir().unwrap();
    for (stored, job) in [
        ("recipe", "shuffle sweep under-down cut:1 --to 12"),
        ("riffles", "simulate magic-lands --riffles 2 --draws 2000 --seed 5"),
    ] {
        let second = folder.path().join(stored).display().to_string();
        stdout(&format!("{job} --shard 2/2 --output {second}"), "");
        let (merged, whole) =
            (json(&format!("merge tests/data/v4/{stored}-1.shard {second}"), ""), json(job, ""));
        assert!(
            ["order_sum", "longest", "outcomes", "riffles"].iter().all(|field| merged[field] == whole[field]),
            "{job}"
        );
    }
}

#[test]
fn what_does_not_fit_says_which_move_and_why() {
    for (arguments, cause) in [
        ("apply out in:3 --cards 52", "move 2, `in:3`: 52 cards do not make 3 equal packets"),
        ("apply faro:30:30 --cards 52", "at least 60 cards"),
        ("apply cut --cards 52", "write `cut:K`"),
        ("apply mnoge --cards 52", "write `monge`"),
        ("apply deal:0 --cards 52", "at least one packet"),
        ("apply in*-1 --cards 52", "un-out*4"),
        ("apply , --cards 52", "no moves"),
        ("apply in --cards 1", "at least 2"),
        ("apply in --cards 1e12", "at most 10000000"),
        ("apply in --deck AS..KH", "one suit"),
        ("apply in --deck 1S,2S", "rank"),
        ("apply in --deck mnemonika", "mnemonica"),
        ("group in out --cards 1000", "at most 256"),
        ("riffle 1001", "2 to 1000"),
        ("sweep in out --to 1e9", "at most 10000000"),
        ("sweep milk --to 1e19", "at most 9223372036854775807"),
        ("sweep in:18446744073709551615 in:18446744073709551613 --to 100", "fits no size"),
    ] {
        assert_refused(&format!("shuffle {arguments}"), "", cause);
    }
    assert_refused("simulate --riffles 33", "", "at most 32");
}
