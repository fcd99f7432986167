//! The generalised sequential probability ratio test.

use super::elo::expected_score;
use super::penta::{Penta, SCORES, log_ratio, moments, shares, tilt};
use crate::config::{MANY, Scope, section};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Fishtest's exact form, with bounds in Elo
    Logistic,
    /// Fishtest's exact form, with bounds in normalized Elo
    Normalized,
    /// Van den Bergh's approximation with a prior
    Jeffreys,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Accepted,
    Rejected,
    Undecided,
}

section! {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Sprt as "test." in Scope::Tests;
    /// How the likelihoods are worked out
    model: Model = "logistic", flag("model", "MODEL"), one_of(<Model as clap::ValueEnum>::value_variants());
    /// The Elo difference under H0
    elo0: f64 = 0.0, flag("elo0", "ELO");
    /// The Elo difference under H1
    elo1: f64 = 10.0, flag("elo1", "ELO");
    /// The rate of false passes
    alpha: f64 = 0.05, flag("alpha", "RATE");
    /// The rate of false failures
    beta: f64 = 0.05, flag("beta", "RATE");
    /// No verdict comes sooner
    min_pairs: u64 = 6;
    /// The test ends undecided here. A check also does when its part of the budget is used
    max_pairs: u64 = 0, up_to(MANY);
}

impl Sprt {
    pub fn validate(&self) -> Result<(), String> {
        // The normalized fit has no solution from about 232 on.
        let reach = if self.model == Model::Normalized { 230.0 } else { 1000.0 };
        for (name, elo) in [("elo0", self.elo0), ("elo1", self.elo1)] {
            if !(-reach..=reach).contains(&elo) {
                let model = crate::text::variant_name(&self.model);
                return Err(format!("{name} is {elo}; the {model} model expects -{reach} to {reach}"));
            }
        }
        if self.elo0 >= self.elo1 {
            return Err(format!("elo0 is {} and elo1 is {}; expected elo0 below elo1", self.elo0, self.elo1));
        }
        for (name, rate) in [("alpha", self.alpha), ("beta", self.beta)] {
            if !(1e-12..0.5).contains(&rate) {
                return Err(format!("{name} is {rate}; expected an error rate above 0 and below 0.5"));
            }
        }
        if self.max_pairs != 0 && self.max_pairs < self.min_pairs {
            return Err(format!("max_pairs is {}; expected at least min_pairs, {}", self.max_pairs, self.min_pairs));
        }
        Ok(())
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        (libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha))
    }

    pub fn llr(&self, penta: &Penta) -> f64 {
        if self.model == Model::Jeffreys {
            let (mean, variance) = moments(&shares(penta.0.map(|count| count as f64 + 0.5)));
            let low = expected_score(self.elo0);
            let high = expected_score(self.elo1);
            return penta.pairs() as f64 * (high - low) * (2.0 * mean - low - high) / (2.0 * variance);
        }
        let counts = penta.regular();
        let fit = if self.model == Model::Logistic { logistic_fit } else { normalized_fit };
        log_ratio(&counts, &fit(&shares(counts), self.elo1), &fit(&shares(counts), self.elo0))
    }

    /// None while the test goes on.
    pub fn verdict(&self, llr: f64, pairs: u64) -> Option<Verdict> {
        let (lower, upper) = self.bounds();
        if pairs < self.min_pairs {
            None
        } else if llr >= upper {
            Some(Verdict::Accepted)
        } else if llr <= lower {
            Some(Verdict::Rejected)
        } else if self.max_pairs != 0 && pairs >= self.max_pairs {
            Some(Verdict::Undecided)
        } else {
            None
        }
    }
}

fn logistic_fit(shares: &[f64; 5], elo: f64) -> [f64; 5] {
    let expected = expected_score(elo);
    tilt(shares, SCORES.map(|score| score - expected))
}

/// The likeliest distribution with (μ − ½)/σ fixed, by Fishtest's iteration.
fn normalized_fit(shares: &[f64; 5], elo: f64) -> [f64; 5] {
    let t = std::f64::consts::SQRT_2 * elo * std::f64::consts::LN_10 / 800.0;
    let mut fit = [0.2; 5];
    for _ in 0..10 {
        let (mean, variance) = moments(&fit);
        let offset =
            |score: f64| score - 0.5 - t * variance.sqrt() / 2.0 * (1.0 + (score - mean) * (score - mean) / variance);
        let offsets = SCORES.map(offset);
        if offsets.iter().all(|&offset| offset <= 0.0) || offsets.iter().all(|&offset| offset >= 0.0) {
            break;
        }
        let previous = std::mem::replace(&mut fit, tilt(shares, offsets));
        if (0..5).all(|cell| (fit[cell] - previous[cell]).abs() < 1e-9) {
            break;
        }
    }
    fit
}
