//! What proposers know of the check that their candidates go to.

use crate::config::Setup;
use crate::player::Player;
use crate::stats::Sprt;

/// The most of a round that its last check and measurements may take.
pub const CLOSING_SHARE: f64 = 0.25;
/// What a check is expected to take if its test has no `max_pairs`.
const USUAL_CHECK: u64 = 4000;

/// What a proposer is told of the gate that its candidates go to.
pub(super) struct Gate<'a> {
    pub champion: &'a Player,
    /// What a check and the measurements after it may take.
    pub closing_pairs: u64,
    /// The share of the budget by which the last check must be over.
    pub work_end: f64,
    /// False once the run has gone on to its transfer table.
    pub is_open: bool,
}

/// What a check and the measurements after it may take.
pub fn closing_pairs(setup: &Setup, sprt: &Sprt) -> u64 {
    measuring_pairs(setup) + if sprt.max_pairs > 0 { sprt.max_pairs } else { USUAL_CHECK }
}

/// What the measurements of one champion take.
pub fn measuring_pairs(setup: &Setup) -> u64 {
    setup.settings.measure.pairs * (setup.players.len() as u64 - 1)
}
