//! Perfect shuffles against published figures, and against really shuffling.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use deckmath::faro::{self, Shuffle, Summary};
use deckmath::{Backend, Options};
use serde_json::json;

use crate::support::{assert_refused, deckmath, finish, has_gpu, json, stdout};

const BOTH: [Shuffle; 2] = [Shuffle::In, Shuffle::Out];

/// Cuts the deck and drops a card from each half in turn.
fn shuffled<T: Copy>(deck: &[T], shuffle: Shuffle) -> Vec<T> {
    let (top, bottom) =
        deck.split_at(if shuffle == Shuffle::In { deck.len() / 2 } else { deck.len().div_ceil(2) });
    let (first, second) = if shuffle == Shuffle::In { (bottom, top) } else { (top, bottom) };
    let mut new = deck.to_vec();
    for (pair, (&a, &b)) in new.chunks_exact_mut(2).zip(first.iter().zip(second)) {
        pair.copy_from_slice(&[a, b]);
    }
    if let Some(&odd_one) = first.get(second.len()) {
        new[deck.len() - 1] = odd_one;
    }
    new
}

fn swept(from: u64, to: u64, shuffle: Shuffle) -> Summary {
    faro::sweep(from..=to, shuffle, &Options::default().backend(Backend::Cpu)).unwrap().summary
}

fn rows(arguments: &str) -> Vec<(u64, u64)> {
    let csv = stdout(&format!("faro sweep --format csv {arguments}"), "");
    let row = |row: &str| {
        row.split_once(',').map(|(cards, order)| (cards.parse().unwrap(), order.parse().unwrap()))
    };
    csv.strip_prefix("cards,order\n").unwrap().lines().map(|line| row(line).unwrap()).collect()
}

#[test]
fn eight_and_ten_cards_trace_as_in_the_article() {
    let eight = json!([
        [1, 2, 3, 4, 5, 6, 7, 8],
        [5, 1, 6, 2, 7, 3, 8, 4],
        [7, 5, 3, 1, 8, 6, 4, 2],
        [8, 7, 6, 5, 4, 3, 2, 1],
        [4, 8, 3, 7, 2, 6, 1, 5],
        [2, 4, 6, 8, 1, 3, 5, 7],
        [1, 2, 3, 4, 5, 6, 7, 8],
    ]);
    let ten = json!([
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
        [6, 1, 7, 2, 8, 3, 9, 4, 10, 5],
        [3, 6, 9, 1, 4, 7, 10, 2, 5, 8],
        [7, 3, 10, 6, 2, 9, 5, 1, 8, 4],
        [9, 7, 5, 3, 1, 10, 8, 6, 4, 2],
        [10, 9, 8, 7, 6, 5, 4, 3, 2, 1],
        [5, 10, 4, 9, 3, 8, 2, 7, 1, 6],
        [8, 5, 2, 10, 7, 4, 1, 9, 6, 3],
        [4, 8, 1, 5, 9, 2, 6, 10, 3, 7],
        [2, 4, 6, 8, 10, 1, 3, 5, 7, 9],
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    ]);
    assert_eq!(json("faro trace 8", "")["decks"], eight);
    assert_eq!(json("faro trace 10", "")["decks"], ten);
    assert_eq!(json("faro cycles 8", "")["cycles"], json!([[1, 2, 4, 8, 7, 5], [3, 6]]));
    let mixed = json("faro trace 5 --sequence Oi", "");
    assert_eq!(mixed["decks"], json!([[1, 2, 3, 4, 5], [1, 4, 2, 5, 3], [2, 1, 5, 4, 3]]));
    assert_eq!(mixed["shuffle"], "mixed");
}

#[test]
fn orders_match_pari() {
    for row in include_str!("../data/faro_orders.csv").lines().skip(1) {
        let fields: Vec<&str> = row.split(',').collect();
        let (result, cards) = (json(&format!("faro order {}", fields[0]), ""), fields[0].parse().unwrap());
        assert_eq!([&result["in"], &result["out"]], [fields[1], fields[2]]);
        if cards % 2 == 0 {
            assert_eq!(BOTH.map(|shuffle| swept(cards, cards, shuffle).order_sum.to_string()), fields[1..]);
        }
    }
}

#[test]
fn every_deck_to_2000_comes_back_when_really_shuffled() {
    for shuffle in BOTH {
        let mut even_sizes = Vec::new();
        for cards in 2..=2000 {
            let new = Vec::from_iter(1..=cards as u16);
            let (mut deck, mut shuffles) = (shuffled(&new, shuffle), 1);
            let once = Vec::from_iter(deck.iter().copied().map(u64::from));
            assert_eq!(faro::trace(cards, [shuffle]).unwrap()[1], once);
            let cycles = faro::cycles(cards, shuffle).unwrap();
            assert_eq!(cycles.concat().len(), new.len());
            for cycle in cycles {
                assert!(
                    cycle
                        .iter()
                        .zip(cycle.iter().cycle().skip(1))
                        .all(|(&from, &to)| once[to as usize - 1] == from)
                );
            }
            while deck != new {
                (deck, shuffles) = (shuffled(&deck, shuffle), shuffles + 1);
            }
            assert_eq!(faro::order(cards, shuffle).unwrap(), shuffles, "{cards} {shuffle}");
            even_sizes.extend((cards % 2 == 0).then_some((cards, shuffles)));
        }
        assert_eq!(rows(&format!("--to 2000 --shuffle {shuffle}")), even_sizes);
    }
}

