use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The program, with `arguments` split at spaces.
pub fn deckmath(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_deckmath"));
    command.args(arguments.split_whitespace());
    command
}

pub fn finish(command: &mut Command, stdin: &str) -> Finished {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command may fail before it reads.
    _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        status: output.status.code().unwrap_or(-1),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// The stdout of a command that must succeed.
pub fn stdout(arguments: &str, stdin: &str) -> String {
    let finished = finish(&mut deckmath(arguments), stdin);
    assert_eq!(finished.status, 0, "{arguments}: {}", finished.stderr);
    finished.stdout
}

pub fn json(arguments: &str, stdin: &str) -> Value {
    serde_json::from_str(&stdout(&format!("{arguments} --format json"), stdin)).unwrap()
}

/// Checks that a command exits 2, names `cause`, and prints no result.
pub fn assert_refused(arguments: &str, stdin: &str, cause: &str) {
    let Finished { status, stdout, stderr } = finish(&mut deckmath(arguments), stdin);
    assert!(
        status == 2 && stderr.contains(cause) && stdout.is_empty(),
        "{arguments}: exit {status}, {stderr:.2000}"
    );
}

/// The counts in a result, in its order.
pub fn counts(result: &Value) -> Vec<u128> {
    let rows = result["outcomes"].as_array().unwrap();
    rows.iter().map(|row| row["count"].as_str().unwrap().parse().unwrap()).collect()
}

/// The probability of `outcome` in a result or one of its questions, as a fraction.
pub fn fraction(result: &Value, outcome: impl Into<Value>) -> &str {
    let outcome = outcome.into();
    let row = result["outcomes"].as_array().unwrap().iter().find(|row| row["outcome"] == outcome);
    row.map_or("0/1", |row| row["fraction"].as_str().unwrap())
}

/// The known count of each hexagram under each built-in.
pub fn tarot_counts() -> Vec<(&'static str, Vec<u128>)> {
    let rows: Vec<Vec<&str>> =
        include_str!("../data/tarot.csv").lines().map(|row| row.split(',').collect()).collect();
    let column =
        |column: usize| (rows[0][column], rows[1..].iter().map(|row| row[column].parse().unwrap()).collect());
    (1..rows[0].len()).map(column).collect()
}

/// Whether there is an adapter. If not, says that the test is skipped, or fails where one is required.
pub fn has_gpu() -> bool {
    has("a GPU adapter", !deckmath::adapters().is_empty())
}

/// The same for anything else that CI installs and a user may lack.
pub fn has(what: &str, is_there: bool) -> bool {
    assert!(is_there || std::env::var_os("DECKMATH_REQUIRE_GPU").is_none(), "this test needs {what}");
    if !is_there {
        // The test harness would swallow `eprintln!`.
        _ = writeln!(std::io::stderr(), "skipped: this test needs {what}");
    }
    is_there
}

/// Runs a shell script in `folder`, with the program on its path. One that hangs is ended after a minute.
#[cfg(target_os = "linux")]
pub fn shell(folder: impl AsRef<std::path::Path>, script: &str) -> Finished {
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_deckmath")).parent().unwrap().display();
    let mut command = Command::new("timeout");
    command.args(["--signal=KILL", "60", "bash", "-c", &format!("PATH='{program}':$PATH; {script}")]);
    finish(command.current_dir(folder), "")
}
