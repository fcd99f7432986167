use crate::lab::{Lab, assert_has};
use std::process::Command;

fn assert_export_is_read(lab: &Lab, run: &str, flags: &str) {
    let games = lab.status(run)["games"].clone();
    lab.write("games.pgn", lab.run(&format!("export {run} {flags}")));
    assert_eq!(lab.json("verify games.pgn")["games"], games);
    let path = format!("{}:/usr/games", std::env::var("PATH").unwrap());
    let read = Command::new("pgn-extract").env("PATH", path).arg("-s").arg(lab.path("games.pgn")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&read.stderr), "");
    assert_eq!(games, String::from_utf8_lossy(&read.stdout).matches("[Event ").count());
}

#[test]
#[ignore = "needs stockfish, toga2 and pgn-extract"]
fn two_real_engines_play_chess_under_a_repeating_clock() {
    let lab = Lab::new();
    let clock = "--tc 10/0.5 --time-margin 5000 --plies 70";
    let run = lab.json(&format!("match uci:stockfish,Hash=1 uci:toga2 --game chess {clock} --pairs 2 --out run"));
    assert!(run["forfeits"] == 0 && run["engines"][1]["nodes"].is_f64(), "{run}");
    assert_export_is_read(&lab, "run", "--comments");
    ["[White \"Toga", "[White \"Stockfish"].into_iter().for_each(|tag| assert_has(&lab.read("games.pgn"), tag));
}

#[test]
#[ignore = "needs stockfish"]
fn stockfish_without_its_network_gets_no_verdict() {
    let line = "test uci:stockfish uci:stockfish,EvalFile=gone.nnue --game chess960 --nodes 100 --elo1 100";
    assert_has(&Lab::new().stderr(line, 1), "gone.nnue was not loaded");
}

#[test]
#[ignore = "needs stockfish and pgn-extract"]
fn real_games_are_reproducible_and_pgn_extract_reads_them_without_complaint() {
    let lab = Lab::new();
    lab.write("book.epd", "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - id \"open\";\r\nrk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R b KQkq -\r\n");
    for (run, flags) in [
        ("random", "--nodes 500 --threads 1"),
        ("again", "--nodes 500 --threads 3"),
        ("book", "--depth 4 --openings book.epd"),
        ("clock", "--layout 518 --tc 2+0.02 --plies 12"),
    ] {
        let summary = lab.json(&format!("match uci:stockfish,Hash=1 uci:stockfish,Hash=1,MultiPV=3 --game chess960 --pairs 6 --seed 1 {flags} --out {run}"));
        assert!(summary["events"]["engine"].is_null(), "{summary}");
        assert_export_is_read(&lab, run, "");
    }
    lab.assert_same_runs("random", "again");
    assert_has(&lab.stderr("test uci:stockfish origin", 2), "add --game chess960");
    assert!(
        lab.json("match uci:stockfish uci:stockfish --game chess960 --depth 1 --pairs 50 --openings games.pgn")["pairs"]
            .as_u64() <= Some(12)
    );
}

#[test]
#[ignore = "needs stockfish"]
fn tuning_multipv_from_eight_arrives_at_one() {
    let lab = Lab::new();
    lab.write("lines.txt", "MultiPV,8,1,8,1.5,0.1\n");
    let run = lab.json("tune --game chess960 --weights uci:stockfish,Hash=1 --parameters lines.txt --nodes 1000 --max-pairs 240 --elo1 100 --set spsa.lag=4 --seed 1");
    assert_eq!(run["champion"]["MultiPV"], 1.0, "{run}");
}

#[test]
#[ignore = "needs stockfish"]
fn stockfish_reviews_a_users_game() {
    let lab = Lab::new();
    lab.write("game.pgn", "[White \"A\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0");
    let review = lab.json("review game.pgn 1 --weights uci:stockfish");
    assert!(review["turning_point"] == 6 && review["moves"][5]["mark"] == "blunder", "{review}");
}

#[test]
#[ignore = "needs stockfish"]
fn default_openings_are_seldom_a_pawn_off() {
    let lab = Lab::new();
    let engine = "uci:/usr/games/stockfish,Hash=1";
    for (game, most_left) in [("chess", 0.4), ("chess960", 0.7)] {
        let [balanced, any] = [("balanced", ""), ("any", "--set opening.balance=0")].map(|(name, flags)| {
            lab.run(&format!("match {engine} {engine} --game {game} --depth 8 --plies 1 --pairs 200 --seed 1 {flags} --out {game}-{name}"));
            let games = lab.run(&format!("export {game}-{name} --comments"));
            let scores: Vec<&str> = games.split('{').skip(1).filter_map(|comment| Some(comment.split_once('/')?.0)).collect();
            assert_eq!(scores.len(), 400);
            scores.iter().filter(|score| !score.parse::<f64>().is_ok_and(|pawns| pawns.abs() <= 1.0)).count() / 2
        });
        assert!((balanced as f64) < most_left * any as f64, "{game}: {balanced} and {any} of 200");
    }
}
