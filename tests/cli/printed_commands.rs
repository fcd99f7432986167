//! Every command that the lab prints can be pasted into a shell.

use crate::lab::{Lab, PROGRAM};
use std::path::Path;

const CRITERIA: &str = "version 1\ncriterion cramped \"Cramped\" { return count(own & neighbours(enemy) >= 2) }";

/// A command runs to a backtick or to the end of its line.
fn commands_in(text: &str) -> Vec<String> {
    let parts = text.split(['\n', '`']);
    let commands = parts.filter(|part| !part.starts_with("Game "));
    commands.filter_map(|part| Some(part[part.find("pentalab ")?..].to_owned())).collect()
}

/// Runs a line, and then each command that it prints. Returns those.
fn follow(lab: &Lab, line: &str) -> Vec<String> {
    let output = lab.command(line).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{line}: {text}");
    let commands = commands_in(&text);
    assert!(!commands.is_empty(), "{line} printed no command");
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
    for command in &commands {
        // These two would play thousands of games.
        let budget = if command.contains(" test ") || command.contains(" match ") { " --max-pairs 2" } else { "" };
        let mut shell = lab.other_command("sh");
        shell.arg("-c").arg(format!("{command}{budget}")).env("PATH", &path);
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{line} printed `{command}`: {}", String::from_utf8_lossy(&output.stderr));
    }
    commands
}

#[test]
fn those_of_a_tuning_run_work_and_give_that_run_whatever_its_name() {
    for name in ["texel", "a,b", "it's~here", "uci:x"] {
        let lab = Lab::new();
        lab.write("ideas.criteria", CRITERIA);
        let start = "--weights origin,cramped=7 --criteria ideas.criteria";
        follow(&lab, &format!("tune {start} --depth 1 --plies 20 --max-pairs 10 --seed 1 --out {name}"));
        assert!(lab.read("engine.js").contains("criterion cramped"), "{name}");
    }
}

#[test]
fn those_of_a_grown_book_and_of_a_fit_keep_their_player() {
    let lab = Lab::new();
    lab.write("ideas.criteria", CRITERIA);
    lab.run("tune --weights origin,cramped=7 --criteria ideas.criteria --max-pairs 2 --out unchanged");
    lab.run("match kaah origin --depth 1 --pairs 30 --seed 1 --out games");
    for (player, out) in [("origin,cramped=7 --criteria ideas.criteria", "a,b"), ("unchanged", "texel")] {
        follow(&lab, &format!("book grow belgian --weights {player} --nodes 500 --max-positions 3 --out {out}"));
        let engine = lab.read("engine.js");
        assert!(engine.contains("criterion cramped") && engine.contains("book"), "{player}");
        lab.run(&format!("weights origin,book={out},depth=2"));
        follow(&lab, &format!("fit games --weights {player} --only cramped,center"));
    }
}

#[test]
fn those_of_every_other_kind_of_run_work() {
    let lab = Lab::new();
    for line in [
        "match kaah origin --pairs 2 --depth 1 --out a,match",
        "replay a,match 1",
        "match kaah origin --pairs 2 --depth 1 --adjudicate classic",
        "test kaah origin --max-pairs 2 --depth 1",
        "study pawnsEaten --game tablut --depth 1 --plies 30 --max-pairs 200 --seed 1",
        "learn --depth 1 --plies 20 --max-pairs 20",
        "discover --teacher best16 --depth 1 --plies 20 --max-pairs 20",
    ] {
        follow(&lab, line);
    }
}
