use crate::lab::{Lab, assert_has, project_file};
use std::path::Path;

const KINDS: [&str; 7] = ["match", "test", "tune", "ladder", "kaah", "tablut", "chess960"];

/// The files under `tests/fixtures` were written by released versions. Never rewrite them.
fn copy_fixture(lab: &Lab, format: i64, kind: &str, run: &str) {
    lab.copy_run(Path::new(&project_file(&format!("tests/fixtures/v{format}/{kind}.sqlite"))), run);
}

fn unpack_fixture(lab: &Lab, name: &str) {
    unpack_fixture_of(lab, 2, name);
}

fn unpack_fixture_of(lab: &Lab, format: i64, name: &str) {
    let packed = std::fs::File::open(project_file(&format!("tests/fixtures/v{format}/{name}.sqlite.gz"))).unwrap();
    std::fs::create_dir(lab.path(name)).unwrap();
    let mut store = std::fs::File::create(lab.path(name).join("run.sqlite")).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut store).unwrap();
}

fn format_of(lab: &Lab, run: &str) -> i64 {
    lab.store(run).pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

fn open_and_resume_each_kind(format: i64) {
    let lab = Lab::new();
    for kind in KINDS.into_iter().chain((format >= 2).then_some("study")) {
        copy_fixture(&lab, format, kind, kind);
        let bytes = || std::fs::read(lab.path(kind).join("run.sqlite")).unwrap();
        let stored = bytes();
        let (before, games) = (lab.status(kind), lab.games(kind));
        assert_eq!(before["state"], "interrupted", "{kind}");
        assert_eq!(lab.json(&format!("verify {kind}"))["games"], before["games"]);
        lab.run(&format!("report {kind}"));
        assert_has(&lab.run(&format!("replay {kind} 2")), "Result:");
        assert!(bytes() == stored, "reading changed {kind}");
        // The chess run's engine is elsewhere, so it can only be read.
        if kind != "chess960" {
            let after = lab.json(&format!("resume {kind}"));
            assert!(after["state"] == "finished" && after["games"].as_u64() > before["games"].as_u64(), "{kind}");
            assert!(lab.games(kind).starts_with(&games));
            assert_eq!(format_of(&lab, kind), 5);
            lab.run(&format!("verify {kind}"));
        }
    }
}

#[test]
#[ignore = "slow"]
fn runs_of_format_1_open_and_resume() {
    open_and_resume_each_kind(1);
}

#[test]
#[ignore = "slow"]
fn runs_of_format_2_open_and_resume() {
    open_and_resume_each_kind(2);
}

#[test]
#[ignore = "slow"]
fn runs_of_format_4_open_and_resume_under_the_same_signature() {
    let lab = Lab::new();
    for kind in KINDS.into_iter().chain(["rate", "study", "learn", "discover"]) {
        unpack_fixture_of(&lab, 4, kind);
        let (before, games) = (lab.status(kind), lab.games(kind));
        assert_eq!(before["state"], "interrupted", "{kind}");
        lab.run(&format!("verify {kind}"));
        if kind != "chess960" {
            let after = lab.json(&format!("resume {kind}"));
            assert_eq!(after["state"], "finished", "{kind}");
            assert!(!after["warnings"].to_string().contains("signature"), "{after}");
            assert!(kind == "learn" || lab.games(kind).starts_with(&games), "{kind}");
            lab.run(&format!("verify {kind}"));
        }
    }
}

#[test]
fn finished_runs_of_format_4_keep_their_games_and_champions() {
    let lab = Lab::new();
    for (kind, games, champion) in [
        ("tune", 750, "e50fdccdcb1f360e"),
        ("kaah", 854, "4d97668c19df87ee"),
        ("learn", 1278, "060bb7f01b3152c4"),
        ("discover", 138, "d075fb0ee572ec64"),
    ] {
        let run = format!("finished-{kind}");
        unpack_fixture_of(&lab, 4, &run);
        let status = lab.json(&format!("resume {run}"));
        assert_eq!(status["games"], games);
        assert_eq!(status["champion_id"], champion);
    }
}

#[test]
fn the_players_and_books_of_that_release_are_what_they_were() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("grown")).unwrap();
    let players = ["champion.network", "criteria.toml", "run.criteria", "with-book.toml"];
    for name in players.into_iter().chain(["counted.book", "grown/growth.sqlite", "grown/grown.book"]) {
        lab.write(name, std::fs::read(project_file(&format!("tests/fixtures/v4/{name}"))).unwrap());
    }
    for (player, score) in [
        ("champion.network", -1873.158203125),
        ("criteria.toml", -3999.0),
        ("origin,cramped=5,book=7 --criteria run.criteria", -3999.0),
    ] {
        let eval = lab.json(&format!("eval 3a5b45c257d3f4g45h5_1a1b23c4d24e56h6i5678 --weights {player}"));
        assert_eq!(eval["score"], score, "{player}");
    }
    assert_eq!(lab.json("book build counted.book --out again.book")["moves"], 69);
    assert_eq!(lab.json("weights with-book.toml"), lab.json("weights texel,book=grown"));
    assert_eq!(lab.json("match with-book.toml texel --pairs 1")["a_id"], "550dd018cf36a89c");
    let best = lab.json("book probe grown belgian")["moves"][0].clone();
    assert_eq!((best["move"].as_str(), best["depth"].as_u64()), (Some("c3d4"), Some(6)));
    assert_eq!(lab.status("grown")["positions"], 40);
    assert!(!lab.path("grown/run.sqlite").exists());
    // The book that the searches give is the one that the release wrote from them.
    std::fs::rename(lab.path("grown/grown.book"), lab.path("released.book")).unwrap();
    assert_eq!(lab.json("book probe grown belgian"), lab.json("book probe released.book belgian"));
    assert_eq!(lab.json("resume grown --max-positions 50")["positions"], 50);
    assert!(lab.path("grown/run.sqlite").exists() && !lab.path("grown/growth.sqlite").exists());
}

