//! Logistic regression by Newton's method.

use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 50;
const SETTLED: f64 = 1e-7;

pub struct Observation {
    pub features: Vec<f32>,
    /// From 0 to 1.
    pub result: f64,
    pub weight: f64,
}

impl Observation {
    /// Features beyond the last factor are left out.
    fn log_odds(&self, factors: &[f64]) -> f64 {
        self.features.iter().zip(factors).map(|(&feature, factor)| f64::from(feature) * factor).sum()
    }
}

/// The weighted mean of the cross-entropy, in nats.
pub fn log_loss(observations: &[Observation], factors: &[f64]) -> f64 {
    let loss = |observation: &Observation| {
        let log_odds = observation.log_odds(factors);
        let soft_plus = log_odds.max(0.0) + libm::log1p(libm::exp(-log_odds.abs()));
        observation.weight * (soft_plus - observation.result * log_odds)
    };
    observations.iter().map(loss).sum::<f64>() / observations.iter().map(|each| each.weight).sum::<f64>()
}

/// The likeliest factors for the first `ridges.len()` features. A ridge is the precision of its
/// factor's normal prior around zero. All are above zero, so features may repeat one another.
pub fn fit_logistic(observations: &[Observation], ridges: &[f64]) -> Vec<f64> {
    let size = ridges.len();
    let mut factors = vec![0.0; size];
    for _ in 0..MOST_STEPS {
        let mut slopes: Vec<f64> = factors.iter().zip(ridges).map(|(factor, ridge)| factor * ridge).collect();
        // The lower triangle, by rows.
        let mut curvatures: Vec<Vec<f64>> = (0..size).map(|row| [vec![0.0; row], vec![ridges[row]]].concat()).collect();
        for observation in observations {
            let chance = 1.0 / (1.0 + libm::exp(-observation.log_odds(&factors)));
            for (row, &feature) in observation.features[..size].iter().enumerate() {
                let weighted = observation.weight * f64::from(feature);
                slopes[row] += weighted * (chance - observation.result);
                for (curvature, &other) in curvatures[row].iter_mut().zip(&observation.features) {
                    *curvature += weighted * chance * (1.0 - chance) * f64::from(other);
                }
            }
        }
        let curvatures = DMatrix::from_fn(size, size, |row, column| curvatures[row.max(column)][row.min(column)]);
        let Some(decomposed) = curvatures.cholesky() else { break };
        let step = decomposed.solve(&DVector::from_vec(slopes));
        for (factor, step) in factors.iter_mut().zip(&step) {
            *factor -= step;
        }
        if step.amax() < SETTLED {
            break;
        }
    }
    factors
}
