//! Files as chess and Abalone players have them.

mod edited;
mod game_files;

use crate::engines::scripted_lab;
use crate::lab::{Lab, assert_has, project_file};
use serde_json::json;
use std::io::Write;

const DAISY: &str = "0a12b123c23g78h789i89_0a45b456c56g45h456i56";
const SPANISH: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3";

/// What the lab says of a file of openings, and the position lines that an engine then gets.
fn open_with(name: &str, contents: impl AsRef<[u8]>, flags: &str) -> (String, Vec<String>) {
    let (lab, engine) = scripted_lab();
    lab.write(name, contents);
    // The scripted engine knows no position, so these games end in forfeits.
    let line = format!("match {engine} {engine} --game chess --openings {name} --pairs 9 --threads 1 {flags}");
    let said = String::from_utf8(lab.command(&line).output().unwrap().stderr).unwrap();
    let heard = std::fs::read_to_string(lab.path("engine.log")).unwrap_or_default();
    (said, heard.lines().filter(|line| line.starts_with("position")).map(String::from).collect())
}

fn plies(position_line: &str) -> usize {
    position_line.split_once("moves").map_or(0, |(_, moves)| moves.split_whitespace().count())
}

#[test]
#[ignore = "slow"]
fn openings_are_cut_only_when_asked_or_when_they_are_whole_games() {
    let lines = format!("{SPANISH} d6 *\n\n{SPANISH} O-O *");
    let whole = format!("[Termination \"normal\"]\n{SPANISH} d6 1-0");
    let null_move = format!("{SPANISH} -- *");
    let contradicted = "[Result \"1-0\"]\n1. d4 f5 *".to_owned();
    for (text, flags, note, length) in [
        (&lines, "", "2 distinct openings", 14),
        (&lines, "--opening-plies 9", "2 of 2 lines are cut at 9 plies, as asked", 9),
        (&whole, "", "cut at 12 plies, as they are of whole games", 12),
        (&null_move, "--set opening.plies=8", "1 distinct openings", 8),
        (&contradicted, "", "1 distinct openings", 2),
    ] {
        let (said, positions) = open_with("lines.pgn", text, flags);
        assert_has(&said, note);
        assert_eq!(plies(&positions[0]), length, "{note}");
    }
    assert_has(&open_with("lines.pgn", &null_move, "").0, "ply 14: \"--\" is a null move");
    let lab = Lab::new();
    for faulty in [null_move, contradicted] {
        lab.write("faulty.pgn", faulty);
        assert!(!lab.command("verify faulty.pgn").output().unwrap().status.success());
    }
}

#[test]
#[ignore = "slow"]
fn an_epd_line_keeps_its_counters() {
    let board = "r3k3/8/8/8/8/8/7P/4K3 b q -";
    for (operations, counters) in
        [("hmvc 31; fmvn 44;", "31 44"), ("id \"a; hmvc 9\"; fmvn 5;", "0 5"), ("7 12", "7 12"), ("", "0 1")]
    {
        let (_, positions) = open_with("book.epd", format!("e4 endings\r\n{board} {operations}\r\n# c4"), "");
        assert_eq!(positions[0], format!("position fen {board} {counters}"));
    }
}

#[test]
#[ignore = "slow"]
fn a_scored_position_keeps_its_counters_whatever_sets_the_score_apart() {
    let scored = std::fs::read_to_string(project_file("tests/data/cases/scored-positions.txt")).unwrap();
    let board = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -";
    for (text, counters) in [
        (scored, "7 9"),
        (format!("{board} 7 9 | 35 | 1.0"), "7 9"),
        (format!("{board} 7 9[0.5]"), "7 9"),
        (format!("score|fen\n35|{board} 7 9"), "7 9"),
        (format!("{board}|35|1"), "0 1"),
    ] {
        assert_eq!(open_with("scored.txt", &text, "").1[0], format!("position fen {board} {counters}"), "{text}");
    }
}

#[test]
fn packed_files_are_read_within_the_limit_of_what_they_hold() {
    let gzip = |text: &str| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(text.as_bytes()).and_then(|()| packer.finish()).unwrap()
    };
    let zip = |names: &[&str]| {
        let mut packer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for name in names {
            packer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            packer.write_all(SPANISH.as_bytes()).unwrap();
        }
        packer.finish().unwrap().into_inner()
    };
    for (name, bytes) in [("a.pgn.gz", gzip(SPANISH)), ("A.ZIP", zip(&["README", "book/a.pgn", "__MACOSX/._a.pgn"]))] {
        assert_eq!(plies(&open_with(name, bytes, "").1[0]), 13);
    }
    let lab = Lab::new();
    lab.write("two.zip", zip(&["a.pgn", "b.pgn"]));
    lab.write("torn.pgn.gz", &gzip(SPANISH)[..30]);
    lab.write("huge.toml.gz", gzip(&"#".repeat(2 << 20)));
    for (line, message) in [
        ("verify two.zip", "several files (a.pgn, b.pgn)"),
        ("verify torn.pgn.gz", "cannot read torn.pgn.gz"),
        ("tune huge.toml.gz", "limit of 1 MiB"),
    ] {
        assert_has(&lab.stderr(line, 2), message);
    }
}

