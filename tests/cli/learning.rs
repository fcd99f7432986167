//! `learn`, and networks as players.

use crate::lab::{Lab, assert_has};

/// Small, and adopts a network all the same.
pub const LEARN: &str = "learn --weights nothing --max-pairs 700 --depth 1 --seed 3 --elo1 100 \
    --set measure.pairs=12 --set measure.opponents=origin --set learn.styles=texel --set learn.style_pairs=10";

#[test]
#[ignore = "slow"]
fn a_seed_gives_one_network_on_any_threads_and_code_path_and_across_kills() {
    let lab = Lab::new();
    let run = lab.json(&format!("{LEARN} --threads 3 --out whole"));
    assert!(run["adoptions"].as_u64() > Some(0) && run["training"]["positions"].as_u64() > Some(50_000), "{run}");

    let mut slow = lab.command(&format!("{LEARN} --threads 1 --out killed"));
    slow.env("PENTALAB_CODE_PATH", "portable");
    let mut running = lab.launch(slow);
    let mut pairs = 0;
    for _ in 0..3 {
        pairs = lab.wait_for_pairs("killed", pairs.min(run["pairs"].as_u64().unwrap() - 1));
        drop(running);
        running = lab.spawn("resume killed --threads 1");
    }
    assert_eq!(running.exit_code(), Some(0), "{}", running.log());
    lab.assert_same_runs("whole", "killed");
    let file = |run: &str| std::fs::read(lab.path(run).join("champion.network")).unwrap();
    assert!(file("whole") == file("killed"));

    // Only the last round's games are kept, and the networks that something names.
    let kept = lab.json("games whole --phase training")["games"].as_array().unwrap().clone();
    assert!(!kept.is_empty() && kept.iter().all(|game| game["phase"] == kept[0]["phase"]));
    assert_has(&lab.run(&format!("replay whole {}", kept[0]["id"])), "network");
    assert_has(&lab.stderr("replay whole 1", 2), "only the last round's games are kept");
    let count = "SELECT count(*) FROM meta WHERE key GLOB 'network *'";
    assert!(lab.store("whole").query_row(count, [], |row| row.get::<_, i64>(0)).unwrap() <= 4);
    assert!(lab.read("whole/training.csv").lines().count() > 10);
    assert_has(&lab.read("whole/report.html"), "Positions a second");

    // The run, its two files and a printed copy are one player.
    lab.write("copy.json", lab.run("weights whole --format json"));
    for player in ["whole", "whole/champion.network", "whole/champion.toml", "copy.json"] {
        assert_eq!(lab.json(&format!("match {player} origin --pairs 1 --depth 1"))["a_id"], run["champion_id"]);
    }
}

/// Past a million positions, training overlaps with the next round's games.
#[test]
#[ignore = "slow"]
fn overlapped_training_gives_one_network_on_any_threads_and_across_kills() {
    let lab = Lab::new();
    let learn = LEARN.replace("--max-pairs 700", "--max-pairs 14000 --set learn.checks=1");
    let run = lab.json(&format!("{learn} --threads 3 --out whole"));
    let mut running = lab.spawn(&format!("{learn} --threads 1 --out killed"));
    let is_behind = || {
        let sql = "SELECT value ->> 'training_behind' IS NOT NULL FROM meta WHERE key = 'plan'";
        lab.store("killed").query_row(sql, [], |row| row.get::<_, bool>(0)).unwrap()
    };
    let mut pairs = 0;
    let mut kills_while_behind = 0;
    while kills_while_behind < 2 {
        pairs = lab.wait_for_pairs("killed", pairs);
        if is_behind() {
            drop(running);
            kills_while_behind += 1;
            running = lab.spawn("resume killed --threads 1");
        }
    }
    assert_eq!(running.exit_code(), Some(0), "{}", running.log());
    lab.assert_same_runs("whole", "killed");
    assert_eq!(lab.json("status killed")["training"]["loss"], run["training"]["loss"]);
}

#[test]
#[ignore = "slow"]
fn a_larger_budget_grows_the_network_which_a_kill_does_not_shrink() {
    let lab = Lab::new();
    assert_eq!(lab.json(&format!("{LEARN} --out run"))["training"]["units"], 64);
    let running = lab.spawn("resume run --max-pairs 1000000");
    let mut pairs = 0;
    while lab.status("run")["training"]["units"] == 64 {
        pairs = lab.wait_for_pairs("run", pairs + 500);
    }
    drop(running);
    let more = lab.status("run")["pairs"].as_u64().unwrap() + 1500;
    assert_eq!(lab.json(&format!("resume run --max-pairs {more}"))["training"]["units"], 128);
    assert_has(&lab.run("status run"), "a network of 128 units");
}

#[test]
#[ignore = "slow"]
fn a_timed_run_repeats_and_grows_in_tablut() {
    let lab = Lab::new();
    lab.run("learn --game tablut --for 1s --depth 1 --out first");
    let longer = lab.json("resume first --for 4s");
    let again = lab.json("tune --repeat first --out again");
    lab.assert_same_runs("first", "again");
    assert_eq!(longer["training"]["loss"], again["training"]["loss"]);
    assert!(longer["training"]["loss"].as_f64() > Some(0.0));
}

#[test]
#[ignore = "slow"]
fn learning_tablut_gains_on_its_start() {
    let lab = Lab::new();
    lab.run("learn --game tablut --max-pairs 12000 --depth 1 --seed 1 --set measure.pairs=10 --out run");
    let result = lab.json("match run origin --game tablut --depth 1 --pairs 100 --adjudicate none --seed 2");
    assert!(result["elo_low"].as_f64() > Some(50.0), "{result}");
}

