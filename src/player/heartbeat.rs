//! How work shows that it is alive, and learns that it is no longer wanted.

use crate::search::Stop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A worker's link to whoever watches it.
#[derive(Clone, Default)]
pub struct Heartbeat {
    pub beats: Arc<AtomicU64>,
    pub cancel: Arc<AtomicBool>,
}

impl Heartbeat {
    /// Shows life, and tells whether the work is still wanted.
    pub fn beat(&self) -> bool {
        // A lost beat does no harm, so this needs no locked instruction.
        self.beats.store(self.beats.load(Relaxed).wrapping_add(1), Relaxed);
        !self.cancel.load(Relaxed)
    }

    /// For a search that begins now, and may take so long.
    pub fn stop_after(&self, time: Option<Duration>) -> Stop {
        let heartbeat = self.clone();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Arc::new(move || !heartbeat.beat() || deadline.is_some_and(|deadline| Instant::now() >= deadline))
    }
}
