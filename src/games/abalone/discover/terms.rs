//! The columns that every fit has, and the way back from its coefficients to a player's weights.

use super::moments::{Rows, ridge};
use super::regression::{Regression, TARGET};
use crate::abalone::Abalone;
use crate::abalone::node::Node;
use crate::criteria::Criterion;
use crate::eval::{Evaluation, MAX_WEIGHT, Term};
use crate::games::Played;

const MATERIAL: usize = TARGET + 1;
const FIRST_TERM: usize = MATERIAL + 1;
const TERMS: &[Term] = Abalone::CATALOGUE.terms;
/// The criteria's columns come after these.
pub const FIXED: usize = FIRST_TERM + TERMS.len();

/// Other terms count marbles too, so the material's own coefficient can be anything, even negative.
/// It sets the scale of the weights, so it is kept within these bounds, and the others make up for that.
const MATERIAL_RANGE: (f64, f64) = (0.4, 2.0);

/// The index of a term's mirror, or else its own.
fn mirror(term: usize) -> usize {
    let name = Abalone::CATALOGUE.mirror(TERMS[term].name);
    TERMS.iter().position(|other| Some(other.name) == name).unwrap_or(term)
}

/// A row: the teacher's score, the material and the built-in terms.
pub fn fixed_columns(node: &Node, score: f32) -> Vec<f64> {
    [vec![score.into(), Abalone::material(node) as f64], Abalone::node_terms(node)].concat()
}

/// The fit by the material and the built-in terms, which cost nothing, over the first `blocks`. The criteria can be added to it.
pub fn base_fit(rows: &Rows, criteria: &[Criterion], blocks: usize) -> Regression {
    let mut fit = Regression::new(rows.gram(criteria, blocks));
    for column in MATERIAL..FIXED {
        fit.add(column);
    }
    fit.ridge = ridge(blocks);
    fit
}

/// The fit as a player, on the scale of the fixed material. Each criterion comes with its column.
pub fn evaluation_of(fit: &Regression, criteria: Vec<(Criterion, usize)>) -> Evaluation {
    let material = fit.coefficient(MATERIAL).unwrap_or(1.0).clamp(MATERIAL_RANGE.0, MATERIAL_RANGE.1);
    let mut others = fit.clone();
    others.remove(MATERIAL);
    let coefficients = others.coefficients_given(MATERIAL, material);
    let exact = |column: usize| coefficients[column].unwrap_or_default() / material;
    let rounded = |weight: f64| (weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) * 100.0).round() / 100.0;
    // With unequal weights for a term and its mirror, the two sides would disagree about every position.
    let shared = |term: usize| f64::midpoint(exact(FIRST_TERM + term), exact(FIRST_TERM + mirror(term)));
    let weights: Vec<f64> = (0..TERMS.len()).map(shared).map(rounded).collect();
    let mut evaluation = Abalone::CATALOGUE.evaluation(&weights);
    evaluation.weights_mut().criteria =
        criteria.into_iter().map(|(criterion, column)| (criterion, rounded(exact(column)))).collect();
    evaluation
}
