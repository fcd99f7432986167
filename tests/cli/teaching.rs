//! `tune --teacher`, on the lab's own engine as a black box.

use crate::lab::{Lab, assert_has, project_file, wait_until};

const TUNE: &str =
    "tune --weights uci:$LAB~engine~--weights~nothing --parameters lines.txt --depth 1 --seed 1 --set measure.pairs=4";
const LINES: &str = "center,0,0,400,20,0.02\ncompac,0,0,4000,300,0.02\n";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("lines.txt", LINES);
    lab
}

#[test]
#[ignore = "slow"]
fn a_fit_passes_the_gate_goes_home_and_is_the_same_across_threads_and_a_kill() {
    let lab = lab();
    let line = format!("{TUNE} --max-pairs 30 --set spsa.lag=4");
    let whole = lab.json(&format!("{line} --threads 3 --out whole"));
    let tests = lab.read("whole/tests.csv");
    assert!(
        tests.lines().nth(1).is_some_and(|first| first.contains(",fitted,") && first.contains("accepted")),
        "{tests}"
    );
    assert_eq!(whole["pairs"], lab.json("verify whole")["games"].as_u64().unwrap() / 2);

    let running = lab.spawn(&format!("{line} --threads 1 --out killed"));
    wait_until("the run has begun", || lab.status("killed")["seconds"].as_f64() > Some(0.0));
    drop(running);
    assert_eq!(lab.json("resume killed")["champion_id"], whole["champion_id"]);
    assert_eq!(lab.games("killed"), lab.games("whole"));

    assert_eq!(whole["teacher"]["player"], "learned");
    assert!(whole["teacher"]["scores_asked"].as_u64() > Some(300));
    let center = whole["champion"]["center"].as_f64().unwrap();
    assert_has(&lab.run("weights whole --format options"), &format!("setoption name center value {center}\n"));
    let engine = "uci:$LAB~engine~--weights~nothing";
    let gain = lab.json(&format!("match {engine},weights=whole nothing --depth 1 --pairs 30 --seed 2"));
    assert!(gain["elo_low"].as_f64() > Some(100.0), "{gain}");
}

#[test]
fn a_summary_tells_the_start_from_presets_and_names_a_fit_that_reached_its_limit() {
    let lab = lab();
    lab.write("lines.txt", LINES.replace("400,", "30,"));
    let summary = lab.run(&format!("{TUNE} --max-pairs 30 --set measure.pairs=10 --out run"));
    for part in
        ["against its start", "against the built-in player origin", "center at 30, which is the end of its range"]
    {
        assert_has(&summary, part);
    }
    // The curve counts pairs, and not the batches of positions that the fit took.
    let curve = lab.read("run/elo.svg");
    let last_tick: u64 = curve.rsplit(['<', '>']).find_map(|text| text.parse().ok()).unwrap();
    assert!(last_tick <= lab.status("run")["pairs"].as_u64().unwrap(), "{last_tick}");
}

#[test]
fn an_external_engine_takes_any_players_weights() {
    let lab = lab();
    let run = lab.json("match uci:$LAB~engine,weights=best16,compac=9 best16,compac=9 --depth 1 --pairs 5 --seed 1");
    assert_eq!(run["penta"][2], 5);
    assert_has(&lab.stderr("match uci:$LAB~engine,weights=learned origin --pairs 1", 2), "has a network");
    assert_has(&lab.stderr("match uci:$LAB~engine,weights=discovered origin --pairs 1", 2), "unknown option");
}

#[test]
#[ignore = "slow"]
fn a_study_asks_an_external_engine_that_has_the_options() {
    let lab = lab();
    let run =
        lab.json("kaah --target abalassembly --weights uci:$LAB~engine --set study.names=compac,sumito --depth 1 --plies 20 --max-pairs 220 --seed 1 --out run");
    assert!(run["together"]["pairs"].as_u64() > Some(30), "{run}");
    // The engine declares no range for it, and its best weight is far beyond the usual one.
    let compac = run["findings"].as_array().unwrap().iter().find(|finding| finding["name"] == "compac").unwrap();
    assert!(compac["weight"].as_f64() > Some(500.0), "{compac}");
    for finding in run["findings"].as_array().unwrap() {
        let name = finding["name"].as_str().unwrap();
        assert!(finding["pairs"].as_u64() > Some(30), "{finding}");
        let weights = lab.run(&format!("weights run/{} --format options", finding["player"].as_str().unwrap()));
        assert!(!weights.contains("value -"), "{weights}");
        for other in run["findings"].as_array().unwrap().iter().filter(|other| other["name"] != name) {
            assert_has(&weights, &format!("name {} value 0\n", other["name"].as_str().unwrap()));
        }
    }
    lab.run("verify run");
    assert_has(&lab.stderr("study nonsense --weights uci:$LAB~engine", 2), "cannot be asked");
    assert_has(&lab.stderr("kaah --weights uci:$LAB~engine --teacher none", 2), "name one with --teacher");
}

