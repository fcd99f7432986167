//! What every kind of work gets from the one pipeline: threads, kills, moved folders and the clock.

use crate::lab::{Lab, assert_has, wait_until};
#[cfg(unix)]
use rustix::process::Signal;

/// A command, and the key of its status that counts its jobs.
const WORK: [(&str, &str); 3] = [
    ("tune --depth 1 --plies 60 --max-pairs 400 --seed 1", "pairs"),
    ("book grow belgian --weights best16 --nodes 3000 --max-positions 400", "positions"),
    ("review games.apgn --weights best16 --depth 8 --nodes 6000", "batches"),
];

fn lab_with_games() -> Lab {
    let lab = Lab::new();
    lab.run("match origin best16 --pairs 5 --depth 1 --plies 80 --adjudicate none --seed 1 --out games");
    lab.write("games.apgn", lab.run("export games"));
    lab
}

fn wait_for_jobs(lab: &Lab, run: &str, key: &str, least: u64) {
    wait_until("jobs are stored", || lab.status(run)[key].as_u64() > Some(least));
}

/// All that a run has played or searched.
fn results(lab: &Lab, run: &str) -> Vec<String> {
    let sql = "SELECT epoch || start || json FROM scores UNION ALL SELECT hex(moves) FROM games";
    let store = lab.store(run);
    let mut query = store.prepare(sql).unwrap();
    query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn one_seed_gives_one_run_on_any_threads_and_across_a_kill() {
    let lab = lab_with_games();
    for (line, key) in WORK {
        let [whole, killed] = ["whole", "killed"].map(|name| format!("{key}-{name}"));
        let printed = lab.json(&format!("{line} --threads 3 --out {whole}"));
        let running = lab.spawn(&format!("{line} --threads 1 --out {killed}"));
        wait_for_jobs(&lab, &killed, key, 0);
        drop(running);
        let resumed = lab.json(&format!("resume {killed} --threads 2"));
        assert!(results(&lab, &whole).len() > 300 && results(&lab, &whole) == results(&lab, &killed), "{line}");
        for same in [key, "state", "champion_id", "recurring", "plies"] {
            assert_eq!(printed[same], resumed[same], "{line}");
        }
    }
}

/// They go on for minutes.
fn long_scoring() -> [(String, &'static str); 2] {
    [
        (WORK[1].0.replace("400", "400000"), WORK[1].1),
        (WORK[2].0.replace("6000", "900000").replace('8', "11"), WORK[2].1),
    ]
}

#[cfg(unix)]
#[test]
fn a_book_or_a_review_follows_its_folder_bears_a_reader_and_stops_when_it_is_deleted() {
    let lab = lab_with_games();
    for (line, key) in long_scoring() {
        let mut running = lab.spawn(&format!("{line} --threads 1 --out run"));
        wait_for_jobs(&lab, "run", key, 0);
        assert_has(&lab.stderr("resume run", 2), "locked");
        running.signal(Signal::STOP);
        std::fs::rename(lab.path("run"), lab.path("moved")).unwrap();
        running.signal(Signal::CONT);
        let reader = lab.store("moved");
        reader.execute_batch("BEGIN; SELECT count(*) FROM scores").unwrap();
        wait_for_jobs(&lab, "moved", key, lab.status("moved")[key].as_u64().unwrap() + 1);
        assert!(!lab.path("run").exists());
        running.signal(Signal::STOP);
        std::fs::remove_dir_all(lab.path("moved")).unwrap();
        running.signal(Signal::CONT);
        assert_eq!(running.exit_code(), Some(1));
        assert_has(&running.log(), "has been deleted");
    }
}

#[test]
fn a_killed_book_has_all_its_searches_and_takes_no_smaller_budget() {
    let lab = Lab::new();
    let running = lab.spawn(&format!("{} --threads 1 --out run", long_scoring()[0].0));
    wait_for_jobs(&lab, "run", "positions", 30);
    drop(running);
    let positions = lab.status("run")["positions"].clone();
    assert_eq!(lab.json("book build run --out copy.book")["positions"], positions);
    assert_has(&lab.stderr("resume run --max-positions 5", 2), "give more");
    assert_eq!(lab.status("run")["state"], "interrupted");

    lab.store("run")
        .execute("UPDATE meta SET value = json_set(value, '$.signature', 'other') WHERE key = 'state'", [])
        .unwrap();
    let resumed = lab.json(&format!("resume run --max-positions {}", positions.as_u64().unwrap() + 1));
    assert_has(&resumed["warnings"].to_string(), "plays differently");
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn time_under_sigstop_is_not_charged() {
    let lab = lab_with_games();
    for (line, key) in long_scoring() {
        let mut running = lab.spawn(&format!("{line} --threads 1 --out {key}"));
        wait_for_jobs(&lab, key, key, 0);
        running.signal(Signal::STOP);
        let seconds = |status: serde_json::Value| status["seconds"].as_f64().unwrap();
        let before = seconds(lab.status(key));
        std::thread::sleep(std::time::Duration::from_secs(7));
        running.signal(Signal::CONT);
        running.signal(Signal::INT);
        assert_eq!(running.exit_code(), Some(1));
        assert!(seconds(lab.status(key)) < before + 6.0, "{line}");
    }
}

#[test]
fn a_key_of_a_config_that_would_do_nothing_is_an_error() {
    let lab = Lab::new();
    for (key, line, cause) in [
        ("ladder.mutants = 5", "tune idle.toml", "the method is not the ladder"),
        ("learn.rate = 2", "tune idle.toml", "no effect on `tune`"),
        ("test.elo1 = 5", "match kaah origin --pairs 1 --config idle.toml", "no effect on `match`"),
        ("opening.plies = 3", "book grow belgian --config idle.toml", "no effect on `book`"),
    ] {
        lab.write("idle.toml", key);
        let error = lab.stderr(line, 2);
        assert!(error.contains(cause) && error.contains("idle.toml"), "{error}");
    }
}
