//! What a run finds out about an external engine before its first game.

use super::adapter::write_engine;
use crate::lab::{Lab, assert_has};

const OWN: &str = "uci:$LAB~engine";

/// The command that a run advises, as a line for the lab, which must then find nothing hopeless.
fn follow_advice(lab: &Lab, line: &str) -> String {
    let log = lab.stderr(line, 0);
    assert_has(&log, "budget: a pair at depth 1 takes about");
    let advised = log.lines().find_map(|line| line.split_once("This would work: ")).expect(&log).1;
    let words = shlex::split(advised).unwrap();
    let advised: Vec<String> = words[1..].iter().map(|word| word.replace(' ', "~")).collect();
    let running = lab.spawn(&format!("{} --out advised", advised.join(" ")));
    crate::lab::wait_until("the run has begun", || running.log().contains("budget: "));
    assert!(!lab.status("advised")["warnings"].to_string().contains("little hope"), "{}", running.log());
    drop(running);
    std::fs::remove_dir_all(lab.path("advised")).unwrap();
    advised.join(" ")
}

#[test]
fn a_hopeless_plan_is_said_to_be_so_with_a_command_that_is_not() {
    let lab = Lab::new();
    let common = "--depth 1 --plies 12 --set measure.pairs=2";
    let tune = format!("tune --weights {OWN} --only center {common}");
    for (line, advice) in [
        (format!("{tune} --teacher none --max-pairs 30 --out first"), "--max-pairs 30 --teacher learned"),
        (format!("{tune} --teacher=none --max-pairs=3"), "pairs=2 --teacher learned --max-pairs 24"),
        (format!("tune --weights {OWN} --only late_moves {common} --max-pairs 3"), "--max-pairs 1000"),
        (format!("test {OWN} origin --depth 1 --plies 12 --max-pairs 16"), "--max-pairs 16 --elo1 120"),
    ] {
        assert_has(&follow_advice(&lab, &line), advice);
    }
    assert_has(&lab.run("status first"), "tuning by games alone needs about 1000 pairs, and the budget buys 30");
}

#[test]
fn each_option_that_changes_nothing_is_named() {
    let lab = Lab::new();
    let tune = format!("tune --weights {OWN} --depth 1 --plies 8 --max-pairs 2 --seed 1");
    let warnings = lab.json(&format!("{tune} --only center,scGain,menace,late_moves"))["warnings"].to_string();
    assert_has(&warnings, "trial positions changed with late_moves;");
    let run = lab.json(&format!("{tune} --only late_moves"));
    assert_has(&run["warnings"].to_string(), "there is no fit");
    assert!(run["teacher"].is_null());
}

#[test]
fn the_pace_under_a_clock_follows_from_it() {
    let (lab, engine) = super::scripted_lab();
    let log = lab.stderr(&format!("match {engine} {engine} --tc 65+1 --for 8h --pairs 1 {}", super::CHESS), 0);
    // Two games of 130 plies, at 2 s a move.
    assert_has(&log, "takes about 9m, so the budget of 1 pair takes about 9m on 1 thread");
}

#[test]
#[ignore = "needs node"]
fn options_that_are_read_once_or_cached_are_tuned_as_any_other() {
    let lab = Lab::new();
    let reads_once = "let first;
        const fixed = (call) => (request) => call({ ...request, values: (first ??= request.values) });
        module.exports = { ...small, search: fixed(small.search), evaluate: fixed(small.evaluate) };";
    let caches = "const seen = new Map();
        const evaluate = (request) => {
          const key = request.board.position + request.side;
          return seen.get(key) ?? seen.set(key, small.evaluate(request)).get(key);
        };
        module.exports = { ...small, evaluate };";
    let mut fits = Vec::new();
    for (name, source) in [("live", "module.exports = small;"), ("once", reads_once), ("caches", caches)] {
        let engine = write_engine(&lab, &format!("{name}.js"), source);
        let log = lab.stderr(
            &format!(
                "tune --weights {engine} --only center,edge --depth 1 --plies 4 --max-pairs 24 --seed 1 --out {name}"
            ),
            0,
        );
        assert_eq!(log.contains("so it is restarted"), name != "live", "{log}");
        let sql = "SELECT json ->> '$.matchup.players[0].engine.external.options.center' FROM phases WHERE json ->> 'role' = 'check'";
        let center: String = lab.store(name).query_row(sql, [], |row| row.get(0)).unwrap();
        assert!(center.parse::<f64>().unwrap() > 10.0, "{name}: {center}");
        fits.push(center);
    }
    assert_eq!(fits[1], fits[2]);

    // No process plays for two players, whatever a seat met before.
    let [once, live] = ["once.js", "live.js"].map(super::adapter::adapted);
    let [first, second] = [once, live].map(|engine| {
        let run = lab.json(&format!(
            "rate {engine},center=90 {engine},center=9 {engine} --depth 1 --plies 20 --pairs 2 --threads 1 --seed 1"
        ));
        let games = lab.games(run["run"].as_str().unwrap());
        games.into_iter().filter(|line| !line.starts_with('[')).collect::<Vec<_>>()
    });
    assert_eq!(first, second);
}

