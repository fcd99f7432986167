//! The directions in which the adaptive schedule probes.
//!
//! A player's choice depends on how its score differs between sibling moves. So weights are
//! measured by the covariance of their terms among siblings, and probes are whitened against
//! it: each changes the choices about equally, whatever the terms' units and however they overlap.

use super::ties::Ties;
use crate::arena::Survey;
use crate::config::Setup;
use crate::player::Player;
use crate::text::short_number;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

/// A term with less than this share of its variance to itself repeats the others.
const REDUNDANT: f64 = 1e-8;
/// Added to each eigenvalue of the correlations, so that terms that are nearly alike get bounded probes.
const RIDGE: f64 = 0.02;
/// The least strength, as a share of what weights as wide as their ranges would have.
const LEAST_STRENGTH: f64 = 0.02;

const PROJECTION_SWEEPS: usize = 30;

pub enum ProbeDirection {
    /// The weight's part in a probe of strength one.
    Whitened(f64),
    /// Nothing is known of the parameter but its range.
    Own,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Basis {
    /// For each tuned parameter, its row of the whitening matrix. Empty if it has no term that varies.
    pub rows: Vec<Vec<f64>>,
    /// The squared strength is θᵀ·quadratic·θ + linear·θ + constant. The last two come from untuned weights.
    pub quadratic: Vec<Vec<f64>>,
    pub linear: Vec<f64>,
    pub constant: f64,
    pub least_strength: f64,
    /// The standard deviation of the part of the score that has no weight.
    pub material: f64,
}

impl Basis {
    /// Takes the parameters whose terms repeat others out of `tuned`, and describes each.
    pub fn new(setup: &Setup, start: &Player, tuned: &mut Vec<usize>) -> (Basis, Vec<String>) {
        let Survey { terms: names, covariance } = &setup.survey;
        let Some(own) = start.as_built_in() else { return Default::default() };
        if covariance.is_empty() {
            return Default::default();
        }
        let term_of = |index: usize| {
            setup.survey.index(&setup.parameters[index].name).filter(|&term| covariance[term][term] > 0.0)
        };
        let ties = Ties::among(setup, own.evaluation.weights(), tuned);
        let probed = ties.joined(&setup.survey);
        let deviation = |term: usize| probed[term][term].sqrt();
        let correlation = |a: usize, b: usize| probed[a][b] / (deviation(a) * deviation(b));
        let correlations = |terms: &[usize]| {
            DMatrix::from_fn(terms.len(), terms.len(), |row, column| correlation(terms[row], terms[column]))
        };

        let (mut terms, mut redundancies): (Vec<usize>, Vec<String>) = Default::default();
        tuned.retain(|&index| {
            let Some(term) = term_of(index).filter(|&term| ties.leader(term) == term) else { return true };
            let shared = DVector::from_fn(terms.len(), |row, _| correlation(terms[row], term));
            let factors = correlations(&terms).cholesky().map(|known| known.solve(&shared));
            let Some(factors) = factors.filter(|factors| 1.0 - factors.dot(&shared) < REDUNDANT) else {
                terms.push(term);
                return true;
            };
            let parts = terms.iter().zip(&factors).filter(|(_, factor)| factor.abs() > 1e-5);
            let parts = parts.map(|(&other, factor)| {
                format!("{} × {}", short_number(factor * deviation(term) / deviation(other)), names[other])
            });
            let name = &names[term];
            let sum = parts.collect::<Vec<_>>().join(" + ");
            redundancies
                .push(format!("{name} is redundant: its term equals {sum}. It keeps its weight and costs no games."));
            false
        });
        if terms.is_empty() {
            return (Basis::default(), redundancies);
        }

        let mut eigen = correlations(&terms).symmetric_eigen();
        eigen.eigenvalues.apply(|value| *value = 1.0 / ((value.max(0.0) + RIDGE) * terms.len() as f64).sqrt());
        let whitening = eigen.recompose();
        let own_terms: Vec<Option<usize>> = tuned.iter().map(|&index| term_of(index)).collect();
        let table = |cell: &dyn Fn(usize, usize) -> f64| -> Vec<Vec<f64>> {
            let row = |a: usize| own_terms.iter().map(|b| b.map_or(0.0, |b| cell(a, b))).collect();
            own_terms.iter().map(|a| a.map(row).unwrap_or_default()).collect()
        };
        let place = |term: usize| terms.iter().position(|&other| other == term).unwrap_or_default();
        let weight = |term: usize| own.evaluation.weights().get(&names[term]).unwrap_or_default();
        let whitened = |a: usize, b: usize| {
            let leader = ties.leader(a);
            if ties.leader(b) == b { whitening[(place(leader), place(b))] / deviation(leader) } else { 0.0 }
        };
        let fixed = || (0..names.len()).filter(|&term| !terms.contains(&ties.leader(term)));
        let pull = |term: usize| fixed().map(|other| covariance[term][other] * weight(other)).sum::<f64>();
        let widths = tuned.iter().filter_map(|&index| {
            Some(deviation(term_of(index)?) * (setup.parameters[index].range.1 - setup.parameters[index].range.0))
        });
        let basis = Basis {
            material: deviation(names.len()),
            rows: table(&whitened),
            quadratic: table(&|a, b| covariance[a][b]),
            linear: own_terms.iter().map(|term| term.map_or(0.0, |term| 2.0 * pull(term))).collect(),
            constant: fixed().map(|term| weight(term) * pull(term)).sum(),
            least_strength: LEAST_STRENGTH * widths.map(|width| width * width).sum::<f64>().sqrt(),
        };
        (basis, redundancies)
    }

