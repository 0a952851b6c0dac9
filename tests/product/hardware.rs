//! Machines that we do not have, made from lavapipe: two like cards, and one that fails.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{counts, has, json, shell, tarot_counts};

/// A folder with two copies of lavapipe's driver file, `one.json` and `two.json`.
fn with_lavapipe() -> Option<TempDir> {
    let folder = tempfile::tempdir().unwrap();
    let copied = shell(&folder, "cp /usr/share/vulkan/icd.d/lvp_icd*.json one.json && cp one.json two.json");
    has("lavapipe", copied.status == 0).then_some(folder)
}

/// The JSON result of `command` on a machine with those drivers, and what it said on stderr.
fn on(folder: impl AsRef<Path>, drivers: &[&str], command: &str) -> (Value, String) {
    let drivers = Vec::from_iter(drivers.iter().map(|driver| format!("$PWD/{driver}.json"))).join(":");
    let run = shell(
        folder,
        &format!("export VK_ICD_FILENAMES={drivers} NODEVICE_SELECT=1; {command} --format json"),
    );
    assert_eq!(run.status, 0, "{command}: {}", run.stderr);
    (serde_json::from_str(&run.stdout).unwrap(), run.stderr)
}

/// The same with `failing.json`, which fails after a few batches as `FAIL` says.
fn with_failing_driver() -> Option<TempDir> {
    let (folder, source) = (with_lavapipe()?, fs::canonicalize("tests/data/failing_driver.c").unwrap());
    let build = format!(
        r#"cc -shared -fPIC '{}' -o failing.so && sed "s|\"[^\"]*libvulkan_lvp.so\"|\"$PWD/failing.so\"|" one.json >failing.json"#,
        source.display()
    );
    has("cc and the Vulkan headers", shell(&folder, &build).status == 0).then_some(folder)
}

fn fixed() -> Vec<u128> {
    tarot_counts().into_iter().find(|(name, _)| *name == "fixed").unwrap().1
}

#[test]
fn a_card_that_is_lost_or_hangs_costs_no_count() {
    let Some(folder) = with_failing_driver() else { return };
    for fault in ["lost", "hang"] {
        let (result, notes) =
            on(&folder, &["failing"], &format!("FAIL={fault} deckmath enumerate fixed --backend gpu"));
        assert!(counts(&result) == fixed() && notes.contains("the CPU carries on"), "{fault}: {notes}");
    }
}

#[test]
fn like_cards_are_told_apart() {
    let Some(folder) = with_lavapipe() else { return };
    let both = ["one", "two"];
    let (verified, _) = on(&folder, &both, "deckmath verify plain --draws 1000");
    let checks = verified["checks"].as_array().unwrap().iter().filter(|check| check["method"] == "enumerate");
    let names = Vec::from_iter(checks.map(|check| check["processor"].as_str().unwrap()));
    assert!(matches!(names[..], [_, one, two] if one.ends_with("#1") && two.ends_with("#2")), "{names:?}");

    let job = "deckmath simulate --draws 1000 --backend gpu";
    for (command, number) in
        [(job.into(), 1), (format!("CUDA_VISIBLE_DEVICES=1,0 {job}"), 2), (format!("{job} --adapter 2"), 2)]
    {
        assert_eq!(on(&folder, &both, &command).0["processors"][0]["adapter"], number, "{command}");
    }
}

#[test]
fn any_word_that_devices_shows_picks_the_adapter() {
    if with_lavapipe().is_some() {
        assert_eq!(json("simulate --draws 1000 --adapter Mesa", "")["backend"], "gpu");
    }
}

#[test]
fn every_adapter_takes_a_share_and_one_may_fail() {
    let Some(folder) = with_failing_driver() else { return };
    let job = "deckmath enumerate fixed --adapter all";
    let adapters = |result: &Value| {
        Vec::from_iter(
            result["processors"].as_array().unwrap().iter().filter_map(|share| share["adapter"].as_u64()),
        )
    };
    let (result, _) = on(&folder, &["one", "two"], job);
    assert!(counts(&result) == fixed() && adapters(&result).len() == 2, "{}", result["processors"]);
    let (result, notes) = on(&folder, &["failing", "two"], &format!("FAIL=lost {job}"));
    assert!(counts(&result) == fixed() && notes.contains("the others carry on"), "{notes}");
}
