//! The loop of a run: its clock and its commits.

use super::LocalWork;
use super::dealing::{dealer, repeats};
use super::helpers::Helpers;
use super::progress::Progress;
use super::record::{OpenRecord, Record};
use super::room::Room;
use super::scheduler::{Pause, Scheduler};
use crate::arena::{Job, JobResult, PairResult};
use crate::config::Setup;
use crate::event::EventKind;
use crate::plan::{Decision, Output, Phase, Plan, Role};
use crate::pool::{Pool, PoolStatus};
use crate::store::{Changes, PoolRecord, RunState, ScoredBatch, Snapshot, Status};
use crate::system::Moment;
use anyhow::{Context, Result};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

const COMMIT_INTERVAL: Duration = Duration::from_millis(250);
/// Commits that only bring the clock up to date.
const IDLE_COMMIT_INTERVAL: Duration = Duration::from_secs(1);
const POLL_PATIENCE: Duration = Duration::from_millis(50);
/// The plan hears the clock at most this many times in a run. Some kinds of run have very short phases.
const CLOCK_TICKS: f64 = 1000.0;
const FINE_CLOCK_TICKS: f64 = 10_000.0;

/// A run as it is stored when its runner has stopped.
pub struct Ending {
    pub snapshot: Snapshot,
    /// Why it paused, if it did.
    pub pause: Option<String>,
}

pub struct Runner {
    pub id: String,
    pub setup: Setup,
    pub plan: Plan,
    pub state: RunState,
    record: Record,
    room: Room,
    changes: Changes,
    local: Vec<Box<dyn LocalWork>>,
    helpers: Helpers,
    /// Up to when the run's seconds are counted.
    turned_at: Moment,
    warned_threads: u64,
}

impl Runner {
    pub fn open(record: &Record) -> Result<Runner> {
        record.with(|open| Runner::reading(record, open))
    }

    fn reading(record: &Record, OpenRecord { store, derived }: &OpenRecord) -> Result<Runner> {
        let snapshot = store.snapshot()?;
        let local = snapshot.header.setup.kind.local_work(&snapshot.header.setup, store, &snapshot)?;
        let Snapshot { header, plan, state, .. } = snapshot;
        let setup = Setup { openings: store.openings()?.into(), ..header.setup };
        let room = Room::new(derived.as_ref().map(|derived| derived.folder().clone()), &setup, state.seconds);
        Ok(Runner {
            id: header.id,
            setup,
            plan,
            room,
            state,
            record: record.clone(),
            changes: Changes::default(),
            local,
            helpers: Helpers::default(),
            turned_at: Moment::now(),
            warned_threads: 0,
        })
    }

    pub fn decide(&mut self, decision: Decision) {
        self.changes.decisions.push((self.plan.own_pairs, decision));
        self.plan.decide(&self.setup, decision);
        self.work_if_due();
    }

    pub fn work_on(&mut self, threads: usize) -> Result<()> {
        self.helpers = Helpers::new(threads)?;
        Ok(())
    }

    /// Follows whatever can end a phase, so no stored plan waits for training or for a search.
    fn work_if_due(&mut self) {
        while let Some(index) = self.due_work() {
            self.count_time();
            self.local[index].work(&self.setup, &mut self.plan, &self.helpers);
            self.count_time();
            if let Some(record) = self.local[index].record(self.plan.own_pairs, self.state.seconds) {
                self.changes.training = Some(record);
            }
        }
    }

    /// Which of the local work the plan waits for.
    fn due_work(&self) -> Option<usize> {
        self.local.iter().position(|work| work.follows().is_some_and(|role| self.plan.waiting(role).is_some()))
    }

    /// Counts the time since the last call.
    fn count_time(&mut self) {
        let turn = self.turned_at.lap();
        if !self.plan.has_requests() {
            self.state.seconds += turn.as_secs_f64();
        }
    }

    pub fn note(&mut self, kind: EventKind, text: String) {
        self.plan.outbox.push(Output::Note { kind, text });
    }

