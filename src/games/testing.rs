//! Helpers for tests, and the laws that every game must obey.

pub use super::random_positions as positions;
use super::{Game, Move, Notation, symmetric_key};

/// The data rows of a file of expected values.
pub fn table(text: &str) -> Vec<Vec<&str>> {
    text.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

pub fn check_laws<G: Game>(notations: &[Notation]) {
    for position in positions::<G>(60, 1) {
        let text = G::format_position(&position);
        assert_eq!(G::key(&G::parse_position(&text).unwrap()), G::key(&position), "{text}");
        assert_eq!(G::pieces(&position).len(), G::squares().len());
        let mut moves = G::legal_moves(&position);
        moves.sort();
        let accepted: Vec<Move> = (0..=u16::MAX).map(Move).filter(|&code| G::is_legal(&position, code)).collect();
        assert_eq!(accepted, moves, "{text}");
        for &legal in &moves {
            assert!(u32::from(legal.0) < 1 << G::INFO.move_bits);
            for &notation in notations {
                let spelt = G::format_move(&position, legal, notation);
                assert_eq!(G::parse_move(&position, &spelt, notation), Some(legal), "{spelt} in {text}");
            }
            let next = G::play(&position, legal);
            assert!(G::marks(&position, legal)[0].iter().all(|&landed| G::pieces(&next).as_bytes()[landed] != b'.'));
            for symmetry in 0..G::INFO.symmetries {
                let (image, image_move) = (G::mirror(&position, symmetry), G::mirror_move(legal, symmetry));
                assert!(G::is_legal(&image, image_move));
                assert_eq!(G::key(&G::play(&image, image_move)), G::key(&G::mirror(&next, symmetry)));
                assert_eq!(symmetric_key::<G>(&image), symmetric_key::<G>(&position));
            }
        }
    }
}
