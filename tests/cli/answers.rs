//! No answer may mislead.

use crate::lab::{Lab, assert_has};
use serde_json::Value;

fn answer(run: &Value) -> &str {
    run["answer"].as_str().unwrap()
}

#[test]
fn too_few_games_give_no_figure_anywhere_and_json_keeps_its_keys() {
    let lab = Lab::new();
    for line in [
        "match kaah origin --pairs 1 --out run",
        "test kaah origin --max-pairs 3",
        "sprt 0 0 1 0 2",
        "kaah --max-pairs 40 --depth 1 --plies 9",
    ] {
        let text = lab.run(line);
        assert_has(&text, "too few games");
        assert!(
            ["at least", "Elo +", "Elo -", "scored", "helps", "1 pairs"].iter().all(|figure| !text.contains(figure)),
            "{text}"
        );
    }
    let run = lab.status("run");
    assert_eq!(run.get("elo"), Some(&serde_json::Value::Null));
    assert_eq!(run["too_few_games"], true);
}

#[test]
fn measurements_of_one_champion_against_one_opponent_add_up_and_share_no_opening() {
    let lab = Lab::new();
    lab.run("tune --depth 1 --max-pairs 1 --set opening.plies=1 --seed 1 --out run");
    lab.write("same.toml", lab.run("weights texel"));
    let pairs = |run: &Value| {
        run["pooled"].as_array().unwrap().iter().map(|point| point["pairs"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(pairs(&lab.json("measure run --pairs 12 --against texel")), [12]);
    assert_eq!(pairs(&lab.json("measure run --pairs 2 --against same.toml --against texel,depth=2")), [14, 2]);
    // The layout has only 26 distinct openings of one ply.
    assert_eq!(pairs(&lab.json("measure run --pairs 10 --against texel --against texel")), [26, 2]);
    lab.write("same.toml", "center = 1");
    let edited = lab.json("measure run --pairs 2 --against same.toml");
    assert_eq!(edited["pooled"][2]["opponent"], "same.toml (2)");
    let classic = lab.json("measure run --pairs 2 --against texel --adjudicate classic");
    assert_has(classic["pooled"][3]["opponent"].as_str().unwrap(), "not about full games");
}

#[test]
#[ignore = "slow"]
fn a_changed_player_gets_another_name_and_only_played_limits_are_reported() {
    let lab = Lab::new();
    lab.write("lines.csv", "sumito,50,0,90,5,0.002\ncenter,6,0,40,4,0.002");
    assert_has(answer(&lab.json("tune --parameters lines.csv --max-pairs 1")), "still origin,sumito=50.");
    lab.write("texel", "center = 1");
    assert_has(&lab.stderr("weights texel", 0), "write ./texel");
    for (line, limit) in [
        ("match kaah,depth=1 origin,depth=1 --pairs 1", "depth 1"),
        ("match kaah,nodes=50 origin,depth=1 --pairs 1", "50 nodes against depth 1"),
        ("tune --weights kaah,depth=1 --max-pairs 1", "depth 1"),
        ("kaah --weights kaah,depth=1 --max-pairs 60 --plies 4", "depth 1"),
    ] {
        let text = lab.run(line);
        assert_has(&text, &format!("abalone, {limit}, seed"));
    }
}

#[test]
fn too_few_openings_are_announced_before_play_and_can_be_extended() {
    let lab = Lab::new();
    lab.write("two.txt", "belgian\nalien");
    let line = "match kaah origin --depth 1 --pairs 50 --seed 1";
    for (flags, parts) in [
        ("--openings two.txt", ["only 2 distinct", "--extend-openings"]),
        ("--set opening.plies=1", ["only 26 distinct", "opening.plies"]),
    ] {
        let log = lab.stderr(&format!("{line} {flags}"), 0);
        parts.into_iter().for_each(|part| assert_has(log.split(", seed 1").next().unwrap(), part));
    }
    assert!(!lab.stderr(&format!("{line} --openings two.txt --extend-openings 3 --out run"), 0).contains("warning"));
    let games = lab.run("export run");
    assert_eq!(games.matches("[OpeningPlies \"3\"]").count(), 100);
    assert!(games.contains("\"alien\"") && games.contains("\"belgian\""));
}

#[test]
fn a_number_with_two_readings_is_refused_with_both() {
    let lab = Lab::new();
    lab.write("semicolons.csv", "name;start;min;max;c_end;r_end\ncompac;1.200;0;3.000;2,5;0,002");
    lab.write("all.csv", "compac;1,200;1,000;3,000;2,500;1,002\nedge;1;0;9;1;1");
    lab.write("weights.toml", "center = 24,5\ncompac = 1.200");
    lab.write("config.toml", "[test]\nelo0 = 0,5\nelo1 = 1.200");
    lab.write("time.toml", "budget.time = \"1,200s\"");
    for line in [
        "tune --for 1,200s",
        "tune time.toml",
        "tune --set faults.timeout=1m~1,200s",
        "tune --tc 1,200+1",
        "tune --tc 1.200+0,5",
        "tune --elo1 1,200",
        "simulate --elo 1,200",
        "tune --set spsa.step=1,200",
        "tune --parameters semicolons.csv",
        "tune --parameters all.csv",
        "tune config.toml",
        "weights weights.toml",
        "weights origin,compac=1,200",
        "weights origin,edge=2,5,compac=1.200",
    ] {
        assert_has(&lab.stderr(line, 2), "it may be 1200 or 1.2;");
    }
    let clear = lab.json("weights origin,edge=2,5,compac=1.25,nodes=1,200");
    assert_eq!(
        [&clear["edge"], &clear["compac"], &clear["nodes"]].map(|value| value.as_f64().unwrap()),
        [2.5, 1.25, 1200.0]
    );
}
