//! What happens to runs in a real night.

use crate::engines::{CHESS, scripted_lab};
use crate::lab::{Lab, assert_has, project_file, wait_until};
use rustix::process::Signal;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

#[test]
fn a_resume_that_cannot_start_changes_nothing_and_a_returning_engine_has_its_games_back() {
    let (lab, _) = scripted_lab();
    let script = std::fs::read_to_string(project_file("tests/scripted-engine.sh")).unwrap();
    let install = |build: &str| {
        lab.write("engine", build);
        std::fs::set_permissions(lab.path("engine"), PermissionsExt::from_mode(0o755)).unwrap();
    };
    let counted = |pairs: u64| lab.json(&format!("resume run --max-pairs {pairs}"))["penta"][2].as_u64().unwrap();
    install(&script);
    lab.run(&format!("match uci:./engine uci:./engine --pairs 5 --tc 60 {CHESS} --out run"));
    let stored = std::fs::read(lab.path("run/run.sqlite")).unwrap();
    let assert_refused = || {
        assert_has(&lab.stderr("resume run --max-pairs 7", 1), "left as it was");
        assert!(stored == std::fs::read(lab.path("run/run.sqlite")).unwrap());
    };
    std::fs::remove_file(lab.path("engine")).unwrap();
    assert_refused();
    for unfinished in ["", "#!/bin/sh\nexit 1"] {
        install(unfinished);
        assert_refused();
    }

    install(&format!("{script}# another build"));
    assert_eq!(counted(6), 6);
    install(&script);
    assert_eq!((counted(8), lab.status("run")["pairs"].as_u64()), (8, Some(6 + 8)));
    lab.run("verify run");
}

#[test]
fn a_changed_script_or_network_is_another_engine_and_a_grown_log_is_not() {
    let (lab, _) = scripted_lab();
    lab.write("script", std::fs::read(project_file("tests/scripted-engine.sh")).unwrap());
    lab.write("net", "one");
    lab.write("engine.log", "");
    let engine = "uci:sh~script~engine.log,Claim=net";
    lab.run(&format!("match {engine} {engine} --pairs 1 --tc 60 {CHESS} --out run"));
    for (pairs, changed, stored) in [(2, "engine.log", 2), (3, "script", 5), (4, "net", 9)] {
        lab.write(changed, lab.read(changed) + "# changed");
        assert_eq!(lab.json(&format!("resume run --max-pairs {pairs}"))["pairs"], stored);
    }
}

#[test]
fn no_reader_keeps_a_run_that_has_ended_from_being_one_file() {
    let lab = Lab::new();
    let mut running = lab.spawn("match kaah origin --depth 1 --pairs 1000000 --threads 1 --out run");
    let pairs = lab.wait_for_pairs("run", 200);
    let mut export = lab.command("export run").stdout(Stdio::piped()).spawn().unwrap();
    let mut pipe = export.stdout.take().unwrap();
    pipe.read_exact(&mut [0]).unwrap();
    let foreign = lab.store("run");
    foreign.execute_batch("BEGIN; SELECT count(*) FROM games").unwrap();
    lab.wait_for_pairs("run", pairs + 200);
    running.signal(Signal::INT);
    running.exit_code();

    assert!(!lab.path("run/run.sqlite-wal").exists());
    lab.copy_run(&lab.path("run/run.sqlite"), "copy");
    assert_eq!(lab.json("verify copy")["games"], lab.status("run")["games"]);
    // Reading leaves no file behind, so it needs no right to write.
    assert_eq!(std::fs::read_dir(lab.path("copy")).unwrap().count(), 1);
    let exported = std::io::read_to_string(pipe).unwrap().matches("[GameId").count();
    assert!(export.wait().unwrap().success() && exported as u64 >= 2 * pairs);
}

#[test]
fn a_measurement_that_is_stopped_or_killed_keeps_its_games_and_is_not_taken_up_again() {
    let lab = Lab::new();
    let mut pairs = lab.json("tune --depth 1 --max-pairs 100 --out run")["pairs"].as_u64().unwrap();
    for signal in [Signal::INT, Signal::KILL] {
        let mut measuring = lab.spawn("measure run --pairs 1000000 --threads 1");
        let played = lab.wait_for_pairs("run", pairs);
        measuring.signal(signal);
        measuring.exit_code();
        assert_eq!(lab.status("run")["state"], "finished");
        pairs = lab.json("resume run")["pairs"].as_u64().unwrap();
        assert!(pairs >= played);
        assert_eq!(lab.json("measure run --pairs 3 --against kaah")["pairs"], pairs + 3);
        pairs += 3;
    }
    lab.run("verify run");
}

