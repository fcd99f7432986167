//! When a search must stop.

use std::sync::Arc;

/// Tells whether the search must stop now. It is asked every thousand nodes or so.
pub type Stop = Arc<dyn Fn() -> bool + Send + Sync>;

/// A search stops at the first of these that it reaches. A node is one evaluation.
#[derive(Clone, Default)]
pub struct Bounds {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub stop: Option<Stop>,
    /// `stop` is a clock, so every depth may be the last.
    pub is_timed: bool,
}

impl Bounds {
    pub fn to_depth(depth: u32) -> Bounds {
        Bounds { depth: Some(depth), ..Bounds::default() }
    }

    pub fn to_nodes(nodes: u64) -> Bounds {
        Bounds { nodes: Some(nodes), ..Bounds::default() }
    }
}

const NODES_BETWEEN_CHECKS: u64 = 1024;

#[derive(Default)]
pub(super) struct NodeCounter {
    pub nodes: u64,
    /// Once this is set, the values that come back from the search mean nothing.
    pub stopped: bool,
    next_check: u64,
    max_nodes: u64,
    stop: Option<Stop>,
}

impl NodeCounter {
    pub fn start(&mut self, bounds: &Bounds) {
        self.nodes = 0;
        self.stopped = false;
        self.max_nodes = bounds.nodes.unwrap_or(u64::MAX);
        self.next_check = self.max_nodes.min(NODES_BETWEEN_CHECKS);
        self.stop = bounds.stop.clone();
    }

    #[inline]
    pub fn spend(&mut self, nodes: usize) {
        self.nodes += nodes as u64;
        if self.nodes >= self.next_check {
            self.check();
        }
    }

    #[cold]
    fn check(&mut self) {
        self.next_check = self.max_nodes.min(self.nodes + NODES_BETWEEN_CHECKS);
        self.stopped |= self.stop.as_ref().is_some_and(|stop| stop()) || self.nodes >= self.max_nodes;
    }
}
