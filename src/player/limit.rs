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

/// Below these a search sees no reply, or spends its time on starting, and says nothing of a longer one.
const LEAST_TELLING: Limit = Limit {
    depth: 2,
    nodes: 1000,
    movetime: 20,
    tc: TimeControl { moves: 0, base: Duration::from_secs(1), increment: Duration::from_millis(10) },
};

impl Limit {
    pub fn to_depth(depth: u32) -> Limit {
        Limit { depth, ..Limit::default() }
    }

    /// A ply less, or a quarter of the nodes or time. None if any less would say nothing of this limit.
    pub fn cheaper(&self) -> Option<Limit> {
        let least = LEAST_TELLING;
        let cheaper = Limit {
            depth: self.depth.saturating_sub(1).max(least.depth).min(self.depth),
            nodes: (self.nodes / 4).max(least.nodes).min(self.nodes),
            movetime: (self.movetime / 4).max(least.movetime).min(self.movetime),
            tc: TimeControl {
                base: (self.tc.base / 4).max(least.tc.base).min(self.tc.base),
                increment: (self.tc.increment / 4).max(least.tc.increment).min(self.tc.increment),
                ..self.tc
            },
        };
        (cheaper != *self).then_some(cheaper)
    }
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
        self.raised(2, 4)
    }

    /// So many plies deeper, or so many times the nodes or time.
    pub fn raised(&self, plies: u32, factor: u32) -> Limit {
        Limit {
            depth: if self.depth == 0 { 0 } else { MAX_DEPTH.min(self.depth + plies) },
            nodes: self.nodes.saturating_mul(factor.into()),
            movetime: self.movetime.saturating_mul(factor),
            tc: TimeControl { base: self.tc.base * factor, increment: self.tc.increment * factor, ..self.tc },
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