/// The counts and ids are those that the release gives.
#[test]
fn finished_runs_of_format_2_keep_their_games_and_champions() {
    let lab = Lab::new();
    for (kind, games, champion) in [
        ("match", 24, None),
        ("test", 26, None),
        ("tune", 266, Some("9947e2169709da78")),
        ("ladder", 126, Some("9947e2169709da78")),
        ("study", 276, Some("8835c581d9554367")),
        ("learn", 648, Some("9ee3344a84076f78")),
        ("discover", 1572, Some("203461a0dcaaacbf")),
        ("rate", 84, None),
        ("tablut", 152, Some("4eeefac3448291ac")),
    ] {
        let run = format!("finished-{kind}");
        unpack_fixture(&lab, &run);
        let status = lab.status(&run);
        assert_eq!((status["state"].as_str(), status["champion_id"].as_str()), (Some("finished"), champion), "{kind}");
        assert_eq!(status["games"], games);
        lab.run(&format!("verify {run}"));
        lab.run(&format!("report {run}"));
    }
}

#[test]
fn a_kaah_run_of_format_2_opens_as_a_study_with_its_findings() {
    let lab = Lab::new();
    unpack_fixture(&lab, "finished-kaah");
    let status = lab.status("finished-kaah");
    assert_eq!((status["games"].as_u64(), status["findings"].as_array().map(Vec::len)), (Some(1000), Some(8)));
    assert_eq!(
        (status["findings"][0]["name"].as_str(), status["findings"][0]["pairs"].as_u64()),
        (Some("piege"), Some(11))
    );
    assert!((status["findings"][0]["elo"].as_f64().unwrap() - 48.0).abs() < 0.5);
    assert!(status["together"]["pairs"].as_u64() > Some(0));
    lab.run("verify finished-kaah");
    lab.run("report finished-kaah");
}

