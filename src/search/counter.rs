//! When a search must stop, and how it shows that it is alive.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A search stops at the first of these that it reaches. A node is one evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
}

/// A worker's link to whoever watches it.
#[derive(Clone, Default)]
pub struct Heartbeat {
    pub beats: Arc<AtomicU64>,
    pub cancel: Arc<AtomicBool>,
}

impl Heartbeat {
    /// Shows life, and tells whether the work is still wanted.
    pub fn beat(&self) -> bool {
        // Only one thread beats, so this needs no locked instruction.
        self.beats.store(self.beats.load(Relaxed).wrapping_add(1), Relaxed);
        !self.cancel.load(Relaxed)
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
    deadline: Option<Instant>,
    heartbeat: Heartbeat,
}

impl NodeCounter {
    pub fn start(&mut self, bounds: &Bounds, heartbeat: &Heartbeat) {
        self.nodes = 0;
        self.stopped = false;
        self.max_nodes = bounds.nodes.unwrap_or(u64::MAX);
        self.next_check = self.max_nodes.min(NODES_BETWEEN_CHECKS);
        self.deadline = bounds.time.and_then(|time| Instant::now().checked_add(time));
        if !Arc::ptr_eq(&self.heartbeat.cancel, &heartbeat.cancel)
            || !Arc::ptr_eq(&self.heartbeat.beats, &heartbeat.beats)
        {
            self.heartbeat = heartbeat.clone();
        }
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
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        self.stopped |= !self.heartbeat.beat() || is_late || self.nodes >= self.max_nodes;
    }
}
