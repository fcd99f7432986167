//! `book grow`, and what can be done with its book.

use crate::lab::{Lab, assert_has};
use serde_json::Value;

const GROW: &str = "book grow belgian --nodes 2000";

fn scores(lab: &Lab, run: &str) -> Vec<(String, u16, f64, u32)> {
    let book = rusqlite::Connection::open(lab.path(run).join("grown.book")).unwrap();
    let mut query = book.prepare("SELECT position, move, score, depth FROM scores").unwrap();
    query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

fn moves(lab: &Lab, words: &str) -> Vec<Value> {
    lab.json(&format!("book probe {words}"))["moves"].as_array().unwrap().clone()
}

#[test]
fn a_book_of_one_size_is_the_same_on_any_threads_and_in_any_steps() {
    let lab = Lab::new();
    let whole = lab.json(&format!("{GROW} --max-positions 150 --threads 3 --out whole"));
    assert!(whole["positions"] == 150 && whole["state"] == "finished" && whole["player"] == "learned", "{whole}");
    lab.run(&format!("{GROW} --max-positions 40 --threads 1 --out parts"));
    assert_ne!(scores(&lab, "whole"), scores(&lab, "parts"));
    lab.run("resume parts --max-positions 150");
    assert_eq!(scores(&lab, "whole"), scores(&lab, "parts"));
}

#[test]
fn a_grown_book_backs_up_its_scores_and_stands_beside_human_counts() {
    let lab = Lab::new();
    lab.run(&format!("{GROW} --max-positions 80 --out run"));
    let first = moves(&lab, "run");
    // The 52 first moves are twins in pairs, and each has its answer.
    assert_eq!(first.len(), 26);
    for listed in &first {
        for name in [&listed["move"], &listed["twins"][0]] {
            let reply = &moves(&lab, &format!("run belgian {}", name.as_str().unwrap()))[0];
            assert_eq!(listed["score"].as_f64(), reply["score"].as_f64().map(|score| -score));
            assert_eq!(listed["depth"].as_u64(), reply["depth"].as_u64().map(|depth| depth + 1));
        }
    }
    lab.write("games.apgn", "[Variant \"belgian\"]\n[Notation \"Aba-Pro\"]\n[Result \"1-0\"]\n\ni9h8 1-0\n");
    lab.run("book build games.apgn --out human.book");
    lab.run("book build human.book run --out both.book");
    let [grown, both] = [first, moves(&lab, "both.book belgian")]
        .map(|all| all.into_iter().find(|each| each["move"] == "a1b2").unwrap());
    assert!(both["wins"] == 1 && both["score"] == grown["score"] && both["depth"] == grown["depth"], "{both}");
    assert_has(&lab.run("book probe both.book belgian"), "depth  games");
    assert_eq!(lab.json("match kaah origin --depth 1 --pairs 20 --openings run")["pairs"], 20);
    assert_has(&lab.stderr("weights origin,book=human.book", 2), "no scores by the engine");
}

#[test]
fn a_player_follows_its_book_and_its_file_keeps_it() {
    let lab = Lab::new();
    lab.run(&format!("{GROW} --max-positions 30 --out book"));
    lab.write("player.toml", lab.run("weights origin,book=book"));
    let flags = "--depth 1 --plies 4 --pairs 6 --opening-plies 1 --seed 1";
    let named = lab.json(&format!("match origin,book=book origin {flags} --out named"));
    assert_ne!(named["a_id"], named["b_id"]);
    std::fs::rename(lab.path("book"), lab.path("moved")).unwrap();
    assert_eq!(lab.json(&format!("match player.toml origin {flags}"))["a_id"], named["a_id"]);

    let mut followed = [0, 0];
    for game in 1..=12 {
        let frames = lab.json(&format!("replay named {game}"))["frames"].clone();
        let best = &moves(&lab, &format!("moved belgian {}", frames[1]["move"].as_str().unwrap()))[0];
        followed[game % 2] += usize::from(best["move"] == frames[2]["move"]);
    }
    // It has White in the even games.
    assert!(followed[0] == 6 && followed[1] < 6, "{followed:?}");
    for (line, cause) in [
        ("weights origin,book=moved --game tablut", "a book of abalone"),
        ("eval belgian --weights origin,book=moved", "the book"),
        ("analyze belgian --weights player.toml", "would ignore the book"),
        ("weights origin,book=nowhere", "nowhere"),
    ] {
        assert_has(&lab.stderr(line, 2), cause);
    }
}

#[test]
fn a_growth_refuses_what_is_not_for_it_and_loses_nothing() {
    let lab = Lab::new();
    lab.run("book grow start --game tablut --nodes 500 --max-positions 3 --out run");
    lab.run("match kaah origin --depth 1 --pairs 1 --out games");
    for (line, cause) in [
        ("book grow belgian --out run", "already holds a run"),
        ("match kaah origin --pairs 1 --out run", "already holds a run"),
        ("book grow standard --game chess", "external engines"),
        ("book grow belgian --weights learned,depth=3", "by nodes alone"),
        ("resume run --max-pairs 9", "plays no games"),
        ("resume games --max-positions 9", "is for a grown book"),
        ("games run", "holds no games"),
        ("book probe run --html run/run.sqlite", "a run's own files"),
    ] {
        assert_has(&lab.stderr(line, 2), cause);
    }
    let before = scores(&lab, "run");
    std::fs::remove_file(lab.path("run/grown.book")).unwrap();
    lab.run("report run");
    assert_eq!(scores(&lab, "run"), before);
    lab.write("run/run.sqlite", "not a database, though long enough to be taken for one");
    assert_has(&lab.stderr("resume run", 1), "damaged");
    assert_eq!(scores(&lab, "run"), before);
}
