//! Engines with the habits of real ones, which `tests/data/cases/habits.js` gives them.

use super::{CHESS, scripted_lab};
use crate::lab::{Lab, assert_has, project_file};
use std::os::unix::fs::PermissionsExt;

pub fn with_habit(habit: &str, program: &str) -> String {
    format!("uci:node~{}~{habit}~{program}", project_file("tests/data/cases/habits.js").replace(' ', "~"))
}

fn write_script(lab: &Lab, name: &str, text: &str) {
    lab.write(name, format!("#!/bin/sh\n{text}\n"));
    std::fs::set_permissions(lab.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
#[ignore = "needs node and stockfish"]
fn an_engine_that_knows_only_startpos_plays_from_the_start() {
    let lab = Lab::new();
    for (program, game) in [
        ("$LAB~engine", "--layout standard --plies 30"),
        ("$LAB~engine", "--game tablut --plies 30"),
        ("/usr/games/stockfish", "--game chess --plies 30"),
        ("/usr/games/stockfish", "--game chess960 --layout 518 --plies 30"),
    ] {
        let run = lab
            .json(&format!("match {} uci:{program} {game} --depth 1 --pairs 2", with_habit("startpos-only", program)));
        assert_eq!(run["forfeits"], 0, "{game}");
    }
}

#[test]
#[ignore = "needs node"]
fn a_spin_option_with_decimals_is_sent_decimals_within_its_range() {
    let lab = Lab::new();
    let engine = with_habit("decimal-spin", "$LAB~engine");
    lab.run(&format!("tune --weights {engine} --only Gain --depth 1 --plies 10 --max-pairs 20 --engine-log log"));
    let log = lab.read("log");
    let sent: Vec<f64> =
        log.lines().filter_map(|line| line.split_once("< setoption name Gain value ")?.1.parse().ok()).collect();
    assert!(sent.len() > 10 && sent.iter().all(|value| (0.1..=0.9).contains(value)), "{sent:?}");
    lab.run(&format!("match {engine},Gain=0.25 origin --pairs 1 --depth 1"));
    assert_has(&lab.stderr(&format!("match {engine},Gain=1 origin --pairs 1"), 2), "a number from 0.1 to 0.9");
}

#[test]
#[ignore = "needs node, and is slow"]
fn an_engine_that_loads_for_long_has_not_hung() {
    let run = Lab::new().json(&format!("match {} origin --pairs 1 --depth 1", with_habit("slow-start", "$LAB~engine")));
    assert_eq!(run["forfeits"], 0);
    assert!(run["events"]["engine"].is_null(), "{run}");
}

#[test]
#[ignore = "needs node"]
fn options_that_an_engine_does_not_list_are_sent_on_request() {
    let lab = Lab::new();
    let engine = with_habit("unlisted", "$LAB~engine");
    let settings = "--pairs 3 --depth 1 --seed 1";
    assert_has(&lab.stderr(&format!("match {engine},center=90 origin {settings}"), 2), "unlisted=true");
    let run = lab.json(&format!("match {engine},unlisted=true,center=90 origin,center=90 {settings}"));
    assert_eq!(run["penta"][2], 3);

    // A process that was given such an option cannot play for a player without it.
    let players = format!("{engine},unlisted=true,center=90 {engine},unlisted=true origin");
    lab.run(&format!("rate {players} {settings} --threads 1 --out external"));
    let pairings = lab.status("external")["pairings"].clone();
    assert_eq!(pairings[1]["penta"][2], 3, "{pairings}");

    lab.write("lines.txt", "center,6,0,400,20,0.02");
    lab.run(&format!(
        "tune --weights {engine},unlisted=true --parameters lines.txt --depth 1 --max-pairs 9 --out tuned"
    ));
    assert_has(&lab.run("weights tuned"), "unlisted = true");
}

#[test]
#[ignore = "needs node and toga2"]
fn an_engine_that_ignores_its_limit_is_refused_before_any_game() {
    let lab = Lab::new();
    let engine = with_habit("no-nodes", "$LAB~engine");
    for players in [format!("{engine} origin --nodes 5000"), "uci:toga2 uci:toga2 --game chess".into()] {
        assert_has(&lab.stderr(&format!("match {players} --pairs 1 --out run"), 2), "ignores the node limit");
        assert!(!lab.path("run").exists());
    }
    lab.run(&format!("match {engine} origin --depth 1 --pairs 1"));
}

#[test]
#[ignore = "needs node and stockfish, and is slow"]
fn an_engine_that_always_scores_zero_gets_no_agreed_draws() {
    let engine = with_habit("zero", "/usr/games/stockfish");
    let run =
        Lab::new().json(&format!("match {engine},Hash=1 {engine},Hash=1 --game chess --depth 1 --pairs 130 --seed 1"));
    let draws = &run["adjudication"]["draws"];
    assert_eq!(draws["adjudicated"], 0);
    assert!(draws["overturned"].as_u64() > Some(10), "{draws}");
}

#[test]
fn a_program_is_looked_for_in_its_own_folder_first() {
    let lab = Lab::new();
    for folder in ["build", "conf", "conf/build"] {
        std::fs::create_dir(lab.path(folder)).unwrap();
    }
    for (name, text) in [("bot", "exit"), ("conf/bot", "exit")] {
        write_script(&lab, name, text);
    }
    for name in ["build/bot", "conf/build/bot"] {
        write_script(&lab, name, &format!("exec '{}' engine", crate::lab::PROGRAM));
    }
    for config in ["engines.toml", "conf/engines.toml"] {
        lab.write(config, "[engines.bot]\ncommand = \"./bot\"\ndir = \"build\"");
        lab.run(&format!("match bot origin --config {config} --pairs 1 --depth 1"));
    }
    lab.run("match uci:./bot,dir=build origin --pairs 1 --depth 1");
}

#[test]
fn inf_is_no_clock() {
    let (lab, engine) = scripted_lab();
    lab.run(&format!("match {engine} {engine},tc=inf,depth=2 --tc inf --depth 3 --pairs 1 {CHESS}"));
    assert!(!lab.read("engine.log").contains("wtime"));
    assert_has(&lab.stderr("match origin kaah --tc inf --pairs 1", 2), "no search would end");
    assert_has(&lab.stderr("match origin kaah,tc=inf --pairs 1", 2), "no search would end");
}

#[test]
fn a_null_move_is_the_pass_of_a_game_that_has_one() {
    let lab = crate::own_game::othello_lab();
    let filter = "while read -r line; do [ \"$line\" = 'bestmove pass' ] && line='bestmove 0000'; echo \"$line\"; done";
    write_script(&lab, "bot", &format!("\"$1\" engine | {filter}"));
    let run = lab.json("match uci:./bot~$LAB origin,mobility=50 --depth 1 --pairs 6 --seed 1 --engine-log log");
    assert_has(&lab.read("log"), "bestmove 0000");
    assert_eq!(run["forfeits"], 0);
}

#[test]
fn an_engine_does_not_inherit_the_clusters_token() {
    let lab = Lab::new();
    write_script(&lab, "bot", "env >environment; exec \"$1\" engine");
    let mut command = lab.command("match uci:./bot~$LAB origin --pairs 1 --depth 1");
    assert!(command.env("PENTALAB_NATS_TOKEN", "s3cret").env("OTHER", "kept").output().unwrap().status.success());
    assert_has(&lab.read("environment"), "OTHER=kept");
    assert!(!lab.read("environment").contains("s3cret"));
}
