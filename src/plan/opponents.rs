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
}

impl Opponents {
    /// Each with its pairs. They share those of the opponents that were dropped.
    pub(super) fn in_use<'a>(&self, setup: &'a Setup) -> Vec<(&'a Player, u64)> {
        let all = &setup.players[1..];
        let kept: Vec<&Player> = all.iter().filter(|opponent| !self.outgrown.contains(&opponent.name)).collect();
        let pairs = setup.settings.measure.pairs * all.len() as u64 / kept.len().max(1) as u64;
        kept.into_iter().map(|opponent| (opponent, pairs)).collect()
    }

    /// Drops the measurement's opponent if it is outgrown, and is not the last.
    pub(super) fn see(&mut self, setup: &Setup, measurement: &Phase) {
        let is_outgrown = measurement.pairs() >= TELLING_PAIRS && measurement.tally.penta.score() >= OUTGROWN_SCORE;
        if is_outgrown && self.in_use(setup).len() > 1 {
            self.outgrown.push(measurement.matchup.players[1].name.clone());
        }
    }
}
