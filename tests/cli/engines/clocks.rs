//! Clocks, as the rules of chess and the usual runners keep them.

use super::{CHESS, scripted_lab};
use crate::lab::{Lab, assert_has};

/// The ending and the result of each game of `run`.
fn endings(lab: &Lab) -> Vec<String> {
    let games = lab.json("games run")["games"].clone();
    let describe = |game: &serde_json::Value| ["ending", "result"].map(|key| game[key].as_str().unwrap()).join(" ");
    games.as_array().unwrap().iter().map(describe).collect()
}

/// Of the last process to start, as the first ones play the trial.
fn first_search(lab: &Lab) -> String {
    lab.read("engine.log").rsplit_once("\nuci\n").unwrap().1.lines().find(|line| line.starts_with("go")).unwrap().into()
}

#[test]
#[ignore = "slow"]
fn running_out_of_time_draws_against_a_side_that_cannot_mate() {
    let check = |board: &str, result: &str| {
        let (lab, engine) = scripted_lab();
        let slow = format!("{engine},Fault=slow,After=0");
        lab.write("start.epd", format!("{board} w - - 0 1"));
        let line = format!("match {slow} {slow} --game chess --openings start.epd --pairs 1 --tc 0.1 --threads 1");
        lab.run(&format!("{line} --set faults.share=1 --out run"));
        assert_eq!(endings(&lab), [format!("time {result}"), format!("time {result}")], "{board}");
        assert_eq!(lab.json("verify run")["faults"], 0);
    };
    std::thread::scope(|scope| {
        for (board, result) in [
            ("4k3/8/8/8/8/8/8/R3K3", "1/2-1/2"),
            ("4kb2/8/8/8/8/8/8/R3K3", "1/2-1/2"),
            ("4kn2/8/8/8/8/8/8/Q3K3", "1/2-1/2"),
            ("4kn2/8/8/8/8/8/8/R3K3", "0-1"),
            ("4kb2/8/8/8/8/8/P7/4K3", "0-1"),
            ("4k3/7p/8/8/8/8/8/R3K3", "0-1"),
        ] {
            scope.spawn(move || check(board, result));
        }
    });
}

#[test]
#[ignore = "slow"]
fn a_move_that_never_comes_is_a_loss_on_time_and_is_not_played_again() {
    let (lab, engine) = scripted_lab();
    let players = format!("{engine},Fault=hang,Once=true {engine}");
    lab.run(&format!("match {players} --pairs 1 --tc 2 {CHESS} --set faults.policy=replay --out run"));
    assert_eq!(endings(&lab), ["time 0-1", "repetition 1/2-1/2"]);
    assert_has(&lab.run("export run --format standard"), "[Termination \"time forfeit\"]");
}

#[test]
fn an_increment_alone_is_a_clock_and_the_first_move_has_it() {
    let (lab, engine) = scripted_lab();
    lab.run(&format!("match {engine} {engine} --pairs 1 --tc 0+30 {CHESS} --out run"));
    assert_eq!(first_search(&lab), "go wtime 30000 winc 30000 btime 30000 binc 30000");
    assert_has(&lab.run("export run --format standard"), "[TimeControl \"0+30\"]");
    assert_eq!(lab.json("match texel origin --pairs 1 --plies 10 --tc 0+0.01")["pairs"], 1);
}

#[test]
fn an_opponent_without_a_clock_is_given_no_time() {
    let (lab, engine) = scripted_lab();
    lab.run(&format!("match {engine},tc=60+1 {engine} --pairs 1 --nodes 9 {CHESS}"));
    assert_has(&lab.read("engine.log"), "\ngo wtime 61000 winc 1000\n");
    assert_has(&lab.read("engine.log"), "\ngo btime 61000 binc 1000\n");
}
