//! Tablut's evaluation.

#[cfg(test)]
mod oracle;
mod terms;
#[cfg(test)]
mod tests;

use super::network::{Accumulator, InputWords, Inputs};
use super::{Catalogue, Evaluated, Evaluation, Leaf, Score, to_fixed};
use crate::games::abalone::lanes::CHOSEN;
use crate::games::tablut::Tablut;
use crate::games::tablut::position::Position;
use crate::games::{Game, GameKind};

pub struct Evaluator {
    weights: [Score; 14],
    network: Option<Box<Accumulator>>,
}

/// Each kind of piece on each square, and whose move it is. That also chooses the head.
impl Inputs for Tablut {
    const KIND: GameKind = GameKind::Tablut;
    const WORDS: usize = 5;
    const HEADS: usize = 2;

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

impl Evaluated for Tablut {
    type Evaluator = Evaluator;

    const CATALOGUE: &'static Catalogue =
        &Catalogue { terms: &terms::TERMS, presets: &[("origin", &terms::ORIGIN)], ..Catalogue::EMPTY };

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
            network.add::<Self>(*CHOSEN, searcher_moves, &nodes[..count], leaves);
        }
    }

    fn terms(position: &Position) -> Vec<f64> {
        terms::terms(position).0.iter().map(|term| (term * Self::turn(position).sign()) as f64).collect()
    }
}
