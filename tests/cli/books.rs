use crate::lab::{Lab, assert_has};
use serde_json::json;

fn apgn(games: &[(&str, &str)]) -> String {
    games
        .iter()
        .map(|(moves, result)| {
            format!("[Variant \"belgian\"]\n[Result \"{result}\"]\n[Notation \"Aba-Pro\"]\n\n{moves} {result}\n\n")
        })
        .collect()
}

#[test]
fn a_book_merges_twins_counts_for_the_mover_and_answers_in_the_orientation_asked() {
    let lab = Lab::new();
    let games = [
        ("a1b2 a5b5", "1-0"),
        ("i9h8 i5h5", "1-0"),
        ("a1b2 i5h5", "0-1"),
        ("a1b2", "*"),
        ("a2b3", "1/2-1/2"),
        ("a1b2 e5e6", "1-0"),
    ];
    lab.write("games.apgn", apgn(&games));
    assert_has(&lab.stderr("book build games.apgn --out all.book", 0), "game 6, line 35, ply 2");
    let moves = |line: &str| lab.json(&format!("book probe {line}"))["moves"].clone();
    assert_eq!(
        moves("all.book belgian")[0],
        json!({"move": "a1b2", "games": 4, "wins": 2, "losses": 1, "draws": 0, "unknown": 1, "win_rate": 2.0 / 3.0, "twins": ["i9h8"]})
    );
    for (line, reply) in [("a1b2", "a5b5"), ("i9h8", "i5h5"), ("a1d4 --notation nacre", "a5d5")] {
        let first = moves(&format!("all.book belgian {line}"))[0].clone();
        assert_eq!((first["move"].as_str(), first["losses"].as_u64()), (Some(reply), Some(2)));
    }
    assert_has(&lab.run("book probe all.book belgian a1b2 a4b4"), "not in the book");
    assert_has(&lab.stderr("book probe all.book belgian e5e6", 2), "not legal");
    assert_eq!(
        lab.json("book build games.apgn --min-games 2 --out common.book"),
        json!({"games": 5, "skipped": 1, "positions": 2, "moves": 2})
    );

    let run = lab.json("match kaah origin --pairs 50 --openings all.book --out run");
    assert_eq!(run["pairs"], 3);
    assert_has(run["warnings"][0].as_str().unwrap(), "ran out");
    assert_eq!(lab.json("book build run --plies 1 --out run.book")["games"], 6);
    assert_has(&lab.stderr("match kaah origin --pairs 5 --openings games.apgn", 2), "game 6");
}

#[test]
fn a_book_of_a_run_or_of_its_export_has_only_moves_that_a_player_chose() {
    let lab = Lab::new();
    lab.run("match kaah origin --depth 1 --pairs 4 --seed 1 --out run");
    lab.write("games.apgn", lab.run("export run"));
    let frames = lab.json("replay run 1")["frames"].clone();
    let position = |ply: usize| frames[ply]["position"].as_str().unwrap().replace(' ', "~");
    for source in ["run", "games.apgn"] {
        assert_eq!(lab.json(&format!("book build {source} --plies 1 --out {source}.book"))["positions"], 4);
        let probe = |ply: usize| lab.json(&format!("book probe {source}.book {}", position(ply)));
        assert!((0..6).all(|ply| probe(ply)["in_book"] == false));
        assert_has(&probe(6)["moves"].to_string(), frames[7]["move"].as_str().unwrap());
        assert_has(&lab.run(&format!("book probe {source}.book belgian")), "lines start from positions such as");
    }
    lab.run("learn --max-pairs 300 --depth 1 --seed 1 --out learnt");
    let count = |filter: &str| lab.run(&format!("export learnt {filter}")).matches("[Event ").count();
    let built = lab.json("book build learnt --plies 1 --out learnt.book");
    assert!(count("--phase training") > 0 && built["games"] == count("") - count("--phase training"), "{built}");
}

#[test]
fn a_move_base_keeps_its_counts_by_colour_and_finds_the_mover() {
    let lab = Lab::new();
    let rows = "full_posRef,next_move_Ref,nb_W,nb_L,nb_D\n0a12b123c23g78h789i89_0a45b456c56g45h456i56,a1d4,1133,140,6\n0a12b123c23f6g78h789i8_0a45b456c56g45h456i56,a5d5,87,108,5\n";
    lab.write("clean.csv", rows);
    lab.write(
        "saved.csv",
        format!(
            "\u{feff}KAA export;;;;\n;;;;\n{}",
            rows.to_uppercase().replace(',', " ; ").replace("1133", "1.133").replace('\n', "\r\n")
        ),
    );
    for name in ["clean", "saved"] {
        lab.run(&format!("book build {name}.csv --out {name}.book"));
        let probe = |moves: &str| lab.json(&format!("book probe {name}.book belgian {moves}"));
        assert_eq!(
            (probe("")["moves"][0]["wins"].as_u64(), probe("")["wins_of"].as_str()),
            (Some(1133), Some("black"))
        );
        assert_eq!(
            (probe("i9f6")["moves"][0]["move"].as_str(), probe("i9f6")["moves"][0]["wins"].as_u64()),
            (Some("a5b5"), Some(87))
        );
    }
    assert_has(&lab.run("book probe clean.book belgian"), "Black won");
    lab.write("games.apgn", apgn(&[("a1b2", "*")]));
    assert_has(&lab.stderr("book build clean.csv games.apgn --out both.book", 2), "separate books");
}

#[test]
fn a_tuning_run_measures_on_listed_openings_that_it_has_not_tuned_or_checked_on() {
    let lab = Lab::new();
    lab.run("match kaah origin --depth 1 --plies 1 --pairs 120 --seed 1 --out source");
    lab.write("games.apgn", lab.run("export source"));
    lab.run("tune --openings games.apgn --set opening.plies=6 --depth 1 --adjudicate classic --max-pairs 600 --elo1 60 --seed 1 --out run");
    let (store, measuring) = (lab.store("run"), "(SELECT epoch FROM phases WHERE json ->> 'role' = 'measure')");
    let count = |openings: &str| -> i64 {
        store.query_row(&format!("SELECT count(*) FROM ({openings})"), [], |row| row.get(0)).unwrap()
    };
    let [measured, others] =
        ["IN", "NOT IN"].map(|is| format!("SELECT DISTINCT opening FROM pairs WHERE epoch {is} {measuring}"));
    assert_eq!([count(&measured), count(&others), count(&format!("{measured} INTERSECT {others}"))], [30, 90, 0]);
}
