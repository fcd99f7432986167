//! Figures and sentences that must not mislead.

use crate::lab::{Lab, assert_has};

#[test]
fn a_lopsided_interval_is_given_by_its_ends() {
    let lab = Lab::new();
    let counts = "sprt 0 0 1 0 14";
    let elo = lab.json(counts);
    let [middle, low, high] = ["elo", "elo_low", "elo_high"].map(|key| elo[key].as_f64().unwrap());
    assert_has(&lab.run(counts), &format!("{middle:+.0} ({:+.0} to {:+.0})", low.floor(), high.ceil()));
    assert_has(&lab.run("sprt 10 40 100 55 14"), " ± ");
}

#[test]
fn players_with_too_few_games_have_no_rank_and_none_plays_twice() {
    let lab = Lab::new();
    let text = lab.run("rate kaah texel origin --pairs 3 --depth 1");
    let rows: Vec<&str> = text.lines().filter(|line| line.contains("too few games  ")).collect();
    assert!(rows.len() == 3 && rows.iter().all(|row| row.starts_with('-')), "{text}");
    assert_has(&lab.stderr("rate origin texel kaah,depth=2 kaah", 2), "kaah,depth=2 and kaah are the same player");
}

#[test]
fn strength_is_said_to_depend_on_the_opponent_only_after_an_upset() {
    let lab = Lab::new();
    let flags = "--pairs 100 --depth 1 --seed 1 --adjudicate none";
    // origin does far better than kaah against texel, and loses to kaah.
    assert_has(&lab.run(&format!("rate texel kaah origin {flags}")), "depends on the opponent");
    let in_order = lab.run(&format!("rate best16 texel nothing {flags}"));
    assert!(!in_order.contains("depends on the opponent"), "{in_order}");
}

#[test]
fn neighbours_in_rank_are_told_apart_by_their_own_gap() {
    let lab = Lab::new();
    let flags = "--pairs 60 --depth 1 --seed 1 --adjudicate none";
    let players = "best16 best16,iso=18 texel nothing";
    let run = lab.json(&format!("rate {players} {flags} --out run"));
    let gaps = run["gaps"].as_array().unwrap();
    assert_eq!(gaps.iter().map(|gap| gap["is_clear"].as_bool().unwrap()).collect::<Vec<_>>(), [false, true, true]);
    let anchored = lab.json(&format!("rate {players} {flags} --anchor texel"));
    let higher =
        anchored["ratings"].as_array().unwrap().iter().find(|rated| rated["player"] == gaps[1]["higher"]).unwrap();
    assert_eq!([&higher["elo_low"], &higher["elo_high"]], [&gaps[1]["elo_low"], &gaps[1]["elo_high"]]);
    ["not separated: ", "clearly stronger: "].iter().for_each(|words| assert_has(&lab.run("status run"), words));
}

#[test]
fn a_forced_end_is_never_shown_as_an_evaluation() {
    let lab = Lab::new();
    lab.run("match origin origin,pawnsEaten=200 --game tablut --pairs 200 --seed 1 --adjudicate consensus --set ending.resign_moves=1 --set ending.audit=0.5 --set ending.resign_score=900000 --out run");
    let shown = lab.run("export run") + &lab.read("run/report.html");
    assert_has(&shown, "a forced ");
    assert!(!shown.contains("26843545"));
    let listed = lab.json("games run --ending resign --limit 1");
    assert_has(&lab.run(&format!("replay run {}", listed["games"][0]["id"])), "a forced ");
}
