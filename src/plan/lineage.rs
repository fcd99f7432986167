//! A run's champions in their order, to tell whether the second half of its budget gained on the first.

use super::meter::Meter;
use super::{Phase, Role};
use crate::player::Player;
use crate::stats::Verdict;
use serde::{Deserialize, Serialize};

/// Half of a budget that brings less Elo than this has brought little.
pub const SMALL_GAIN: f64 = 20.0;
/// A failed check shows that gains have ended only if it comes this many times as late as halfway.
const LATE_ENOUGH: f64 = 1.5;

/// Moments are *progress*: the share of the budget, or under one in iterations or generations, the pairs spent on candidates.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lineage {
    /// Oldest first, without those that no budget could put at halfway.
    reigns: Vec<Reign>,
    seeking_pairs: u64,
    /// When a check last showed that its candidate had gained little or nothing.
    failed_at: Option<f64>,
    /// The generations of the last two champions that were set to play each other.
    compared: Option<[u64; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reign {
    pub generation: u64,
    pub player: Player,
    since: f64,
}

impl Lineage {
    fn progress(&self, meter: &Meter) -> f64 {
        if meter.is_limited() { meter.share() } else { self.seeking_pairs as f64 }
    }

    fn halfway(&self, meter: &Meter) -> f64 {
        if meter.is_limited() { 0.5 } else { self.progress(meter) / 2.0 }
    }

    pub(super) fn see_closed(&mut self, meter: &Meter, closed: &Phase) {
        if matches!(closed.role, Role::Tuning | Role::Screen) {
            self.seeking_pairs += closed.pairs();
        }
        if closed.role == Role::Check {
            // A rejection alone shows little: high bounds, as under a charge for time, reject after a few pairs.
            let has_failed = closed.verdict() != Some(Verdict::Accepted) && closed.elo().is_below(SMALL_GAIN);
            self.failed_at = has_failed.then_some(self.progress(meter));
        }
    }

    pub(super) fn see_champion(&mut self, meter: &Meter, generation: u64, champion: &Player) {
        let now = self.progress(meter);
        if self.reigns.last().is_none_or(|last| last.generation != generation) {
            self.reigns.push(Reign { generation, player: champion.clone(), since: now });
        }
        // A new budget is never less than what has been used.
        let earliest_halfway = self.halfway(meter).min(now / 2.0);
        let first_needed = self.reigns.iter().rposition(|reign| reign.since <= earliest_halfway);
        self.reigns.drain(..first_needed.unwrap_or(0));
    }

    /// None before halfway, and in a run that was past it when it began to keep its champions.
    pub fn at_halfway(&self, meter: &Meter) -> Option<&Reign> {
        let halfway = self.halfway(meter);
        if self.progress(meter) <= halfway {
            return None;
        }
        self.reigns.iter().rfind(|reign| reign.since <= halfway)
    }

    /// The last check found little or no gain.
    pub fn has_failed(&self) -> bool {
        self.failed_at.is_some()
    }

    /// The last check came well after halfway, and found little or no gain.
    pub fn has_failed_late(&self, meter: &Meter) -> bool {
        self.failed_at.is_some_and(|moment| moment >= LATE_ENOUGH * self.halfway(meter))
    }

    /// The champion at halfway, the first time that it is owed a match with the present one.
    pub(super) fn take_rival(&mut self, meter: &Meter) -> Option<Reign> {
        let present = self.reigns.last()?.generation;
        let rival = self.at_halfway(meter).filter(|rival| rival.generation != present)?.clone();
        let pairing = Some([present, rival.generation]);
        if self.compared == pairing {
            return None;
        }
        self.compared = pairing;
        Some(rival)
    }

    pub(super) fn rebudget(&mut self, old: &Meter, new: &Meter) {
        let scale = self.progress(new) / self.progress(old).max(f64::EPSILON);
        let moments = self.reigns.iter_mut().map(|reign| &mut reign.since).chain(&mut self.failed_at);
        for moment in moments {
            *moment *= scale;
        }
    }
}
