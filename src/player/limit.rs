//! How much a player may think.

use super::{Heartbeat, TimeControl};
use crate::config::{MANY, Scope, section};
use crate::search::{Bounds, MAX_DEPTH};
use serde::{Deserialize, Serialize};
use std::time::Duration;

section! {
    /// A move ends at the first limit that it reaches. Zero means no limit.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    pub struct Limit as "limit." in Scope::Limits;
    /// Plies to search; alone, it selects the plain search. A move ends at the first limit that it reaches
    depth: u32 = 0, flag("depth", "N"), up_to(MAX_DEPTH.into());
    /// Nodes a search; a built-in node is one evaluation
    nodes: u64 = 0, scope(Scope::Every), flag("nodes", "N"), up_to(MANY);
    /// Milliseconds a move
    movetime: u32 = 0, flag("movetime", "MS"), up_to(u32::MAX.into());
    /// A clock in seconds: 10+0.1, 1:00+1, or 40/10 for one that repeats
    tc: TimeControl = "", scope(Scope::Games), flag("tc", "CLOCK");
}

impl Limit {
    pub fn validate(&self) -> Result<(), String> {
        if self.depth > MAX_DEPTH {
            return Err(format!("depth is {}; expected 1 to {MAX_DEPTH}", self.depth));
        }
        if *self == Limit::default() {
            return Err(
                "depth, nodes, movetime and tc are all unset, 0 or inf, so no search would end; expected one above 0"
                    .into(),
            );
        }
        Ok(())
    }

    pub fn is_timed(&self) -> bool {
        self.movetime > 0 || self.tc.is_set()
    }

    /// Two plies deeper, or four times the nodes or time.
    pub fn deeper(&self) -> Limit {
        Limit {
            depth: if self.depth == 0 { 0 } else { MAX_DEPTH.min(self.depth + 2) },
            nodes: self.nodes.saturating_mul(4),
            movetime: self.movetime.saturating_mul(4),
            tc: TimeControl { base: self.tc.base * 4, increment: self.tc.increment * 4, ..self.tc },
        }
    }

    /// Enough to choose a search and size its table.
    pub fn as_bounds(&self) -> Bounds {
        self.bounds(self.tc, &Heartbeat::default())
    }

    /// For a built-in search that begins now, with the mover's clock as it stands.
    pub fn bounds(&self, clock: TimeControl, heartbeat: &Heartbeat) -> Bounds {
        let from_clock = clock.is_set().then(|| clock.share_of_a_move());
        let fixed = (self.movetime > 0).then(|| Duration::from_millis(self.movetime.into()));
        let time = from_clock.into_iter().chain(fixed).min();
        Bounds {
            depth: (self.depth > 0).then_some(self.depth),
            nodes: (self.nodes > 0).then_some(self.nodes),
            stop: Some(heartbeat.stop_after(time)),
            is_timed: time.is_some(),
        }
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            (self.depth > 0).then(|| format!("depth {}", self.depth)),
            (self.nodes > 0).then(|| format!("{} nodes", self.nodes)),
            (self.movetime > 0).then(|| format!("{} ms a move", self.movetime)),
            self.tc.is_set().then(|| format!("clock {}", String::from(self.tc))),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
