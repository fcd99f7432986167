//! Helpers for tests, which hold positions in their games' own types.

use super::{Game, Move, Notation, Played, any_game, random_positions, symmetric_key};
use crate::eval::network::{Architecture, HEAD_NUMBERS, Layers, Parameters, SECOND_WEIGHTS, ShapeLayers};
use crate::eval::{Evaluation, Network};
use crate::lanes::ROW_UNITS;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A built-in game, which ties its own rules to its nodes.
pub trait BuiltIn: Game + Played<Rules = Self> {}

impl<G: Game + Played<Rules = G>> BuiltIn for G {}

pub fn positions<G: Game>(count: usize, seed: u64) -> Vec<G::Position> {
    random_positions(any_game::<G>(), count, seed).iter().map(|position| position.of::<G>().clone()).collect()
}

/// The data rows of a file of expected values.
pub fn table(text: &str) -> Vec<Vec<&str>> {
    text.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

pub fn check_laws<G: Game>(notations: &[Notation]) {
    super::check_laws(any_game::<G>()).unwrap();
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
                let spelt = G::spell_move(&position, legal, notation);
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

/// Its sums have weights up to `reach`. At 32,767 they wrap.
pub fn random_network<G: BuiltIn>(units: usize, reach: i16, seed: u64) -> Evaluation {
    random_network_of::<G>(G::network_shape().unwrap().architecture, units, reach, seed)
}

pub fn random_network_of<G: BuiltIn>(architecture: Architecture, units: usize, reach: i16, seed: u64) -> Evaluation {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut numbers =
        |count: usize, reach: i16| (0..count).map(|_| rng.random_range(!reach..=reach)).collect::<Vec<i16>>();
    let shape = G::network_shape().unwrap();
    let layers = Layers {
        biases: numbers(units, reach),
        inputs: numbers(64 * shape.words * units, reach),
        heads: numbers(shape.heads * units, i16::MAX),
        head_biases: numbers(shape.heads, i16::MAX).into_iter().map(i32::from).collect(),
    };
    let patterns = numbers(architecture.patterns(), reach);
    let shapes = || random_shapes(G::sight().unwrap().shapes(), shape.heads, reach, seed);
    let parameters = match architecture {
        Architecture::Plain => Parameters::Plain(layers),
        Architecture::Oriented => Parameters::Oriented(layers, patterns),
        Architecture::Shaped => Parameters::Shaped(layers, patterns, shapes()),
        Architecture::PlainShaped => Parameters::PlainShaped(layers, shapes()),
    };
    Evaluation::new(
        G::CATALOGUE.default_evaluation().weights().clone(),
        Some(Network::new(G::INFO.name, &parameters).unwrap()),
    )
}

/// At a `reach` of 32,767 their sums saturate and wrap.
pub fn random_shapes(shapes: usize, heads: usize, reach: i16, seed: u64) -> ShapeLayers {
    let mut rng = ChaCha8Rng::seed_from_u64(!seed);
    let mut numbers =
        |count: usize, reach: i16| (0..count).map(|_| rng.random_range(!reach..=reach)).collect::<Vec<i16>>();
    let rows = numbers(shapes * ROW_UNITS, (reach / 5).min(i8::MAX.into()));
    ShapeLayers {
        rows: rows.into_iter().map(|number| number as i8).collect(),
        second: numbers(SECOND_WEIGHTS, reach.saturating_mul(4)),
        heads: numbers(heads * HEAD_NUMBERS, reach.saturating_mul(16)),
    }
}
