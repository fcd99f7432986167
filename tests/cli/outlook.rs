//! What a run says in the morning: whether it was still gaining, and what to do next.

use crate::lab::{Lab, assert_has};
use crate::learning::LEARN;

#[test]
#[ignore = "slow"]
fn a_short_learn_is_gaining_and_its_command_goes_on() {
    let lab = Lab::new();
    let learn = LEARN.replace("--max-pairs 700", "--max-pairs 3000").replace("measure.pairs=12", "measure.pairs=60");
    let first = lab.json(&format!("{learn} --out run"))["outlook"].clone();
    assert_has(first["command"].as_str().unwrap(), "resume run --max-pairs 6000");
    // Only now has a network reigned at half of the budget.
    let resumed = lab.json("resume run --max-pairs 6000");
    let outlook = &resumed["outlook"];
    assert!(outlook["verdict"] == "gaining" && outlook["elo_low"].as_f64() > Some(0.0), "{outlook}");
    let status = lab.run("status run");
    let lines: Vec<&str> = status.lines().collect();
    assert!(lines[1].starts_with("Still gaining") && !status.contains("audited"), "{status}");
    assert!(lines[2].starts_with("To go on: ") && lines[2].ends_with("resume run --max-pairs 12000"), "{status}");
    assert_has(&lab.read("run/report.html"), "<p id=\"outlook\">Still gaining");
    assert!(resumed["pairs"].as_u64() > Some(4500));
}

#[test]
fn a_gain_over_the_untuned_start_does_not_show_that_a_run_is_still_gaining() {
    let tune = "tune --weights nothing --only center,compac --depth 1 --seed 1 --elo1 100 --set measure.pairs=30";
    let outlook = Lab::new()
        .json(&format!("{tune} --set measure.opponents=nothing --max-pairs 2000 --set tune.checks=1"))["outlook"]
        .clone();
    assert!(outlook["elo_low"].as_f64() > Some(50.0), "{outlook}");
    assert_eq!(outlook["verdict"], "unknown");
}

#[test]
#[ignore = "slow"]
fn a_tune_that_finds_nothing_is_flat_only_once_the_margin_shows_it() {
    let lab = Lab::new();
    let hasty = lab.json("tune --weights best16 --only mob --depth 1 --seed 1 --elo0 100 --elo1 200 --max-pairs 600");
    assert_eq!(hasty["outlook"]["verdict"], "unknown", "{hasty}");
    // Such steps spoil every candidate.
    let tune = "tune --weights best16 --depth 1 --seed 1 --elo1 60 --set spsa.step=100";
    let outlook = lab.json(&format!("{tune} --max-pairs 600 --out flat"))["outlook"].clone();
    assert_eq!((&outlook["verdict"], &outlook["against"]), (&"flat".into(), &"best16".into()), "{outlook}");
    let status = lab.run("status flat");
    assert!(status.contains("To take it home: ") && !status.contains("larger budget"), "{status}");
    assert_eq!(lab.json(&format!("{tune} --max-pairs 8 --out short"))["outlook"]["verdict"], "unknown");
    assert_has(&lab.run("status short"), "Try a larger budget");
    assert!(lab.json("match best16 origin --pairs 1").get("outlook").is_none());
}

#[test]
fn a_learn_that_is_too_short_for_a_first_network_is_not_called_flat() {
    let learn = LEARN.replace("--weights nothing", "--weights best16").replace("--max-pairs 700", "--max-pairs 300");
    let outlook = Lab::new().json(&format!("{learn} --set learn.rate=0.01"))["outlook"].clone();
    assert_eq!(outlook["verdict"], "unknown", "{outlook}");
    assert_has(outlook["reason"].as_str().unwrap(), "too short for a first network");
    assert_has(outlook["command"].as_str().unwrap(), "--max-pairs 600");
}

#[test]
#[ignore = "slow"]
fn more_time_narrows_the_finding_of_a_study() {
    let lab = Lab::new();
    let finding = |line: &str| lab.json(line)["findings"][0].clone();
    let first = finding("study sumito32 --depth 1 --seed 1 --max-pairs 600 --set study.movetime=1 --out run");
    let second = finding("resume run --max-pairs 1000");
    assert!(second["pairs"].as_u64().unwrap() > first["pairs"].as_u64().unwrap() + 50, "{first} {second}");
    assert!(second["elo_margin"].as_f64() < first["elo_margin"].as_f64(), "{first} {second}");
    assert_eq!(first["player_id"], second["player_id"]);
}

#[test]
fn a_gain_that_falls_short_of_its_test_is_named_as_such() {
    let tune = "tune --weights nothing --only center --depth 1 --seed 1 --elo0 900 --elo1 1000 --set test.min_pairs=40 --max-pairs 600";
    let outlook = Lab::new().json(tune)["outlook"].clone();
    assert_eq!(outlook["verdict"], "unknown", "{outlook}");
    assert_has(outlook["reason"].as_str().unwrap(), "its test asked for over 900");
}