#[test]
fn a_book_minds_an_en_passant_square_only_if_the_capture_is_legal() {
    let lab = Lab::new();
    lab.write("games.pgn", "1. c4 Nf6 2. d4 g6 *\n\n1. e4 a6 2. e5 d5 3. exd6 *");
    lab.run("book build games.pgn --out chess.book");
    let probe = |moves: &str| lab.json(&format!("book probe chess.book standard {moves}"));
    assert_eq!(probe("d4 Nf6 c4")["moves"][0]["move"], "g6");
    assert_eq!(probe("e4 a6 e5 d5")["moves"][0]["move"], "exd6");
    assert_eq!(probe("e4 d5 e5 a6")["in_book"], false);
}

#[test]
fn no_parameter_is_dropped_and_a_held_one_is_set() {
    let lab = Lab::new();
    for (index, (text, tuned)) in [
        ("edge 9 0 90 5 0.002\nmob,2,0,20,1,0.002", "edge,mob"),
        ("Our list of 2026\nR (end);max;name;min;start;C (end)\n500;90;edge;0;9;5", "edge"),
        ("edge, int, 9, 0, 90, 5, 0.002\niso, int, 7, 0, 10, 0, 0.002", "edge"),
        (r#"{"edge": {"value": 9, "min_value": 0, "max_value": 90, "step": 5}}"#, "edge"),
    ]
    .into_iter()
    .enumerate()
    {
        lab.write("list", text);
        let said = lab.stderr(&format!("tune --parameters list --max-pairs 30 --depth 1 --out run{index}"), 0);
        assert!(lab.read(&format!("run{index}/weights.csv")).starts_with(&format!("step,run_pairs,{tuned}\n0,0,9")));
        let is_held = text.contains("iso");
        assert_eq!(lab.status(&format!("run{index}"))["champion"]["iso"], if is_held { 7.0 } else { 18.0 });
        assert_eq!(said.contains("held"), is_held, "{said}");
    }
    lab.write("list", "edge 9 0 90\nmob,2,0,20,1,0.002");
    assert_has(&lab.stderr("tune --parameters list", 2), "line 1");
    let entry = r#""edge": {"value": 9, "min_value": 0, "max_value": 90, "step": 5}"#;
    lab.write("list", format!("{{{entry}, {entry}}}"));
    assert_has(&lab.stderr("tune --parameters list", 2), "twice");
}

#[test]
fn twins_in_a_summed_move_base_count_once() {
    let lab = Lab::new();
    let rows = format!("full_posRef,next_move_Ref,nb_W,nb_L,nb_D\n{DAISY},a2c4,5,3,1\n{DAISY},i8g6,5,3,1\n");
    for (name, games) in [("base_Fus", 9), ("base_fus (1)", 9), ("base_fusion", 18)] {
        lab.write(&format!("{name}.csv"), &rows);
        let name = name.replace(' ', "~");
        lab.run(&format!("book build {name}.csv --out {name}.book"));
        assert_eq!(lab.json(&format!("book probe {name}.book belgian"))["moves"][0]["games"], games);
    }
}

#[test]
fn kaahs_games_and_handicaps_are_verified_replayed_and_put_in_books() {
    let lab = Lab::new();
    let saved = json!({"Players": {"P1_black": "A", "P2_white": "B"}, "Winner": "A", "Tree": {"pos": DAISY, "children": [
        {"nacre": "a1d4"},
        {"nacre": "a2c4", "is_origin": true, "children": [{"nacre": "a4c4x"}]},
    ]}});
    let custom = |position: &str| {
        format!("[Variant \"custom\"]\n[Notation \"Aba-Pro\"]\n[Position \"{position} b\"]\n\n1. a1b2 a5b5 *")
    };
    let handicap = "ww1bb/wwwbbb/1ww1bb1/8/9/8/1bb1ww1/bbbwww/bb1ww-0b3w";
    let crowded = "ww1bb/wwwbbb/1ww1bb1/8/b7w/8/1bb1ww1/bbbwww/bb1ww";
    for (index, (text, plies, result)) in [
        (format!("{DAISY}\tB\ta2b3 a4b4 i8h7\r\n"), 3, "0-1"),
        (saved.to_string(), 1, "1-0"),
        (custom(handicap), 2, "*"),
        (custom(crowded), 2, "*"),
    ]
    .into_iter()
    .enumerate()
    {
        lab.write("games", text);
        assert_eq!(lab.json("verify games")["plies"], plies);
        assert_has(&lab.run("replay games 1"), &format!("Result: {result}"));
        assert_eq!(lab.json(&format!("book build games --out {index}.book"))["moves"], plies);
    }
    for position in [handicap, crowded] {
        let run = lab.json(&format!("match best16 origin --layout {position}~b --pairs 3"));
        assert_eq!(lab.json(&format!("verify {}", run["run"].as_str().unwrap()))["games"], 6);
    }
}