#[test]
fn tabluts_preset_beats_origin_with_either_side() {
    let result =
        Lab::new().json("match learned origin --game tablut --nodes 3000 --pairs 30 --adjudicate none --seed 1");
    assert!(result["elo_low"].as_f64() > Some(150.0), "{result}");
    for side in ["white", "black"] {
        assert!(result["by_side"][side]["wins"].as_u64() > result["by_side"][side]["losses"].as_u64(), "{result}");
    }
}

#[test]
fn a_network_plays_and_explains_itself_like_any_player() {
    let lab = Lab::new();
    let eval = lab.json("eval german_daisy --weights learned");
    let parts: f64 = eval["points"].as_object().unwrap().values().map(|points| points.as_f64().unwrap()).sum();
    assert!(eval["points"]["network"] != 0.0 && (parts - eval["score"].as_f64().unwrap()).abs() < 1e-6);
    assert_has(&lab.run("analyze belgian --weights learned --depth 3"), "network");
    let flags = "best16 --pairs 3 --seed 1 --adjudicate none";
    lab.run(&format!("match learned {flags} --out own"));
    lab.run(&format!("match uci:$LAB~engine~--weights~learned {flags} --out piped"));
    let moves = |run: &str| lab.games(run).into_iter().filter(|line| !line.starts_with('[')).collect::<Vec<_>>();
    assert_eq!(moves("own"), moves("piped"));
    assert_ne!(lab.json("eval belgian --weights learned,sumito32=50")["terms"]["sumito32"], serde_json::Value::Null);
    assert_has(&lab.stderr("weights learned --format json", 0), "lacks its network");
}

#[test]
fn the_preset_beats_the_best_weights_in_full_games_from_a_sharp_and_a_quiet_start() {
    for (layout, least) in [("belgian", 150.0), ("standard", 80.0)] {
        let line = format!("match learned best16 --layout {layout} --pairs 40 --adjudicate none --seed 1");
        let result = Lab::new().json(&line);
        assert!(result["elo_low"].as_f64() > Some(least), "{result}");
    }
}

/// The preset changes between releases.
#[test]
fn a_run_stores_the_network_of_a_preset() {
    let lab = Lab::new();
    lab.run("match learned origin --pairs 1 --depth 1 --out run");
    let sql = "SELECT length(value) FROM meta WHERE key GLOB 'network *'";
    assert!(lab.store("run").query_row(sql, [], |row| row.get::<_, i64>(0)).unwrap() > 50_000);
}

/// The scores are those that the release with this network as its preset gives.
#[test]
fn the_last_preset_without_shapes_scores_as_it_did() {
    let lab = Lab::new();
    let file = crate::lab::project_file("results/reference/oriented.network");
    for (layout, score) in [("belgian", 846.1474609375), ("german_daisy", 681.7177734375), ("standard", 319.3740234375)]
    {
        assert_eq!(lab.json(&format!("eval {layout} --weights {file}"))["score"], score);
    }
}

#[test]
fn bad_networks_and_settings_are_named() {
    let lab = Lab::new();
    let file = std::fs::read(crate::lab::project_file("engine/src/abalone/eval/learned.network")).unwrap();
    assert!(file.len() < 500_000);
    lab.write("whole.bin", &file);
    lab.write("cut.bin", &file[..file.len() / 2]);
    lab.write("empty.network", "");
    lab.write("foreign.network", b"\x89PNG\r\n\x1a\n\0\0");
    lab.write("cut.toml", "network = 'cGVudGFsYWIgbmV0d29yawAB'");
    for (line, cause) in [
        ("eval belgian --weights cut.bin", "cut.bin: the network is truncated or damaged"),
        ("eval belgian --weights cut.toml", "cut.toml: network: the network is truncated or damaged"),
        ("eval belgian --weights empty.network", "not a pentalab network"),
        ("eval belgian --weights foreign.network", "not a pentalab network"),
        ("eval start --game tablut --weights whole.bin", "a network for abalone, not for tablut"),
        ("learn --game chess960", "no built-in players"),
        ("learn --adjudicate classic", "full or consensus games"),
        ("learn --set learn.units=100", "expected one of [64, 128, 256, 512]"),
        ("learn --weights learned --set learn.units=64", "not shrink"),
        ("learn --set spsa.lag=8", "no effect"),
        ("tune --set learn.depth=2", "no effect"),
        ("tune --set tune.method=learn", "a command of its own"),
        ("tune --weights learned --target abalassembly", "Abalassembly"),
    ] {
        assert_has(&lab.stderr(line, 2), cause);
    }
}

#[test]
#[ignore = "slow"]
fn a_large_network_sees_shapes_and_is_the_same_across_threads_and_a_kill() {
    let lab = Lab::new();
    let learn = "learn --max-pairs 1500 --depth 1 --seed 1 --set measure.opponents= --set measure.pairs=10";
    for (run, units, version) in [("small", 128, 2), ("large", 256, 3)] {
        lab.run(&format!("{learn} --set learn.units={units} --threads 3 --out {run}"));
        assert_eq!(std::fs::read(lab.path(&format!("{run}/champion.network"))).unwrap()[17], version);
    }
    let running = lab.spawn(&format!("{learn} --set learn.units=256 --threads 1 --out killed"));
    lab.wait_for_pairs("killed", 400);
    drop(running);
    assert_eq!(lab.json("resume killed")["champion_id"], lab.status("large")["champion_id"]);
    assert!(
        lab.json("match large/champion.network origin --depth 1 --pairs 30 --seed 2")["elo_low"].as_f64() > Some(0.0)
    );
}