#[test]
#[ignore = "slow"]
fn stopped_runs_of_format_2_go_on_under_the_present_search() {
    let lab = Lab::new();
    for kind in ["discover", "rate"] {
        unpack_fixture(&lab, kind);
        let (before, games) = (lab.status(kind), lab.games(kind));
        assert_eq!(before["state"], "interrupted");
        let after = lab.json(&format!("resume {kind}"));
        assert_eq!(after["state"], "finished");
        assert_has(&after["warnings"].to_string(), "the engine signature changed");
        assert!(after["games"].as_u64() > before["games"].as_u64());
        assert!(kind == "discover" || lab.games(kind).starts_with(&games));
        lab.run(&format!("verify {kind}"));
    }
}

#[test]
fn a_players_id_follows_the_search_that_played_its_games() {
    let lab = Lab::new();
    copy_fixture(&lab, 2, "match", "old");
    let before = lab.status("old");
    let after = lab.json("resume old");
    let [a, b] = ["a", "b"].map(|seat| before[seat].as_str().unwrap());
    let depth = before["limit"].as_str().unwrap().trim_start_matches("depth ");
    let fresh = lab.json(&format!("match {a} {b} --pairs 1 --depth {depth}"));
    assert!(before["a_id"] != after["a_id"] && after["a_id"] == fresh["a_id"]);
}

/// A release wrote its own defaults into every stored player.
#[test]
fn an_old_champion_takes_the_present_defaults_of_the_search() {
    let lab = Lab::new();
    for format in [1, 2] {
        let run = format!("run{format}");
        copy_fixture(&lab, format, "tune", &run);
        let file = lab.run(&format!("weights {run} --format toml"));
        assert!(file.contains("center") && !file.contains("late_moves") && !file.contains("futility"), "{file}");
    }
}

#[test]
fn weights_with_a_retired_setting_open_without_it() {
    let lab = Lab::new();
    lab.write("old.toml", "center = 9\nhistory = 0\nHistory_Weight = 250\nlate_moves = 6");
    assert_has(&lab.stderr("weights old.toml", 0), "history is left out");
    let ids = lab.json("match old.toml origin,center=9,late_moves=6 --pairs 1 --nodes 500");
    assert_eq!(ids["a_id"], ids["b_id"]);
}

#[test]
#[ignore = "slow"]
fn a_migration_that_fails_or_is_killed_leaves_the_run_whole() {
    let lab = Lab::new();
    for run in ["steady", "rough"] {
        copy_fixture(&lab, 1, "tune", run);
    }
    let before = lab.status("rough");
    // The phases are rewritten last, so this fails with the rest already done.
    let trap = "CREATE TRIGGER trap BEFORE UPDATE ON phases BEGIN SELECT RAISE(FAIL, 'injected'); END";
    lab.store("rough").execute_batch(trap).unwrap();
    assert_has(&lab.stderr("resume rough", 1), "injected");
    assert_eq!((format_of(&lab, "rough"), lab.status("rough")), (1, before));
    lab.store("rough").execute_batch("DROP TRIGGER trap").unwrap();

    for milliseconds in 0..20 {
        let running = lab.spawn("resume rough");
        std::thread::sleep(std::time::Duration::from_millis(2 * milliseconds));
        drop(running);
        assert!(lab.status("rough")["games"].is_u64());
    }
    lab.run("resume rough");
    lab.run("resume steady");
    lab.assert_same_runs("steady", "rough");
}

#[test]
fn criteria_of_version_1_keep_their_meaning() {
    let lab = Lab::new();
    lab.write("champion.toml", std::fs::read(project_file("tests/fixtures/v2/criteria.toml")).unwrap());
    let eval = lab.json("eval 3a5b45c257d3f4g45h5_1a1b23c4d24e56h6i5678 --weights champion.toml");
    assert_eq!((eval["terms"].as_object().unwrap().len(), eval["score"].as_f64()), (23, Some(-3971.0)));
    lab.write("run.criteria", std::fs::read(project_file("tests/fixtures/v2/run.criteria")).unwrap());
    let eval =
        lab.json("eval 3a5b45c257d3f4g45h5_1a1b23c4d24e56h6i5678 --criteria run.criteria --weights origin,cramped=10");
    assert_eq!(eval["score"], -3994.0);
}

