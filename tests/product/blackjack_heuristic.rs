//! The `blackjack` commands that guess.

use std::fs;

use crate::blackjack::{ask, assert_near};
use crate::support::{Finished, assert_refused, deckmath, finish, stdout};

const RATES: &str = include_str!("../data/blackjack-rates.csv");

/// The guesses for some pairs of cards that use every rate in `table`.
fn guess_with(table: &[u8]) -> Finished {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, table).unwrap();
    let mut command = deckmath("blackjack heuristic --format csv --table");
    finish(command.arg(file.path()), "A 2\n3 4\n5 6\n7 8\n9 T\nJ K\n")
}

#[test]
fn the_articles_figures_hold() {
    assert_near(&ask("combine 0.4 0.8")["probability"], 0.7273, 5e-5);
    assert_near(&ask("heuristic A a")["win"], 0.5, 1e-15);
    assert_near(&ask("heuristic a 6")["win"], 0.619, 5e-4);
    assert_near(&ask("bayes --prior 0.6 --likelihood 0.1 --evidence 0.077")["posterior"], 0.779, 5e-4);
    assert_near(&ask("bayes --prior 60% --likelihood ０．１ --evidence 4/52")["posterior"], 0.78, 1e-15);
}

#[test]
fn the_working_shows_raw_scores_and_then_normalised() {
    let working = stdout("blackjack combine 40% 4/5", "");
    assert!(working.find("0.3200000  0.1200000").unwrap() < working.find("0.7272727  0.2727273").unwrap());
}

#[test]
fn skill_is_one_more_opinion() {
    let combined = ask("combine 0.55 0.52 0.7 0.4")["probability"].as_f64().unwrap();
    assert_near(&ask("heuristic t 6 --skill 0.7 --dealer-skill 0.6")["win"], combined, 1e-15);
}

#[test]
fn certain_and_countless_opinions_still_give_a_number() {
    for (opinions, expected) in [("0 1", 0.5), ("0 0.9", 0.0), ("1 0.1", 1.0), ("0.3", 0.3)] {
        assert_near(&ask(&format!("combine {opinions}"))["probability"], expected, 1e-15);
    }
    assert_near(&ask(&format!("combine {} 0.8", "0.25 0.75 ".repeat(600)))["probability"], 0.8, 1e-12);
}

#[test]
fn the_prompt_asks_again_and_leaves_cleanly() {
    let typed = "joker\na\n\n1\n6\nq\nｑ\n2 3 4\nK";
    let Finished { status, stdout: answers, stderr } = finish(&mut deckmath("blackjack heuristic"), typed);
    let guesses: Vec<&str> =
        answers.lines().filter_map(|line| line.strip_prefix("Guessed chance of winning: ")).collect();
    assert_eq!((status, guesses), (0, vec!["61.90%", "50.00%"]));
    assert!(
        ["unknown card `joker`", "unknown card `1`", "too many"].iter().all(|cause| stderr.contains(cause))
    );
    assert_eq!(stdout("blackjack heuristic --format json", "A 6\nK,2\nquit\nA A\n").lines().count(), 2);
}

#[test]
fn a_table_replaces_the_rates_and_courts_default_to_the_ten() {
    let win = |cards: &str| {
        ask(&format!("heuristic {cards} --table tests/data/blackjack-rates.csv"))["win"].clone()
    };
    assert_near(&win("A 6"), 0.875, 1e-15);
    assert_near(&win("K 7"), 0.65, 1e-15);
    assert_near(&win("Q 7"), 0.6, 1e-15);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = guess_with(RATES.as_bytes()).stdout;
    assert_eq!(expected.lines().count(), 7);
    let titled = format!("勝率の表\n\n{}", RATES.replace(',', "，").replace('5', "５"));
    let quoted: String = RATES.lines().map(|row| format!("“{}”\n\n", row.replace(',', "”,“"))).collect();
    let swapped = RATES.lines().map(|row| row.rsplit(',').collect::<Vec<_>>().join(",") + "\n");
    let files: [Vec<u8>; 12] = [
        format!("\u{feff}{}", RATES.replace('\n', "\r\n")).into(),
        format!("\u{feff}{}", RATES.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::SHIFT_JIS.encode(&titled).0.into(),
        format!("sep=;\n{}", RATES.replace(',', ";").replace('.', ",")).into(),
        RATES.replace(',', "\u{3000}").into(),
        RATES.replace(',', " , ").replace('\n', ",,\n,,\n").into(),
        RATES.replace("0.375", "37.5%").replace("0.25", "1/4").replace("0.52", "\"0,52\"").into(),
        RATES.replace("card,win_rate\n", "").replace("10,", "t,").into(),
        RATES.replace("A,0.7", "# the best card\nA,0.7,a guess").into(),
        format!("My rates, 2024\n{RATES}").into(),
        quoted.into(),
        format!("```\n{}```", swapped.collect::<String>()).into(),
    ];
    for file in files {
        let Finished { stdout, stderr, .. } = guess_with(&file);
        assert_eq!(stdout, expected, "{}\n{stderr}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn a_doubtful_table_is_refused_with_the_line_and_the_cause() {
    for (old, new, cause) in [
        ("A,0.7", "A,0,7", "line 2: `0,7` could be one number or two"),
        (
            "A,0.7",
            "\n\nA,70",
            "line 4: a probability lies from 0 to 1, not 70\nhelp: for a percentage, write 70%",
        ),
        ("A,0.7", "Ace,0.7", "line 2: unknown card `Ace`"),
        ("A,0.7", "A,high", "line 2: `high` is not a probability"),
        ("3,0.35", "3,0.35,0.4", "line 4: 3 has more than one rate"),
        ("3,0.35", "3,", "line 4: 3 has no rate"),
        ("K,0.65", "T,0.65", "line 12: 10 has another rate on line 11"),
        ("7,0.5\n8,0.52\n", "", "no rate for 7, 8"),
    ] {
        let Finished { status, stderr, .. } = guess_with(RATES.replace(old, new).as_bytes());
        assert!(status == 2 && stderr.contains(cause), "{new}: {stderr}");
    }
}

#[test]
fn bad_guesses_exit_2_with_the_cause() {
    for (arguments, cause) in [
        ("heuristic A Z", "unknown card `Z`"),
        ("heuristic A", "<DEALER>"),
        ("heuristic A 6 --skill -0.1", "from 0 to 1"),
        ("heuristic A 6 --table nowhere.csv", "cannot read nowhere.csv"),
        ("combine 0.5 101%", "from 0 to 1"),
        ("combine 0.5 -1", "from 0 to 1"),
        ("combine NaN", "not a probability"),
        ("combine 0/0", "not a probability"),
        ("bayes --prior 0.6 --likelihood 0.5 --evidence 0.1", "at least prior × likelihood = 0.3"),
        (
            "bayes --prior 0.9 --likelihood 0.1 --evidence 0.5",
            "at most prior × likelihood + 1 − prior = 0.19",
        ),
        ("bayes --prior 0 --likelihood 0 --evidence 0", "evidence is 0"),
        ("bayes --prior 0.6", "all of --prior"),
        ("bayes A 6 --prior 0.6", "either two cards"),
    ] {
        assert_refused(&format!("blackjack {arguments}"), "", cause);
    }
}
