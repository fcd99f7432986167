use crate::lab::{Lab, assert_has};

#[test]
#[ignore = "slow"]
fn one_seed_gives_one_run_on_any_number_of_threads_and_every_code_path() {
    let lab = Lab::new();
    for (index, line) in [
        "tune --depth 1 --max-pairs 400",
        "tune --game tablut --depth 1 --max-pairs 100",
        "tune labo-v4 --set tune.method=ladder --layout belgian --max-pairs 150",
        "test kaah origin --nodes 1500 --elo1 100",
    ]
    .into_iter()
    .enumerate()
    {
        lab.run(&format!("{line} --seed 5 --threads 1 --out one{index}"));
        let mut four = lab.command(&format!("{line} --seed 5 --threads 4 --out four{index}"));
        assert!(four.env("PENTALAB_CODE_PATH", ["avx2", "portable"][index % 2]).output().unwrap().status.success());
        lab.assert_same_runs(&format!("one{index}"), &format!("four{index}"));
    }
    assert_eq!(lab.read("one0/champion.toml"), lab.read("four0/champion.toml"));
    lab.run("tune --depth 1 --max-pairs 400 --seed 6 --out other");
    assert!(lab.games("other") != lab.games("one0"));
}

#[test]
#[ignore = "slow"]
fn criteria_and_networks_play_the_same_games_on_every_code_path() {
    let lab = Lab::new();
    for (index, limit) in ["--depth 2 --pairs 40", "--depth 3 --pairs 2", "--nodes 3000 --pairs 4"].iter().enumerate() {
        for path in ["portable", "avx2", "avx512bw", "avx512"] {
            let line = format!("match discovered learned {limit} --adjudicate none --seed 5 --out {path}-{index}");
            assert!(lab.command(&line).env("PENTALAB_CODE_PATH", path).output().unwrap().status.success());
            lab.assert_same_runs(&format!("portable-{index}"), &format!("{path}-{index}"));
        }
    }
}

#[test]
#[ignore = "slow"]
fn tuning_adopts_a_champion_that_a_fresh_match_confirms() {
    let lab = Lab::new();
    let run = lab.json("tune --max-pairs 2500 --depth 1 --seed 1 --out run");
    assert_eq!((run["state"].as_str(), run["champion"].as_object().unwrap().len()), (Some("finished"), 16));
    assert!(run["pairs"].as_u64().unwrap() <= 2500);
    let by_folder = lab.json("match run origin --depth 1 --pairs 150 --seed 2");
    assert!(by_folder["elo_low"].as_f64().unwrap() > 300.0, "{by_folder}");
    assert_eq!(by_folder["penta"], lab.json("match run/champion.toml origin --depth 1 --pairs 150 --seed 2")["penta"]);
    assert_eq!(lab.read("run/elo.csv").lines().count(), 1 + 2 * run["adoptions"].as_u64().unwrap() as usize);
    assert_has(&lab.read("run/elo.svg"), "against texel");
    assert!((100..=420).contains(&lab.read("run/weights.csv").lines().count()));
    assert_has(&lab.read("run/tests.csv"), "accepted");

    let measured = lab.json("measure run --pairs 20 --against kaah");
    assert_eq!((measured["measured"][0]["pairs"].as_u64(), measured["state"].as_str()), (Some(20), Some("finished")));
    assert_has(&lab.read("run/elo.csv"), ",kaah,20,");
    lab.run("verify run");
}

#[test]
#[ignore = "slow"]
fn a_game_of_eighty_plies_takes_at_most_250_bytes() {
    let lab = Lab::new();
    let [small, large] = [2000, 6000].map(|pairs| {
        let run = lab.json(&format!("tune --depth 1 --adjudicate classic --set ending.lead=0 --layout standard --set tune.checks=1 --max-pairs {pairs} --seed 1 --out run{pairs}"));
        (std::fs::metadata(lab.path(&format!("run{pairs}/run.sqlite"))).unwrap().len(), run["games"].as_u64().unwrap())
    });
    assert!((large.0 - small.0) / (large.1 - small.1) <= 250, "{small:?} {large:?}");
}

#[test]
#[ignore = "slow"]
fn a_run_under_a_time_budget_can_be_repeated_exactly() {
    let lab = Lab::new();
    lab.run("tune overnight --for 3s --nodes 300 --plies 40 --out first");
    // A slower repeat must not go by its own clock, even after the first run's last reading.
    let mut slower = lab.command("tune --repeat first --threads 3 --out second");
    assert!(slower.env("PENTALAB_CODE_PATH", "portable").output().unwrap().status.success());
    lab.assert_same_runs("first", "second");
    let latest = "SELECT max(json ->> 'clock') FROM decisions";
    let [first, second] =
        ["first", "second"].map(|run| lab.store(run).query_row(latest, [], |row| row.get::<_, f64>(0)).unwrap());
    assert_eq!(first, second);
    assert_has(&lab.stderr("tune --repeat first --seed 2", 2), "takes its settings from the run");
}

#[test]
fn a_larger_budget_continues_a_match_as_if_it_had_been_given_at_once() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 30 --seed 1 --out parts --set opening.plies=2");
    assert_eq!(lab.json("resume parts")["pairs"], 30);
    assert_has(&lab.stderr("resume parts --max-pairs 20", 2), "has played 30 pairs");
    lab.run("resume parts --max-pairs 200");
    lab.run("match kaah origin --pairs 200 --seed 1 --out whole --set opening.plies=2");
    lab.assert_same_runs("whole", "parts");
}

#[test]
fn a_match_ends_and_says_so_when_its_openings_run_out() {
    let run = Lab::new().json("match kaah origin --pairs 100 --set opening.plies=1");
    assert_eq!((run["pairs"].as_u64(), run["state"].as_str()), (Some(26), Some("finished")));
    assert_has(run["warnings"][0].as_str().unwrap(), "ran out after 26 pairs");
}

#[test]
fn a_test_gives_its_verdict_with_status_zero_and_agrees_with_sprt() {
    let lab = Lab::new();
    for (players, verdict) in [("texel origin", "accepted"), ("origin texel", "rejected")] {
        let run = lab.json(&format!("test {players} --elo1 30 --model normalized --seed 1"));
        let counts = run["penta"].to_string().replace(['[', ']', ','], " ");
        let figures = lab.json(&format!("sprt {counts} --elo1 30 --model normalized"));
        ["llr", "elo", "elo_low", "elo_high", "elo_margin", "verdict"]
            .into_iter()
            .for_each(|key| assert_eq!(run[key], figures[key]));
        assert_eq!(run["verdict"], verdict);
    }
}

#[test]
fn the_kaah_study_answers_in_words_with_a_table_and_a_forest_plot() {
    let lab = Lab::new();
    let run = lab.json("kaah --max-pairs 400 --plies 10 --set study.movetime=1 --seed 1 --out study");
    assert_has(run["answer"].as_str().unwrap(), "together");
    assert!(run["kind"] == "study" && run["together"]["pairs"].as_u64() > Some(0));
    assert_eq!(lab.read("study/study.csv").lines().count(), 9);
    assert_has(&lab.read("study/report.html"), "class=\"forest\"");
    lab.run("verify study");
}
