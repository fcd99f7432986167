//! Following a run while it goes on, and checking its verdicts afterwards.

#[cfg(unix)]
use crate::browser::run_driver;
use crate::lab::{Lab, assert_has};
use serde_json::Value;
use std::time::Duration;

/// Returns what the file held as soon as it had its name.
fn wait_for_file(lab: &Lab, name: &str) -> String {
    for _ in 0..600_000 {
        if let Ok(text) = std::fs::read_to_string(lab.path(name)) {
            return text;
        }
        std::thread::sleep(Duration::from_micros(100));
    }
    panic!("{name} never came");
}

#[cfg(unix)]
#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn an_open_report_follows_its_run_to_the_end_and_keeps_the_readers_place() {
    let lab = Lab::new();
    let mut running = lab.spawn("tune --for 20m --set tune.method=ladder --threads 1 --seed 1 --out run");
    lab.write("id", running.id().to_string());
    assert_has(&wait_for_file(&lab, "run/report-live.js"), "});");
    let held = run_driver(&lab, "watch-run.js", &["run/report.html", "id"]);
    running.exit_code();
    for view in held.as_array().unwrap() {
        for part in [" left", "Elo", "Won, drawn, lost", "Pairs scoring", "Parameter", "center"] {
            assert_has(view["now"].as_str().unwrap(), part);
        }
        assert_has(view["silence"].as_str().unwrap(), "silent for 6");
        assert_has(view["end"].as_str().unwrap(), "interrupted");
    }
    assert_has(&running.log(), "→");
}

#[test]
#[ignore = "slow"]
fn a_slow_start_has_a_page_which_neither_a_failure_nor_a_kill_leaves_in_the_way() {
    let lab = Lab::new();
    lab.write("late.sh", "sleep 6\nexec \"$@\"\n");
    let line = "match uci:sh~late.sh~$LAB~engine origin --pairs 1 --depth 1 --out run";
    let running = lab.spawn(line);
    assert_has(&wait_for_file(&lab, "run/report.html"), "</html>");
    assert!(!lab.path("run/run.sqlite").exists());
    drop(running);
    assert_has(&lab.read("run/report.html"), "trying its players");
    lab.run("match kaah origin --pairs 1 --depth 1 --out run");
    assert_has(&lab.read("run/report.html"), "How games ended");

    lab.stderr("match uci:sh~late.sh~false origin --pairs 1 --depth 1 --out failed", 2);
    assert!(!lab.path("failed").exists());
}

#[test]
fn a_test_shows_its_figures_as_engine_authors_know_them() {
    let lab = Lab::new();
    let run = lab.json("test kaah origin --depth 1 --seed 1 --out run");
    let counts: Vec<String> = run["penta"].as_array().unwrap().iter().map(Value::to_string).collect();
    let figures = lab.json(&format!("sprt {}", counts.join(" ")));
    // As fastchess has it: 1.96 times 800 / ln 10, over the root of the games.
    let margin = 680.96 / run["games"].as_f64().unwrap().sqrt();
    let nelo = format!("{:+.1} ± {margin:.1}", figures["nelo"].as_f64().unwrap());
    assert_has(&lab.run("status run"), &format!("nElo {nelo}; won "));
    for part in [&nelo, "class=\"llr\"", "Won, drawn, lost"] {
        assert_has(&lab.read("run/report.html"), part);
    }
}

#[test]
fn each_forecast_behind_a_verdict_is_shown_and_has_passed_its_level() {
    let lab = Lab::new();
    lab.run("match best16 texel --pairs 400 --depth 1 --seed 1 --out run");
    let listed = lab.json("games run --ending consensus --limit 12");
    let games = listed["games"].as_array().unwrap();
    assert_eq!(games.len(), 12);
    let percent = |text: &Value| text.as_str().unwrap().trim_end_matches('%').parse::<f64>().unwrap();
    for game in games {
        let replay = lab.json(&format!("replay run {}", game["id"]));
        let ruling = &replay["ruling"];
        assert_eq!(ruling["ply"], game["plies"]);
        let evidence = ruling["evidence"].as_array().unwrap();
        assert_eq!(evidence.len(), 4);
        for (row, ply) in evidence.iter().zip(game["plies"].as_u64().unwrap() as usize - 3..) {
            let mover = ["Black", "White"][replay["frames"][ply]["mover"].as_u64().unwrap() as usize];
            assert_eq!(row["source"], format!("{mover}'s player, at ply {ply}"));
            assert!(percent(&row["given"]) >= percent(&row["needed"]), "{row}");
            assert!(percent(&row["needed"]) > 50.0, "{row}");
            assert_has(ruling["sentence"].as_str().unwrap(), row["needed"].as_str().unwrap());
        }
    }
    let sequel = lab.run(&format!("replay run {} --play-on", games[0]["id"]));
    assert_has(&sequel, "Played on, the game was ");
    assert!(sequel.lines().count() < 70, "{sequel}");
}
