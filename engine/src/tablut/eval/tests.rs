use super::*;
use crate::game::testing::positions;
use crate::moves::MoveList;

#[test]
fn terms_match_the_oracle_under_every_symmetry() {
    let mut seen = [false; 14];
    for position in positions::<Tablut>(1500, 5) {
        let expected = oracle::terms(&position);
        for symmetry in 0..8 {
            assert_eq!(
                terms::terms(&Tablut::mirror(&position, symmetry)).0,
                expected,
                "{}",
                Tablut::format_position(&position)
            );
        }
        seen = std::array::from_fn(|term| seen[term] || expected[term] != 0);
    }
    assert_eq!(seen, [true; 14]);
}

#[test]
fn a_leaf_is_unsettled_exactly_when_its_mover_has_a_capture() {
    for position in positions::<Tablut>(1500, 6) {
        let mut list = MoveList::default();
        position.captures(&mut list);
        assert_eq!(terms::terms(&position).1, !list.is_empty());
    }
}
