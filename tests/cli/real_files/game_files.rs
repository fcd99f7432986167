//! Games as other programs write them, and the lab's games as other programs read them.

use crate::lab::{Lab, assert_has, project_file};
use serde_json::json;

fn case(name: &str) -> String {
    std::fs::read_to_string(project_file(&format!("tests/data/cases/{name}"))).unwrap()
}

/// A lab with `text` in the file `games`, which holds this many games and plies without a fault.
#[track_caller]
fn lab_with(text: &str, games: usize, plies: usize) -> Lab {
    let lab = Lab::new();
    lab.write("games", text);
    let found = lab.json("verify games");
    assert_eq!([&found["games"], &found["plies"]], [games, plies], "{text}");
    lab
}

#[track_caller]
fn assert_results(lab: &Lab, results: &[&str]) {
    for (result, game) in results.iter().zip(1..) {
        assert_has(&lab.run(&format!("replay games {game}")), &format!("Result: {result}"));
    }
}

#[test]
fn abalassemblys_history_gives_its_layouts_players_and_winners() {
    assert_results(&lab_with(&case("history.txt"), 2, 8), &["1-0 (Black", "0-1 (White"]);
    let more = "# Standard · Nulle · Ann vs Bo\r\n1.a1b2 i9h8\r\n\r\n# 2026-02-03 · German Daisy · Blanc gagne (temps)\r\n1.b1c2";
    let lab = lab_with(more, 2, 3);
    assert_results(&lab, &["1/2-1/2", "0-1"]);
    assert_has(&lab.run("replay games 1"), "Ann");
    for (old, new, fault) in [("Standard", "Moon", "\"Moon\" is no known layout"), ("Blanc gagne", "Perdu", "Perdu")] {
        lab.write("games", more.replace(old, new));
        assert_has(&lab.stderr("verify games", 1), fault);
    }
}

#[test]
fn scanned_games_are_read_alone_or_in_a_list_and_a_fault_spoils_only_its_own() {
    let lab = lab_with(&case("scanned-games.json"), 1, 2);
    assert_eq!(lab.json("book build games --out scanned.book")["moves"], 2);
    let list: serde_json::Value = serde_json::from_str(&case("scanned-games.json")).unwrap();
    let mut game = list["games"][0].clone();
    game["startColor"] = "white".into();
    game["seq"] = "1.A5B5 A1B2".into();
    lab_with(&json!({"format": "abalassembly-scanned-game-v1", "game": game}).to_string(), 1, 2);
    lab.write("games", json!({"format": list["format"], "games": [{"black": "a"}, game]}).to_string());
    let faults = lab.stderr("verify games", 1);
    assert!(faults.contains("game 1") && faults.contains("`seq`") && !faults.contains("game 2"), "{faults}");
}

#[test]
fn a_push_may_be_written_up_to_where_its_last_marble_lands() {
    let landing = case("push-to-landing.apgn");
    let replay = |text: &str| lab_with(text, 1, 5).run("replay games 1 --notation nacre");
    assert_eq!(replay(&landing), replay(&landing.replace("b3e6", "b3d5")));
    assert_has(&replay(&landing), "b3d5");
    // Three push two, and the last of those falls off at e9.
    let ejection = "[Notation \"Nacre\"]\n[Position \"w4/6/7/8/4bbbww/8/7/6/5 b\"]\n1. e5e9 *";
    assert_has(&lab_with(ejection, 1, 1).run("replay games 1 --notation nacre"), "e5e8");
}

#[test]
fn results_are_read_with_spaces_and_decimals_and_never_silently_dropped() {
    let spaced = case("spaced-results.pgn");
    for (win, draw) in [("1 - 0", "0.5 - 0.5"), ("1 – 0", "½ - ½"), ("1 -0", "1/2- 1/2"), ("1.0 : 0.0", "0,5-0,5")]
    {
        let text = spaced.replace("1 - 0", win).replace("0.5 - 0.5", draw);
        assert_results(&lab_with(&text, 2, 4), &["1-0", "1/2-1/2"]);
    }
    let lab = lab_with("1. e4 e5 0 - 1", 1, 2);
    assert_results(&lab, &["0-1"]);
    lab.write("games", "[Result \"White won\"]\n1. e4 e5");
    assert_has(&lab.stderr("verify games", 1), "the Result tag says White won");
}

