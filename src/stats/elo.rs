//! Elo differences and their intervals.

use super::penta::{Penta, SCORES, log_ratio, moments, shares, tilt};
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

/// Φ⁻¹(0.975).
pub(super) const Z_95: f64 = 1.959963984540054;

/// Scores are kept this far from 0 and 1, as in Fishtest, which caps Elo near ±1200.
pub(super) const SCORE_LIMIT: f64 = 0.001;

/// Fewer pairs than this give no figure: its interval would span most of the scale.
pub const LEAST_PAIRS: u64 = 10;

/// An interval is lopsided if it reaches this many times as far to one side as to the other.
const LOPSIDED: f64 = 1.35;

pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
}

pub(super) fn elo_of(score: f64) -> f64 {
    let score = score.clamp(SCORE_LIMIT, 1.0 - SCORE_LIMIT);
    400.0 * libm::log10(score / (1.0 - score))
}

/// The z at which `comparisons` intervals all hold with 95% confidence, by Bonferroni's bound.
pub fn z_for(comparisons: usize) -> f64 {
    Normal::standard().inverse_cdf(1.0 - 0.025 / comparisons as f64)
}

/// Wilson's 95% interval for a share of successes.
pub fn wilson_interval(successes: u64, trials: u64) -> (f64, f64) {
    let successes = successes as f64;
    let trials = trials as f64;
    let z2 = Z_95 * Z_95;
    let reach = Z_95 * (successes * (trials - successes) / trials.max(1.0) + z2 / 4.0).sqrt();
    (
        ((successes + z2 / 2.0 - reach) / (trials + z2)).max(0.0),
        ((successes + z2 / 2.0 + reach) / (trials + z2)).min(1.0),
    )
}

/// An estimate with its likelihood-ratio interval, which stays honest for lopsided samples.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(into = "KnownElo")]
pub struct Elo {
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    /// Half the interval's width.
    pub elo_margin: f64,
    /// The figures are then not to be shown.
    pub too_few_games: bool,
}

/// What the games say of a figure that they do not fix, as that of a player who won them all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// Only `elo_low` holds.
    Lower,
    Upper,
    Neither,
}

/// As much of an estimate as its games tell. JSON, tables and plots show this.
#[derive(Clone, Copy, Serialize)]
pub struct KnownElo {
    /// The estimate, or else the interval's one end.
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub elo_margin: Option<f64>,
    pub too_few_games: bool,
    pub bound: Option<Bound>,
}

impl KnownElo {
    pub(super) fn of(estimate: Elo, bound: Option<Bound>) -> KnownElo {
        let too_few_games = estimate.too_few_games;
        let has_low = !too_few_games && matches!(bound, None | Some(Bound::Lower));
        let has_high = !too_few_games && matches!(bound, None | Some(Bound::Upper));
        KnownElo {
            elo: match (has_low, has_high) {
                (true, true) => Some(estimate.elo),
                (true, false) => Some(estimate.elo_low),
                (false, true) => Some(estimate.elo_high),
                (false, false) => None,
            },
            elo_low: has_low.then_some(estimate.elo_low),
            elo_high: has_high.then_some(estimate.elo_high),
            elo_margin: (has_low && has_high).then_some(estimate.elo_margin),
            too_few_games,
            bound: if too_few_games { None } else { bound },
        }
    }
}

impl From<Elo> for KnownElo {
    fn from(estimate: Elo) -> KnownElo {
        KnownElo::of(estimate, estimate.bound())
    }
}

/// In Elo, by bisection between a score inside the interval and one outside.
fn interval_end(counts: [f64; 5], z: f64, mut inside: f64, mut outside: f64) -> f64 {
    let sample = shares(counts);
    for _ in 0..50 {
        let score = f64::midpoint(inside, outside);
        let loss = log_ratio(&counts, &sample, &tilt(&sample, SCORES.map(|cell| cell - score)));
        if loss <= z * z / 2.0 {
            inside = score;
        } else {
            outside = score;
        }
    }
    elo_of(inside)
}

impl Elo {
    pub fn of(penta: &Penta) -> Elo {
        Elo::with_z(penta, Z_95)
    }

