//! The corners of the UCI text, with the lab at either end.

use super::{CHESS, scripted_lab};
use crate::lab::{Lab, assert_has};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

#[test]
fn a_second_bestmove_does_not_answer_the_next_search() {
    let (lab, engine) = scripted_lab();
    let run = lab.json(&format!("match {engine},Fault=twice,After=0 {engine} --pairs 1 --nodes 9 {CHESS}"));
    assert!(run["results"]["draws"] == 2 && run["forfeits"] == 0, "{run}");
}

#[test]
fn unknown_words_before_an_engines_answers_are_skipped() {
    let (lab, engine) = scripted_lab();
    lab.run(&format!("match {engine}~joho,Hash=2 {engine} --pairs 1 --nodes 9 {CHESS} --out run"));
    let pgn = lab.run("export run --format standard --comments");
    assert_eq!(pgn.matches("[Ending \"repetition\"]").count(), 2);
    assert_eq!(pgn.matches("[White \"Scripted 1.0").count(), 2);
    assert_eq!(pgn.matches("{+0.20/1 ").count(), 16);
}

#[test]
#[ignore = "slow"]
fn keywords_may_stand_in_an_options_name_and_values() {
    for value in ["min", "max", "default", "by~default"] {
        let (lab, engine) = scripted_lab();
        lab.run(&format!("match {engine},Search~type={value} {engine} --pairs 1 --nodes 9 {CHESS}"));
        assert_has(&lab.read("engine.log"), &format!("setoption name Search type value {}\n", value.replace('~', " ")));
    }
}

#[test]
fn a_button_is_pressed_before_every_game_and_the_trial() {
    for (button, presses) in [("Clear~Hash", 5), ("clear~hash=true", 5), ("Clear~Hash=false", 0)] {
        let (lab, engine) = scripted_lab();
        lab.run(&format!("match {engine},{button} {engine} --pairs 2 --tc 60 {CHESS}"));
        let heard = lab.read("engine.log");
        let options: Vec<&str> = heard.lines().filter(|line| line.starts_with("setoption")).collect();
        assert_eq!(options, vec!["setoption name Clear Hash"; presses]);
    }
    let (lab, engine) = scripted_lab();
    assert_has(&lab.stderr(&format!("match {engine},Clear~Hash=3 {engine} --pairs 1 {CHESS}"), 2), "is a button");
}

/// `pentalab engine`, and the moves that it answers with.
struct OwnEngine {
    child: Child,
    moves: Receiver<String>,
}

impl OwnEngine {
    fn start(lab: &Lab) -> OwnEngine {
        let mut child = lab.command("engine").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, moves) = channel();
        let mut answers = lines.filter_map(|line| line.strip_prefix("bestmove ").map(String::from));
        std::thread::spawn(move || answers.try_for_each(|answer| sender.send(answer)));
        OwnEngine { child, moves }
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.moves.recv_timeout(Duration::from_secs(120)).unwrap()
    }
}

impl Drop for OwnEngine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn the_labs_own_engine_searches_only_the_moves_named() {
    let lab = Lab::new();
    let mut engine = OwnEngine::start(&lab);
    for limit in ["depth 1", "depth 2", "depth 3", "nodes 3000"] {
        let best = engine.ask(&format!("go {limit}"));
        assert_ne!(best, "c3c2");
        assert_eq!(engine.ask(&format!("go searchmoves c3c2 {limit}")), "c3c2");
        if limit.starts_with("depth") {
            assert_eq!(engine.ask(&format!("go {limit} searchmoves c3c2 e5e6 {best}")), best);
        }
    }
}

#[test]
fn the_labs_own_engine_holds_a_pondering_answer_until_it_is_released() {
    let lab = Lab::new();
    let mut engine = OwnEngine::start(&lab);
    let best = engine.ask("go depth 1");
    for release in ["ponderhit", "stop", "quit"] {
        engine.send("go ponder depth 1");
        assert!(engine.moves.recv_timeout(Duration::from_millis(400)).is_err(), "it answered before {release}");
        assert_eq!(engine.ask(release), best);
    }
}
