//! What twice the speed is worth to a player, by a match against itself under a higher limit.

use super::meter::Allowance;
use super::{Phase, Role};
use crate::config::Setup;
use crate::player::{Limit, Player};
use serde::Serialize;

/// They give a margin of about a seventh of the usual result.
const MOST_PAIRS: u64 = 200;
/// A pair under the higher limit takes about as long as this many others, and a budget in pairs allows for that.
const PAIR_COST: u64 = 5;

/// The higher limit is twice the nodes or time, or one more ply. The allowance is in ordinary pairs.
pub fn phase(setup: &Setup, player: &Player, allowance: Allowance) -> Phase {
    let limit = player.limit.unwrap_or(setup.settings.limit);
    let usual = stand_in(setup, player, limit).unwrap_or(player.clone());
    let higher = limit.raised(1, 2);
    let faster = Player { limit: Some(higher), ..usual.named(format!("{} at {higher}", usual.name)) };
    let allowance = Allowance { pairs: allowance.pairs.map(|pairs| pairs / PAIR_COST), ..allowance };
    Phase { allowance: allowance.at_most(MOST_PAIRS), ..Phase::new(Role::Match, setup.matchup(faster, usual)) }
}

/// One more ply would take an external engine too long, so the lab's own plays with its weights.
fn stand_in(setup: &Setup, player: &Player, limit: Limit) -> Option<Player> {
    let game = setup.settings.game;
    if player.as_external().is_none() || limit.depth == 0 || !game.has_built_in_players() {
        return None;
    }
    let mut own = Player::built_in("a built-in stand-in", game.catalogue().default_evaluation());
    for (name, value) in player.values([]) {
        if let Some(term) = game.catalogue().term(&name) {
            own.set_value(term.name, value);
        }
    }
    Some(Player { limit: player.limit, ..own })
}

#[derive(Clone, Serialize)]
pub struct Doubling {
    pub elo: f64,
    pub elo_margin: f64,
    pub pairs: u64,
    pub comparison: String,
}

impl Doubling {
    /// None unless the match shows a gain, with both ends of its interval.
    pub fn of(phase: &Phase) -> Option<Doubling> {
        let elo = phase.elo();
        let limits = [0, 1].map(|seat| phase.matchup.limit_of(seat));
        let mut doublings = 1.0;
        if limits[1].depth > 0 {
            let [more, fewer] = phase.tally.effort.map(|effort| effort.means());
            doublings = libm::log2(more?.nodes? / fewer?.nodes?);
        }
        if !elo.is_figure() || elo.elo_low <= 0.0 || doublings <= 0.0 {
            return None;
        }
        Some(Doubling {
            elo: elo.elo / doublings,
            elo_margin: elo.elo_margin / doublings,
            pairs: phase.pairs(),
            comparison: crate::arena::limits_text(limits),
        })
    }

    /// The share of its speed that a player may lose for this gain, and be no weaker.
    pub fn break_even_cost(&self, gain: f64) -> f64 {
        1.0 - libm::exp2(-gain.max(0.0) / self.elo)
    }
}
