//! Turns both players' scores into chances, and finds where they agree on a result.
//!
//! A score means nothing by itself: tuned weights differ tenfold in scale, and the same lead wins
//! more often early than just before the ply limit. So each player has a small logistic model,
//! fitted during the run, which reads its scores in that player's own unit.

use serde::{Deserialize, Serialize};

/// Both players must agree for this many moves each.
pub(super) const AGREED_MOVES: usize = 2;
/// A player's first moves only show how much its score swings.
const SETTLING_MOVES: u32 = 6;
/// The weight of the latest change of score in the running swing.
const SWING_RATE: f64 = 0.1;
/// A score counts as at most this many units, so that a forced win is no outlier.
const MOST_UNITS: f64 = 8.0;

/// A constant, the score, how much it has been swinging, and how near the ply limit is.
pub type Signs = [f64; 4];

/// What one player's scores foretell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    /// The usual size of its scores, in points.
    pub unit: f64,
    /// The factors of the signs in the log-odds that player A wins, and that player B does.
    pub factors: [Signs; 2],
}

pub fn log_odds(factors: &Signs, signs: &Signs) -> f64 {
    factors.iter().zip(signs).map(|(factor, sign)| factor * sign).sum()
}

/// Follows one player's scores through a game.
#[derive(Clone, Copy, Default)]
pub struct Follower {
    moves: u32,
    last_score: f64,
    swing: f64,
}

impl Follower {
    /// `score` is for player A, in points. `elapsed` is the share of the ply limit that is used.
    pub fn signs(&mut self, unit: f64, score: f32, elapsed: f64) -> Option<Signs> {
        let score = (f64::from(score) / unit).clamp(-MOST_UNITS, MOST_UNITS);
        if self.moves > 0 {
            let rate = SWING_RATE.max(1.0 / f64::from(self.moves));
            self.swing += rate * ((score - self.last_score).abs() - self.swing);
        }
        self.moves += 1;
        self.last_score = score;
        let is_settled = self.moves > SETTLING_MOVES && unit > 0.0;
        is_settled.then(|| [1.0, score, libm::log(10.0 * self.swing + 0.1), -libm::log(1.02 - elapsed)])
    }
}

/// The log-odds that every one of the latest moves, of both players, gave at least.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agreement {
    /// That player A wins, and that player B does.
    pub wins: [f64; 2],
    /// Against a win, whoever's it would be.
    pub dead: f64,
}

impl Agreement {
    const NONE: Agreement = Agreement { wins: [f64::MIN; 2], dead: f64::MIN };

    fn of(forecast: &Forecast, signs: &Signs) -> Agreement {
        let [a, b] = forecast.factors.map(|factors| log_odds(&factors, signs));
        // A favourite may be likely to win from behind, but then its evaluation does not say so.
        let if_ahead = |odds: f64, lead: f64| if lead > 0.0 { odds } else { f64::MIN };
        Agreement { wins: [if_ahead(a, signs[1]), if_ahead(b, -signs[1])], dead: -a.max(b) }
    }

    fn weaker(self, other: Agreement) -> Agreement {
        Agreement { wins: [0, 1].map(|seat| self.wins[seat].min(other.wins[seat])), dead: self.dead.min(other.dead) }
    }
}

/// What the last moves before a verdict gave for it, the earliest first, and what they had to give. All are log-odds
/// in `ODDS_STEPS`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecasts {
    pub needed: i16,
    pub given: [i16; 2 * AGREED_MOVES],
}

const ODDS_STEPS: f64 = 1024.0;

fn in_steps(odds: f64) -> i16 {
    (odds * ODDS_STEPS).floor() as i16
}

fn chance(steps: i16) -> f64 {
    1.0 / (1.0 + libm::exp(-f64::from(steps) / ODDS_STEPS))
}

impl Forecasts {
    pub fn level(self) -> f64 {
        chance(self.needed)
    }

    pub fn chances(self) -> [f64; 2 * AGREED_MOVES] {
        self.given.map(chance)
    }
}

/// Follows both players through a game.
pub struct Watch {
    forecasts: [Forecast; 2],
    ply_limit: f64,
    followers: [Follower; 2],
    /// Of each player's last move.
    signs: [Signs; 2],
    latest: [Agreement; 2 * AGREED_MOVES],
    plies: usize,
}

impl Watch {
    pub fn new(forecasts: [Forecast; 2], ply_limit: u32) -> Watch {
        let latest = [Agreement::NONE; 2 * AGREED_MOVES];
        Watch {
            forecasts,
            ply_limit: ply_limit.into(),
            followers: Default::default(),
            signs: Default::default(),
            latest,
            plies: 0,
        }
    }

    /// The score for player A at which a player's last move would have given these log-odds that
    /// `winner` wins, or without one that whoever it puts ahead does.
    pub fn threshold(&self, seat: usize, winner: Option<usize>, odds: f64) -> f64 {
        let Forecast { unit, factors } = self.forecasts[seat];
        let signs = self.signs[seat];
        let winner = winner.unwrap_or(usize::from(signs[1] < 0.0));
        let units = signs[1] + (odds - log_odds(&factors[winner], &signs)) / factors[winner][1];
        // A win also needs a score that favours the winner.
        let towards_winner = [1.0, -1.0][winner];
        unit * towards_winner * (units * towards_winner).clamp(0.0, MOST_UNITS)
    }

    /// For a verdict that `winner` wins, or without one that nobody does.
    pub fn forecasts(&self, winner: Option<usize>, needed: f64) -> Forecasts {
        let given = std::array::from_fn(|index| {
            let agreement = self.latest[(self.plies + index) % self.latest.len()];
            in_steps(winner.map_or(agreement.dead, |seat| agreement.wins[seat]))
        });
        Forecasts { needed: in_steps(needed), given }
    }

    /// Takes the next move's score, for player A. A player that gives none agrees to nothing.
    pub fn see(&mut self, seat: usize, score: Option<f32>) -> Agreement {
        let forecast = &self.forecasts[seat];
        let elapsed = self.plies as f64 / self.ply_limit;
        let signs = score.and_then(|score| self.followers[seat].signs(forecast.unit, score, elapsed));
        self.signs[seat] = signs.unwrap_or_default();
        self.latest[self.plies % self.latest.len()] =
            signs.map_or(Agreement::NONE, |signs| Agreement::of(forecast, &signs));
        self.plies += 1;
        self.latest.into_iter().reduce(Agreement::weaker).unwrap_or(Agreement::NONE)
    }
}
