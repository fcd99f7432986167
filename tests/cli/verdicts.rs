//! How games end, and a champion that can be carried home.

use crate::lab::{Lab, assert_has, project_file};
use serde_json::Value;

fn player(name: &str) -> String {
    project_file(&format!("tests/data/players/{name}.toml")).replace(' ', "~")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
#[ignore = "slow"]
fn the_default_ending_follows_full_games_where_the_classic_one_has_the_wrong_sign() {
    let lab = Lab::new();
    let line = format!("match {} {} --seed 1", player("patient"), player("greedy"));
    let full = lab.json(&format!("{line} --pairs 700 --adjudicate none --out full"));
    let short = lab.json(&format!("{line} --pairs 700 --out short"));
    let classic = lab.json(&format!("{line} --pairs 100 --adjudicate classic"));
    assert!(number(&full["elo_low"]) > 50.0 && number(&classic["elo_high"]) < -100.0);
    assert!((number(&full["elo"]) - number(&short["elo"])).abs() < 20.0, "{full} {short}");
    assert!(number(&short["mean_plies"]) < 0.97 * number(&full["mean_plies"]), "{short}");
    assert_has(classic["answer"].as_str().unwrap(), "not about full games");
    assert!(!short["answer"].as_str().unwrap().contains("full games"));
    assert_eq!(full["adjudication"]["adjudicated"], 0);

    let listed = |filter: &str| lab.json(&format!("games {filter}"))["games"].as_array().unwrap().clone();
    let (all, ends, overturned) = (listed("short"), listed("full"), listed("short --overturned"));
    let audit = &short["adjudication"];
    assert_eq!(audit["adjudicated"], listed("short --ending adjudicated").len());
    assert_eq!(audit["audited"], all.iter().filter(|game| !game["ruling"].is_null()).count());
    assert_eq!(audit["overturned"], overturned.len());
    assert!(
        (all.iter().map(|game| number(&game["plies"])).sum::<f64>() / 1400.0 - number(&short["mean_plies"])).abs()
            < 1e-9
    );
    let wins = all.iter().zip(&ends).filter(|(game, _)| game["ending"] == "consensus");
    let held = wins.clone().filter(|(game, end)| game["result"] == end["result"]).count();
    assert!(held > 20 && held * 100 >= wins.count() * 95, "{held}");

    let game = &overturned[0];
    let replay = lab.run(&format!("replay short {}", game["id"]));
    for part in [
        "The rule fired here",
        &format!("at ply {} it would have been", game["ruling"]["ply"]),
        "patient.toml (",
        ".toml (White)",
        "did not hold",
    ] {
        assert_has(&replay, part);
    }
    assert_has(&lab.run(&format!("replay short {} --play-on", game["id"])), "so the verdict was overturned");
    let index = all.iter().position(|game| game["ending"] == "consensus").unwrap();
    let played_on = lab.json(&format!("replay short {} --play-on", index + 1));
    assert_eq!(ends[index]["plies"], played_on["frames"].as_array().unwrap().len() - 1);
    assert_has(&lab.run("status short"), "wins held");
    assert_has(&lab.read("short/report.html"), "wins held");
    lab.run("verify short");
}

/// The counts are those that the releases give for these commands, which use Abalone's plain search.
#[test]
fn classic_commands_keep_their_games() {
    let lab = Lab::new();
    for (line, results) in [
        ("match kaah origin --pairs 100 --adjudicate classic", [96, 85, 19]),
        ("tune --adjudicate classic --plies 40 --max-pairs 900 --set ranges.compac.hard=true", [864, 666, 270]),
        ("tune labo-v4 --set tune.method=ladder --layout belgian --max-pairs 100", [80, 56, 24]),
    ] {
        let run = lab.json(&format!("{line} --seed 3"));
        let found = ["black", "white", "draws"].map(|key| run["results"][key].as_u64().unwrap());
        assert_eq!(found, results, "{line}");
    }
}

#[test]
#[ignore = "slow"]
fn a_champion_for_abalassembly_loads_there_unchanged_and_others_come_with_a_warning() {
    let lab = Lab::new();
    let run = lab.json(&format!(
        "tune --target abalassembly --weights {} --depth 1 --max-pairs 1200 --elo1 60 --seed 1 --out run",
        player("best16")
    ));
    assert_has(run["answer"].as_str().unwrap(), "as Abalassembly loads it");
    assert_eq!(lab.json("weights run"), run["champion"]);
    assert!(run["champion"].as_object().unwrap().values().all(|weight| number(weight) >= 0.0));
    assert!(!lab.run("export run --phase tuning").contains("=-"));
    assert_eq!(lab.stderr("weights run --format json", 0), "");
    assert_eq!(lab.store("run").query_row("SELECT count(*) FROM phases WHERE json ->> 'role' = 'measure' AND json ->> '$.matchup.ending.adjudicate' != 'none'", [], |row| row.get::<_, i64>(0)), Ok(0));
    assert_eq!(lab.json("tune overnight --target abalassembly --max-pairs 1")["limit"], "depth 2");

    let warning = lab.stderr("weights kaah,edge=-1,repetition=0", 0);
    ["edge by 8", "settings of the search", "--target abalassembly"]
        .into_iter()
        .for_each(|part| assert_has(&warning, part));
    for format in ["toml", "json"] {
        lab.write("mine", lab.run(&format!("weights kaah,edge=-1.25,nodes=500,search=plain --format {format}")));
        assert_eq!(lab.json("weights mine"), lab.json("weights kaah,edge=-1.25,nodes=500,search=plain"));
    }
    lab.write("preset.json", r#"{"label": "Theirs", "center": 7}"#);
    assert_eq!(lab.json("weights preset.json"), lab.json("weights origin,center=7"));
}

#[test]
fn only_its_name_chooses_the_classic_ending() {
    let lab = Lab::new();
    lab.run("match texel origin --pairs 20 --depth 1 --plies 30 --seed 1 --out run");
    let games = lab.json("games run")["games"].as_array().unwrap().clone();
    assert!(games.len() == 40 && games.iter().all(|game| game["ending"] == "max-plies"), "{games:?}");
    for key in [
        "ending.lead=2",
        "ending.margin=9",
        "ending.confirm_lead=true",
        "ending.repetition=true",
        "ladder.screen_plies=9",
    ] {
        assert_has(&lab.stderr(&format!("tune --set tune.method=ladder --set {key}"), 2), "--adjudicate classic");
    }
    lab.write("old.toml", "[ending]\nlead = 3");
    assert_has(&lab.stderr("tune old.toml", 2), "--adjudicate classic");
}
