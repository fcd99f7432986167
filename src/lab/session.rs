//! One stretch of playing in a run: where its games are played, and how it ended.

use crate::config::{Scope, Setup};
use crate::event::EventKind;
use crate::plan::Decision;
use crate::player::{External, Player};
use crate::pool::cluster::{Access, ClusterPool, session_id};
use crate::pool::{Pool, ThreadPool, arenas};
use crate::run::{Record, Runner, full_signature, is_same_signature, supervise};
use crate::store::{RunFolder, Snapshot, Status};
use anyhow::{Result, anyhow, bail};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(Default)]
pub struct Session {
    /// Replaces the run's own setting.
    pub threads: Option<usize>,
    pub cluster: Option<Access>,
    /// Raising it ends the session, with what was played stored.
    pub stop: Arc<AtomicBool>,
    /// Whether the machine is kept from sleeping while it plays.
    pub stays_awake: bool,
}

/// A run as a session left it.
pub struct Ended {
    pub folder: RunFolder,
    pub snapshot: Snapshot,
    /// Why the run paused, if it did.
    pub pause: Option<String>,
}

impl Session {
    /// Fails if the server refuses. It comes before anything is written.
    pub(super) fn check_access(&self) -> Result<()> {
        self.cluster.as_ref().map_or(Ok(()), Access::check)
    }

    /// Fails if a stored run could not go on, before anything is changed. Returns the engines' signature.
    pub(super) fn check_start(&self, setup: &Setup) -> Result<String> {
        let check = || {
            let mut started: Vec<&External> = Vec::new();
            for engine in setup.all_players().filter_map(Player::as_external) {
                if !started.iter().any(|other| other.is_same_program(engine)) {
                    engine.profile(setup.settings.game, setup.settings.faults.timeout.0).map_err(anyhow::Error::msg)?;
                    started.push(engine);
                }
            }
            self.check_access()?;
            full_signature(setup)
        };
        check().map_err(|cause| anyhow!("{cause:#}\nThe run has been left as it was."))
    }

    /// `prepare` gets the runner first. If it asks for measurements, only those are played.
    pub(super) fn play(
        self,
        record: Record,
        folder: RunFolder,
        prepare: impl FnOnce(&mut Runner) + Send + 'static,
    ) -> Result<Ended> {
        let _awake = self.stays_awake.then(crate::system::stay_awake);
        let stop = Arc::clone(&self.stop);
        let shared = record.clone();
        let path = folder.path();
        let play = move || {
            let mut runner = Runner::open(&shared)?;
            let threads = self.threads.unwrap_or(runner.setup.settings.threads);
            runner.work_on(threads)?;
            prepare(&mut runner);
            let pool = pool_for(&runner, threads, self.cluster, &path)?;
            let requests_only = runner.plan.has_requests();
            runner.run(pool, &self.stop, requests_only)
        };
        let ending = supervise(&record, &stop, play).map_err(|error| match folder.exists() {
            true => anyhow!("{error:#}\nOnce that is mended, go on with: {}", folder.command("resume")),
            false => anyhow!("{error:#}\nThe run has stopped, since nothing that it plays could be kept."),
        })?;
        Ok(Ended { folder, snapshot: ending.snapshot, pause: ending.pause })
    }
}

fn pool_for(runner: &Runner, threads: usize, cluster: Option<Access>, folder: &Path) -> Result<Box<dyn Pool>> {
    let local = ThreadPool::new(threads, runner.setup.settings.faults.watchdog.0, arenas)?;
    let Some(access) = cluster else { return Ok(Box::new(local)) };
    let guests: Vec<Player> = runner.plan.requested.iter().map(|phase| phase.matchup.players[1].clone()).collect();
    Ok(Box::new(ClusterPool::new(access, session_id(&runner.id, folder), &runner.setup, &guests, local)?))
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
            (Some(cause), None) if self.snapshot.state.status == Status::Finished => bail!("{cause}"),
            (Some(cause), None) => bail!("the run is paused: {cause}\nGo on with: {resume}"),
            _ if self.snapshot.state.status == Status::Interrupted => {
                bail!("stopped before the end; what was played is stored. Go on with: {resume}")
            }
            _ => Ok(()),
        }
    }
}

/// Takes up what an earlier session left. If the engine is not the run's, all that is stored is kept, and
/// the open test starts afresh, or from where this engine last left it.
pub(super) fn take_up(runner: &mut Runner, signature: String) {
    runner.plan.drop_requests();
    let old = std::mem::replace(&mut runner.state.signature, signature.clone());
    if is_same_signature(&old, &signature) {
        return;
    }
    runner.state.set_aside.extend(runner.plan.open.as_ref().map(|phase| (old.clone(), phase.epoch)));
    runner.decide(Decision::Restart);
    let waiting = &runner.plan.set_aside;
    runner.state.set_aside.retain(|(_, epoch)| waiting.iter().any(|(phase, _)| phase.epoch == *epoch));
    let earlier = runner.state.set_aside.extract_if(.., |(known, _)| *known == signature).next();
    let outcome = match earlier {
        Some((_, epoch)) => {
            runner.decide(Decision::Reinstate(epoch));
            "the games that it played before count again"
        }
        None if runner.setup.uses(Scope::Games) => "the open test or match started afresh",
        None => "the positions from here on are scored by the new one",
    };
    let text = format!(
        "the lab or an engine has been changed, and plays differently; all stored results are kept, and {outcome} (the engine signature changed from {old} to {signature})"
    );
    runner.note(EventKind::Warning, text);
}
