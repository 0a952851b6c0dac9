//! Input past a limit is refused by name, without running out of stack, memory or time.

use crate::support::{assert_refused, counts, json};

fn dealt(rules: String) -> String {
    format!("deck 1..6\ndraw 3\n{rules}")
}

fn chain(line: impl Fn(usize) -> String, lines: usize) -> String {
    (0..lines).map(|index| line(index) + "\n").collect()
}

#[test]
fn each_limit_is_named() {
    let nested = |open: &str, close: &str, depth: usize| {
        dealt(format!("outcome {}1{}", open.repeat(depth), close.repeat(depth)))
    };
    let doubling = format!("def d0 = 0\n{}", chain(|n| format!("def d{} = d{n} + d{n}", n + 1), 60));
    for (text, limit) in [
        ("#".repeat(2 << 20), "1 MiB"),
        ("deck 1..2000000000".into(), "4096 cards"),
        ("deck -2147483648..2147483647 times 2147483647".into(), "4096 cards"),
        ("draw 65".into(), "64 positions"),
        ("draw 1 times 2000000000".into(), "64 positions"),
        ("param t[0..2000000000] = [0 times 2000000001]".into(), "program size"),
        (dealt("target 0..2000000000\noutcome 1".into()), "2^20"),
        (dealt("roll r in 0..1048576\noutcome r".into()), "2^20"),
        (dealt("outcome 99999999999999999999".into()), "32 bits"),
        (nested("(", ")", 100_000), "limit of 200"),
        (nested("-", "", 100_000), "limit of 200"),
        (nested("1 + ", "", 100_000), "limit of 200"),
        (nested("sum(", ")", 60), "program size"),
        (dealt(format!("{doubling}outcome d60")), "program size"),
        (format!("{doubling}deck d60"), "program size"),
        (
            dealt(format!("def d0 = 0\n{}outcome d9999", chain(|n| format!("def d{} = d{n}", n + 1), 9999))),
            "limit of 200",
        ),
        (dealt(chain(|_| "swap 1, 2".into(), 100_000) + "outcome 1"), "program size"),
        (dealt(chain(|n| format!("coin c{n}"), 50_000) + "outcome 1"), "program size"),
    ] {
        assert_refused("enumerate -", &text, limit);
    }
}

#[test]
fn rules_just_inside_the_limits_run() {
    let deep = dealt(format!("outcome {}card[1]{}", "abs(".repeat(195), ")".repeat(195)));
    let lets = dealt(format!(
        "let x0 = card[1]\n{}outcome x9999",
        chain(|n| format!("let x{} = max(x{n}, card[1])", n + 1), 9999)
    ));
    let swaps = dealt(
        chain(|n| format!("swap {}, {} if card[2] > 9", n % 6 + 1, (n + 1) % 6 + 1), 200) + "outcome card[1]",
    );
    for text in [deep, lets, swaps] {
        assert_eq!(counts(&json("enumerate -", &text)), [20; 6]);
    }
}
