use super::*;
use crate::game::perft;
use crate::game::testing::{check_laws, positions, table};
use crate::lanes::available;
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

#[test]
fn perft_matches_the_referee() {
    let start = Tablut::layout("start")[0];
    assert_eq!([1, 2, 3, 4].map(|depth| perft::<Tablut>(&start, depth)), [56, 4408, 248_456, 19_159_224]);
    for row in table(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/tablut_perft.csv"))) {
        let position = Tablut::parse_position(row[0]).unwrap();
        assert_eq!(perft::<Tablut>(&position, row[1].parse().unwrap()).to_string(), row[2], "{row:?}");
    }
}

#[test]
fn moves_and_outcomes_match_the_referee() {
    let rows = table(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/tablut_moves.csv")));
    assert_eq!(rows.len(), 300);
    for row in rows {
        let position = Tablut::parse_position(row[0]).unwrap();
        let next = position.play(Tablut::parse_move(&position, row[1], Notation::Standard).unwrap());
        let winner = Tablut::outcome(&next).and_then(Outcome::winner);
        let outcome = winner.map_or("ongoing", |side| ["white", "black"][side as usize]);
        assert_eq!([&Tablut::format_position(&next), outcome], row[2..], "{row:?}");
    }
}

/// Pieces thrown on the board at random, which meet in ways that play seldom shows, and then positions from play.
pub fn varied_positions(count: usize, seed: u64) -> Vec<Position> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let thrown = |index: usize| {
        let mut free = BOARD;
        let mut throw = |count: u32, allowed: u128| {
            let picked = each(free & allowed).sample(&mut rng, count as usize);
            let squares = picked.into_iter().fold(0, |squares, square| squares | 1 << square);
            free &= !squares;
            squares
        };
        // The king's rules are hardest at the castle.
        let near = squares::beside(squares::beside(CASTLE) | CASTLE);
        let king = throw(1, if index.is_multiple_of(3) { near } else { !(CAMPS | squares::EDGE) });
        let guards = throw(index as u32 / 3 % 4, squares::beside(king) & !CASTLE);
        let black = guards | throw(index as u32 % 14, !CASTLE);
        Position::new(black, throw(index as u32 / 7 % 9, !(CAMPS | CASTLE)), king, index / 5 % 2 == 1)
    };
    (0..count).map(thrown).chain(positions::<Tablut>(count, seed)).collect()
}

#[test]
fn moves_captures_and_tallies_match_the_oracle_on_every_code_path() {
    let mut list = MoveList::default();
    for position in varied_positions(1500, 6) {
        let text = Tablut::format_position(&position);
        let expected = oracle::successors(&position);
        for (legal, letters, takes_king) in &expected {
            let next = position.play(*legal);
            assert_eq!((&Tablut::pieces(&next), next.king_captured), (letters, *takes_king), "{text}");
            assert_eq!(next, Tablut::mirror(&next, 0), "the tallies after {text}");
        }
        let moves: Vec<Move> = expected.iter().map(|successor| successor.0).collect();
        let mut children = vec![Position::default(); moves.len()];
        position.play_each(&moves, &mut children);
        assert!(children.into_iter().eq(moves.iter().map(|&legal| position.play(legal))), "{text}");
        let escapes = |legal: &Move| position.play(*legal).king_escaped();
        let takes = |legal: &Move| {
            position.play(*legal).king_captured || Tablut::losses(&position.play(*legal)) != Tablut::losses(&position)
        };
        for path in available() {
            path.run(movegen::AllMoves, &position, &mut list);
            assert_eq!(*list, *moves, "{text}");
            path.run(movegen::Captures, &position, &mut list);
            let mut captures = list.to_vec();
            captures.sort();
            if moves.iter().any(escapes) {
                assert!(captures.len() == 1 && moves.contains(&captures[0]) && escapes(&captures[0]), "{text}");
            } else {
                assert_eq!(captures, moves.iter().copied().filter(takes).collect::<Vec<_>>(), "{text}");
            }
        }
        assert_eq!(movegen::has_move(&position), !moves.is_empty());
    }
}

#[test]
fn the_laws_of_all_games_hold() {
    check_laws::<Tablut>(&[Notation::Standard]);
}

#[test]
fn impossible_positions_are_refused() {
    for (old, new, cause) in [
        ("k", ".", "one king"),
        ("wkw", "kkw", "one king"),
        ("wkw", "kww", "only the king on the castle"),
        (" w", " x", "and w or b"),
        ("...bbb...", "b..bbb...", "at most 16 black"),
        ("/", "", "nine rows, each"),
    ] {
        let refusal = Tablut::parse_position(&START.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{new}: {refusal}");
    }
}
