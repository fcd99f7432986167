//! A game from outside the lab: the Othello example, as a program and as a library's user.

#[allow(dead_code, reason = "its `main` runs only as the example")]
#[path = "../../examples/othello.rs"]
mod othello;

use crate::lab::{Lab, PROGRAM, assert_has};
use othello::{Othello, Position};
use pentalab::{Game, GameInfo, Move, Outcome, ParseError, Side, Term};
use pentalab_engine::eval::{Evaluation, POINT};
use pentalab_engine::game::{any_game, check_laws, erase};
use pentalab_engine::search::{Algorithm, Bounds, Knobs, Past, plies_to_end};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use std::path::Path;

/// `cargo test` builds the examples beside the program.
pub fn othello_lab() -> Lab {
    Lab::of(Path::new(PROGRAM).with_file_name("examples").join(format!("othello{}", std::env::consts::EXE_SUFFIX)))
}

#[test]
fn perft_matches_the_published_counts() {
    let lab = othello_lab();
    for (depth, count) in (1..).zip([4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288]) {
        assert_has(&lab.json(&format!("perft start {depth}")).to_string(), &format!(":{count}"));
    }
}

#[test]
fn the_lab_plays_tunes_rates_and_replays_it() {
    let lab = othello_lab();
    let found = lab.json("match origin,corners=200,mobility=20 origin --pairs 40 --seed 1 --out match");
    assert!(found["elo"].as_f64().unwrap() > 200.0, "{found}");
    assert_has(&lab.run("replay match 1 --html game.html"), "game.html");
    assert_has(&lab.run("export match"), "[Variant \"othello\"]");
    assert_eq!(lab.json("test origin,corners=200 origin --seed 1")["verdict"], "accepted");
    assert_has(&lab.run("rate origin origin,corners=200 nothing --pairs 10 --depth 1"), "corners=200");

    lab.run("tune --max-pairs 1500 --depth 1 --seed 1 --out tune");
    lab.run("resume tune --max-pairs 2000");
    assert_eq!(lab.json("verify tune")["games"], lab.status("tune")["games"]);
    assert_has(&lab.read("tune/report.html"), "corners");
    assert!(lab.json("match tune origin --pairs 50 --depth 1 --seed 2")["elo"].as_f64().unwrap() > 100.0);
    let as_engine = lab.json("match uci:$LAB~engine origin --pairs 2 --depth 1 --seed 1");
    assert_eq!(as_engine["penta"], serde_json::json!([0, 0, 2, 0, 0]));

    // Neither program takes the other's runs.
    assert_has(&Lab::new().stderr(&format!("status {}", lab.path("tune").display()), 2), "othello");
    assert_has(&lab.stderr("match origin origin --game abalone", 2), "othello");
    assert_has(&lab.stderr("eval bw..~b", 2), "expected 64 squares");
    let commands = lab.commands();
    let mut faults = Vec::new();
    for command in commands.iter().map(String::as_str).chain(["", "book grow", "book build", "book probe"]) {
        let help = lab.run(&format!("{command} --help")).to_lowercase();
        let is_foreign = |line: &&str| {
            ["abal", "kaa", "marble", "belgian", "aba-pro", "best16", "nacre", "tablut"]
                .iter()
                .any(|word| line.contains(word))
        };
        faults.extend(help.lines().filter(is_foreign).map(|line| format!("{command}: {line}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn its_champion_is_exported_and_plays_as_an_engine() {
    let lab = othello_lab();
    lab.run("tune --weights origin,corners=200,mobility=20 --max-pairs 4 --depth 1 --seed 1 --out run");
    lab.write("champion.toml", lab.run("weights run"));
    lab.write("champion.json", lab.run("weights run --format json"));
    let play = |player: &str| lab.json(&format!("match {player} run --pairs 3 --depth 2 --adjudicate none --seed 1"));
    for file in ["champion.toml", "champion.json"] {
        let found = play(file);
        assert_eq!(found["a_id"], found["b_id"], "{file}");
    }
    assert_eq!(play("uci:$LAB~engine~--weights~run")["penta"], serde_json::json!([0, 0, 3, 0, 0]));
}

#[test]
#[ignore = "slow"]
fn a_network_learns_it() {
    let lab = othello_lab();
    lab.run("learn --max-pairs 6000 --depth 1 --seed 1 --set learn.units=64 --out run");
    let found = lab.json("match run/champion.network origin --pairs 100 --depth 1 --seed 2");
    assert!(found["elo"].as_f64().unwrap() > 100.0, "{found}");

    // A large one also sees the shapes on its grid.
    lab.run("learn --max-pairs 3000 --depth 1 --seed 1 --set learn.units=256 --out large");
    assert_eq!(std::fs::read(lab.path("large/champion.network")).unwrap()[17], 4);
    let found = lab.json("match large/champion.network origin --pairs 100 --depth 1 --seed 2");
    assert!(found["elo"].as_f64().unwrap() > 100.0, "{found}");
}

/// A win counts for more the sooner it comes. Also gives whether a pass or a drawn end lies ahead.
fn minimax(position: &Position, depth: u32, ply: i64, seen: &mut [bool; 2]) -> i64 {
    if let Some(outcome) = Othello::outcome(position) {
        seen[0] |= outcome == Outcome::Draw;
        return outcome
            .winner()
            .map_or(0, |winner| if winner == Othello::turn(position) { 10_000 - ply } else { ply - 10_000 });
    }
    if depth == 0 {
        return 10 * Othello::terms(position)[0] as i64;
    }
    let moves = Othello::legal_moves(position);
    seen[1] |= moves == [Move(64)];
    moves.iter().map(|&next| -minimax(&Othello::play(position, next), depth - 1, ply + 1, seen)).max().unwrap()
}

#[test]
fn the_search_values_passes_and_drawn_ends_as_minimax_does() {
    let game = any_game::<Othello>();
    let origin: Evaluation = game.catalogue().default_evaluation();
    let mut searcher =
        game.players().unwrap().searcher(&origin, Algorithm::Plain, Knobs::default(), &Bounds::default());
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut seen = [false; 2];
    for _ in 0..100 {
        let mut position = Othello::start();
        for ply in 0.. {
            let Some(&next) = Othello::legal_moves(&position).choose(&mut rng) else { break };
            let deepest = if ply >= 53 { 5 } else { 0 };
            for depth in 1..=deepest {
                let value = searcher
                    .choose(&erase::<Othello>(position), Past::default(), &Bounds::to_depth(depth))
                    .unwrap()
                    .value;
                let found = plies_to_end(value).map_or(value / POINT, |plies| plies.signum() * 10_000 - plies);
                assert_eq!(
                    found,
                    minimax(&position, depth, 0, &mut seen),
                    "{depth}: {}",
                    Othello::format_position(&position)
                );
            }
            position = Othello::play(&position, next);
        }
    }
    assert_eq!(seen, [true; 2]);
}

/// Othello with one mistake of a kind that a newcomer makes.
struct Faulty<const FAULT: usize>;

impl<const FAULT: usize> Game for Faulty<FAULT> {
    type Position = Position;

    const INFO: &'static GameInfo = &GameInfo { move_bits: if FAULT == 0 { 5 } else { 7 }, ..*Othello::INFO };
    const TERMS: &'static [Term] = match FAULT {
        1 => &[Term::new("discs", 1.0)],
        6 => &[Term::new("network", 1.0)],
        7 => &[Term::new("Depth", 1.0)],
        _ => Othello::TERMS,
    };

    fn start() -> Position {
        Othello::start()
    }

    fn turn(position: &Position) -> Side {
        if FAULT == 2 { Side::First } else { Othello::turn(position) }
    }

    fn legal_moves(position: &Position) -> Vec<Move> {
        Othello::legal_moves(position)
    }

    fn play(position: &Position, legal: Move) -> Position {
        Othello::play(position, legal)
    }

    fn outcome(position: &Position) -> Option<Outcome> {
        if FAULT == 3 { None } else { Othello::outcome(position) }
    }

    fn format_position(position: &Position) -> String {
        Othello::format_position(position).replace(" w", if FAULT == 4 { " b" } else { " w" })
    }

    fn parse_position(text: &str) -> Result<Position, ParseError> {
        Othello::parse_position(text)
    }

    fn format_move(position: &Position, legal: Move) -> String {
        Othello::format_move(position, legal)[..if FAULT == 5 { 1 } else { 2 }].into()
    }

    fn terms(position: &Position) -> Vec<f64> {
        Othello::terms(position)
    }

    fn inputs(position: &Position) -> Vec<u64> {
        match FAULT {
            8 => vec![0; 6],
            9 => vec![0; 1 + Othello::turn(position) as usize],
            _ => Othello::inputs(position),
        }
    }
}

#[test]
fn a_game_that_breaks_a_law_is_told_which() {
    check_laws(any_game::<Othello>()).unwrap();
    for (game, law) in [
        (any_game::<Faulty<0>>(), "move_bits"),
        (any_game::<Faulty<1>>(), "`terms` must give"),
        (any_game::<Faulty<2>>(), "move in turn"),
        (any_game::<Faulty<3>>(), "not over must have a move"),
        (any_game::<Faulty<4>>(), "`parse_position` must read"),
        (any_game::<Faulty<5>>(), "a word of its own"),
        (any_game::<Faulty<6>>(), "a player's setting"),
        (any_game::<Faulty<7>>(), "a player's setting"),
        (any_game::<Faulty<8>>(), "320 inputs"),
        (any_game::<Faulty<9>>(), "no more words"),
    ] {
        assert_has(&check_laws(game).unwrap_err().to_string(), law);
    }
}
