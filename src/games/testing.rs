//! Seeded positions, and the laws that every game must obey.

use super::{Game, Move, Notation, symmetric_key};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Positions from random games that often take a capture when they can.
pub fn positions<G: Game>(count: usize, seed: u64) -> Vec<G::Position> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let starts: Vec<_> = G::INFO.layouts.iter().flat_map(|name| G::layout(name)).collect();
    let mut found = Vec::new();
    while found.len() < count {
        let mut position = starts.choose(&mut rng).unwrap().clone();
        for _ in 0..200 {
            if G::result(&position).is_some() {
                break;
            }
            if rng.random_ratio(1, 8) {
                found.push(position.clone());
            }
            let children: Vec<_> = G::legal_moves(&position).iter().map(|&next| G::play(&position, next)).collect();
            let capture = children.iter().find(|child| G::losses(child) != G::losses(&position));
            position = capture.filter(|_| rng.random_ratio(1, 2)).or(children.choose(&mut rng)).unwrap().clone();
        }
    }
    found.truncate(count);
    found
}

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