#[test]
fn derived_files_that_cannot_be_written_are_only_warned_of() {
    let lab = Lab::new();
    lab.run("tune --depth 1 --max-pairs 100 --out run");
    let blocked = ["tests.csv", "champion.toml", "report.html", "config.toml"];
    for name in blocked.map(|name| lab.path("run").join(name)) {
        std::fs::remove_file(&name).and_then(|()| std::fs::create_dir(&name)).unwrap();
    }
    let run = lab.json("resume run --max-pairs 200");
    assert_eq!(run["state"], "finished");
    blocked.into_iter().for_each(|name| assert_has(&run["warnings"].to_string(), &format!("cannot write run/{name}")));
}

#[test]
fn no_command_writes_over_a_runs_own_files() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 40 --depth 1 --out run");
    std::os::unix::fs::symlink("run", lab.path("link")).unwrap();
    let report = lab.read("run/report.html");
    for line in [
        "replay run 1 --html run/report.html",
        "review run 1 --depth 1 --html link/../link/report.html",
        "replay run 1 --html run/run.sqlite-wal",
        "book build run --out run/elo.csv",
        "fit run --out run/champion.toml",
        "init run/config.toml",
        "resume run --engine-log run/run.lock",
    ] {
        assert_has(&lab.stderr(line, 2), "a run's own files");
    }
    assert!(lab.read("run/report.html") == report);
    lab.run("replay run 1 --html run/game.html");
}

#[test]
#[ignore = "slow"]
fn stray_files_do_not_replace_presets() {
    let lab = Lab::new();
    for name in ["quick", "kaah", "study", "learn", "discover", "best16", "origin", "texel", "kaah-full"] {
        lab.write(name, "not a setting");
    }
    for line in ["tune", "kaah --plies 10", "study sumito32 --plies 10", "learn", "discover --set discover.movetime=0"]
    {
        lab.run(&format!("{line} --max-pairs 20 --depth 1"));
    }
}

#[test]
#[ignore = "slow"]
fn the_default_lag_serves_64_threads_and_does_not_depend_on_them() {
    let lab = Lab::new();
    for threads in [1, 64] {
        let running = lab.spawn(&format!("tune --depth 1 --seed 1 --threads {threads} --out run{threads}"));
        lab.wait_for_pairs(&format!("run{threads}"), 300);
        assert!(!running.log().contains("spsa.lag"), "{}", running.log());
    }
    let [one, many] = ["run1", "run64"].map(|run| lab.games(run));
    assert!(one.starts_with(&many) || many.starts_with(&one));
}

#[test]
fn a_budget_that_the_disk_cannot_hold_is_warned_of_at_the_start() {
    let lab = Lab::new();
    let running = lab.spawn("match kaah origin --depth 1 --pairs 900000000000 --threads 1");
    wait_until("the run warns", || running.log().contains("more on disk"));
    assert!(!lab.stderr("match kaah origin --depth 1 --pairs 500", 0).contains("disk"));
}

#[test]
#[ignore = "slow"]
fn a_ladder_of_many_phases_still_counts_and_lists_them_all() {
    let lab = Lab::new();
    let line = "tune labo-v4 --set tune.method=ladder --layout belgian --depth 1 --seed 1";
    lab.run(&format!("{line} --set test.max_pairs=8 --max-pairs 6000 --out run"));
    let count = |sql: &str| -> i64 { lab.store("run").query_row(sql, [], |row| row.get(0)).unwrap() };
    assert!(count("SELECT value ->> 'below' FROM meta WHERE key = 'folded'") >= 512);
    assert_eq!(lab.read("run/tests.csv").lines().count() as i64, 1 + count("SELECT count(*) FROM phases"));
    let games = lab.status("run")["games"].clone();
    assert_eq!(lab.json("verify run")["games"], games);
    assert_eq!(games, lab.run("export run").matches("[GameId").count());
    assert_has(&lab.run("replay run 30"), "Result:");
}
