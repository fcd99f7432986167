//! The sizes of probes and steps.

use super::basis::Direction;
use crate::config::{Parameter, Schedule, Setup};
use libm::pow;
use serde::{Deserialize, Serialize};

/// Spall's exponents, which Fishtest and Abalassembly both use.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;

pub fn knob(name: &str, default: f64) -> f64 {
    static ALL: std::sync::LazyLock<std::collections::HashMap<String, f64>> =
        std::sync::LazyLock::new(|| std::env::vars().filter_map(|(k, v)| Some((k, v.parse().ok()?))).collect());
    *ALL.get(name).unwrap_or(&default)
}

/// What an iteration's probes and steps are scaled by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gains {
    probe: f64,
    step: f64,
    /// How much the evaluation varies between sibling moves.
    pub strength: f64,
}

impl Gains {
    /// For iteration `k` from 1, at `progress` = k/T.
    pub fn at(setup: &Setup, k: u64, progress: f64, lag: u64, strength: f64) -> Gains {
        let k = k as f64;
        let (probe, step) = match setup.settings.schedule() {
            Schedule::Original => (1.2 / pow(k, GAMMA), 60.0 / pow(k + 10.0, ALPHA)),
            Schedule::Fishtest => {
                let growth = pow(progress, -GAMMA);
                (growth, pow(1.1 / (0.1 + progress), ALPHA) / growth)
            }
            Schedule::Adaptive | Schedule::Auto => {
                let step = knob("ETA", 0.05)
                    * pow(1.0 + k / knob("K0", 1000.0), -knob("AL", 0.6))
                    * (1.0 - knob("FADE", 0.5) * progress);
                (knob("RHO", 0.4) * (1.0 - knob("RF", 0.0) * progress), step.min(knob("LAGC", 4.0) / lag as f64))
            }
        };
        Gains { probe: probe * setup.settings.spsa.probe, step: step * setup.settings.spsa.step, strength }
    }

    /// How far the plus side is moved, and how far one net win moves θ.
    pub fn apply(&self, setup: &Setup, parameter: &Parameter, sign: f64, direction: Direction) -> (f64, f64) {
        let (probe, step) = match (setup.settings.schedule(), direction) {
            (Schedule::Original, _) => {
                let unit = (parameter.range.1 - parameter.range.0) / 60.0;
                // The original steps by the score, which is half the net wins.
                (sign * self.probe * unit, sign * self.step * unit / 2.0)
            }
            (Schedule::Fishtest, _) => {
                (sign * self.probe * parameter.c_end, sign * self.step * parameter.r_end * parameter.c_end)
            }
            (_, Direction::Whitened(unit)) => {
                (self.probe * self.strength * unit, self.step * self.probe * self.strength * unit)
            }
            (_, Direction::Own) => {
                (sign * parameter.c_end * setup.settings.spsa.probe, sign * self.step * parameter.c_end)
            }
        };
        (if parameter.integer { probe.abs().max(0.5).copysign(probe) } else { probe }, step)
    }
}

/// The weight of the `k`th iterate in the running average. Only the adaptive schedule averages.
pub fn blend(setup: &Setup, k: u64) -> f64 {
    let averaging = knob("AVG", 6.0);
    if setup.settings.schedule() == Schedule::Adaptive { averaging / (k as f64 + averaging - 1.0) } else { 1.0 }
}

/// The plus and the minus side's values. Integers are rounded with one shared `luck` from 0 to 1,
/// and at a bound both shift inward, so that they always differ.
pub fn sides(parameter: &Parameter, (least, most): (f64, f64), centre: f64, probe: f64, luck: f64) -> [f64; 2] {
    if !parameter.integer {
        return [centre + probe, centre - probe].map(|value| value.clamp(least, most));
    }
    let (least, most) = (least.ceil(), most.floor());
    let low = (centre - probe.abs() + luck).floor().clamp(least, most - 1.0);
    let high = (centre + probe.abs() + luck).floor().clamp(low + 1.0, most);
    if probe > 0.0 { [high, low] } else { [low, high] }
}
