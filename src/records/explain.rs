//! A score taken apart by the evaluation that the search uses, so that the parts add up exactly.

use crate::games::{POINT, Side};
use crate::player::{Judge, Playable};

/// A term's name, and its share of a score in points.
pub type Part = (&'static str, f64);

pub struct Explainer<G: Playable> {
    material: Judge<G>,
    /// Each has one weight alone.
    terms: Vec<Judge<G>>,
}

impl<G: Playable> Explainer<G> {
    pub fn new(weights: &[f64]) -> Self {
        let with_only = |kept: usize| -> Judge<G> {
            let weights: Vec<f64> =
                (0..weights.len()).map(|index| if index == kept { weights[index] } else { 0.0 }).collect();
            G::judge(&weights)
        };
        Explainer { material: with_only(usize::MAX), terms: (0..weights.len()).map(with_only).collect() }
    }

    /// Material and then each term, for `side`.
    pub fn parts(&self, position: &G::Position, side: Side) -> Vec<Part> {
        let material = (self.material)(position, side);
        let terms = G::INFO.term_names().zip(&self.terms).map(|(name, judge)| (name, judge(position, side) - material));
        std::iter::once(("material", material))
            .chain(terms)
            .map(|(name, score)| (name, score as f64 / POINT as f64))
            .collect()
    }
}

/// The three parts that changed most, largest first, as `center +12.0`.
pub fn largest_changes(before: &[Part], after: &[Part]) -> Vec<String> {
    let mut changes: Vec<Part> =
        before.iter().zip(after).map(|(before, after)| (after.0, after.1 - before.1)).collect();
    changes.retain(|change| change.1.abs() >= 0.05);
    changes.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    changes.iter().take(3).map(|(name, change)| format!("{name} {change:+.1}")).collect()
}
