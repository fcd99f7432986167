//! What `analyze` and `review` tell a player.

use crate::lab::{Lab, assert_has};
use serde_json::Value;
use std::collections::BTreeMap;

fn words(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

#[test]
fn analyze_takes_moves_or_a_ply_and_names_its_player() {
    let lab = Lab::new();
    lab.write("games.apgn", "[Variant \"belgian\"]\n[Notation \"Aba-Pro\"]\n\na1b2 a5b5 a2b3 *\n");
    let by_moves = lab.json("analyze belgian a1d4 a5b5 --nodes 3000");
    let by_ply = lab.json("analyze games.apgn 1 --ply 2 --nodes 3000");
    assert!(by_moves["player"] == "learned" && by_moves["explained_by"] == "discovered" && by_ply["played"] == "a2b3");
    assert_eq!([&by_moves["position"], &by_moves["lines"]], [&by_ply["position"], &by_ply["lines"]]);
    assert_ne!(by_moves["position"], lab.json("analyze games.apgn 1 --depth 1")["position"]);
    assert_has(&lab.run("analyze start --game tablut --depth 1"), "Analysed by learned");
    for (line, cause) in [
        ("belgian a1b2 a1b2", "move 2: \"a1b2\" is not legal"),
        ("belgian --ply 2", "--ply is for a game"),
        ("games.apgn", "by its number"),
        ("games.apgn 2", "there is no game 2"),
        ("games.apgn 1 --ply 4", "there is no ply 4"),
    ] {
        assert_has(&lab.stderr(&format!("analyze {line}"), 2), cause);
    }
}

#[test]
fn each_mistake_has_a_line_that_loses_what_is_said_and_those_of_a_file_recur() {
    let lab = Lab::new();
    lab.run("match origin best16 --pairs 2 --depth 1 --plies 60 --adjudicate none --seed 1 --out run");
    lab.write("games.apgn", lab.run("export run"));
    let flags = "--depth 2";
    let all = lab.json(&format!("review games.apgn --name ORIGIN {flags}"));
    assert!(all["reviewer"] == "learned" && all["explained_by"] == "discovered", "{all}");
    let mut losses = BTreeMap::<&str, usize>::new();
    for game in all["games"].as_array().unwrap() {
        let frames = lab.json(&format!("replay games.apgn {}", game["game"]))["frames"].clone();
        let side = words(&game["players"]).iter().position(|&name| name == "origin").unwrap();
        for mistake in game["mistakes"].as_array().unwrap() {
            let ply = mistake["ply"].as_u64().unwrap() as usize;
            assert!(ply > 6 && mistake["side"] == ["Black", "White"][side], "{mistake}");
            let losses_after = |plies: usize, line: &Value| {
                let played = (1..=plies).map(|ply| frames[ply]["move"].as_str().unwrap());
                lab.write(
                    "line.apgn",
                    format!(
                        "[Variant \"belgian\"]\n[Notation \"Aba-Pro\"]\n\n{} *",
                        played.chain(words(line)).collect::<Vec<_>>().join(" ")
                    ),
                );
                lab.json("replay line.apgn 1")["frames"].as_array().unwrap().last().unwrap()["losses"][side].as_u64()
            };
            let loses = losses_after(ply, &mistake["line"]) > losses_after(ply - 1, &mistake["best_line"]);
            assert_eq!(words(&mistake["lost"]).contains(&"loses a marble"), loses, "{mistake}");
            words(&mistake["lost"]).into_iter().for_each(|loss| *losses.entry(loss).or_default() += 1);
            let is_told = |each: &Value| each["points"].as_f64() < Some(0.0) && each["sentence"] != "";
            assert!(mistake["criteria"].as_array().unwrap().iter().all(is_told), "{mistake}");
        }
    }
    assert!(losses.contains_key("loses a marble") && losses.values().any(|&times| times > 1), "{losses:?}");
    for (loss, times) in losses {
        let habit = all["recurring"].as_array().unwrap().iter().find(|habit| habit["what"] == loss);
        assert_eq!(habit.map(|habit| habit["mistakes"].as_array().unwrap().len()), (times > 1).then_some(times));
    }

    let text = lab.run(&format!("review games.apgn {flags}"));
    ["It is punished by", "The mistakes that recur", "by both sides in 4 games"]
        .iter()
        .for_each(|part| assert_has(&text, part));
    lab.write("mine.apgn", lab.read("games.apgn").replacen("\"best16\"", "\"a guest\"", 1));
    assert_eq!(lab.json(&format!("review mine.apgn {flags}"))["recurring"], all["recurring"]);
    assert_has(&lab.stderr("review games.apgn --name orign", 2), "origin");
    assert_has(&lab.stderr("review run", 2), "by its number");
}

#[test]
fn a_won_game_turns_where_the_lasting_lead_begins() {
    let lab = Lab::new();
    lab.run("match best16 texel --pairs 3 --depth 1 --adjudicate none --seed 1 --out run");
    let mut turns = 0;
    for game in 1..=6 {
        let replay = lab.json(&format!("replay run {game}"));
        let result = replay["result"].as_str().unwrap();
        let Some(ply) = replay["turning_point"].as_u64().map(|ply| ply as usize) else { continue };
        let sign = if result.starts_with("1-0") { 1.0 } else { -1.0 };
        let leads =
            |ply: usize| (0..2).all(|side| replay["frames"][ply]["evaluations"][side].as_f64().unwrap() * sign > 0.0);
        assert!(!result.contains("draw") && leads(ply) && (ply == 7 || !leads(ply - 1)), "game {game}");
        turns += 1;
    }
    assert!(turns >= 3);
}
