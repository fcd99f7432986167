//! The five counts of a sample of pairs, and the fits that tests and intervals rest on.

use serde::{Deserialize, Serialize};

/// A pair's score in each cell, as a share of its two games.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs the first player scored 0, ½, 1, 1½ and 2 in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Penta(pub [u64; 5]);

impl Penta {
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn add(&mut self, other: &Penta) {
        self.0 = std::array::from_fn(|cell| self.0[cell] + other.0[cell]);
    }

    /// The second player's counts.
    pub fn reversed(mut self) -> Penta {
        self.0.reverse();
        self
    }

    /// The share of the points that the first player took, or a half before any pair.
    pub fn score(&self) -> f64 {
        if self.pairs() == 0 { 0.5 } else { moments(&shares(self.0.map(|count| count as f64))).0 }
    }

    /// Whether its score is lower than that of an independent sample, less `tolerance`, by so much
    /// that chance would do it once in a hundred times.
    pub fn is_clearly_below(&self, other: &Penta, tolerance: f64) -> bool {
        const Z_99: f64 = 2.326;
        // Under the hypothesis both have one variance. Alone, a clean sweep would have none.
        let mut both = *self;
        both.add(other);
        let (_, variance) = moments(&shares(both.regular()));
        let spread = variance * (1.0 / self.pairs() as f64 + 1.0 / other.pairs() as f64);
        other.score() - tolerance - self.score() > Z_99 * spread.sqrt()
    }

    /// The counts with zeros replaced as Fishtest does, so that every fit exists.
    pub(super) fn regular(&self) -> [f64; 5] {
        self.0.map(|count| if count == 0 { 0.001 } else { count as f64 })
    }
}

impl std::fmt::Display for Penta {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

pub(super) fn shares(counts: [f64; 5]) -> [f64; 5] {
    let total: f64 = counts.iter().sum();
    counts.map(|count| count / total)
}

/// The mean and variance of a pair's score.
pub(super) fn moments(shares: &[f64; 5]) -> (f64, f64) {
    let mean: f64 = (0..5).map(|cell| shares[cell] * SCORES[cell]).sum();
    (mean, (0..5).map(|cell| shares[cell] * (SCORES[cell] - mean) * (SCORES[cell] - mean)).sum())
}

/// The likeliest distribution, given the sample's `shares`, under which `offsets` average zero:
/// pᵢ = qᵢ/(1 + x·dᵢ), where x is the root of Σ qᵢdᵢ/(1 + x·dᵢ).
pub(super) fn tilt(shares: &[f64; 5], offsets: [f64; 5]) -> [f64; 5] {
    let mut low = -1.0 / offsets.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / offsets.into_iter().fold(f64::MAX, f64::min);
    let mut x = 0.0;
    // Newton's steps, with bisection whenever one leaves the bracket.
    for _ in 0..200 {
        let mut value = 0.0;
        let mut slope = 0.0;
        for cell in 0..5 {
            let ratio = offsets[cell] / (1.0 + x * offsets[cell]);
            value += shares[cell] * ratio;
            slope += shares[cell] * ratio * ratio;
        }
        if value.abs() < 1e-14 {
            break;
        }
        *(if value > 0.0 { &mut low } else { &mut high }) = x;
        let is_inside =
            |next: &f64| low < *next && *next < high && offsets.iter().all(|offset| 1.0 + next * offset > 0.0);
        match [x + value / slope, f64::midpoint(low, high)].into_iter().find(is_inside) {
            Some(next) => x = next,
            None => break,
        }
    }
    std::array::from_fn(|cell| shares[cell] / (1.0 + x * offsets[cell]))
}

/// How much likelier the counts are under `one` distribution than under the `other`, as a logarithm.
pub(super) fn log_ratio(counts: &[f64; 5], one: &[f64; 5], other: &[f64; 5]) -> f64 {
    (0..5).map(|cell| counts[cell] * libm::log(one[cell] / other[cell])).sum()
}
