//! Whom a champion is measured against.

use super::Phase;
use super::meter::TELLING_PAIRS;
use crate::config::Setup;
use crate::player::Player;
use serde::{Deserialize, Serialize};

/// An opponent that gives up this share of the points no longer tells one champion from the next.
const OUTGROWN_SCORE: f64 = 0.9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Opponents {
    /// The names of those that are no longer played.
    pub outgrown: Vec<String>,
    /// The one that held out longest, which stays if all are outgrown.
    #[serde(default)]
    toughest: Option<Defeat>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Defeat {
    opponent: String,
    generation: u64,
    /// The champion's share of the points.
    score: f64,
}

impl Opponents {
    /// Each with its pairs. They share those of the opponents that were dropped.
    pub(super) fn in_use<'a>(&self, setup: &'a Setup) -> Vec<(&'a Player, u64)> {
        let all = &setup.players[1..];
        let kept: Vec<&Player> = all.iter().filter(|opponent| !self.outgrown.contains(&opponent.name)).collect();
        let pairs = setup.settings.measure.pairs * all.len() as u64 / kept.len().max(1) as u64;
        kept.into_iter().map(|opponent| (opponent, pairs)).collect()
    }

    /// Drops the measurement's opponent if it is outgrown. One always stays.
    pub(super) fn see(&mut self, setup: &Setup, measurement: &Phase) {
        let defeat = Defeat {
            opponent: measurement.matchup.players[1].name.clone(),
            generation: measurement.generation,
            score: measurement.tally.penta.score(),
        };
        if measurement.pairs() < TELLING_PAIRS || defeat.score < OUTGROWN_SCORE {
            return;
        }
        self.outgrown.push(defeat.opponent.clone());
        let is_tougher = |other: &Defeat| other.generation == defeat.generation && other.score <= defeat.score;
        let toughest = self.toughest.take().filter(is_tougher).unwrap_or(defeat);
        if self.in_use(setup).is_empty() {
            self.outgrown.retain(|name| *name != toughest.opponent);
        }
        self.toughest = Some(toughest);
    }
}
