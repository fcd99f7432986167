//! `review`, and the way from a game to the other of its pair.

use crate::lab::{Lab, assert_has};
use serde_json::Value;

/// A game of two even players, in which the move at `ply` is the worst of all, and the rest are theirs again.
fn game_with_blunder(lab: &Lab, seed: u64, ply: usize) -> String {
    lab.run(&format!("match best16 best16 --pairs 1 --depth 3 --adjudicate none --seed {seed} --out first{seed}"));
    let frames = |source: &str| lab.json(&format!("replay {source} 1"))["frames"].as_array().unwrap().clone();
    let text = |frame: &Value, key: &str| frame[key].as_str().unwrap().to_owned();
    let before = frames(&format!("first{seed}"));
    let analysis = lab.json(&format!(
        "analyze {} --weights best16 --depth 3 --lines 200",
        text(&before[ply - 1], "position").replace(' ', "~")
    ));
    let mut moves: Vec<String> = before[1..ply].iter().map(|frame| text(frame, "move")).collect();
    moves.push(text(analysis["lines"].as_array().unwrap().last().unwrap(), "move"));
    let file = |moves: &[String]| format!("[Variant \"belgian\"]\n[Notation \"Aba-Pro\"]\n\n{} *\n", moves.join(" "));
    lab.write("start.apgn", file(&moves));
    let position = text(frames("start.apgn").last().unwrap(), "position").replace(' ', "~");
    let flags = "--pairs 1 --depth 3 --adjudicate none --set opening.plies=0 --set opening.balance=0 --plies 20";
    lab.run(&format!("match best16 best16 --layout {position} {flags} --out second{seed}"));
    moves.extend(frames(&format!("second{seed}"))[1..].iter().map(|frame| text(frame, "move")));
    // The first six plies are random, so the file begins after them.
    lab.run(&format!(
        "match best16 best16 --layout {} {flags} --out start{seed}",
        text(&before[6], "position").replace(' ', "~")
    ));
    let exported = lab.run(&format!("export start{seed} --limit 1"));
    let tags = exported
        .lines()
        .filter(|line| line.starts_with('[') && !line.starts_with("[Result") && !line.starts_with("[Plies"));
    format!("{}\n\n{} *\n", tags.collect::<Vec<_>>().join("\n"), moves[6..].join(" "))
}

#[test]
fn a_planted_blunder_is_the_turning_point() {
    let lab = Lab::new();
    for (seed, ply) in [(1, 21), (2, 26), (3, 31)] {
        lab.write("game.apgn", game_with_blunder(&lab, seed, ply));
        let review = lab.json("review game.apgn 1 --weights best16 --depth 4");
        assert_eq!(review["turning_point"], ply - 6, "seed {seed}");
        let worst = &review["moves"][ply - 7];
        assert!(worst["best"] != worst["move"] && worst["best_score"].as_f64() > worst["score"].as_f64(), "{worst}");
        assert!(worst["mark"].is_string() && !worst["terms"].as_array().unwrap().is_empty(), "{worst}");
    }
}

#[test]
fn the_other_game_is_one_step_away_and_no_page_replaces_a_report() {
    let lab = Lab::new();
    lab.run("match texel origin --pairs 2 --depth 1 --seed 1 --out run");
    assert_has(&lab.run("replay run 4"), "pentalab replay run 3");
    assert_has(&lab.run("review run 3 --depth 1"), "pentalab review run 4");
    assert_eq!(lab.json("games run")["games"][0]["other_game"], 2);
    assert_has(&lab.run("replay run 1"), "by texel (Black)");
    for command in ["replay run 1", "review run 1 --depth 1"] {
        lab.run(&format!("{command} --html game.html"));
        assert_has(&lab.read("game.html"), "\"id\":2");
        assert_has(&lab.stderr(&format!("{command} --html run/report.html"), 2), "choose another name");
    }
    let piped = lab.json("review run 1 --depth 1 --weights uci:$LAB~engine~--weights~texel");
    let moves = |review: &Value| {
        review["moves"].as_array().unwrap().iter().map(|each| each["best"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(moves(&piped), moves(&lab.json("review run 1 --depth 1 --weights texel")));
    lab.write("game.pgn", "[Event \"?\"]\n1. e4 *");
    assert_has(&lab.stderr("review game.pgn 1", 2), "--weights uci:PATH");
    assert_has(&lab.stderr("review run 5", 2), "there is no game 5");
}

#[test]
fn a_learned_consensus_keeps_the_thresholds_that_both_scores_passed() {
    let lab = Lab::new();
    lab.run("match texel kaah --pairs 700 --depth 1 --seed 1 --out run");
    let games = lab.json("games run --ending consensus --limit 8")["games"].clone();
    assert_eq!(games.as_array().unwrap().len(), 8);
    for game in games.as_array().unwrap() {
        let replay = lab.json(&format!("replay run {}", game["id"]));
        let sign = if game["result"] == "1-0" { 1.0 } else { -1.0 };
        let said = replay["verdict"].as_str().unwrap().split("Black: ").nth(1).unwrap().split(", ");
        for (said, threshold) in said.zip(replay["thresholds"].as_array().unwrap()) {
            let score: f64 = said.split(' ').next().unwrap().parse().unwrap();
            assert!(
                (0.0..=sign * score + 1.0).contains(&(sign * threshold[0].as_f64().unwrap())),
                "{said}: {threshold}"
            );
        }
        assert!(replay["thresholds"].as_array().unwrap().len() == 2 && replay["fired_ply"] == game["plies"]);
    }
}

#[test]
fn a_third_occurrence_is_a_draw_unless_the_game_went_on() {
    let lab = Lab::new();
    let to_and_fro = "c3d4 c5d5 d4c3 d5c5 ".repeat(2);
    let score_at_the_repetition = |sequel: &str| {
        lab.write("game.apgn", format!("[Variant \"belgian\"]\n[Notation \"Aba-Pro\"]\n\n{to_and_fro}{sequel} *\n"));
        lab.json("review game.apgn 1 --depth 1 --weights best16")["moves"][7]["score"].as_f64().unwrap()
    };
    assert_eq!(score_at_the_repetition(""), 0.0);
    assert_ne!(score_at_the_repetition("c3d4"), 0.0);
}