#[test]
fn sweeps_give_the_known_sums() {
    let article = json("faro sweep --to 5798", "");
    let fields = ["shuffle", "decks", "order_sum", "full_cycles"].map(|field| &article[field]);
    assert_eq!(fields, ["in", "2899", "2220253", "288"]);
    for (to, known) in [(100_000, (524_775_946, 3603)), (2_000_000, (173_880_983_136, 55_744))] {
        let summary = swept(2, to, Shuffle::In);
        assert_eq!((summary.order_sum, summary.full_cycles), known);
    }
    assert_eq!(swept(2, 99_999_998, Shuffle::In).order_sum, 360_868_792_364_584);
    for (from, sum) in [(10_u64.pow(9), 2_565_577_256_279), (10_u64.pow(18), 1_546_869_458_217_779_714_833)] {
        assert_eq!(swept(from, from + 39_998, Shuffle::In).order_sum, sum);
    }
}

#[test]
fn the_lines_hold_the_known_counts_and_shares() {
    let summary = swept(2, 10_000_000, Shuffle::In);
    assert_eq!(
        (summary.order_sum, summary.full_cycles, summary.primes),
        (4_003_268_236_537, 248_491, 664_578)
    );
    let counts = [248_491, 186_594, 44_139, 31_187, 12_643, 33_236];
    let shares = [1.0, 3.0 / 4.0, 8.0 / 45.0, 1.0 / 8.0, 24.0 / 475.0, 2.0 / 15.0];
    for (line, (count, share)) in summary.lines.iter().zip(counts.into_iter().zip(shares)) {
        assert_eq!(line.primes, count);
        assert!((line.predicted_share() - 0.373_955_813_6 * share).abs() < 1e-10);
    }
    for line in &summary.lines {
        let expected = line.predicted_share() * summary.primes as f64;
        assert!((line.primes as f64 - expected).abs() < 4.0 * expected.sqrt(), "{line:?}");
    }
    // Below 10^7 there are 750 pseudoprimes to base 2.
    assert_eq!(summary.on_lines - summary.primes, 750);
}

#[test]
fn a_window_has_the_rows_of_a_full_sweep() {
    let full = rows("--to 1.3e6 --threads 3");
    assert!(full.iter().map(|row| row.0).eq((2..=1_300_000).step_by(2)));
    for (from, to) in [(3, 9), (65_535, 200_001), (1_194_000, 1_195_000), (1_300_000, 1_300_000)] {
        let stretch = full.iter().copied().filter(|(cards, _)| (from..=to).contains(cards));
        assert!(rows(&format!("--from {from} --to {to} --threads 1")).into_iter().eq(stretch), "{from}");
    }
}

#[test]
fn the_gpu_agrees_with_the_cpu_up_to_its_limit_and_then_hands_over() {
    if !has_gpu() {
        return;
    }
    let gpu = Options::default().backend(Backend::Gpu);
    let (end_of_memo, longest_list) = (3 << 24, 61 * 67 * 71 * 73 * 79 * 83 * 89);
    for (from, to, shuffle) in [
        (2, 8, Shuffle::In),
        (2, 600_000, Shuffle::Out),
        (1_194_000, 1_195_000, Shuffle::In),
        (end_of_memo - 6000, end_of_memo + 6000, Shuffle::In),
        (longest_list - 601, longest_list + 601, Shuffle::In),
        ((1 << 32) - 6000, (1 << 32) + 6000, Shuffle::In),
        ((1 << 48) - 600, (1 << 48) + 600, Shuffle::In),
    ] {
        let run = faro::sweep(from..=to, shuffle, &gpu).unwrap();
        assert!(matches!(&run.stints[..], [stint] if matches!(stint.processor, deckmath::Processor::Gpu(_))));
        assert!(run.summary == swept(from, to, shuffle), "from {from}");
    }
    let across = "faro sweep --from 562949953420312 --to 562949953421510";
    let on = |backend| finish(&mut deckmath(&format!("{across} --format csv --backend {backend}")), "");
    let (cpu, gpu) = (on("cpu"), on("gpu"));
    assert_eq!((gpu.status, gpu.stdout), (0, cpu.stdout));
    assert!(
        gpu.stderr.contains("note: the GPU takes only sizes below 562949953421312") && cpu.stderr.is_empty()
    );
    let processors = &json(&format!("{across} --backend gpu"), "")["processors"];
    assert_eq!([&processors[0]["items"], &processors[1]["items"]], ["500", "100"]);
}