#[test]
fn a_reply_numbered_one_is_told_from_another_games_first_move() {
    lab_with(&case("black-repeats-number.pgn"), 1, 3);
    lab_with("1. e4\n1. e5\n2. Nf3\n2. Nc6\n1. d4\n1. d5", 2, 6);
    lab_with("1. e4\n1. d4\n1. c4 e5", 3, 4);
    lab_with("1. a1b2\n1. a5b5\n1. i9h8", 2, 3);
}

#[test]
fn moves_without_tags_tell_their_game_layout_and_notation() {
    let tagged = |layout: &str, notation: &str, moves: &str| {
        format!("[Variant \"{layout}\"]\n[Notation \"{notation}\"]\n{moves}")
    };
    for (moves, layout, notation, plies) in [
        (case("bare-moves.txt").as_str(), "belgian", "Aba-Pro", 4),
        ("1.A1B2 A5B5", "belgian", "Aba-Pro", 2),
        ("a1d4 i5f5 a2c4", "belgian", "Nacre", 3),
        ("1. a1b2 i9h8 2. a5b5", "standard", "Aba-Pro", 3),
    ] {
        let replay = |text: &str| lab_with(text, 1, plies).run("replay games 1");
        assert_eq!(replay(moves), replay(&tagged(layout, notation, moves)));
    }
    assert_has(&lab_with("1. e2e4 e7e5", 1, 2).run("replay games 1"), "White plays e4");

    // The first line can be played from either layout, so the rest of its file decides.
    for (text, layout) in [("1. a1b2 i5h5\n1. i9h8 i6h6", "belgian"), ("1. a1b2 i5h5\n1. a5b5 i7h7", "standard")] {
        let lab = lab_with(text, 2, 4);
        lab.run("match origin texel --openings games --pairs 2 --depth 1 --out run");
        assert_eq!(lab.run("export run").matches(&format!("[Variant \"{layout}\"]")).count(), 4);
    }
}

#[test]
fn games_start_from_accelium_and_the_clearing() {
    for (layout, moves) in [("accelium", "1. a1b2 g7f6 2. a5c5b6 f6e6"), ("the_clearing", "1. a2b2 a1a2 2. b1b2 a3b4")]
    {
        let lab = lab_with(&format!("[Variant \"{layout}\"]\n[Notation \"Aba-Pro\"]\n{moves}"), 1, 4);
        lab.run(&format!("match origin texel --layout {layout} --pairs 1 --depth 1 --out run"));
        assert_has(&lab.run("export run"), &format!("[Variant \"{layout}\"]"));
    }
}

#[test]
fn a_standard_export_gives_whites_score_first_and_reads_back_with_the_same_winners() {
    for (game, players, seed) in [("abalone", "best16 origin", 1), ("tablut", "origin origin", 2)] {
        let lab = Lab::new();
        lab.run(&format!("match {players} --game {game} --depth 1 --pairs 3 --seed {seed} --out run"));
        let pgn = lab.run("export run --format standard");
        lab.write("games", &pgn);
        assert_eq!(lab.json("verify games")["games"], 6);
        let results = pgn.lines().filter_map(|line| line.strip_prefix("[Result \"")?.strip_suffix("\"]"));
        let mut decided = 0;
        for (result, id) in results.zip(1..) {
            let verdict = |source: &str| {
                let replay = lab.run(&format!("replay {source} {id}"));
                let (_, after) = replay.split_once("Result: ").unwrap();
                after[..after.find(')').unwrap()].to_owned()
            };
            assert_eq!(verdict("games"), verdict("run"));
            assert_eq!(result == "1-0", verdict("run").contains("(White"));
            assert_eq!(result == "0-1", verdict("run").contains("(Black"));
            decided += usize::from(result != "1/2-1/2");
        }
        assert!(decided > 0, "{pgn}");
    }
}
