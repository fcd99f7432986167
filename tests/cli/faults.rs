use crate::lab::{Lab, PROGRAM, assert_has};
use rustix::process::Signal;
use std::process::Stdio;
use std::time::Duration;

const TUNE: &str = "tune --max-pairs 4000 --seed 9 --depth 1";

#[test]
#[ignore = "slow"]
fn kills_signals_freezes_and_measurements_on_the_way_change_nothing() {
    let lab = Lab::new();
    lab.run(&format!("{TUNE} --out steady"));
    let mut running = lab.spawn(&format!("{TUNE} --out 'rough' --threads 1 --set faults.watchdog=1s"));
    let mut pairs = lab.wait_for_pairs("'rough'", 0);
    running.signal(Signal::STOP);
    assert_has(&lab.stderr("resume 'rough'", 2), "locked");
    assert_has(&lab.run("measure 'rough' --pairs 3"), "vs texel: 3 pairs");
    std::thread::sleep(Duration::from_millis(1500));
    running.signal(Signal::CONT);
    for signal in [Signal::KILL, Signal::INT, Signal::KILL, Signal::TERM] {
        pairs = lab.wait_for_pairs("'rough'", pairs);
        running.signal(signal);
        if running.exit_code().is_some() {
            assert_has(&running.log(), r#"pentalab resume "'rough'""#);
        }
        let status = lab.status("'rough'");
        assert!(
            status["state"] == "interrupted"
                && status["pairs"].as_u64() >= Some(pairs)
                && status["events"]["watchdog"].is_null(),
            "{status}"
        );
        assert_eq!(lab.json("verify 'rough'")["games"], status["games"]);
        pairs = status["pairs"].as_u64().unwrap();
        running = lab.spawn("resume 'rough' --threads 1");
    }
    assert_eq!(running.exit_code(), Some(0));
    lab.assert_same_runs("steady", "'rough'");
}

#[test]
fn a_signal_stops_even_an_endless_search() {
    let lab = Lab::new();
    let mut running = lab.spawn("match kaah origin --depth 30 --pairs 2 --out run");
    crate::lab::wait_until("the run has begun", || lab.path("run/tests.csv").exists());
    running.signal(Signal::TERM);
    assert_eq!(running.exit_code(), Some(1));
}

#[test]
#[ignore = "slow"]
fn a_full_disk_stops_the_run_and_it_resumes_once_there_is_room() {
    let lab = Lab::new();
    let line = "match kaah origin --depth 1 --pairs 4000 --plies 80 --seed 1";
    let script = format!("ulimit -f 1200; exec \"$0\" {line} --out tight");
    let output = lab.other_command("sh").args(["-c", &script, PROGRAM]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    ["disk full", "pentalab resume tight"]
        .into_iter()
        .for_each(|part| assert_has(&String::from_utf8_lossy(&output.stderr), part));
    lab.run("resume tight");
    lab.run(&format!("{line} --out roomy"));
    lab.assert_same_runs("roomy", "tight");
}

#[test]
fn closed_pipes_cause_no_panic() {
    let lab = Lab::new();
    for line in
        ["tune --max-pairs 200 --out run", "export run", "games run", "replay run 1", "status run", "completions zsh"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status =
            lab.command(line).stdout(Stdio::from(writer.try_clone().unwrap())).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
    assert_eq!(lab.status("run")["state"], "finished");
}
