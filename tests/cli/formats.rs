use crate::lab::{Lab, assert_has, project_file};
use std::path::Path;

/// The files under `tests/fixtures` were written by released versions. Never rewrite them.
#[test]
fn runs_of_every_released_format_open_and_resume() {
    let lab = Lab::new();
    for kind in ["match", "test", "tune", "ladder", "kaah", "tablut", "chess960"] {
        lab.copy_run(Path::new(&project_file(&format!("tests/fixtures/v1/{kind}.sqlite"))), kind);
        let (before, games) = (lab.status(kind), lab.games(kind));
        assert_eq!(before["state"], "interrupted", "{kind}");
        assert_eq!(lab.json(&format!("verify {kind}"))["games"], before["games"]);
        lab.run(&format!("report {kind}"));
        assert_has(&lab.run(&format!("replay {kind} 2")), "Result:");
        // The chess run's engine is elsewhere, so it can only be read.
        if kind != "chess960" {
            let after = lab.json(&format!("resume {kind}"));
            assert!(after["state"] == "finished" && after["games"].as_u64() > before["games"].as_u64(), "{kind}");
            assert!(lab.games(kind).starts_with(&games));
            lab.run(&format!("verify {kind}"));
        }
    }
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
        for command in [format!("resume {run} --max-pairs 300"), format!("verify {run}")] {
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
