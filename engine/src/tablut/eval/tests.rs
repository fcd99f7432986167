use super::*;
use crate::lanes::available;
use crate::moves::SLACK;
use crate::tablut::tests::varied_positions;

#[test]
fn terms_match_the_oracle_under_every_symmetry() {
    let mut seen = [false; 14];
    for position in varied_positions(1000, 5) {
        let expected = oracle::terms(&position);
        for symmetry in 0..8 {
            let terms = terms::terms(&Tablut::mirror(&position, symmetry));
            assert_eq!(terms, expected, "{}", Tablut::format_position(&position));
        }
        seen = std::array::from_fn(|term| seen[term] || expected[term] != 0);
    }
    assert_eq!(seen, [true; 14]);
}

/// Black has no move that takes the king or leaves him without an escape.
fn is_doomed(position: &Position) -> bool {
    let children = |at: Position| Tablut::legal_moves(&at).into_iter().map(move |legal| at.play(legal));
    let can_escape = |at: Position| children(at).any(|child| child.king_escaped());
    let passed = Tablut::pass(position).unwrap();
    position.black_moves && can_escape(passed) && children(*position).all(can_escape)
}

#[test]
fn every_code_path_scores_and_flags_a_batch_as_the_oracle_does() {
    let factors = Factors(std::array::from_fn(|term| (term as Score * 7919 - 40_000) * 1500));
    let mut nodes = varied_positions(1001, 6);
    let ended =
        |&at: &Position| Tablut::legal_moves(&at).into_iter().map(move |legal| at.play(legal)).find(Position::is_over);
    nodes.extend(nodes.iter().filter_map(ended).collect::<Vec<_>>());
    let leaf = |position: &Position| {
        let mut list = MoveList::default();
        <Tablut as Searchable>::captures(position, &mut list);
        let is_lost = position.is_over() || is_doomed(position);
        let sum: Score = terms::terms(position).iter().zip(factors.0).map(|(term, factor)| term * factor).sum();
        let score = sum * Tablut::turn(position).sign() - (Score::from(is_lost) << Leaf::LOST_SHIFT);
        Leaf::new(score, is_lost || !list.is_empty())
    };
    let expected: Vec<Leaf> = nodes.iter().map(leaf).collect();
    assert!(nodes.iter().filter(|position| is_doomed(position)).count() > 50);
    nodes.extend([Tablut::blank(); SLACK]);
    for path in available() {
        let mut leaves = vec![Leaf::default(); nodes.len()];
        path.run(&factors, (&nodes[..], expected.len()), &mut leaves[..]);
        for ((leaf, expected), position) in leaves.iter().zip(&expected).zip(&nodes) {
            assert_eq!(leaf, expected, "{} on {}", Tablut::format_position(position), path.name());
        }
    }
}
