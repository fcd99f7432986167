//! Ending a game early, once both players agree on its result.

use super::forecast::{Forecast, Forecasts, Watch};
use super::{EndingRules, Job};
use crate::eval::Score;
use crate::games::{Ending, Outcome, Side};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// When agreement is enough. The run's audit sets it, and changes it as evidence comes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Consensus {
    /// The log-odds that both players' forecasts must give. None switches that verdict off.
    Learned { forecasts: [Forecast; 2], win: Option<f64>, dead: Option<f64> },
    /// The thresholds in points of `EndingRules`, as chess has them.
    Customary { resigns: bool, draws: bool },
}

/// What may end a job's games early. By default nothing does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Oversight {
    pub consensus: Option<Arc<Consensus>>,
    /// The games are played to the end, and only note where they would have ended.
    pub is_audited: bool,
}

/// A verdict by consensus.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// Plies after the opening.
    pub ply: u32,
    pub outcome: Outcome,
    pub ending: Ending,
    /// The latest score of the first and the second side's player, for the first side.
    pub opinions: [Option<Score>; 2],
}

/// Follows the scores of one game, and rules on it at most once.
pub(super) struct Adjudicator<'a> {
    consensus: Option<&'a Consensus>,
    rules: &'a EndingRules,
    /// Which game of its pair this is.
    game: usize,
    watch: Option<Watch>,
    opinions: [Option<Score>; 2],
    plies: u32,
    /// Those of `GameRecord`, once a learned rule has ruled.
    pub thresholds: Option<[i32; 2]>,
    pub forecasts: Option<Forecasts>,
}

impl<'a> Adjudicator<'a> {
    pub fn new(consensus: Option<&'a Consensus>, rules: &'a EndingRules, game: usize) -> Self {
        let watch = match consensus {
            Some(Consensus::Learned { forecasts, .. }) => Some(Watch::new(*forecasts, rules.plies)),
            _ => None,
        };
        Adjudicator { consensus, rules, game, watch, opinions: [None; 2], plies: 0, thresholds: None, forecasts: None }
    }

    /// Takes the score, for the first side, of a move by `mover`. `scores` are the game's kept ones.
    pub fn see(&mut self, mover: Side, score: Option<Score>, scores: &[Option<i32>]) -> Option<Ruling> {
        self.opinions[mover as usize] = score;
        self.plies += 1;
        let (outcome, ending) = match *self.consensus? {
            Consensus::Learned { win, dead, .. } => {
                let score = Job::score_for_a(self.game, score);
                let agreement = self.watch.as_mut()?.see(Job::seat(self.game, mover), score);
                let wins = |&side: &Side| win.is_some_and(|odds| agreement.wins[Job::seat(self.game, side)] >= odds);
                let winner = Side::BOTH.into_iter().find(wins);
                let odds = if winner.is_some() { win? } else { -dead.filter(|&odds| agreement.dead >= odds)? };
                let watch = self.watch.as_ref()?;
                let winning_seat = winner.map(|winner| Job::seat(self.game, winner));
                let threshold = |side: Side| {
                    let for_a = watch.threshold(Job::seat(self.game, side), winning_seat, odds);
                    (for_a * Side::BOTH[self.game].sign() as f64) as i32
                };
                self.thresholds = Some(Side::BOTH.map(threshold));
                self.forecasts = Some(watch.forecasts(winning_seat, if winner.is_some() { odds } else { -odds }));
                winner.map_or((Outcome::Draw, Ending::AgreedDraw), |side| (Outcome::win_for(side), Ending::Consensus))
            }
            Consensus::Customary { resigns, draws } => {
                let is_on = |&(outcome, _): &(Outcome, Ending)| if outcome == Outcome::Draw { draws } else { resigns };
                self.rules.by_thresholds(self.plies as usize, scores).filter(is_on)?
            }
        };
        self.consensus = None;
        Some(Ruling { ply: self.plies, outcome, ending, opinions: self.opinions })
    }
}
