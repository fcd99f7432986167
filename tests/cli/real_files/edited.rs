//! Files as other programs write them, and as people edit them.

use crate::lab::{Lab, assert_has, project_file};

fn lab_with(cases: &[&str]) -> Lab {
    let lab = Lab::new();
    for name in cases {
        lab.write(name, std::fs::read(project_file(&format!("tests/data/cases/{name}"))).unwrap());
    }
    std::os::unix::fs::symlink(project_file("tests/scripted-engine.sh"), lab.path("bot")).unwrap();
    lab
}

/// What the lab says of a file's chess openings. The engine cannot play them, which does not matter here.
fn read_openings(lab: &Lab, file: &str) -> String {
    let output = lab.command(&format!("match uci:./bot uci:./bot --game chess --pairs 1 --openings {file}")).output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

#[test]
fn a_history_keeps_its_results_and_layouts_whatever_the_form_of_its_dates() {
    let lab = lab_with(&["history-with-times.txt"]);
    let text = lab.read("history-with-times.txt");
    for time in [" 18:05", "T18:05:07Z", ", 18:05", " · 18:05", " à 18h05", ""] {
        lab.write("history.txt", text.replace(" 18:05", time));
        let [first, second] = [1, 2].map(|game| lab.json(&format!("replay history.txt {game}")));
        assert_eq!(first["result"], "1-0 (Black wins)");
        assert_eq!(second["result"], "0-1 (White wins)", "{time}");
        assert_has(second["title"].as_str().unwrap(), "2026.10.23");
        assert_eq!(first["frames"][0]["position"], lab.json("analyze belgian --depth 1")["position"]);
        assert_eq!(second["frames"][0]["position"], lab.json("analyze standard --depth 1")["position"]);
    }
}

#[test]
fn each_variation_of_a_repertoire_is_an_opening_and_a_line_of_its_book() {
    let lab = lab_with(&["repertoire.pgn"]);
    assert_has(&read_openings(&lab, "repertoire.pgn"), ": 3 distinct openings");
    lab.run("book build repertoire.pgn --out lines.book");
    assert_eq!(lab.json("book probe lines.book standard e4")["moves"].as_array().unwrap().len(), 3);

    lab.write("nested.pgn", "1. e4 (1. d4 d5 (1... Nf6 2. c4 (2. Bg5)) 2. c4) 1... e5 (1... c5) *");
    assert_has(&read_openings(&lab, "nested.pgn"), ": 5 distinct openings");
    lab.write("slip.pgn", "1. e4 e5\n(1... c5 2. Nf6) *");
    assert_has(&read_openings(&lab, "slip.pgn"), "line 2, ply 3: \"Nf6\", in a variation, is not a legal move");
    lab.write("annotated.pgn", "1. f3 e5 (1... -- 2. Kf2) 2. g4 Qh4# 0-1");
    assert_eq!(lab.json("book build annotated.pgn --out game.book")["games"], 1);
}

#[test]
#[ignore = "slow"]
fn a_table_of_named_openings_is_read_with_any_separator() {
    let lab = lab_with(&["named-openings.tsv"]);
    let text = lab.read("named-openings.tsv");
    for separator in ["\t", ",", ";"] {
        lab.write("table", text.replace('\t', separator));
        assert_has(&read_openings(&lab, "table"), ": 2 distinct openings");
    }
    assert_eq!(lab.json("book build named-openings.tsv --out lines.book")["moves"], 5);
    lab.write("slip.tsv", text.replace("Bf4", "Bf5"));
    assert_has(&read_openings(&lab, "slip.tsv"), "line 3, ply 3: \"Bf5\" is not a legal move");
}

#[test]
fn rights_that_the_board_rules_out_are_dropped() {
    let lab = lab_with(&["stale-castling.epd"]);
    assert_has(&read_openings(&lab, "stale-castling.epd"), ": 2 distinct openings");
    for (board, stale, clean) in [
        ("r3k2r/8/8/8/8/8/8/4K2R w", "KQkq -", "Kkq -"),
        ("r3k2r/8/8/8/8/8/8/R3K1R1 w", "KQkq -", "Qkq -"),
        ("r3k2r/8/8/8/8/8/8/R4K1R w", "KQkq -", "kq -"),
        ("r3k2r/8/8/8/8/8/4K3/R6R w", "KQkq -", "kq -"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w", "KQkq e6", "KQkq -"),
    ] {
        let perft =
            |rights: &str| lab.run(&format!("perft --game chess {} 3", format!("{board} {rights}").replace(' ', "~")));
        assert_eq!(perft(stale), perft(clean), "{board} {stale}");
    }
}

#[test]
fn json_may_have_trailing_commas_and_comments() {
    let lab = lab_with(&["trailing-comma.json"]);
    lab.run("tune --parameters trailing-comma.json --depth 1 --max-pairs 4 --out run");
    assert!(lab.read("run/weights.csv").starts_with("step,run_pairs,center,compac\n"));
    lab.write("weights.json", "{\n  \"center\": 9, // more\n  \"edge\": 1,\n}");
    assert_eq!(lab.json("weights weights.json"), lab.json("weights origin,center=9,edge=1"));
}

#[test]
fn openbenchs_table_of_a_running_tune_gives_the_final_gains() {
    let lab = Lab::new();
    lab.write("table.csv", "Name,Curr,Start,Min,Max,C,C_end,R,R_end\ncenter,31.5,6,0,400,33.3,20,0.007,0.002");
    lab.write("lines.txt", "center,6,0,400,20,0.002");
    for file in ["table.csv", "lines.txt"] {
        lab.run(&format!("tune --parameters {file} --depth 1 --plies 20 --max-pairs 10 --seed 1 --out {file}.run"));
    }
    lab.assert_same_runs("table.csv.run", "lines.txt.run");
}

#[test]
fn no_criterion_takes_a_word_from_a_players_text() {
    let lab = Lab::new();
    let write = |name: &str| {
        lab.write(
            "own.criteria",
            format!("version 1\ncriterion {name} \"x\" {{ return count(own & neighbours(enemy)) }}"),
        )
    };
    for name in ["network", "depth", "Nodes", "search", "futility"] {
        write(name);
        assert_has(&lab.stderr("eval belgian --criteria own.criteria", 2), "a player's setting");
    }
    write("book");
    lab.run("book grow belgian --weights best16 --nodes 500 --max-positions 2 --out daisy");
    let file = lab.run("weights origin,book=7,book=daisy --criteria own.criteria");
    assert_has(&file, "book = 7");
    assert_has(&file, "book moves");
}