#[test]
fn a_network_of_version_1_keeps_its_score() {
    let lab = Lab::new();
    for (file, score) in [("small.network", -2209.1748046875), ("champion.network", -2273.3232421875)] {
        lab.write(file, std::fs::read(project_file(&format!("tests/fixtures/v2/{file}"))).unwrap());
        assert_eq!(
            lab.json(&format!("eval 3a5b45c257d3f4g45h5_1a1b23c4d24e56h6i5678 --weights {file}"))["score"],
            score
        );
    }
}

#[test]
fn learning_of_format_2_resumes_from_the_middle_of_a_round() {
    let lab = Lab::new();
    copy_fixture(&lab, 2, "learn", "run");
    lab.run("verify run");
    let before = lab.status("run");
    let after = lab.json("resume run");
    assert_eq!(after["state"], "finished");
    assert!(after["training"]["positions"].as_u64() > before["training"]["positions"].as_u64());
    lab.run("verify run");
}

#[test]
fn books_of_format_1_open() {
    let lab = Lab::new();
    lab.write("daisy.book", std::fs::read(project_file("tests/fixtures/v1/daisy.book")).unwrap());
    let moves = lab.json("book probe daisy.book belgian")["moves"].as_array().unwrap().clone();
    assert_eq!(moves.iter().map(|entry| entry["games"].as_u64().unwrap()).sum::<u64>(), 20);
}

#[test]
fn a_damaged_or_newer_store_is_reported_and_left_as_it_is() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 200 --depth 1 --out good");
    let good = std::fs::read(lab.path("good/run.sqlite")).unwrap();
    let overwritten = [&good[..good.len() - 3 * 8192], &[0xff; 8192], &good[good.len() - 2 * 8192..]].concat();
    let damages = [
        (&[][..], ""),
        (&good[..good.len() / 2], ""),
        (b"not a database", ""),
        (&overwritten, ""),
        (&good, "DELETE FROM games WHERE id > 390"),
        (&good, "DELETE FROM games WHERE id = 7"),
        (&good, "UPDATE games SET outcome = 2 - outcome, moves = x'ffff' WHERE id = 7"),
        (&good, "UPDATE meta SET value = '{'"),
        (&good, "PRAGMA user_version = 99"),
    ];
    for (index, (bytes, sql)) in damages.into_iter().enumerate() {
        let (run, is_newer) = (format!("run{index}"), sql.contains("user_version"));
        lab.write("damaged", bytes);
        lab.copy_run(&lab.path("damaged"), &run);
        if !sql.is_empty() {
            lab.store(&run).execute_batch(sql).unwrap();
        }
        let before = std::fs::read(lab.path(&run).join("run.sqlite")).unwrap();
        // Only a replay shows that one game is wrong, and a run that goes on does not wait for that.
        let is_one_game = sql.ends_with("id = 7");
        let others = [format!("resume {run} --max-pairs 300"), format!("verify {run}")];
        for command in others.into_iter().filter(|_| !is_one_game).chain([format!("resume {run}")]) {
            assert_has(
                &lab.stderr(&command, if is_newer { 2 } else { 1 }),
                if is_newer { "format version 99" } else { "is damaged" },
            );
        }
        assert!(before == std::fs::read(lab.path(&run).join("run.sqlite")).unwrap());
    }
}

#[test]
fn a_resume_under_another_signature_keeps_the_games_and_starts_the_test_afresh() {
    let lab = Lab::new();
    lab.run("test kaah origin --max-pairs 10 --seed 1 --out run");
    lab.store("run")
        .execute("UPDATE meta SET value = json_set(value, '$.signature', 'older') WHERE key = 'state'", [])
        .unwrap();
    let run = lab.json("resume run --max-pairs 15");
    assert_eq!(
        (run["pairs"].as_u64(), run["penta"].as_array().unwrap().iter().map(|count| count.as_u64()).sum()),
        (Some(25), Some(15))
    );
    assert_has(run["warnings"][0].as_str().unwrap(), "signature changed from older");
}
