//! A score taken apart by the evaluation that the search uses, so that the parts add up exactly.

use super::{AnyGame, Judge, Position, Side};
use crate::eval::{Evaluation, POINT};

/// A term's name, and its share of a score in points.
pub type Part = (String, f64);

pub struct Explainer {
    material: Judge,
    /// Each has one weight alone, or the network.
    terms: Vec<(String, Judge)>,
}

impl Explainer {
    pub fn new(game: &'static dyn AnyGame, evaluation: &Evaluation) -> Self {
        let weights = evaluation.weights();
        let with_only = |kept: Option<&str>| game.judge(&Evaluation::new(weights.only(kept), None));
        let terms = weights.names().map(|name| (name.into(), with_only(Some(name))));
        let alone = evaluation.network().map(|network| Evaluation::new(weights.only(None), Some(network.clone())));
        let network = alone.map(|alone| ("network".into(), game.judge(&alone)));
        Explainer { material: with_only(None), terms: terms.chain(network).collect() }
    }

    /// Material and then each term, for `side`.
    pub fn parts(&self, position: &Position, side: Side) -> Vec<Part> {
        let material = (self.material)(position, side);
        let terms = self.terms.iter().map(|(name, judge)| (name.clone(), judge(position, side) - material));
        let all = std::iter::once(("material".into(), material)).chain(terms);
        all.map(|(name, score)| (name, score as f64 / POINT as f64)).collect()
    }
}
