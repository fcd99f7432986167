//! A name stands for one player, through every command that takes or gives one.

use crate::lab::{Lab, assert_has, project_file};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

const SHORT: &str = "--max-pairs 2 --plies 4 --adjudicate none --threads 1 --seed 1";
const CRAMPED: &str = "criterion NAME \"Cramped marbles\" { return count(own & neighbours(enemy) >= 2) }\n";

fn id_of(lab: &Lab, player: &str) -> Value {
    lab.json(&format!("match {player} origin --pairs 1 --plies 1 --adjudicate none --threads 1"))["a_id"].clone()
}

/// The command's JSON, or None if it refuses in so many words.
fn unless_refused(lab: &Lab, line: &str, refusal: &str) -> Option<Value> {
    let output = lab.command(&format!("{line} --json")).output().unwrap();
    if output.status.success() {
        return Some(serde_json::from_slice(&output.stdout).unwrap());
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && stderr.contains(refusal), "`{line}`: {stderr}");
    None
}

fn assert_every_command_keeps(lab: &Lab, player: &str, number: usize) {
    let id = id_of(lab, player);
    for format in ["toml", "json"] {
        lab.write("given", lab.run(&format!("weights {player} --format {format}")));
        assert_eq!(id_of(lab, "./given"), id, "{player} as {format}");
    }
    let rated = lab.json(&format!("rate {player} nothing {SHORT}"));
    assert_eq!(rated["ratings"][0]["id"], id, "{player} in rate");
    assert_eq!(lab.json(&format!("test {player} origin {SHORT}"))["a_id"], id, "{player} in test");

    let commands = [
        ("tune --set spsa.schedule=fishtest", ""),
        ("learn --set learn.units=256", ""),
        ("study sumito21", ""),
        ("discover --teacher best16", "has a network"),
    ];
    for (index, (command, refusal)) in commands.into_iter().enumerate() {
        let folder = format!("run{number}-{index}");
        let line = format!("{command} --weights {player} {SHORT} --out {folder}");
        let Some(run) = unless_refused(lab, &line, refusal) else {
            assert!(!refusal.is_empty(), "{line}");
            continue;
        };
        assert_eq!((&run["adoptions"], &run["champion_id"]), (&Value::from(0), &id), "{line}");
        let files = ["", "champion.toml", "champion.network"].map(|name| format!("{folder}/{name}"));
        for file in files.iter().filter(|file| lab.path(file).exists()) {
            assert_eq!(id_of(lab, file), id, "{file} of `{line}`");
        }
    }

    let has_more = ["depth", "nodes", "search"].iter().any(|word| player.contains(word));
    for line in [format!("eval belgian --weights {player}"), format!("discover --teacher {player} {SHORT}")] {
        assert_eq!(unless_refused(lab, &line, "another player").is_none(), has_more, "{line}");
    }
    let has_limit = ["depth", "nodes"].iter().any(|word| player.contains(word));
    let line = format!("analyze belgian --weights {player} --nodes 77");
    assert_eq!(unless_refused(lab, &line, "a limit of its own").is_none(), has_limit, "{line}");
}