    /// The interval holds the scores whose best fit loses at most z²/2 of log-likelihood.
    pub fn with_z(penta: &Penta, z: f64) -> Elo {
        let counts = penta.regular();
        let mean = moments(&shares(counts)).0.clamp(SCORE_LIMIT, 1.0 - SCORE_LIMIT);
        // An interval that lies wholly past the cap is widened to start below it.
        let elo_low = interval_end(counts, z, mean, SCORE_LIMIT).min(elo_of(1.0) - 1.0);
        let elo_high = interval_end(counts, z, mean, 1.0 - SCORE_LIMIT).max(elo_of(0.0) + 1.0);
        Elo {
            elo: elo_of(mean),
            elo_low,
            elo_high,
            elo_margin: (elo_high - elo_low) / 2.0,
            too_few_games: penta.pairs() < LEAST_PAIRS,
        }
    }

    /// A margin reads as the same on both sides, so a lopsided interval is given by its ends.
    pub(super) fn with_margin(&self) -> String {
        let [below, above] = [self.elo - self.elo_low, self.elo_high - self.elo];
        if below.max(above) > LOPSIDED * below.min(above) && self.elo_margin >= 10.0 {
            let [elo, low, high] = [self.elo.round(), self.elo_low.floor(), self.elo_high.ceil()].map(|end| end + 0.0);
            return format!("{elo:+.0} ({low:+.0} to {high:+.0})");
        }
        if self.elo_margin >= 10.0 {
            return format!("{:+.0} ± {:.0}", self.elo.round() + 0.0, self.elo_margin);
        }
        format!("{:+.1} ± {:.1}", (self.elo * 10.0).round() / 10.0 + 0.0, self.elo_margin.max(0.1))
    }

    /// None if the interval has both ends. After a near sweep, it reaches the cap.
    fn bound(&self) -> Option<Bound> {
        let cap = elo_of(1.0) - 0.001;
        match (self.elo_low > -cap, self.elo_high < cap) {
            (true, true) => None,
            (true, false) => Some(Bound::Lower),
            (false, true) => Some(Bound::Upper),
            (false, false) => Some(Bound::Neither),
        }
    }

    /// The games give an estimate with both ends of its interval.
    pub fn is_figure(&self) -> bool {
        !self.too_few_games && self.bound().is_none()
    }

    /// The games show that the difference is less than this.
    pub fn is_below(&self, elo: f64) -> bool {
        !self.too_few_games && self.elo_high < elo
    }

    /// With its unit, for a sentence.
    pub fn phrase(&self) -> String {
        if self.too_few_games { "too few games for an Elo figure".into() } else { format!("{self} Elo") }
    }
}

impl std::fmt::Display for Elo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.bound() {
            _ if self.too_few_games => write!(f, "too few games"),
            Some(Bound::Neither) => write!(f, "too few games"),
            Some(Bound::Lower) => write!(f, "at least {:+.0}", self.elo_low.floor()),
            Some(Bound::Upper) => write!(f, "at most {:+.0}", self.elo_high.ceil()),
            None => f.write_str(&self.with_margin()),
        }
    }
}

/// The figures that Fishtest shows, which assume that the mean is normally distributed.
#[derive(Serialize)]
pub struct NormalEstimate {
    pub normal_low: f64,
    pub normal_high: f64,
    /// The likelihood of superiority.
    pub los: f64,
    pub nelo: f64,
    pub nelo_margin: f64,
}

impl NormalEstimate {
    pub fn of(penta: &Penta) -> NormalEstimate {
        let counts = penta.regular();
        let (mean, variance) = moments(&shares(counts));
        let error = (variance / counts.iter().sum::<f64>()).sqrt();
        NormalEstimate {
            normal_low: elo_of(mean - Z_95 * error),
            normal_high: elo_of(mean + Z_95 * error),
            los: Normal::standard().cdf((mean - 0.5) / error),
            nelo: 800.0 / std::f64::consts::LN_10 * (mean - 0.5) / (2.0 * variance).sqrt(),
            nelo_margin: 800.0 / std::f64::consts::LN_10 * Z_95 / (2.0 * counts.iter().sum::<f64>()).sqrt(),
        }
    }
}
