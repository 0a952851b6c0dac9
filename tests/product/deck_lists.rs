//! `deck from`: where a list is found, what is said about it, and how it travels with a job.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Finished, counts, deckmath, finish, json};

const LIST: &str = "4 Café Moth\n16 Bog #land\n\nSideboard\n2 Net\n";
const RULES: &str = "param keep = 1 in 0..3\ndeck from \"list.txt\"\ndeal hand 3\nask moth = has(\"cafe\u{301} moth\") and count(land) >= keep\nask lands = count(land)\n";

/// With the scenario and its list in a folder `game`.
fn folder_with(list: &[u8]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("game")).unwrap();
    fs::write(folder.path().join("game/list.txt"), list).unwrap();
    fs::write(folder.path().join("game/a.deck"), RULES).unwrap();
    folder
}

fn run(folder: &TempDir, arguments: &str) -> Finished {
    finish(deckmath(arguments).current_dir(folder), "")
}

fn result(folder: &TempDir, arguments: &str) -> Value {
    let finished = run(folder, &format!("{arguments} --format json"));
    serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{}", finished.stderr))
}

#[test]
fn a_list_gives_the_same_deck_however_it_was_saved() {
    let utf16 = Vec::from_iter(
        format!("\u{feff}{LIST}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes),
    );
    let latin1 = Vec::from_iter(LIST.chars().map(|c| c as u8));
    let sheet = "Name;Qty;Land\nCafé Moth;4;\nBog;16;yes\n";
    for list in [LIST.as_bytes(), &utf16, &latin1, sheet.as_bytes()] {
        assert_eq!(result(&folder_with(list), "game/a.deck")["mean"], "48/95");
    }
    let said = run(&folder_with(LIST.as_bytes()), "run game/a.deck").stderr;
    assert!(
        said.contains("read 20 cards from game") && said.contains("left out the sideboard (2 cards)"),
        "{said}"
    );
}

#[test]
fn a_fault_is_shown_in_the_file_that_has_it() {
    for (list, fault) in [
        ("4 Café Moth\n-3 Bog", "list.txt:2:1"),
        ("Name,Land\nCafé Moth,\nBog,yes\nBog,no", "line 4 of its file"),
    ] {
        let finished = run(&folder_with(list.as_bytes()), "run game/a.deck");
        assert!(finished.status == 2 && finished.stderr.contains(fault), "{}", finished.stderr);
    }
    let folder = folder_with(LIST.as_bytes());
    assert!(run(&folder, "run game/a.deck -o game/list.txt").stderr.contains("is an input"));
    assert!(run(&folder, "search game/a.deck --save game/list.txt").stderr.contains("is an input"));
    fs::remove_file(folder.path().join("game/list.txt")).unwrap();
    assert!(run(&folder, "run game/a.deck").stderr.contains("starts at the scenario's folder"));
}

#[test]
fn search_keeps_the_line_that_names_the_list() {
    let folder = folder_with(LIST.as_bytes());
    assert_eq!(run(&folder, "search game/a.deck --maximize mean --save game/b.deck").status, 0);
    assert_eq!(
        fs::read_to_string(folder.path().join("game/b.deck")).unwrap(),
        RULES.replace("keep = 1", "keep = 0")
    );
}

#[test]
fn a_shard_holds_its_cards() {
    let folder = folder_with(LIST.as_bytes());
    let whole = result(&folder, "exact game/a.deck");
    assert_eq!(run(&folder, "enumerate game/a.deck --shard 2/2 -o 2.shard").status, 0);
    fs::write(folder.path().join("game/list.txt"), LIST.replace("16", "17")).unwrap();
    assert_eq!(run(&folder, "enumerate game/a.deck --shard 1/2 -o other.shard").status, 0);
    fs::remove_dir_all(folder.path().join("game")).unwrap();
    assert!(
        run(&folder, "merge other.shard 2.shard").stderr.contains("its deck list, list.txt, is different")
    );

    let merged =
        json(&format!("merge tests/data/v3/list-1.shard {}", folder.path().join("2.shard").display()), "");
    for question in 0..2 {
        assert_eq!(counts(&merged["questions"][question]), counts(&whole["questions"][question]));
    }
}