fn assert_players_are_kept(count: usize) {
    let lab = Lab::new();
    lab.write("small.network", std::fs::read(project_file("tests/fixtures/v2/small.network")).unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(22);
    let changes = [",depth=1", ",nodes=300", ",search=selective", ",nodes=200,reductions=off", ",billesAmies=3.5", ""];
    let kinds = ["small.network", "texel", "discovered"];
    for (number, kind) in kinds.iter().cycle().take(count).enumerate() {
        let weight = rng.random_range(-500..500) as f64 / 8.0;
        let player = format!("{kind},center={weight}{}", changes.choose(&mut rng).unwrap());
        assert_every_command_keeps(&lab, &player, number);
    }
}

#[test]
#[ignore = "slow"]
fn players_of_each_kind_keep_their_id_or_are_refused() {
    assert_players_are_kept(2);
}

#[test]
#[ignore = "slow"]
fn many_players_keep_their_id_or_are_refused() {
    assert_players_are_kept(18);
}

#[test]
#[ignore = "slow"]
fn learning_trains_criteria_and_positions_count_them() {
    let lab = Lab::new();
    lab.write("ideas", format!("version 1\n{}", CRAMPED.replace("NAME", "cramped")));
    let flags =
        "--criteria ideas --max-pairs 700 --depth 1 --seed 1 --elo1 150 --set learn.styles= --set learn.checks=1";
    let run = lab.json(&format!("learn --weights nothing,sumito32=5 {flags} --set measure.pairs=2 --out run"));
    assert!(run["adoptions"].as_u64() > Some(0), "{run}");
    for (name, first) in [("cramped", 0.0), ("sumito32", 5.0)] {
        assert!(run["champion"][name].as_f64().is_some_and(|weight| weight != first), "{name}: {run}");
    }
    assert!(!lab.path("run/champion.network").exists());
    assert_eq!(lab.json("match run/champion.toml origin --pairs 1 --depth 1")["a_id"], run["champion_id"]);

    // Only a measurement brings these into the run.
    lab.run("measure run --against discovered --pairs 1");
    let positions = lab.run("export run --format positions --terms --phase measure");
    ["cramped", "sumito32", "rammingSafeMarble"]
        .iter()
        .for_each(|name| assert_has(positions.lines().next().unwrap(), name));
}

#[test]
fn a_start_with_its_own_limit_meets_its_opponents_at_that_limit() {
    let lab = Lab::new();
    for command in ["tune", "learn", "discover", "study sumito32"] {
        assert_has(&lab.stderr(&format!("{command} --weights origin,depth=2 --depth 1"), 2), "a limit of its own");
    }
    lab.run(&format!("learn --weights origin,depth=3 {SHORT} --out run"));
    let measured = lab.json("measure run --against best16 --pairs 1")["measured"][0]["b_id"].clone();
    assert_eq!(measured, id_of(&lab, "best16,depth=3"));
}

#[test]
fn a_file_that_the_lab_wrote_is_refused_when_cut_off_and_can_be_edited() {
    let lab = Lab::new();
    lab.write("ideas", format!("version 1\n{}{}", CRAMPED.replace("NAME", "one"), CRAMPED.replace("NAME", "two")));
    lab.run(&format!("learn --weights learned,one=3 --criteria ideas {SHORT} --out run"));
    let uses = [
        ("champion.toml", "eval belgian --weights ./cut"),
        ("config.toml", "learn ./cut"),
        ("run.criteria", "criteria --criteria ./cut"),
    ];
    for (name, line) in uses {
        let whole = lab.read(&format!("run/{name}"));
        let line_ends = whole.trim_end().match_indices('\n').map(|(end, _)| end + 1);
        for end in line_ends.step_by(3).chain([1, 20, whole.len() - 3]).filter(|&end| end > 1 || name != "run.criteria")
        {
            lab.write("cut", &whole[..end]);
            assert_has(&lab.stderr(line, 2), "is incomplete");
        }
    }
    let edited = lab.read("run/champion.toml").replace("one = 3.0", "one = 4").replace('\n', "\r\n") + "depth = 1\r\n";
    lab.write("edited", edited);
    assert_eq!(id_of(&lab, "./edited"), id_of(&lab, "run/champion.toml,one=4,depth=1"));
}

#[test]
fn a_run_that_adopted_nothing_is_named_for_what_it_is() {
    let lab = Lab::new();
    lab.run(&format!("learn {SHORT} --out run"));
    assert_has(&lab.run("weights run"), "run (still origin)");
    assert_has(&lab.stderr("weights run --format json", 0), "adopted nothing");
    assert_eq!(lab.json(&format!("rate run texel --anchor run {SHORT}"))["anchor"], "run (still origin)");
    assert_has(&lab.stderr("rate run origin", 2), "run (still origin) and origin are the same player");
}

#[test]
#[ignore = "slow"]
fn a_study_hands_over_the_players_that_it_measured_and_sees_through_copies() {
    let lab = Lab::new();
    let listed = lab.json("criteria");
    let library = listed["criteria"].as_array().unwrap().iter().find(|each| each["name"] == "sumito32").unwrap();
    let copy = library["source"].as_str().unwrap().replace("sumito32", "mine");
    let doubled = CRAMPED.replace("NAME", "doubled").replace("return", "return 2 *");
    lab.write("ideas", format!("version 1\n{}{doubled}{copy}", CRAMPED.replace("NAME", "cramped")));
    let run = lab.json("study --criteria ideas --weights texel --max-pairs 400 --depth 1 --seed 1 --out run");
    let finding = |name: &str| run["findings"].as_array().unwrap().iter().find(|each| each["name"] == name).unwrap();
    assert_eq!([&finding("doubled")["finding"], &finding("doubled")["repeats"]], ["adds nothing", "cramped"]);
    assert!(finding("doubled")["pairs"] == 0 && run["champion"]["doubled"].is_null());
    assert_eq!(finding("mine")["repeats"], "sumito32");

    let cramped = finding("cramped");
    let [player, base] = ["player", "base"].map(|key| format!("run/{}", cramped[key].as_str().unwrap()));
    let again = lab.json(&format!("match {player} {base} --pairs 1 --depth 1"));
    assert_eq!([&again["a_id"], &again["b_id"]], [&cramped["player_id"], &cramped["base_id"]]);
    assert_eq!(lab.json(&format!("weights {player}"))["cramped"], cramped["weight"]);
    assert_has(&lab.run("status run"), "pentalab match run/players/with-");
}

#[test]
fn settings_that_would_do_nothing_are_refused() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 1 --depth 1 --out run");
    for (line, cause) in [
        ("discover --teacher learned,depth=6", "drop or change the limit"),
        ("review run 1 --weights best16,depth=1 --depth 3", "a limit of its own"),
        ("weights best16,search=plain --format js", "the settings of the search"),
        ("match kaah,depth=1 origin,depth=1 --depth 3 --pairs 1", "depth 3 would have no effect"),
        ("tune --set cluster.recheck=0.5", "no --cluster"),
        ("test kaah origin --set faults.policy=replay", "no external engine"),
        ("test kaah origin --time-margin 50", "no external engine"),
        ("test uci:$LAB~engine origin --time-margin 50", "has a clock"),
    ] {
        assert_has(&lab.stderr(line, 2), cause);
    }
}