    /// Leaves one direction, which follows the first sign of each probe, and has the strength `share`.
    ///
    /// That counts what the slopes do to the scale of all weights. Otherwise one side of a probe could shrink them to
    /// almost nothing, would lose for that alone, and the weights would grow without end.
    pub fn narrow(&mut self, slopes: &[f64], share: f64) {
        let strength = self.variance(slopes).sqrt();
        for (row, &slope) in self.rows.iter_mut().zip(slopes).filter(|(row, _)| !row.is_empty()) {
            *row = vec![share * slope / strength];
        }
    }

    /// Of the tuned terms with these weights, among sibling moves.
    fn variance(&self, weights: &[f64]) -> f64 {
        self.quadratic.iter().zip(weights).map(|(row, value)| value * dot(row, weights)).sum()
    }

    /// The standard deviation of the weighted terms among sibling moves.
    pub fn strength(&self, theta: &[f64]) -> f64 {
        (self.variance(theta) + dot(&self.linear, theta) + self.constant).max(0.0).sqrt().max(self.least_strength)
    }

    /// How much the scores of sibling moves differ between two points, as a share of their strength.
    pub fn change(&self, from: &[f64], to: &[f64]) -> f64 {
        let step: Vec<f64> = from.iter().zip(to).map(|(from, to)| to - from).collect();
        self.variance(&step).max(0.0).sqrt() / self.strength(to)
    }

    /// How far to move both sides of a probe around `centre` so that each is turned away from it by
    /// the same angle. Otherwise the larger side would be the less disturbed one, would win for
    /// that alone, and the weights would grow without end.
    pub fn balancing_shift(&self, centre: &[f64], probe: &[f64], strength: f64) -> Vec<f64> {
        let along: f64 = self.quadratic.iter().zip(centre).map(|(row, value)| value * dot(row, probe)).sum();
        let growth = (along + dot(&self.linear, probe) / 2.0) / strength.powi(2);
        let shift = |index: usize| growth * (probe[index] - growth * centre[index]);
        (0..centre.len()).map(|index| if self.is_whitened(index) { shift(index) } else { 0.0 }).collect()
    }

    /// Takes back the strength that a step adds merely by being a step aside, so that noise alone
    /// does not blow the weights up.
    pub fn shrinking(&self, theta: &[f64], step: &[f64], strength: f64) -> Vec<f64> {
        let excess = self.variance(step) / (2.0 * strength.powi(2));
        (0..theta.len())
            .map(|index| if self.is_whitened(index) { -excess.min(0.5) * theta[index] } else { 0.0 })
            .collect()
    }

    /// The nearest point within `bounds`, where near means that the player chooses alike. Merely
    /// clamping a weight would undo the balance between overlapping terms that whitening sets up,
    /// and SPSA would settle at the wrong place. Here the other weights make up for the clamped ones.
    ///
    /// This is Hildreth's method: each bound in turn pushes just hard enough to hold.
    pub fn project(&self, point: &[f64], bounds: &[(f64, f64)]) -> Vec<f64> {
        let mut point = point.to_vec();
        let mut pushes = vec![0.0; point.len()];
        for _ in 0..PROJECTION_SWEEPS {
            let mut is_settled = true;
            for (index, &(least, most)) in bounds.iter().enumerate() {
                let is_free = pushes[index] == 0.0 && (least..=most).contains(&point[index]);
                if is_free || !self.rows.get(index).is_some_and(|row| dot(row, row) > 0.0) {
                    continue;
                }
                let row = &self.rows[index];
                let variance = dot(row, row);
                let released = point[index] - pushes[index] * variance;
                let change = (released.clamp(least, most) - released) / variance - pushes[index];
                pushes[index] += change;
                for (value, other) in point.iter_mut().zip(&self.rows) {
                    *value += change * dot(row, other);
                }
                is_settled &= change.abs() <= 1e-3 * pushes[index].abs();
            }
            if is_settled {
                break;
            }
        }
        point.iter().zip(bounds).map(|(value, &(least, most))| value.clamp(least, most)).collect()
    }

    fn is_whitened(&self, index: usize) -> bool {
        self.rows.get(index).is_some_and(|row| !row.is_empty())
    }

    pub fn direction(&self, index: usize, signs: &[f64]) -> ProbeDirection {
        if self.is_whitened(index) {
            ProbeDirection::Whitened(dot(&self.rows[index], signs))
        } else {
            ProbeDirection::Own
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