    /// Plays until the plan ends, `stop` is raised or the run pauses. With `requests_only`, plays
    /// just the measurements that were asked for.
    pub fn run(mut self, pool: Box<dyn Pool>, stop: &AtomicBool, requests_only: bool) -> Result<Ending> {
        // A measurement leaves the run's own state as it found it.
        let was_paused = std::mem::replace(&mut self.state.status, Status::Running) == Status::Paused;
        let paused_on = self.state.failed_job.take();
        let mut scheduler = Scheduler::new(pool);
        let mut progress = Progress::new(&self.setup, &self.plan);
        self.turned_at = Moment::now();
        let mut committed_at = Instant::now();
        self.commit(&scheduler, &mut progress)?;
        let pause = loop {
            if scheduler.pool.is_waiting() {
                self.state.waited += self.turned_at.lap().as_secs_f64();
            }
            self.count_time();
            self.steer();
            if self.plan.phase().is_none() || stop.load(Relaxed) || (requests_only && !self.plan.has_requests()) {
                break None;
            }
            let pause = self.exchange(&mut scheduler, stop).unwrap_or_else(|error| Some((None, format!("{error:#}"))));
            if pause.is_some() {
                break pause;
            }
            if scheduler.has_run_dry(&self.plan) {
                self.commit(&scheduler, &mut progress)?;
                let phase = self.plan.phase().context("no phase is in play")?;
                scheduler.repeat(self.record.with(|record| repeats(&self.setup, &record.store, phase))?);
            }
            // Such a phase looks in the store for the openings of those before it.
            let needs_earlier =
                self.plan.phase().is_some_and(|phase| phase.pairs() == 0 && phase.adds_to_earlier(&self.setup));
            let interval = match self.changes.is_empty() {
                true => IDLE_COMMIT_INTERVAL,
                false if needs_earlier => Duration::ZERO,
                false => COMMIT_INTERVAL,
            };
            if committed_at.elapsed() >= interval {
                self.commit(&scheduler, &mut progress)?;
                committed_at = Instant::now();
            }
        };
        scheduler.pool.cancel();
        self.plan.drop_requests();
        let is_paused = if requests_only { was_paused } else { pause.is_some() };
        let unfinished = if is_paused { Status::Paused } else { Status::Interrupted };
        self.state.status = if self.plan.phase().is_none() { Status::Finished } else { unfinished };
        let cause = pause.map(|(job, cause)| {
            self.state.failed_job = job.filter(|job| job.queries.is_empty());
            self.note(EventKind::Pause, format!("the run paused: {cause}"));
            cause
        });
        if requests_only {
            self.state.failed_job = paused_on;
        }
        self.record.with(|record| {
            if let Some(derived) = &mut record.derived {
                derived.make_due(stop.load(Relaxed));
            }
            Ok(())
        })?;
        self.commit(&scheduler, &mut progress)?;
        if !self.plan.outbox.is_empty() {
            self.commit(&scheduler, &mut progress)?;
        }
        let record = self.record.take().context("the run's store is closed")?;
        Ok(Ending { snapshot: record.close()?, pause: cause })
    }

    /// Tells the plan the time, or in a repeat what the original run told it at this point.
    fn steer(&mut self) {
        if self.plan.has_requests() {
            return;
        }
        while let Some(&(_, decision)) = self.state.script.front().filter(|(pairs, _)| *pairs <= self.plan.own_pairs) {
            self.state.script.pop_front();
            self.decide(decision);
            if self.state.script.is_empty() && self.plan.phase().is_some() {
                self.state.seconds = self.state.seconds.max(self.plan.meter.seconds);
            }
        }
        let meter = self.plan.meter;
        let seconds = self.state.seconds;
        let limit = meter.budget.time.0.as_secs_f64();
        let ticks = if self.setup.kind.has_short_phases() { FINE_CLOCK_TICKS } else { CLOCK_TICKS };
        let is_due = seconds >= limit.min(meter.seconds + limit / ticks);
        if meter.is_timed() && is_due && self.state.script.is_empty() && self.plan.phase().is_some() {
            self.decide(Decision::Clock(seconds));
        }
    }

    /// One round trip to the pool. Returns the job and the cause that pause the run, if any.
    fn exchange(&mut self, scheduler: &mut Scheduler, stop: &AtomicBool) -> Result<Option<(Option<Job>, String)>> {
        let dealer_for = |phase: &Phase| self.record.with(|record| dealer(&self.setup, &record.store, phase));
        scheduler.feed(&mut self.plan, &self.setup, &mut self.local, dealer_for)?;
        self.work_if_due();
        let pause = scheduler.collect(POLL_PATIENCE, &mut self.plan.outbox)?;
        // What stops the lab may have killed its engines too, as a shutdown does. That is no forfeit.
        if stop.load(Relaxed) {
            return Ok(None);
        }
        while let Some((job, key, result)) = scheduler.next_result(&mut self.plan) {
            let mut too_many = None;
            match result {
                JobResult::Pair(pair) => too_many = self.take_pair(job, key, *pair),
                JobResult::Scores(analyses) => self.take_scored(&job, ScoredBatch::new(&job, analyses)),
            }
            self.work_if_due();
            self.steer();
            self.empty_outbox();
            if let Some(cause) = too_many {
                return Ok(Some((None, cause)));
            }
        }
        self.empty_outbox();
        Ok(pause.map(|Pause { job, cause }| (Some(job), format!("three failures in a row; the last: {cause}"))))
    }

