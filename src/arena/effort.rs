//! What players spend on their moves, and whether an engine keeps to its limit.

use crate::player::{Limit, Reply};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A mean is a gross overrun past twice its limit, with this much more for what the first ply and a pipe take.
const SPARE_NODES: f64 = 50.0;
const SPARE_MILLISECONDS: f64 = 10.0;
/// Each ply about doubles a search.
const SPARE_PLIES: f64 = 1.0;

/// One player's work. It is counted for an external engine, in timed games, and under unequal limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effort {
    pub nodes: u64,
    pub microseconds: u64,
    /// Zero in runs that did not count them.
    #[serde(default)]
    pub moves: u64,
    /// The sum of the moves' depths.
    #[serde(default)]
    pub depths: u64,
}

/// For one move. Nodes and depth are none if the engine reported none.
#[derive(Clone, Copy, Serialize)]
pub struct Means {
    pub nodes: Option<f64>,
    pub depth: Option<f64>,
    pub milliseconds: f64,
}

/// How one move was found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveNote {
    pub depth: u32,
    pub milliseconds: u32,
    pub mate: Option<i16>,
}

impl Effort {
    pub fn of(reply: &Reply, spent: Duration) -> Effort {
        Effort { nodes: reply.nodes, microseconds: spent.as_micros() as u64, moves: 1, depths: reply.depth.into() }
    }

    pub fn add(&mut self, other: &Effort) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.microseconds = self.microseconds.saturating_add(other.microseconds);
        self.moves = self.moves.saturating_add(other.moves);
        self.depths = self.depths.saturating_add(other.depths);
    }

    /// None before the first move.
    pub fn means(&self) -> Option<Means> {
        if self.moves == 0 {
            return None;
        }
        let mean = |sum: u64| sum as f64 / self.moves as f64;
        let reported = |sum: u64| (sum > 0).then(|| mean(sum));
        Some(Means {
            nodes: reported(self.nodes),
            depth: reported(self.depths),
            milliseconds: mean(self.microseconds) / 1000.0,
        })
    }
}

impl Means {
    /// What the engine does that its limit does not allow.
    pub fn overrun(&self, limit: Limit) -> Option<String> {
        let passes = |mean: f64, limit: f64, most: f64| limit > 0.0 && mean > most;
        let nodes = self.nodes.unwrap_or_default();
        let depth = self.depth.unwrap_or_default();
        if passes(nodes, limit.nodes as f64, 2.0 * limit.nodes as f64 + SPARE_NODES) {
            Some(format!("searches {nodes:.0} nodes a move"))
        } else if passes(depth, limit.depth.into(), f64::from(limit.depth) + SPARE_PLIES) {
            Some(format!("searches to a mean depth of {depth:.1}"))
        } else if passes(self.milliseconds, limit.movetime.into(), 2.0 * f64::from(limit.movetime) + SPARE_MILLISECONDS)
        {
            Some(format!("takes {:.0} ms a move", self.milliseconds))
        } else {
            None
        }
    }
}
