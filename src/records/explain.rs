//! A score taken apart by the evaluation that the search uses, so that the parts add up exactly.

use crate::eval::Evaluation;
use crate::eval::POINT;
use crate::games::{GameKind, Judge, Position, Side};
use crate::player::uci::MATE_POINTS;

/// A term's name, and its share of a score in points.
pub type Part = (String, f64);

pub struct Explainer {
    material: Judge,
    /// Each has one weight alone, or the network.
    terms: Vec<(String, Judge)>,
}

impl Explainer {
    pub fn new(game: GameKind, evaluation: &Evaluation) -> Self {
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

/// A score in points, as people are shown it. A forced end has a huge one, which is no evaluation.
pub fn points_text(points: Option<f64>) -> String {
    match points {
        None => "none".into(),
        Some(points) if points >= MATE_POINTS as f64 => "a forced win".into(),
        Some(points) if points <= -MATE_POINTS as f64 => "a forced loss".into(),
        Some(points) => format!("{points:+.1}"),
    }
}

/// The three parts that changed most, largest first, as `center +12.0`.
pub fn largest_changes(before: &[Part], after: &[Part]) -> Vec<String> {
    let mut changes: Vec<Part> =
        before.iter().zip(after).map(|(before, after)| (after.0.clone(), after.1 - before.1)).collect();
    changes.retain(|change| change.1.abs() >= 0.05);
    changes.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    changes.iter().take(3).map(|(name, change)| format!("{name} {change:+.1}")).collect()
}