    /// Returns why the run must pause, if it must.
    fn take_pair(&mut self, job: Job, key: Option<u64>, result: PairResult) -> Option<String> {
        let role = self.plan.phase()?.role;
        self.room.count(&job, &result, role != Role::Training);
        for work in &mut self.local {
            work.take_pair(role, &job, &result);
        }
        self.plan.accept(&self.setup, &job, &result);
        // A plan may work for a while on a new champion, as when it makes the cards of its criteria.
        if role == Role::Check && self.plan.phase().is_none_or(|phase| phase.epoch != job.epoch) {
            self.count_time();
        }
        let too_many = self.note_forfeits(&job, &result);
        self.changes.pairs.push((job, key, result));
        too_many
    }

    fn take_scored(&mut self, job: &Job, batch: ScoredBatch) {
        for work in &mut self.local {
            work.take_scored(&batch);
        }
        self.plan.accept_scored(&self.setup, job);
        self.changes.scored.push(batch);
    }

    /// Of the pair that the plan has just taken. Returns why the run must pause, if it must.
    fn note_forfeits(&mut self, job: &Job, result: &PairResult) -> Option<String> {
        let mut last = None;
        for (game, id) in
            result.games.iter().zip(2 * self.plan.all_pairs - 1..).filter(|(game, _)| game.ending.is_forfeit())
        {
            self.note(EventKind::Engine, format!("game {id} was forfeited: {}", game.note));
            last = Some(&game.note);
        }
        let last = last?;
        let closed = self
            .plan
            .outbox
            .iter()
            .filter_map(|output| if let Output::Closed(phase) = output { Some(&**phase) } else { None });
        let tally = &self.plan.open_phases().chain(closed).find(|phase| phase.epoch == job.epoch)?.tally;
        tally.is_beyond_hope(self.setup.settings.faults.share).then(|| {
            format!(
                "{} of {} games were forfeited, far more than faults.share allows. The last: {last}",
                tally.forfeits(),
                tally.games()
            )
        })
    }

    /// Warns once for each size of the pool that the lag cannot keep busy.
    fn check_lag(&mut self) {
        let threads = self.state.pool.threads as u64;
        let lag = self.plan.lag;
        if lag < 2 * threads && threads > self.warned_threads.max(1) && self.setup.heeds("spsa.lag") {
            self.warned_threads = threads;
            let advice = format!("`--set spsa.lag={}` would, also at a resume", 4 * threads);
            self.note(
                EventKind::Warning,
                format!("spsa.lag is {lag}: tuning may run only so many pairs ahead, which is too small to keep {threads} threads busy; {advice}"),
            );
        }
    }

    fn empty_outbox(&mut self) {
        self.changes.outputs.extend(self.plan.outbox.drain(..).map(|output| (self.plan.all_pairs, output)));
    }

    /// Nothing is shown before it is stored.
    fn commit(&mut self, scheduler: &Scheduler, progress: &mut Progress) -> Result<()> {
        self.empty_outbox();
        let PoolStatus { threads, workers, waiting_for } = scheduler.pool.status();
        self.state.pool = PoolRecord { threads, workers, waiting_for };
        self.record.with(|record| record.store.commit(&self.changes, &self.plan, &self.state))?;
        let changes = std::mem::take(&mut self.changes);
        self.check_lag();
        progress.show(&self.setup, &changes, &self.plan, &self.state, self.local.iter().find_map(|work| work.status()));
        let mut warnings = self.record.with(OpenRecord::update_derived)?;
        if self.state.status == Status::Running && !self.plan.has_requests() {
            warnings.extend(self.room.warning(&self.plan.meter, self.state.seconds));
        }
        for warning in warnings {
            self.note(EventKind::Warning, warning);
        }
        Ok(())
    }
}
