//! How far a term repeats others: its least-squares fit by them, among sibling moves.

use super::Survey;
use nalgebra::{DMatrix, DVector};

/// A term with less than this share of its variance to itself is a sum of the others.
const EXACT: f64 = 1e-6;

pub struct Overlap {
    /// The factor of each of the other terms in the fit, by its index in the survey.
    pub factors: Vec<(usize, f64)>,
    /// The share of the term's variance that the fit explains.
    pub explained: f64,
}

impl Overlap {
    pub fn is_exact(&self) -> bool {
        self.explained > 1.0 - EXACT
    }
}

impl Survey {
    /// The index of the fixed material.
    pub fn material(&self) -> usize {
        self.terms.len()
    }

    pub fn varies(&self, term: usize) -> bool {
        self.covariance[term][term] > 0.0
    }

    /// From here on, the `leader` stands for the sum of both terms.
    pub fn join(&mut self, leader: usize, follower: usize) {
        for row in &mut self.covariance {
            row[leader] += row[follower];
        }
        for column in 0..self.covariance.len() {
            self.covariance[leader][column] += self.covariance[follower][column];
        }
    }

    fn deviation(&self, term: usize) -> f64 {
        self.covariance[term][term].sqrt()
    }

    /// Of two terms that vary.
    pub fn correlation(&self, one: usize, other: usize) -> f64 {
        self.covariance[one][other] / (self.deviation(one) * self.deviation(other))
    }

    /// Of `others`, one that is a sum of those before it is passed over. None if the term never varied.
    pub fn overlap(&self, term: usize, others: impl IntoIterator<Item = usize>) -> Option<Overlap> {
        let mut independent = Vec::new();
        for other in others {
            if self.fit(other, &independent).is_some_and(|fit| !fit.is_exact()) {
                independent.push(other);
            }
        }
        self.fit(term, &independent)
    }

    fn fit(&self, term: usize, others: &[usize]) -> Option<Overlap> {
        if !self.varies(term) {
            return None;
        }
        let size = others.len();
        let among = DMatrix::from_fn(size, size, |row, column| self.correlation(others[row], others[column]));
        let with_term = DVector::from_fn(size, |row, _| self.correlation(others[row], term));
        let solved = among.cholesky()?.solve(&with_term);
        let unscaled =
            |(&other, factor): (&usize, &f64)| (other, factor * self.deviation(term) / self.deviation(other));
        Some(Overlap { factors: others.iter().zip(&solved).map(unscaled).collect(), explained: solved.dot(&with_term) })
    }

    /// The covariance of what its fit leaves of one term with another term.
    pub fn residual_covariance(&self, term: usize, overlap: &Overlap, other: usize) -> f64 {
        let fitted: f64 = overlap.factors.iter().map(|&(part, factor)| factor * self.covariance[part][other]).sum();
        self.covariance[term][other] - fitted
    }
}
