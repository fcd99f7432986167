use crate::lab::{Lab, assert_has};

#[test]
fn positions_are_counted_evaluated_and_analysed() {
    let lab = Lab::new();
    assert_eq!(
        ["belgian 3", "--game tablut start 2", "--game chess960 518 3"].map(|line| lab.run(&format!("perft {line}"))),
        ["149322\n", "4408\n", "8902\n"]
    );
    let position = "3a5b45c257d3f4g45h5_1a1b23c4d24e56h6i5678";
    let eval = lab.json(&format!("eval {position} --weights origin,sumito=20"));
    assert_eq!((eval["score"].as_f64(), eval["terms"]["cases"].as_f64()), (Some(-3984.0), Some(27.0)));

    let analysis = lab.json(&format!("analyze {position} --weights kaah --nodes 200000 --threads 2 --lines 4"));
    assert_eq!((analysis["lines"].as_array().unwrap().len(), analysis["root_moves"].as_u64()), (4, Some(56)));
    let line = &analysis["lines"][0];
    let sum =
        |column: &str| line["terms"].as_array().unwrap().iter().map(|term| term[column].as_f64().unwrap()).sum::<f64>();
    assert_eq!(sum("after") + line["lookahead"].as_f64().unwrap(), analysis["score"].as_f64().unwrap());
    assert_eq!(sum("before"), lab.json(&format!("eval {position} --weights kaah"))["score"].as_f64().unwrap());
    assert_has(&lab.run("analyze --game tablut start --depth 2"), "changes most");
}

#[test]
fn adjudicated_games_are_found_replayed_played_on_and_audited() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 60 --adjudicate classic --plies 40 --set ending.margin=50 --seed 1 --out run");
    let stored = std::fs::read(lab.path("run/run.sqlite")).unwrap();
    let listed = |filter: &str| lab.json(&format!("games run {filter}"))["games"].as_array().unwrap().clone();
    assert_eq!(
        ["--result black", "--result 0-1", "--result draw"].map(|filter| listed(filter).len()).iter().sum::<usize>(),
        120
    );
    assert_eq!([listed("--phase match --limit 5").len(), listed("--phase check").len()], [5, 0]);
    let by_consensus = listed("--ending consensus");
    assert!(by_consensus.iter().all(|game| game["ending"] == "consensus"));

    let replay = lab.run(&format!("replay run {}", by_consensus[0]["id"]));
    [
        "Ply 46:",
        "rule \"consensus\"",
        "margin of 50",
        "The scores that the rule went by, for Black:",
        "Changed most, for White",
    ]
    .into_iter()
    .for_each(|part| assert_has(&replay, part));
    assert_has(
        &lab.run(&format!("replay run {} --play-on", by_consensus[0]["id"])),
        "The moves that mattered after the verdict",
    );
    let audit = lab.json("audit run --games 8");
    assert_eq!(audit, lab.json("audit run --games 8 --threads 1"));
    let lead = &audit["rules"][0];
    assert_eq!(
        (lead["rule"].as_str(), lead["games"].as_u64()),
        (Some("lead"), Some(listed("--ending lead").len() as u64))
    );
    assert!(lead["held"].as_u64() >= Some(6) && lead["plies_saved"].as_f64() > Some(4.0), "{lead}");
    assert!(stored == std::fs::read(lab.path("run/run.sqlite")).unwrap());
}

#[test]
fn exports_verify_and_a_spoilt_game_is_named() {
    let lab = Lab::new();
    for (run, line, notation) in [
        ("a", "kaah origin --layout alien", "nacre"),
        ("t", "origin origin,pawnsEaten=90 --game tablut --depth 1", "standard"),
    ] {
        lab.run(&format!("match {line} --pairs 10 --seed 1 --out {run}"));
        lab.write("games.apgn", lab.run(&format!("export {run} --notation {notation}")));
        assert_eq!(lab.json("verify games.apgn"), lab.json(&format!("verify {run}")));
        let last_position = |source: &str| {
            lab.json(&format!("replay {source} 20"))["frames"].as_array().unwrap().last().unwrap()["position"].clone()
        };
        assert_eq!(last_position("games.apgn"), last_position(run));
        lab.write("games.apgn", lab.read("games.apgn").replacen(" 2. ", " 2. e5e5 ", 1));
        assert_has(&lab.stderr("verify games.apgn", 1), "ply 3: \"e5e5\"");
        lab.store(run).execute("UPDATE games SET outcome = (outcome + 1) % 3 WHERE id = 7", []).unwrap();
        assert_has(&lab.stderr(&format!("verify {run}"), 1), "game 7, ply");
    }
}

/// Windows allows no such name for a file.
#[cfg(unix)]
#[test]
fn names_stay_text_in_pages_tables_and_game_files() {
    let lab = Lab::new();
    let name = "=<img~src=x>\"]{'.toml";
    lab.write(&name.replace('~', " "), "center = 9");
    lab.run(&format!(
        "tune --weights {name} --set measure.opponents={name} --max-pairs 900 --depth 1 --seed 1 --out run"
    ));
    for file in ["run/report.html", "run/elo.svg"] {
        assert!(lab.read(file).contains("img src=x") && !lab.read(file).contains("<img"), "{file}");
    }
    assert_has(&lab.read("run/tests.csv"), "\"'=<img");
    lab.write("games.apgn", lab.run("export run --phase check"));
    assert_eq!(lab.json("replay games.apgn 1")["players"][1], name.replace('~', " "));
}

#[test]
fn init_writes_a_config_that_tunes_and_every_command_has_examples() {
    let lab = Lab::new();
    lab.run("init");
    assert_has(&lab.stderr("init", 2), "pentalab.toml");
    assert_eq!(lab.json("tune pentalab.toml --max-pairs 20")["state"], "finished");
    let commands = lab.commands();
    assert_eq!(commands[..7], ["tune", "status", "resume", "weights", "kaah", "study", "criteria"]);
    assert_eq!(commands.len(), 34);
    commands
        .iter()
        .for_each(|command| assert_has(&lab.run(&format!("{command} --help")), &format!("  pentalab {command}")));
    assert_has(&lab.run("completions bash"), "--max-pairs");
    assert!(lab.json("simulate --elo 70 --elo1 35 --runs 200")["accepted"].as_f64() > Some(0.95));
}

/// If this fails because play has changed on purpose, raise the search's `VERSION`, which players' ids hold.
#[test]
#[ignore = "slow"]
fn the_benchmarks_node_count_goes_with_its_signature() {
    let bench = Lab::new().json("bench");
    assert_eq!((bench["nodes"].as_u64(), bench["signature"].as_str()), (Some(3_714_592), Some("28b57745f1bcd292")));
}

#[test]
fn help_shows_a_commands_own_flags_first_and_clocks_only_where_engines_play() {
    let lab = Lab::new();
    for (command, own, has_clocks) in
        [("discover", "--teacher", false), ("kaah", "--all", true), ("match", "--pairs", true)]
    {
        let help = lab.run(&format!("{command} --help"));
        assert!(help.find(own).unwrap() < help.find("--seed").unwrap(), "{help}");
        assert_eq!(help.contains("--tc"), has_clocks, "{help}");
    }
}