#[test]
#[ignore = "slow"]
fn an_external_engines_options_that_mirror_each_other_are_studied_as_one() {
    let lab = lab();
    let run =
        lab.json("study scPerte compac scGain --weights uci:$LAB~engine --depth 1 --max-pairs 160 --seed 1 --out run");
    let finding = |name: &str| run["findings"].as_array().unwrap().iter().find(|found| found["name"] == name).unwrap();
    assert!(finding("scGain")["pairs"].as_u64() > Some(0), "{run}");
    for key in ["pairs", "elo"] {
        assert_eq!(finding("scGain")[key], finding("scPerte")[key]);
    }
    for (name, added) in [("scGain", [true, true, false]), ("compac", [false, false, true])] {
        let weights = lab.run(&format!("weights run/{} --format options", finding(name)["player"].as_str().unwrap()));
        let is_added = |option: &str| !weights.contains(&format!("name {option} value 0\n"));
        assert_eq!(["scGain", "scPerte", "compac"].map(is_added), added, "{weights}");
    }
}

#[test]
#[ignore = "slow"]
fn a_study_for_abalassembly_stays_within_it_and_prices_each_gain_by_a_measured_doubling() {
    let lab = lab();
    let run = lab.json("kaah --target abalassembly --max-pairs 9000 --seed 1 --out run");
    assert_has(run["answer"].as_str().unwrap(), "texel without the studied criteria at depth 2");
    let doubling = run["doubling"]["elo"].as_f64().unwrap();
    assert_eq!(run["doubling"]["comparison"], "depth 3 against depth 2");
    assert!((15.0..200.0).contains(&doubling), "{doubling}");
    for finding in run["findings"].as_array().unwrap() {
        let cost = finding["break_even_cost"].as_f64().unwrap();
        let lost = -doubling * (1.0 - cost).log2();
        assert!((lost - finding["elo"].as_f64().unwrap().max(0.0)).abs() < 0.01, "{finding}");
        let weights = lab.read(&format!("run/{}", finding["player"].as_str().unwrap()));
        assert!(!weights.contains("= -"), "{weights}");
    }
    assert!(!lab.run("weights run").contains("= -"));
}

#[test]
fn a_teacher_is_for_an_external_engine_and_may_be_left_out() {
    let lab = lab();
    lab.run(&format!("{TUNE} --teacher none --max-pairs 6 --out plain"));
    assert!(!lab.read("plain/tests.csv").contains("fitted"));
    assert_has(&lab.stderr("tune --teacher learned", 2), "is built in");
    assert_has(&lab.stderr(&format!("{TUNE} --teacher nobody"), 2), "the teacher");
    assert_has(&lab.stderr("weights learned --format options", 2), "has a network");
}

#[test]
#[ignore = "needs node"]
fn an_engine_whose_scores_say_nothing_is_named_and_left_to_spsa() {
    let lab = lab();
    let habits = format!("uci:node~{}", project_file("tests/data/cases/habits.js").replace(' ', "~"));
    for (habit, option, said) in
        [("zero~node~HABITS~slow", "center", "no scores that differ"), ("decimal-spin", "Gain", "changed with Gain;")]
    {
        let habit = habit.replace("node~HABITS", habits.trim_start_matches("uci:"));
        let run = lab.json(&format!(
            "tune --weights {habits}~{habit}~$LAB~engine --only {option} --depth 1 --plies 10 --max-pairs 12"
        ));
        assert_has(&run["warnings"].to_string(), said);
        assert!(run["pairs"].as_u64() > Some(0), "{run}");
    }
}
