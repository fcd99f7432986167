//! Where jobs are played: on this machine's threads, or on a cluster.

#[cfg_attr(not(feature = "cluster"), path = "no_cluster.rs")]
pub mod cluster;
mod threads;

pub use threads::{ThreadPool, arenas};

use crate::arena::{Job, JobResult};
use crate::event::EventKind;
use std::time::Duration;

/// Holds the token of a cluster's server. No process that the lab starts may inherit it.
pub const TOKEN_VARIABLE: &str = "PENTALAB_NATS_TOKEN";

pub enum PoolEvent {
    Played {
        epoch: u64,
        number: u64,
        result: JobResult,
    },
    /// The job was not played, and may be submitted again.
    Failed {
        epoch: u64,
        number: u64,
        kind: EventKind,
        cause: String,
    },
    /// Something for the run's record.
    Notice {
        kind: EventKind,
        text: String,
    },
}

/// What a pool is doing, for progress and `status`.
#[derive(Clone, Default)]
pub struct PoolStatus {
    /// How many jobs can be played at once.
    pub threads: usize,
    /// Remote workers by name, with their games a second.
    pub workers: Vec<(String, f64)>,
    pub waiting_for: Option<String>,
}

/// Results may come in any order, twice, or after their jobs were cancelled.
pub trait Pool {
    /// How many jobs it wants ahead of the oldest unfinished one.
    fn appetite(&self) -> u64;
    fn submit(&mut self, job: Job);
    /// Drops every job submitted so far.
    fn cancel(&mut self);
    /// Waits at most `patience` for something to happen. An error ends the run.
    fn poll(&mut self, patience: Duration) -> anyhow::Result<Vec<PoolEvent>>;
    fn status(&self) -> PoolStatus;

    /// Nothing can be played just now.
    fn is_waiting(&self) -> bool {
        false
    }
}
