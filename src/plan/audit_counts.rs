//! How a phase's verdicts fared: the figures that a run reports about its adjudication.

use crate::arena::GameRecord;
use crate::games::Outcome;
use crate::stats::wilson_interval;
use serde::{Deserialize, Serialize};

/// Over a whole match, at most this share of the agreed draws may be wrong.
pub const MOST_WRONG_DRAWS: f64 = 0.1;

/// Whether so few errors in so many draws show that fewer than `MOST_WRONG_DRAWS` are wrong.
pub fn shows_that_draws_hold(draws: f64, errors: f64) -> bool {
    let held = (draws - errors).floor() as u64;
    wilson_interval(held, draws.round() as u64).0 >= 1.0 - MOST_WRONG_DRAWS
        && errors <= VerdictKind::Draw.allowed_errors() * draws
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerdictKind {
    Win,
    Draw,
}

impl VerdictKind {
    pub const BOTH: [VerdictKind; 2] = [VerdictKind::Win, VerdictKind::Draw];

    fn of(outcome: Outcome) -> VerdictKind {
        if outcome == Outcome::Draw { VerdictKind::Draw } else { VerdictKind::Win }
    }

    /// The share of such verdicts that the audit lets be wrong. That of draws lies well under
    /// `MOST_WRONG_DRAWS`, as a match has few of them and chance must not take it past that.
    pub fn allowed_errors(self) -> f64 {
        match self {
            VerdictKind::Win => 0.02,
            VerdictKind::Draw => 0.04,
        }
    }

    pub fn plural(self) -> &'static str {
        match self {
            VerdictKind::Win => "wins",
            VerdictKind::Draw => "draws",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VerdictCounts {
    /// Games that the verdict ended.
    pub adjudicated: u64,
    /// Audited games that it would have ended, and those of them that ended as it said.
    pub audited: u64,
    pub held: u64,
    /// The plies that those audited games had left.
    pub plies_left: u64,
}

impl VerdictCounts {
    /// Estimated from the audited games.
    pub fn plies_saved(&self) -> f64 {
        self.adjudicated as f64 * self.plies_left as f64 / self.audited.max(1) as f64
    }

    pub fn add(&mut self, other: &VerdictCounts) {
        self.adjudicated += other.adjudicated;
        self.audited += other.audited;
        self.held += other.held;
        self.plies_left += other.plies_left;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AuditCounts {
    pub wins: VerdictCounts,
    pub draws: VerdictCounts,
    pub audited_games: u64,
    /// How often a rule in force was tightened or switched off.
    pub tightened: u64,
    /// The run's number for the last game whose verdict did not hold.
    pub last_overturned: Option<u64>,
}

impl AuditCounts {
    pub fn of(&self, kind: VerdictKind) -> VerdictCounts {
        if kind == VerdictKind::Win { self.wins } else { self.draws }
    }

    pub fn add(&mut self, other: &AuditCounts) {
        self.wins.add(&other.wins);
        self.draws.add(&other.draws);
        self.audited_games += other.audited_games;
        self.tightened += other.tightened;
        self.last_overturned = self.last_overturned.max(other.last_overturned);
    }

    fn entry(&mut self, outcome: Outcome) -> &mut VerdictCounts {
        if VerdictKind::of(outcome) == VerdictKind::Win { &mut self.wins } else { &mut self.draws }
    }

    /// `id` is the run's number for the game.
    pub fn count(&mut self, record: &GameRecord, id: u64) {
        self.audited_games += u64::from(record.trace.is_some());
        self.entry(record.outcome).adjudicated += u64::from(record.ending.is_adjudication());
        if let Some(ruling) = record.ruling {
            let counts = self.entry(ruling.outcome);
            counts.audited += 1;
            counts.held += u64::from(!record.is_overturned());
            counts.plies_left += record.moves.len() as u64 - u64::from(ruling.ply);
        }
        if record.is_overturned() {
            self.last_overturned = Some(id);
        }
    }
}
