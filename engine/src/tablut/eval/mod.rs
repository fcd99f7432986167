//! Tablut's evaluation.

#[cfg(test)]
mod oracle;
mod terms;
#[cfg(test)]
mod tests;

use super::Tablut;
use super::position::Position;
use crate::eval::network::{Accumulator, InputWords, Inputs, Shape};
use crate::eval::{Catalogue, Evaluation, Leaf, Score, to_fixed};
use crate::game::{Game, Played, mix};
use crate::lanes::CHOSEN;
use crate::moves::{Move, MoveList};
use crate::search::Searchable;

const SHAPE: Shape = Shape { words: 5, heads: 2 };

pub struct Evaluator {
    weights: [Score; 14],
    network: Option<Box<Accumulator>>,
}

/// Each kind of piece on each square, and whose move it is. That also chooses the head.
impl Inputs<Position> for Tablut {
    const WORDS: Option<usize> = Some(SHAPE.words);

    #[inline(always)]
    fn inputs(position: &Position) -> InputWords {
        let Position { black, white, king, black_moves, .. } = *position;
        let high = |squares: u128| (squares >> 64) as u64;
        let far_pawns = high(black) | high(white) << 32;
        [black as u64, white as u64, king as u64, far_pawns, high(king) | 1 << (32 + u32::from(black_moves))]
    }

    #[inline(always)]
    fn head(position: &Position) -> usize {
        position.black_moves.into()
    }
}

impl Played for Tablut {
    type Rules = Tablut;

    const CATALOGUE: &'static Catalogue = &Catalogue { terms: &terms::TERMS, ..Catalogue::EMPTY };

    fn node(position: &Position) -> Position {
        *position
    }

    fn network_shape() -> Option<Shape> {
        Some(SHAPE)
    }

    fn node_terms(position: &Position) -> Vec<f64> {
        terms::terms(position).0.iter().map(|term| (term * Self::turn(position).sign()) as f64).collect()
    }
}

impl Searchable for Tablut {
    type Node = Position;
    type Evaluator = Evaluator;

    const MOVE_BITS: u32 = Self::INFO.move_bits;
    const DRAWING_REPETITION: Option<usize> = Self::INFO.drawing_repetition;

    fn blank() -> Position {
        Position::default()
    }

    fn hash(position: &Position) -> u64 {
        let Position { black, white, king, black_moves, king_captured } = *position;
        let small = u64::from(king.trailing_zeros()) << 2 | u64::from(black_moves) << 1 | u64::from(king_captured);
        mix(mix(black as u64, white as u64), (black >> 64) as u64 | ((white >> 64) as u64) << 26 | small << 52)
    }

    fn is_over(position: &Position) -> bool {
        position.is_over()
    }

    fn moves(position: &Position, list: &mut MoveList) {
        position.moves(list);
    }

    fn captures(position: &Position, list: &mut MoveList) {
        position.captures(list);
    }

    fn allows(position: &Position, candidate: Move) -> bool {
        position.allows(candidate)
    }

    fn child(position: &Position, legal: Move) -> Position {
        position.play(legal)
    }

    fn pass(position: &Position) -> Option<Position> {
        Some(Position { black_moves: !position.black_moves, ..*position })
    }

    fn evaluator(evaluation: &Evaluation) -> Evaluator {
        let weights = evaluation.weights().in_order(&terms::TERMS).map(to_fixed);
        Evaluator { weights, network: Accumulator::of(evaluation) }
    }

    fn evaluate(evaluator: &Evaluator, searcher_moves: bool, nodes: &[Position], count: usize, leaves: &mut [Leaf]) {
        for (position, leaf) in nodes[..count].iter().zip(&mut *leaves) {
            let (terms, can_take) = terms::terms(position);
            let sum: Score = terms.iter().zip(&evaluator.weights).map(|(term, weight)| term * weight).sum();
            let score = sum * Self::turn(position).sign() - (i64::from(position.is_over()) << Leaf::LOST_SHIFT);
            *leaf = Leaf::new(score, can_take || position.is_over());
        }
        if let Some(network) = &evaluator.network {
            network.add::<Self, _>(*CHOSEN, searcher_moves, &nodes[..count], leaves);
        }
    }
}
