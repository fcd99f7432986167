//! Fits one player's forecast, a game at a time, so that no game has to be kept.
//!
//! This is logistic regression as an extended Kalman filter (Spiegelhalter and Lauritzen, 1990):
//! each sample moves the factors by one Newton step, and a covariance sums up the earlier ones.

use crate::arena::Trace;
use crate::arena::forecast::{Follower, Forecast, Signs, log_odds};
use crate::player::uci::MATE_POINTS;
use serde::{Deserialize, Serialize};

/// Of each factor before any game.
const PRIOR_VARIANCE: f64 = 4.0;
/// The moves of a game share one result, so only some are used, and each counts for little.
const SAMPLE_EVERY: usize = 4;
const SAMPLE_WEIGHT: f64 = 0.05;
/// Even a sample that was foreseen for certain tells this much, which bounds the steps.
const LEAST_CURVATURE: f64 = 0.01;
/// The unit is the mean over about this many games.
const UNIT_GAMES: f64 = 200.0;

type Covariance = [Signs; 4];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ForecastFit {
    pub forecast: Forecast,
    pub covariances: [Covariance; 2],
    pub games: f64,
}

impl Default for ForecastFit {
    fn default() -> ForecastFit {
        let prior =
            std::array::from_fn(|row| std::array::from_fn(|column| if row == column { PRIOR_VARIANCE } else { 0.0 }));
        ForecastFit { forecast: Forecast::default(), covariances: [prior; 2], games: 0.0 }
    }
}

impl ForecastFit {
    /// Learns from the moves of `seat`. Earlier games count for `kept` of what they did.
    pub fn learn(&mut self, seat: usize, trace: &Trace, winner: Option<usize>, ply_limit: u32, kept: f64) {
        let own = trace.moves().enumerate().filter(|(_, (mover, _))| *mover == seat);
        let scores: Vec<(usize, f32)> = own.filter_map(|(ply, (_, score))| Some((ply, score?))).collect();
        self.measure_unit(&scores);
        for covariance in &mut self.covariances {
            // Forgetting must not make it less sure than it was before any game.
            if (0..4).all(|index| covariance[index][index] < PRIOR_VARIANCE) {
                for entry in covariance.iter_mut().flatten() {
                    *entry /= kept;
                }
            }
        }
        let mut follower = Follower::default();
        for (index, (ply, score)) in scores.into_iter().enumerate() {
            let signs = follower.signs(self.forecast.unit, score, ply as f64 / f64::from(ply_limit));
            let Some(signs) = signs else { continue };
            if index % SAMPLE_EVERY != 0 {
                continue;
            }
            for player in 0..2 {
                step(&mut self.forecast.factors[player], &mut self.covariances[player], &signs, winner == Some(player));
            }
        }
    }

    fn measure_unit(&mut self, scores: &[(usize, f32)]) {
        // A forced win has no size in the player's own scale.
        let sizes = scores.iter().map(|(_, score)| f64::from(score.abs())).filter(|&size| size < MATE_POINTS as f64);
        let count = sizes.clone().count();
        if count > 0 {
            self.games = UNIT_GAMES.min(self.games + 1.0);
            self.forecast.unit += (sizes.sum::<f64>() / count as f64 - self.forecast.unit) / self.games;
        }
    }
}

fn step(factors: &mut Signs, covariance: &mut Covariance, signs: &Signs, has_won: bool) {
    let chance = 1.0 / (1.0 + libm::exp(-log_odds(factors, signs)));
    let curvature = SAMPLE_WEIGHT * (chance * (1.0 - chance)).max(LEAST_CURVATURE);
    let direction = covariance.map(|row| log_odds(&row, signs));
    let damping = 1.0 + curvature * log_odds(&direction, signs);
    let surprise = SAMPLE_WEIGHT * (f64::from(has_won) - chance);
    for row in 0..4 {
        factors[row] += direction[row] * surprise / damping;
        for column in 0..4 {
            covariance[row][column] -= direction[row] * direction[column] * curvature / damping;
        }
    }
}
