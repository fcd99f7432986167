//! The check that candidates go to: what proposers know of it, and what it charges for time.
//!
//! Unless its games are timed, both bounds of the test rise for each doubling of the candidate's modelled time, by what a
//! doubling of nodes is worth. The model reads no clock, so a seed still gives one run.

use crate::arena::Matchup;
use crate::config::Setup;
use crate::games::GameKind;
use crate::player::{BuiltIn, Limit, Player};
use crate::stats::{Model, Penta, Sprt};

/// The most of a round that its last check and measurements may take.
pub const CLOSING_SHARE: f64 = 0.25;
/// In a short run, where that would not let even a clear gain pass, they may take this much.
pub const MOST_NEEDED_SHARE: f64 = 0.5;
/// A candidate that takes three points in four passes in about so many times the pairs of one that takes them all.
const CLEAR_GAIN_FACTOR: f64 = 2.0;
/// What a check is expected to take if its test has no `max_pairs`.
const USUAL_CHECK: u64 = 4000;
/// Nodes, and the Elo that twice as many gain the selective search in full games. It gains no less from 100,000.
const DOUBLINGS: [(f64, f64); 2] = [(2000.0, 176.0), (20_000.0, 100.0)];

/// What a proposer is told of the gate that its candidates go to.
pub struct Gate<'a> {
    pub champion: &'a Player,
    /// What a check and the measurements after it may take.
    pub closing_pairs: u64,
    /// What a check needs to pass a clear gain.
    pub needed_pairs: u64,
    /// The share of the budget by which the last check must be over.
    pub work_end: f64,
    /// False once the run has gone on to its transfer table.
    pub is_open: bool,
}

/// What a check and the measurements after it may take.
pub fn closing_pairs(setup: &Setup, sprt: &Sprt) -> u64 {
    measuring_pairs(setup) + if sprt.max_pairs > 0 { sprt.max_pairs } else { USUAL_CHECK }
}

/// What a check needs to pass a clear gain. A test takes many pairs to tell its two hypotheses apart, even in a clean sweep.
pub fn needed_pairs(sprt: &Sprt) -> u64 {
    const SAMPLE: u64 = 100;
    let llr_a_pair = sprt.llr(&Penta([0, 0, 0, 0, SAMPLE])) / SAMPLE as f64;
    let pairs = (CLEAR_GAIN_FACTOR * sprt.bounds().1 / llr_a_pair).ceil() as u64;
    pairs.max(sprt.min_pairs)
}

/// What the measurements of one champion take.
pub fn measuring_pairs(setup: &Setup) -> u64 {
    setup.settings.measure.pairs * (setup.players.len() as u64 - 1)
}

/// A depth is only a quick way to compare evaluations, so such a player is taken to be meant for long searches.
fn worth_of_doubling(limit: Limit) -> f64 {
    let [(few, dear), (many, cheap)] = DOUBLINGS;
    let nodes = if limit.nodes > 0 { (limit.nodes as f64).clamp(few, many) } else { many };
    dear + (cheap - dear) * libm::log(nodes / few) / libm::log(many / few)
}

/// The Elo that `player` loses at equal time by being slower than `other`, near this limit. It reads no clock.
pub fn cost_of_time(game: GameKind, limit: Limit, player: &Player, other: &Player) -> f64 {
    let time = |own: &BuiltIn| game.players().map_or(1.0, |players| players.modelled_time(&own.evaluation));
    let [slower, faster] = [player, other].map(|player| player.as_built_in().map_or(1.0, time));
    worth_of_doubling(limit) * libm::log2(slower / faster)
}

/// A test whose bounds are raised by what the first player's slowness would cost it, if the games do not show that.
pub fn charging_for_time(sprt: Sprt, matchup: &Matchup) -> Sprt {
    let [candidate, champion] = &matchup.players;
    let charge = cost_of_time(matchup.game, matchup.limit_of(0), candidate, champion).round();
    if matchup.is_timed() || charge <= 0.0 {
        return sprt;
    }
    // The charge is in plain Elo, so the bounds must be.
    let model = if sprt.model == Model::Normalized { Model::Logistic } else { sprt.model };
    Sprt { model, elo0: sprt.elo0 + charge, elo1: sprt.elo1 + charge, ..sprt }
}
