//! Runs the commands that the docs show.
//!
//! In a `console` block, a line that starts with `$ ` is run, and each line after it must be in
//! what it prints. `…` stands for anything. A `deck` block whose first line is `# NAME` is saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::finish;

/// The language and the lines of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn shows(printed: &str, shown: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    printed.lines().map(squeezed).any(|line| shown.split('…').all(|piece| line.contains(&squeezed(piece))))
}

/// How many commands there were.
fn follow(page: &Path) -> usize {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(fs::canonicalize("scenarios").unwrap(), folder.path().join("scenarios"))
        .unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_deckmath")).parent().unwrap().display();
    let mut commands = 0;
    for (language, block) in blocks(&fs::read_to_string(page).unwrap()) {
        if let ("deck", Some(name)) =
            (language, block.lines().next().and_then(|line| line.strip_prefix("# ")))
        {
            fs::write(folder.path().join(name), block).unwrap();
        }
        for example in format!("\n{block}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let script =
                format!("PATH='{program}':$PATH; {}", command.replace("cargo run --release --", "deckmath"));
            let run = finish(Command::new("sh").args(["-c", &script]).current_dir(&folder), "");
            let printed = run.stdout + &run.stderr;
            assert_eq!(
                run.status == 0,
                !shown.starts_with("error"),
                "{}: {command}\n{printed}",
                page.display()
            );
            for line in shown.lines() {
                assert!(
                    shows(&printed, line) || line.is_empty(),
                    "{}: {command} does not print\n{line}\nbut\n{printed}",
                    page.display()
                );
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_commands_in_the_docs_print_what_is_shown() {
    let pages = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let commands: usize = pages.chain([PathBuf::from("README.md")]).map(|page| follow(&page)).sum();
    assert!(commands >= 20, "only {commands} commands were found");
}
