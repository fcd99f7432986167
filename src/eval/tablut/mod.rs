//! Tablut's evaluation.

#[cfg(test)]
mod oracle;
mod terms;
#[cfg(test)]
mod tests;

use super::{Catalogue, Evaluated, Evaluation, Leaf, Score, to_fixed};
use crate::games::Game;
use crate::games::tablut::Tablut;
use crate::games::tablut::position::Position;

impl Evaluated for Tablut {
    type Evaluator = [Score; 14];

    const CATALOGUE: &'static Catalogue =
        &Catalogue { terms: &terms::TERMS, presets: &[("origin", &terms::ORIGIN)], ..Catalogue::EMPTY };

    fn evaluator(evaluation: &Evaluation) -> [Score; 14] {
        let Evaluation::Terms(weights) = evaluation;
        weights.in_order(&terms::TERMS).map(to_fixed)
    }

    fn evaluate(weights: &[Score; 14], _searcher_moves: bool, nodes: &[Position], count: usize, leaves: &mut [Leaf]) {
        for (position, leaf) in nodes[..count].iter().zip(leaves) {
            let (terms, can_take) = terms::terms(position);
            let sum: Score = terms.iter().zip(weights).map(|(term, weight)| term * weight).sum();
            let score = sum * Self::turn(position).sign() - (i64::from(position.is_over()) << Leaf::LOST_SHIFT);
            *leaf = Leaf::new(score, can_take || position.is_over());
        }
    }

    fn terms(position: &Position) -> Vec<f64> {
        terms::terms(position).0.iter().map(|term| (term * Self::turn(position).sign()) as f64).collect()
    }
}
