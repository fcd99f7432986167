//! `rate`, and `runs`.

use crate::lab::{Lab, assert_has};
use serde_json::Value;

fn figure(value: &Value, key: &str) -> f64 {
    value[key].as_f64().unwrap()
}

#[test]
fn two_players_play_the_games_of_their_match_and_get_its_figure() {
    let lab = Lab::new();
    let flags = "kaah texel --pairs 80 --depth 1 --seed 2";
    let (rated, matched) = (lab.json(&format!("rate {flags}")), lab.json(&format!("match {flags}")));
    assert_eq!(rated["pairings"][0]["penta"], matched["penta"]);
    for key in ["elo", "elo_low", "elo_high"] {
        assert!(
            (figure(&rated["ratings"][0], key) - figure(&matched, key)).abs() < 0.15 * figure(&matched, "elo_margin")
        );
        assert_eq!(rated["ratings"][1][key], 0.0);
    }
}

#[test]
fn a_round_robin_resumes_grows_on_new_openings_and_bounds_a_sweep() {
    let lab = Lab::new();
    let line = "rate kaah best16,depth=2 origin --anchor origin --pairs 20 --depth 1 --seed 1 --adjudicate none";
    let whole = lab.json(&format!("{line} --out whole"));
    let ratings = whole["ratings"].as_array().unwrap();
    assert_eq!(
        ratings.iter().map(|each| each["player"].as_str().unwrap()).collect::<Vec<_>>(),
        ["kaah", "best16,depth=2", "origin"]
    );
    assert!(
        ratings[1]["bound"] == "lower" && figure(&ratings[1], "elo_low") > 400.0 && ratings[0]["bound"].is_null(),
        "{whole}"
    );
    assert_has(&lab.run("status whole"), "at least +");
    assert_eq!(lab.read("whole/ratings.csv").lines().count(), 4);

    let running = lab.spawn(&format!("{line} --threads 1 --out killed"));
    lab.wait_for_pairs("killed", 0);
    drop(running);
    assert_eq!(lab.json("resume killed")["ratings"], whole["ratings"]);
    lab.assert_same_runs("whole", "killed");

    lab.run("rate origin kaah --pairs 20 --depth 1 --set opening.plies=2 --seed 1 --out few");
    let grown = lab.json("resume few --max-pairs 120");
    assert_eq!(grown["pairings"][0]["pairs"], 120);
    let distinct = "SELECT count(DISTINCT opening_key) FROM pairs";
    assert_eq!(lab.store("few").query_row(distinct, [], |row| row.get::<_, i64>(0)).unwrap(), 120);
}

#[test]
fn a_gauntlet_takes_an_external_engine_and_bad_requests_are_named() {
    let lab = Lab::new();
    let run = lab.json("rate uci:$LAB~engine texel kaah --gauntlet --max-pairs 20 --depth 1 --seed 1");
    assert_eq!(
        run["pairings"].as_array().unwrap().iter().map(|each| (&each["b"], &each["pairs"])).collect::<Vec<_>>(),
        [(&"kaah".into(), &10.into()), (&"texel".into(), &10.into())]
    );
    assert_has(&lab.run("rate origin texel kaah --max-pairs 2 --depth 1"), "too few games for a rating");
    for (line, cause) in [
        ("rate origin", "expected 2 to 50 players"),
        ("rate origin texel --anchor texl", "did you mean \"texel\""),
        ("rate origin texel --set test.elo1=5", "no effect"),
        ("match origin texel --pairs 1 --set rate.gauntlet=true", "no effect"),
    ] {
        assert_has(&lab.stderr(line, 2), cause);
    }
}

#[test]
fn runs_lists_each_run_and_a_damaged_one_too() {
    let lab = Lab::new();
    assert_has(&lab.stderr("runs", 2), "cannot list the runs in results");
    lab.run("match kaah origin --pairs 1 --depth 1 --adjudicate none --out results/week/one");
    let tuned = lab.json("tune --max-pairs 4 --depth 1 --out results/two");
    let whole = std::fs::read(lab.path("results/two/run.sqlite")).unwrap();
    for (name, bytes) in [("cut", &whole[..whole.len() / 2]), ("empty", &[][..])] {
        std::fs::create_dir(lab.path("results").join(name)).unwrap();
        lab.write(&format!("results/{name}/run.sqlite"), bytes);
    }
    lab.write("results/notes.txt", "");
    let runs = lab.json("runs")["runs"].clone();
    let of = |name: &str| {
        let path = format!("results/{name}").replace('/', std::path::MAIN_SEPARATOR_STR);
        runs.as_array().unwrap().iter().find(|run| run["run"] == path).unwrap().clone()
    };
    assert_eq!(
        [of("cut")["state"].clone(), of("empty")["state"].clone(), of("two")["state"].clone()],
        ["damaged", "damaged", "finished"]
    );
    assert!(
        of("two")["answer"] == tuned["answer"] && of("week/one")["adjudicate"] == "none" && of("two")["kind"] == "tune"
    );
    assert_eq!(lab.run("runs").lines().count(), 5);
}
