//! A good candidate is not lost for want of a few pairs.

use crate::lab::{Lab, assert_has};
use serde_json::Value;

const TUNE: &str = "tune --weights nothing --only center,compac --depth 1 --seed 1";

fn checks(lab: &Lab, run: &str) -> Vec<Vec<String>> {
    let table = lab.read(&format!("{run}/tests.csv"));
    let rows = table.lines().map(|line| line.split(',').map(String::from).collect::<Vec<_>>());
    rows.filter(|cells| cells[1] == "check").collect()
}

#[test]
fn a_short_budget_keeps_enough_for_a_clear_gain_to_pass() {
    let run = Lab::new().json(&format!("{TUNE} --max-pairs 300"));
    assert_eq!(run["adoptions"], 1, "{run}");
}

#[test]
#[ignore = "slow"]
fn a_larger_budget_goes_on_with_the_test_that_was_cut_short() {
    let lab = Lab::new();
    let before = lab.json(&format!("{TUNE} --elo1 3 --max-pairs 300 --out run"));
    assert_eq!(before["adoptions"], 0);
    assert_has(before["outlook"]["candidate"].as_str().unwrap(), "undecided");
    let [cut] = &checks(&lab, "run")[..] else { panic!("expected one check") };
    let candidate: Value = lab.json("weights run@candidate");
    assert_ne!(candidate, lab.json("weights run"));

    let after = lab.json("resume run --max-pairs 1200");
    assert!(after["adoptions"].as_u64() >= Some(1), "{after}");
    let ended = &checks(&lab, "run")[0];
    assert_eq!(ended[0], cut[0]);
    assert!(ended.contains(&"accepted".into()), "{ended:?}");
    lab.run("verify run");
    lab.run("tune --repeat run --out again");
    lab.assert_same_runs("run", "again");
}

#[test]
fn the_candidate_is_a_player_whether_or_not_it_was_adopted() {
    let lab = Lab::new();
    lab.run(&format!("{TUNE} --max-pairs 300 --out a,b"));
    let ids = lab.json("match a,b@candidate,depth=1 a,b,depth=1 --pairs 1");
    assert_eq!(ids["a_id"], ids["b_id"]);
    assert_eq!(ids["a"], "a,b@candidate,depth=1");
    lab.run("tune --game tablut --depth 1 --max-pairs 10 --seed 1 --out tablut");
    assert_has(&lab.run("weights tablut@candidate"), "pawnsEaten");
    lab.run("match kaah origin --pairs 1 --out match");
    assert_has(&lab.stderr("weights match@candidate", 2), "not a tuning run");
}