#[test]
#[ignore = "needs toga2"]
fn one_option_is_held_if_only_their_ratios_matter() {
    let lab = Lab::new();
    let tune = "tune --game chess --weights uci:toga2,Hash=4,Material=60 --depth 1 --max-pairs 2 --seed 1";
    let rest = "Piece~Activity,Piece~Square~Activity,Pawn~Structure,Passed~Pawns";
    let log = lab.stderr(&format!("{tune} --only Material,King~Safety,{rest} --out all"), 0);
    assert_has(&log, "Material is held");
    assert_has(&log, "so it is restarted");
    assert!(!lab.read("all/weights.csv").contains("Material"));
    assert!(!lab.stderr(&format!("{tune} --only Material,King~Safety"), 0).contains("is held"));
}

#[test]
#[ignore = "needs node, and is slow"]
fn a_fit_is_tested_at_a_lower_limit_if_the_budget_cannot_pay_for_its_own() {
    let lab = Lab::new();
    let source = "const search = async (request) => {
          if (request.limit.depth > 2) await new Promise((resolve) => setTimeout(resolve, 1000));
          return small.search({ ...request, limit: { depth: 1 } });
        };
        module.exports = { ...small, search };";
    let engine = write_engine(&lab, "slow.js", source);
    let running =
        lab.spawn(&format!("tune --weights {engine},depth=3 --only center --for 60s --threads 2 --seed 1 --out run"));
    crate::lab::wait_until("the fit is being tested", || {
        lab.status("run")["phase"] == "check" || running.log().contains("check ")
    });
    assert_has(&running.log(), "so a fit is tested at depth 2");
    crate::lab::wait_until("it is adopted", || lab.status("run")["adoptions"] == 1);
    assert_has(&lab.run("weights run"), "depth = 3");
}

#[test]
#[ignore = "needs node"]
fn an_engine_that_ignores_the_position_is_told_what_is_wrong() {
    let engine = super::habits::with_habit("startpos-only", "$LAB~engine");
    let log = Lab::new().stderr(&format!("match {engine} origin --layout belgian --depth 1 --pairs 50 --seed 1"), 1);
    assert_has(&log, "may ignore `position fen`, which only the layout standard does not need");
}

#[test]
#[ignore = "needs node, and is slow"]
fn a_slow_engine_is_not_taken_to_hang_when_one_move_takes_longer() {
    let lab = Lab::new();
    // Its moves take half the timeout in the trial, and one later move takes twice the timeout.
    let source = "const fs = require('node:fs');
        const isTrial = !fs.existsSync('tried');
        let moves = 0;
        const search = async (request) => {
          if (++moves === 3) fs.writeFileSync('tried', '');
          await new Promise((resolve) => setTimeout(resolve, isTrial ? 500 : moves === 1 ? 2000 : 0));
          return small.search(request);
        };
        module.exports = { search, options: small.options };";
    let engine = write_engine(&lab, "slow.js", source);
    let run =
        lab.json(&format!("match {engine} origin --depth 1 --plies 200 --pairs 1 --set faults.timeout=1s --seed 1"));
    assert!(lab.path("tried").exists());
    assert_eq!(run["forfeits"], 0);
}
