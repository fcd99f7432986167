//! `examples/adapter.js`, with the small engine beside it and with engines that are made from that.

use crate::lab::{Lab, assert_has, project_file};

pub fn adapted(file: &str) -> String {
    format!("uci:node~{}~{}", project_file("examples/adapter.js"), file).replace(' ', "~")
}

/// `source` defines a module, and knows the small engine as `small`.
pub fn write_engine(lab: &Lab, file: &str, source: &str) -> String {
    lab.write(file, format!("const small = require({:?});\n{source}", project_file("examples/small-engine.js")));
    adapted(file)
}

#[test]
#[ignore = "needs node"]
fn an_engine_is_fitted_through_the_adapter_and_its_champion_is_stronger() {
    let lab = Lab::new();
    let engine = adapted(&project_file("examples/small-engine.js"));
    let run = lab.json(&format!(
        "tune --weights {engine} --only center,friends,edge --depth 1 --max-pairs 20 --set measure.opponents= --seed 1 --out run"
    ));
    assert!(lab.read("run/tests.csv").lines().nth(1).unwrap().contains("accepted"), "{run}");
    assert_eq!(run["champion"]["edge"].as_f64().unwrap().fract(), 0.0);
    let gain = lab.json(&format!("match {engine},weights=run {engine} --depth 1 --pairs 10 --seed 2"));
    assert!(gain["elo_low"].as_f64() > Some(0.0), "{gain}");
    for limit in ["--depth 2", "--nodes 500", "--movetime 5", "--tc 20+0.01"] {
        let run = lab.json(&format!("match {engine} origin,depth=1 {limit} --plies 16 --pairs 1"));
        assert_eq!(run["forfeits"], 0, "{limit}");
        assert!(run["engines"][0]["depth"].as_f64() >= Some(1.0), "{run}");
    }
}

#[test]
#[ignore = "needs node"]
fn an_engine_gets_the_positions_since_the_last_capture_in_every_game() {
    let lab = Lab::new();
    let source = r#"import assert from "node:assert";
        let last = null;
        export const newGame = () => (last = null);
        export async function search({ board, history }) {
          if (last !== null && JSON.stringify(last.lost) !== JSON.stringify(board.lost)) assert.ok(history.length <= 1);
          else if (last !== null) assert.deepEqual(history.findLast(({ position }) => position === last.position).cells, last.cells);
          if (history.length > 0) assert.notEqual(history.at(-1).turn, board.turn);
          last = board;
          const { from, to } = board.moves.find(({ takes }) => takes.length > 0) ?? board.moves[(7 * history.length) % board.moves.length];
          return { move: { from: from.reverse(), to } };
        }"#;
    lab.write("checking.mjs", source);
    let engine = adapted("checking.mjs");
    for (game, opponent) in [("abalone", "origin"), ("tablut", "origin"), ("chess", engine.as_str())] {
        let run = lab.json(&format!("match {engine} {opponent} --game {game} --depth 1 --pairs 2 --plies 80 --seed 1"));
        assert_eq!(run["forfeits"], 0, "{run}");
        assert_has(&run["warnings"].to_string(), "gave no scores");
    }
}

#[test]
#[ignore = "needs node"]
fn an_engines_own_error_reaches_the_user() {
    let lab = Lab::new();
    let lost =
        write_engine(&lab, "lost.js", "module.exports = { search: () => ({ move: { from: ['e5'], to: ['a1'] } }) };");
    assert_has(&lab.stderr(&format!("match {lost} origin --pairs 1"), 1), "the move from e5 to a1 is not legal");
    let empty = write_engine(&lab, "empty.js", "");
    assert_has(&lab.stderr(&format!("match {empty} origin --pairs 1"), 2), "exports no function");
}
