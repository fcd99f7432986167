//! What audited games say about each possible strictness of the rule, and the choice among them.
//!
//! A game is first judged at every level by the forecasts as they stand, and only then learnt
//! from. So the record of a level is about games that the forecasts had not seen.

use super::fit::ForecastFit;
use crate::arena::forecast::Watch;
use crate::arena::{Consensus, GameRecord, Job, Trace};
use crate::plan::VerdictKind;
use crate::plan::audit_counts::shows_that_draws_hold;
use serde::{Deserialize, Serialize};

const LEVELS: usize = 16;
/// Evidence fades over at most this many audited games, since SPSA's players change.
const MEMORY: f64 = 1000.0;
/// The forecast's own claim for a level counts as this many verdicts.
const CLAIM_VERDICTS: f64 = 60.0;
/// Two players agreeing for some moves are wrong about this much as often as one forecast says.
const CLAIM_DISCOUNT: f64 = 0.5;
const LEAST_VERDICTS: f64 = 3.0;
/// Wrong verdicts of one kind may move the phase's result by this much.
const MOST_ELO_SHIFT: f64 = 12.0;
/// A level in force stays until it passes a limit by this factor, so that noise does not change it.
const SLACK: f64 = 1.4;

/// The log-odds that a level asks for: from 68% to 99%.
fn odds_at(kind: VerdictKind, level: usize) -> f64 {
    0.25 * level as f64 + if kind == VerdictKind::Win { 1.0 } else { 0.75 }
}

/// A rule in force has proved unreliable.
pub(super) struct Tightening {
    pub kind: VerdictKind,
    pub is_off: bool,
}

/// The verdicts that one level would have given.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct LevelRecord {
    pub verdicts: f64,
    pub errors: f64,
    /// The half points that the errors gave player A, less those that they took.
    pub shift: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub fits: [ForecastFit; 2],
    /// By `VerdictKind`, then by level.
    pub records: [[LevelRecord; LEVELS]; 2],
    pub in_force: [Option<usize>; 2],
    pub all_games: f64,
    /// The games that the records remember, and player A's half points in them.
    pub games: f64,
    pub half_points: f64,
}

impl Evidence {
    /// Takes game 0 or 1 of a pair, if it was audited.
    pub fn learn(&mut self, game: usize, record: &GameRecord, ply_limit: u32) {
        let Some(trace) = &record.trace else { return };
        let winner = record.outcome.winner().map(|side| Job::seat(game, side));
        self.all_games += 1.0;
        let kept = 1.0 - 1.0 / MEMORY.min(self.all_games + 8.0);
        self.games = self.games * kept + 1.0;
        self.half_points = self.half_points * kept + half_points_of_a(winner);
        for record in self.records.iter_mut().flatten() {
            *record = LevelRecord {
                verdicts: record.verdicts * kept,
                errors: record.errors * kept,
                shift: record.shift * kept,
            };
        }
        self.judge(trace, winner, ply_limit);
        for (seat, fit) in self.fits.iter_mut().enumerate() {
            fit.learn(seat, trace, winner, ply_limit, kept);
        }
    }

    /// Adds to each level's record the first verdict that it would have given.
    fn judge(&mut self, trace: &Trace, winner: Option<usize>, ply_limit: u32) {
        let mut watch = Watch::new(self.fits.each_ref().map(|fit| fit.forecast), ply_limit);
        let mut reached = [0; 2];
        // After the last move the game is over, and there is nothing to rule on.
        for (seat, score) in trace.moves().take(trace.scores.len().saturating_sub(1)) {
            let agreement = watch.see(seat, score);
            let leader = usize::from(agreement.wins[1] > agreement.wins[0]);
            let claims =
                [(VerdictKind::Win, agreement.wins[leader], Some(leader)), (VerdictKind::Draw, agreement.dead, None)];
            for (kind, odds, verdict) in claims {
                let level = &mut reached[kind as usize];
                while *level < LEVELS && odds >= odds_at(kind, *level) {
                    let record = &mut self.records[kind as usize][*level];
                    record.verdicts += 1.0;
                    record.errors += f64::from(verdict != winner);
                    record.shift += half_points_of_a(verdict) - half_points_of_a(winner);
                    *level += 1;
                }
            }
        }
    }

    /// What one half point in the remembered games is worth. It is more, the more lopsided the match.
    fn elo_of_half_point(&self) -> f64 {
        let score = (self.half_points / 2.0 + 1.0) / (self.games + 2.0);
        400.0 / std::f64::consts::LN_10 / (score * (1.0 - score)) / (2.0 * self.games.max(1.0))
    }

    fn error_rate(&self, kind: VerdictKind, level: usize) -> f64 {
        let record = &self.records[kind as usize][level];
        let claimed = CLAIM_DISCOUNT / (1.0 + libm::exp(odds_at(kind, level)));
        (record.errors + CLAIM_VERDICTS * claimed) / (record.verdicts + CLAIM_VERDICTS)
    }

    fn is_proven(&self, kind: VerdictKind, level: usize) -> bool {
        let record = &self.records[kind as usize][level];
        let likely_shift = record.shift.abs() + 0.5 * (record.errors + 1.0).sqrt();
        record.verdicts >= LEAST_VERDICTS
            && (kind == VerdictKind::Win || shows_that_draws_hold(record.verdicts, record.errors))
            && self.error_rate(kind, level) <= kind.allowed_errors()
            && likely_shift * self.elo_of_half_point() <= MOST_ELO_SHIFT
    }

    fn has_failed(&self, kind: VerdictKind, level: usize) -> bool {
        let shift = self.records[kind as usize][level].shift.abs();
        self.error_rate(kind, level) > SLACK * kind.allowed_errors()
            || shift * self.elo_of_half_point() > SLACK * MOST_ELO_SHIFT
    }

    /// The loosest rule that has proved itself, if any has. `is_off` is by `VerdictKind`.
    pub(super) fn review(&mut self, is_off: [bool; 2]) -> (Option<Consensus>, Vec<Tightening>) {
        let mut tightened = Vec::new();
        for kind in VerdictKind::BOTH {
            let proven_from = |first: usize| (first..LEVELS).find(|&level| self.is_proven(kind, level));
            self.in_force[kind as usize] = match self.in_force[kind as usize] {
                _ if is_off[kind as usize] => None,
                Some(level) if self.has_failed(kind, level) => {
                    // A rule that is switched off stays off, so the strictest level stands in while it has not failed too.
                    let is_spare = kind == VerdictKind::Win && !self.has_failed(kind, LEVELS - 1);
                    let stricter = proven_from(level + 1).or(is_spare.then_some(LEVELS - 1));
                    tightened.push(Tightening { kind, is_off: stricter.is_none() });
                    stricter
                }
                level => level.into_iter().chain(proven_from(0)).min(),
            };
        }
        let [win, dead] = VerdictKind::BOTH.map(|kind| self.in_force[kind as usize].map(|level| odds_at(kind, level)));
        let forecasts = self.fits.each_ref().map(|fit| fit.forecast);
        let has_rule = win.is_some() || dead.is_some();
        (has_rule.then_some(Consensus::Learned { forecasts, win, dead }), tightened)
    }
}

fn half_points_of_a(winner: Option<usize>) -> f64 {
    winner.map_or(1.0, |seat| [2.0, 0.0][seat])
}