#[test]
fn routes_are_as_short_as_breadth_first_search_finds() {
    for cards in 2..=66_usize {
        let new = Vec::from_iter(0..cards);
        let decks = BOTH.map(|shuffle| shuffled(&new, shuffle));
        let step = |from: usize, shuffle: Shuffle| {
            decks[shuffle as usize].iter().position(|&card| card == from).unwrap()
        };
        for from in 0..cards {
            let (mut distances, mut queue) = (vec![None; cards], VecDeque::from([(from, 0)]));
            while let Some((place, distance)) = queue.pop_front() {
                if distances[place].is_none() {
                    distances[place] = Some(distance);
                    queue.extend(BOTH.map(|shuffle| (step(place, shuffle), distance + 1)));
                }
            }
            for (to, distance) in distances.into_iter().enumerate() {
                let route = faro::route(cards as u64, from as u64 + 1, to as u64 + 1).unwrap();
                assert_eq!((Some(route.len()), route.into_iter().fold(from, step)), (distance, to));
            }
        }
    }
    for (from, shuffles) in [(2, "IOIOI"), (14, "OI"), (27, "I"), (1, "")] {
        assert_eq!(json(&format!("faro move 52 --from {from} --to 1"), "")["shuffles"], shuffles);
    }
    // Elmsley's rule: from the top, spell the number of cards to go above it in binary.
    let bottom = json("faro move 18446744073709551614 --from 1 --to 18446744073709551614", "");
    assert_eq!(bottom["shuffles"], "I".repeat(62) + "OI");
}

#[test]
fn find_lists_every_size_of_an_order() {
    assert_eq!(json("faro find --order 8", "")["cards"], json!(["16", "50", "84", "254"]));
    assert_eq!(json("faro find --order 8 --shuffle out", "")["cards"], json!(["18", "52", "86", "256"]));
    for shuffle in BOTH {
        let all = rows(&format!("--to 70000 --shuffle {shuffle}"));
        for order in 1..=64 {
            let found = faro::find(order, shuffle).unwrap();
            assert!(found.iter().all(|&cards| faro::order(cards, shuffle).unwrap() == u64::from(order)));
            let expected = all.iter().filter(|row| row.1 == u64::from(order)).map(|row| row.0);
            assert!(found.into_iter().filter(|&cards| cards <= 70_000).eq(expected), "{order} {shuffle}");
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_cause_and_limit() {
    for (arguments, cause) in [
        ("order 0", "from 2 to 18446744073709551614"),
        ("order -4", "from 2 to 18446744073709551614"),
        ("order 18446744073709551615", "from 2 to 18446744073709551614"),
        ("order 1e30", "from 2 to 18446744073709551614"),
        ("sweep --from 0 --to 10 --format csv", "not 0"),
        ("sweep --from 10 --to 8", "reversed"),
        ("sweep --from 7 --to 7", "even sizes"),
        ("sweep --to 1e18 --format csv", "--force"),
        ("move 52 --from 53 --to 1", "from 1 to 52"),
        ("move 52 --from 1 --to 0", "from 1 to 52"),
        ("trace 1e6", "limit is 10000000"),
        ("trace 18446744073709551556", "limit is 10000000"),
        ("trace 8 --sequence I0I", "write I for in"),
        ("cycles 1e9", "limit is 10000000"),
        ("find --order 65", "from 1 to 64"),
    ] {
        assert_refused(&format!("faro {arguments}"), "", cause);
    }
}

#[test]
fn a_closed_pipe_ends_a_sweep() {
    let mut child =
        deckmath("faro sweep --to 1e18 --force --format csv").stdout(Stdio::piped()).spawn().unwrap();
    let head: Vec<String> =
        BufReader::new(child.stdout.take().unwrap()).lines().take(3).map(Result::unwrap).collect();
    assert_eq!(head, ["cards,order", "2,2", "4,4"]);
    assert!(child.wait().unwrap().success());
}

#[test]
fn pictures_are_labelled_and_small() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |arguments: &str, name: &str| {
        let path = folder.path().join(name);
        let finished = finish(deckmath(&format!("faro {arguments} --plot")).arg(&path), "");
        std::fs::read(path).map_err(|_| (finished.status, finished.stderr))
    };
    let svg = |arguments| String::from_utf8(draw(arguments, "picture.svg").unwrap()).unwrap();
    let orders = svg("sweep --to 1e7");
    assert!(orders.contains(">n/3</text>") && orders.contains(">37.4%</text>") && orders.len() < 1 << 20);
    assert!(!svg("sweep --to 2 --shuffle out --format csv").contains("NaN"));
    assert_eq!(svg("trace 8").matches("<path").count(), 8);
    assert!(svg("trace 8 --colour cycle").contains("2 cycles"));
    assert!(draw("trace 10", "scarf.png").unwrap().starts_with(b"\x89PNG"));
    let (status, message) = draw("trace 2046", "wide.svg").unwrap_err();
    assert!(status == 2 && message.contains("at most 1024 cards"));
}
