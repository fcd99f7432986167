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

    let options = lab.run("weights whole --format options");
    let gain = lab.json(&format!("match nothing,{} nothing --pairs 100 --seed 2", options.trim()));
    assert!(gain["elo_low"].as_f64() > Some(100.0), "{options} {gain}");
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
        [("zero~node~HABITS~slow", "center", "no scores that differ"), ("decimal-spin", "Gain", "changed with Gain")]
    {
        let habit = habit.replace("node~HABITS", habits.trim_start_matches("uci:"));
        let run = lab.json(&format!(
            "tune --weights {habits}~{habit}~$LAB~engine --only {option} --depth 1 --plies 10 --max-pairs 12"
        ));
        assert_has(&run["warnings"].to_string(), said);
        assert!(run["pairs"].as_u64() > Some(0), "{run}");
    }
}
