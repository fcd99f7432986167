//! Whether a phase's external engines behaved well enough for its score to mean something.

use super::{Phase, Tally};
use crate::games::Ending;

impl Tally {
    pub fn games(&self) -> u64 {
        2 * self.penta.pairs()
    }

    pub fn forfeits(&self) -> u64 {
        self.endings.iter().filter(|(ending, _)| ending.is_forfeit()).map(|(_, (count, _))| count).sum()
    }

    /// One forfeit is rare however short the match.
    pub(super) fn has_more_forfeits_than(&self, share: f64) -> bool {
        self.forfeits() as f64 > (share * self.games() as f64).max(1.0)
    }

    /// Further games will not bring the forfeits back under their share: they are three standard
    /// deviations past it, or an engine has failed in every game.
    pub fn is_beyond_hope(&self, share: f64) -> bool {
        let allowed = share * self.games() as f64;
        let is_far_past = self.forfeits() as f64 > allowed + 3.0 * allowed.sqrt() + 2.0;
        let always_fails = self.forfeits() == self.games() && !self.endings.contains_key(&Ending::Time);
        self.is_spoilt && (is_far_past || always_fails)
    }
}

impl Phase {
    /// A warning for each engine that does not keep to its limit, after its name.
    pub fn overruns(&self) -> impl Iterator<Item = (&String, String)> {
        (0..2).filter_map(|seat| {
            let player = &self.matchup.players[seat];
            let limit = self.matchup.limit_of(seat);
            let overrun = player.as_external().and(self.tally.effort[seat].means())?.overrun(limit)?;
            let name = &player.name;
            Some((name, format!("{name} {overrun} under a limit of {limit}, so its results are not at that limit")))
        })
    }
}
