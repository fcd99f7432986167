//! What a runner does itself, beside the jobs that it hands to a pool.

use super::Helpers;
use crate::arena::{Job, Opening, PairResult, Query};
use crate::config::Setup;
use crate::plan::{Phase, Plan, Role};
use crate::store::{ScoredBatch, TrainingRecord};

/// It holds nothing that cannot be worked out again from the store.
pub trait LocalWork: Send {
    fn take_pair(&mut self, _role: Role, _job: &Job, _result: &PairResult) {}

    fn take_scored(&mut self, _batch: &ScoredBatch) {}

    /// A job of a phase that scores positions: its line and its queries. None if the phase has no more.
    fn batch(&mut self, _phase: &Phase, _number: u64) -> Option<(Opening, Vec<Query>)> {
        None
    }

    /// The phases that wait for `work`.
    fn follows(&self) -> Option<Role> {
        None
    }

    /// It ends the phase that waits.
    fn work(&mut self, _setup: &Setup, _plan: &mut Plan, _helpers: &Helpers) {}

    /// What the store is to keep of that work, at so many pairs and seconds of the run.
    fn record(&mut self, _run_pairs: u64, _run_seconds: f64) -> Option<TrainingRecord> {
        None
    }

    /// How it has gone so far.
    fn status(&self) -> Option<String> {
        None
    }
}
