use super::*;
use crate::game::perft;
use crate::game::testing::{check_laws, positions, table};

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

#[test]
fn captures_are_the_moves_that_take_or_win() {
    for position in positions::<Tablut>(1500, 6) {
        let is_forcing = |&legal: &Move| {
            position.play(legal).is_over() || Tablut::losses(&position.play(legal)) != Tablut::losses(&position)
        };
        let mut expected: Vec<Move> = Tablut::legal_moves(&position).into_iter().filter(is_forcing).collect();
        let mut list = MoveList::default();
        position.captures(&mut list);
        let mut found = list.to_vec();
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{}", Tablut::format_position(&position));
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
