//! The sizes of probes and steps.
//!
//! `fishtest` and `original` keep to fixed ranges, and Abalone's best weights lie far outside Abalassembly's. Without a
//! parameter file, `fishtest` takes gains that suit short runs, and not those that Stockfish prints.
//!
//! `adaptive` has no constant for any one weight or game. A probe is a share of the evaluation's own spread, so it grows
//! with the weights, and the share halves over a round. Early probes are at least on the scale of the fixed material,
//! which lets weights that start far too small escape. Both sides of a probe are evened out, so that noise alone does not
//! inflate the weights. At a hard bound the other weights make up for the one that is held. Search numbers and engine
//! options have no terms, so their probes are a share of their range. The candidate is an average of recent iterates.

use super::basis::{Basis, ProbeDirection};
use crate::config::{Parameter, Schedule, Setup};
use libm::pow;
use serde::{Deserialize, Serialize};

/// Spall's exponents, which Fishtest and Abalassembly both use.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// A timed round stands at zero until it hears the clock, where Fishtest's probes would be infinite.
const LEAST_PROGRESS: f64 = 1e-6;

// The adaptive schedule's constants. None has a unit, so none belongs to one weight or game.
/// The first probes, as a share of the evaluation's strength.
const PROBE: f64 = 0.35;
/// The share of a probe by which the first net wins move θ, and the iterations until that decays.
const STEP: f64 = 0.1;
const STEP_DELAY: f64 = 2000.0;
/// What probes and steps lose, evenly, by the end of a round.
const FADE: f64 = 0.5;
/// The steps in flight, which do not see one another, add up to at most this many probes.
const MOST_IN_FLIGHT: f64 = 4.0;
/// At first the strength counts as at least this many times that of the fixed material.
const MATERIAL_FLOOR: f64 = 2.0;
/// The running average leans on about the last one of this many parts of the iterates.
const AVERAGING: f64 = 6.0;

/// What an iteration's probes and steps are scaled by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gains {
    pub probe: f64,
    pub step: f64,
    /// How much the evaluation varies between sibling moves.
    pub strength: f64,
}

impl Gains {
    /// For iteration `k` from 1, at `progress` = k/T.
    pub fn at(setup: &Setup, k: u64, progress: f64, lag: u64, basis: &Basis, theta: &[f64]) -> Gains {
        let k = k as f64;
        let strength = basis.strength(theta).max(MATERIAL_FLOOR * basis.material * (1.0 - progress));
        let (probe, step) = match setup.settings.schedule() {
            Schedule::Original => (1.2 / pow(k, GAMMA), 60.0 / pow(k + 10.0, ALPHA)),
            Schedule::Fishtest => {
                let growth = pow(progress.max(LEAST_PROGRESS), -GAMMA);
                (growth, pow(1.1 / (0.1 + progress), ALPHA) / growth)
            }
            Schedule::Adaptive | Schedule::Auto => {
                let fade = 1.0 - FADE * progress;
                let step = STEP * pow(1.0 + k / STEP_DELAY, -ALPHA) * fade;
                (PROBE * fade, step.min(MOST_IN_FLIGHT / lag as f64))
            }
        };
        Gains { probe: probe * setup.settings.spsa.probe, step: step * setup.settings.spsa.step, strength }
    }

    /// How far the plus side is moved, and how far one net win moves θ.
    pub fn apply(&self, setup: &Setup, parameter: &Parameter, sign: f64, direction: ProbeDirection) -> (f64, f64) {
        let (probe, step) = match (setup.settings.schedule(), direction) {
            (Schedule::Original, _) => {
                let unit = (parameter.range.1 - parameter.range.0) / 60.0;
                // The original steps by the score, which is half the net wins.
                (sign * self.probe * unit, sign * self.step * unit / 2.0)
            }
            (Schedule::Fishtest, _) => {
                (sign * self.probe * parameter.c_end, sign * self.step * parameter.r_end * parameter.c_end)
            }
            (_, ProbeDirection::Whitened(unit)) => {
                (self.probe * self.strength * unit, self.step * self.probe * self.strength * unit)
            }
            (_, ProbeDirection::Own) => {
                (sign * parameter.c_end * setup.settings.spsa.probe, sign * self.step * parameter.c_end)
            }
        };
        (if parameter.integer { probe.abs().max(0.5).copysign(probe) } else { probe }, step)
    }
}

/// The weight of the `k`th iterate in the running average. Only the adaptive schedule averages.
pub fn blend(setup: &Setup, k: u64) -> f64 {
    if setup.settings.schedule() == Schedule::Adaptive { AVERAGING / (k as f64 + AVERAGING - 1.0) } else { 1.0 }
}

/// The plus and the minus side's values. Integers are rounded with one shared `rounding` from 0 to 1,
/// and at a bound both shift inward, so that they always differ.
pub fn sides(parameter: &Parameter, (least, most): (f64, f64), centre: f64, probe: f64, rounding: f64) -> [f64; 2] {
    if !parameter.integer {
        return [centre + probe, centre - probe];
    }
    let least = least.ceil();
    let most = most.floor();
    let low = (centre - probe.abs() + rounding).floor().clamp(least, most - 1.0);
    let high = (centre + probe.abs() + rounding).floor().clamp(low + 1.0, most);
    if probe > 0.0 { [high, low] } else { [low, high] }
}
