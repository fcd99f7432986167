//! One stretch of playing in a run: where its games are played, and how it ended.

use crate::event::EventKind;
use crate::plan::Decision;
use crate::pool::cluster::{Access, ClusterPool};
use crate::pool::{Pool, ThreadPool, arenas};
use crate::run::{Runner, full_signature};
use crate::store::{RunFolder, Snapshot, Status};
use anyhow::{Result, anyhow, bail};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(Default)]
pub struct Session {
    /// Replaces the run's own setting.
    pub threads: Option<usize>,
    pub cluster: Option<Access>,
    /// Raising it ends the session, with what was played stored.
    pub stop: Arc<AtomicBool>,
}

/// A run as a session left it.
pub struct Ended {
    pub folder: RunFolder,
    pub snapshot: Snapshot,
    /// Why the run paused, if it did.
    pub pause: Option<String>,
}

impl Session {
    /// With `requests_only`, plays just the measurements that were asked for.
    pub(super) fn play(self, mut runner: Runner, folder: RunFolder, requests_only: bool) -> Result<Ended> {
        let threads = self.threads.unwrap_or(runner.setup.settings.threads);
        runner.work_on(threads)?;
        let local = ThreadPool::new(threads, runner.setup.settings.faults.watchdog.0, arenas)?;
        let pool: Box<dyn Pool> = match self.cluster {
            Some(access) => Box::new(ClusterPool::new(access, &runner.id, &runner.setup, local)?),
            None => Box::new(local),
        };
        let (snapshot, pause) = runner
            .run(pool, &self.stop, requests_only)
            .map_err(|error| anyhow!("{error:#}\nOnce that is mended, go on with: {}", folder.command("resume")))?;
        Ok(Ended { folder, snapshot, pause })
    }
}

impl Ended {
    /// A run that stopped early is an error, which says how to go on.
    pub fn require_finished(&self) -> Result<()> {
        let resume = self.folder.command("resume");
        match (&self.pause, &self.snapshot.state.failed_job) {
            (Some(cause), Some(_)) => bail!(
                "the run is paused after {cause}\nReproduce the game with: {} --failed\nGo on with: {resume}",
                self.folder.command("replay")
            ),
            (Some(cause), None) => bail!("the run is paused: {cause}\nGo on with: {resume}"),
            _ if self.snapshot.state.status == Status::Interrupted => {
                bail!("stopped before the end; what was played is stored. Go on with: {resume}")
            }
            _ => Ok(()),
        }
    }
}

/// Tells runs apart on a cluster.
pub(super) fn new_run_id() -> String {
    format!("{:016x}", rand::random::<u64>())
}

/// Keeps all that is stored, and starts the open test afresh, if the engine is not the run's.
pub(super) fn check_signature(runner: &mut Runner) {
    let signature = full_signature(&runner.setup);
    let old = std::mem::replace(&mut runner.state.signature, signature.clone());
    if old != signature {
        runner.note(EventKind::Warning, format!("the engine signature changed from {old} to {signature}; all stored games are kept, and the open test or match started afresh"));
        runner.decide(Decision::Restart);
    }
}
