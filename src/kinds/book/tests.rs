use super::tree::{Searched, Tree};
use crate::arena::Candidate;
use crate::games::{GameKind, Notation, Position};
use crate::player::Repertoire;

fn after(moves: &str) -> Position {
    let play = |position: Position, word: &str| position.play(position.parse_move(word, Notation::Standard).unwrap());
    moves.split_whitespace().fold(GameKind::ABALONE.position_named("belgian").unwrap(), play)
}

/// Each position is given by the moves to it, with its candidates and their scores.
fn tree(searches: &[(&str, &[(&str, f64)])]) -> Tree {
    let mut tree = Tree::new(after(""));
    for (moves, scored) in searches {
        let position = after(moves);
        let candidate = |&(word, score): &(&str, f64)| {
            let played = position.parse_move(word, Notation::Standard).unwrap();
            Candidate { played, score, depth: 5, votes: 1.0 / scored.len() as f64 }
        };
        let candidates = scored.iter().map(candidate).collect();
        tree.add(Searched { position, ply: moves.split_whitespace().count() as u32, candidates });
    }
    tree
}

fn first_scores(tree: &Tree) -> Vec<(f64, u32)> {
    tree.scores().next().unwrap().1.iter().map(|(_, scored)| (scored.score, scored.depth)).collect()
}

const ROOT: (&str, &[(&str, f64)]) = ("", &[("a1b2", 50.0), ("a2b3", 40.0)]);

#[test]
fn scores_are_backed_up_through_a_mirrored_position() {
    let refuted = ("i9h8", &[("i5h5", 300.0), ("a5b5", 10.0)][..]);
    assert_eq!(first_scores(&tree(&[ROOT, refuted])), [(-300.0, 6), (-300.1, 5)]);
    assert_eq!(first_scores(&tree(&[ROOT, refuted, ("a2b3", &[("a5b5", -20.0)])])), [(-300.0, 6), (20.0, 6)]);
}

#[test]
fn a_line_that_returns_to_the_start_ends_there() {
    let there_and_back: [(&str, &[(&str, f64)]); 4] = [
        ("", &[("c3d4", 1.0)]),
        ("c3d4", &[("c5d5", 2.0)]),
        ("c3d4 c5d5", &[("d4c3", 3.0)]),
        ("c3d4 c5d5 d4c3", &[("d5c5", 4.0)]),
    ];
    let tree = tree(&there_and_back);
    assert_eq!(first_scores(&tree), [(-4.0, 8)]);
    assert!(tree.frontier(10, 0).is_empty());
}

#[test]
fn the_likeliest_line_is_searched_first_and_twins_once() {
    let tree = tree(&[("", &[("a1b2", 50.0), ("a2b3", -900.0), ("i9h8", 40.0)])]);
    let frontier: Vec<u64> = tree.frontier(10, 0).iter().map(|(position, _)| position.symmetric_key()).collect();
    assert_eq!(frontier, ["a1b2", "a2b3"].map(|first| after(first).symmetric_key()));
}

#[test]
fn a_repertoire_answers_in_every_orientation_and_keeps_its_text() {
    let position = after("a1b2");
    let reply = position.parse_move("a5b5", Notation::Standard).unwrap();
    let text = String::from(Repertoire::new(&[(position.book_key(), reply)]));
    // Players' files hold this.
    assert_eq!(text, "e583d4072f059e");
    let repertoire = Repertoire::try_from(text.clone()).unwrap();
    for symmetry in 0..12 {
        let found = repertoire.move_in(&position.mirror(symmetry));
        assert_eq!(found, Some(GameKind::ABALONE.mirror_move(reply, symmetry)));
    }
    assert_eq!(repertoire.move_in(&after("a2b3")), None);
    for damaged in [&text[1..], "é".repeat(7).as_str(), &format!("{text}{}", "0".repeat(14))] {
        assert!(Repertoire::try_from(damaged.to_owned()).is_err());
    }
}
