//! Worker threads fed over channels, and the watchdog that replaces those that fail.
//!
//! A hung thread cannot be killed. It is left behind, and the run pauses once there are too many.

use super::{Pool, PoolEvent, PoolStatus};
use crate::arena::{Arena, Job, JobResult};
use crate::event::EventKind;
use crate::player::Fault;
use crate::player::Heartbeat;
use crate::player::uci::QUIT_GRACE;
use crate::system::Moment;
use anyhow::{Context, Result, ensure};
use crossbeam_channel::{Receiver, Sender};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A thread cannot be killed, so a hung one is left behind. Only so many may be.
const MAX_DETACHED: usize = 8;
/// A worker ends its two engines in turn.
pub(super) const END_PATIENCE: Duration = QUIT_GRACE.saturating_mul(2).saturating_add(Duration::from_millis(300));
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// Plays the jobs of one worker.
pub type Play = Box<dyn FnMut(&Job, &Heartbeat) -> Result<JobResult, Fault>>;

/// Real play, for `ThreadPool::new`.
pub fn arenas() -> Play {
    let mut arena = Arena::default();
    Box::new(move |job, heartbeat| arena.work(job, heartbeat))
}

/// What a worker shares with the watchdog.
#[derive(Default)]
struct WorkerState {
    beats: Arc<AtomicU64>,
    /// The epoch and number of the job in hand.
    job: Mutex<Option<(u64, u64)>>,
    dismissed: AtomicBool,
}

impl WorkerState {
    fn job(&self) -> MutexGuard<'_, Option<(u64, u64)>> {
        self.job.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct WorkerThread {
    thread: JoinHandle<()>,
    state: Arc<WorkerState>,
    beats_seen: u64,
    silent_for: Duration,
}

/// A job and its cancel flag.
type Order = (Job, Arc<AtomicBool>);

/// An event, and the time that its job took.
type Timed = (PoolEvent, Duration);

pub struct ThreadPool {
    make_play: Arc<dyn Fn() -> Play + Send + Sync>,
    orders: (Sender<Order>, Receiver<Order>),
    events: (Sender<Timed>, Receiver<Timed>),
    cancel: Arc<AtomicBool>,
    workers: Vec<WorkerThread>,
    detached: Vec<JoinHandle<()>>,
    watchdog: Duration,
    watched_at: Moment,
    job_time: Duration,
}

impl ThreadPool {
    /// A worker whose heartbeat stops for `watchdog` is replaced.
    pub fn new(
        threads: usize,
        watchdog: Duration,
        make_play: impl Fn() -> Play + Send + Sync + 'static,
    ) -> Result<ThreadPool> {
        let mut pool = ThreadPool {
            make_play: Arc::new(make_play),
            orders: crossbeam_channel::unbounded(),
            events: crossbeam_channel::unbounded(),
            cancel: Arc::default(),
            workers: Vec::new(),
            detached: Vec::new(),
            watchdog,
            watched_at: Moment::now(),
            job_time: Duration::ZERO,
        };
        pool.workers = (0..threads).map(|_| pool.spawn()).collect::<Result<_>>()?;
        Ok(pool)
    }

    fn spawn(&self) -> Result<WorkerThread> {
        let state = Arc::new(WorkerState::default());
        let own_state = Arc::clone(&state);
        let make_play = Arc::clone(&self.make_play);
        let orders = self.orders.1.clone();
        let events = self.events.0.clone();
        let thread = std::thread::Builder::new()
            .name("worker".into())
            .spawn(move || work(make_play(), &own_state, &orders, &events));
        Ok(WorkerThread {
            thread: thread.context("cannot start a worker thread")?,
            state,
            beats_seen: 0,
            silent_for: Duration::ZERO,
        })
    }

    fn watch(&mut self, events: &mut Vec<PoolEvent>) -> Result<()> {
        if self.watched_at.elapsed() < WATCH_INTERVAL {
            return Ok(());
        }
        let passed = self.watched_at.lap();
        for index in 0..self.workers.len() {
            let worker = &mut self.workers[index];
            let beats = worker.state.beats.load(Relaxed);
            let job = *worker.state.job();
            let is_silent = std::mem::replace(&mut worker.beats_seen, beats) == beats && job.is_some();
            worker.silent_for = if is_silent { worker.silent_for + passed } else { Duration::ZERO };
            if !worker.thread.is_finished() && worker.silent_for < self.watchdog {
                continue;
            }
            worker.state.dismissed.store(true, Relaxed);
            let successor = self.spawn()?;
            let WorkerThread { thread, state, .. } = std::mem::replace(&mut self.workers[index], successor);
            let cause = if thread.is_finished() {
                format!(
                    "a worker panicked ({}) and was replaced",
                    thread.join().err().map(panic_text).unwrap_or_default()
                )
            } else {
                self.detached.push(thread);
                format!(
                    "a worker's heartbeat stopped for {} and it was replaced",
                    humantime::format_duration(self.watchdog)
                )
            };
            events.extend(state.job().map(|(epoch, number)| PoolEvent::Failed {
                epoch,
                number,
                kind: EventKind::Watchdog,
                cause,
            }));
        }
        self.detached.retain(|thread| !thread.is_finished());
        let most = MAX_DETACHED.max(self.workers.len());
        ensure!(self.detached.len() <= most, "more than {most} workers have hung and cannot be stopped");
        Ok(())
    }
}

pub(super) fn panic_text(payload: Box<dyn std::any::Any + Send>) -> String {
    let literal = payload.downcast_ref::<&str>().map(|&text| text.to_owned());
    literal.or_else(|| payload.downcast_ref::<String>().cloned()).unwrap_or_default()
}

fn work(mut play: Play, state: &WorkerState, orders: &Receiver<Order>, events: &Sender<Timed>) {
    while !state.dismissed.load(Relaxed) {
        let Ok((job, cancel)) = orders.recv() else { return };
        let heartbeat = Heartbeat { beats: Arc::clone(&state.beats), cancel };
        if !heartbeat.beat() {
            continue;
        }
        let epoch = job.epoch;
        let number = job.number;
        let began = Instant::now();
        *state.job() = Some((epoch, number));
        let event = match play(&job, &heartbeat) {
            Ok(result) => Some(PoolEvent::Played { epoch, number, result }),
            Err(Fault::Forfeit(_, cause) | Fault::Broken(cause)) => {
                Some(PoolEvent::Failed { epoch, number, kind: EventKind::Engine, cause })
            }
            Err(Fault::Cancelled) => None,
        };
        *state.job() = None;
        if event.is_some_and(|event| events.send((event, began.elapsed())).is_err()) {
            return;
        }
    }
}

impl Pool for ThreadPool {
    fn appetite(&self) -> u64 {
        let jobs_each = if self.job_time > Duration::from_millis(5) { 32 } else { 128 };
        self.workers.len() as u64 * jobs_each
    }

    fn submit(&mut self, job: Job) {
        self.orders.0.send((job, Arc::clone(&self.cancel))).expect("the pool holds a receiver");
    }

    fn cancel(&mut self) {
        std::mem::take(&mut self.cancel).store(true, Relaxed);
        self.orders.1.try_iter().for_each(drop);
    }

    fn poll(&mut self, patience: Duration) -> Result<Vec<PoolEvent>> {
        // Waking for each result would cost as much as a tenth of a quick pair. So while the queue
        // is long, sleep through half of it and take the results in a heap.
        let backlog = self.job_time * (self.orders.0.len() / self.workers.len()) as u32;
        let mut timed = Vec::new();
        if backlog > Duration::from_micros(500) && self.job_time < Duration::from_millis(5) {
            std::thread::sleep((backlog / 2).min(patience).min(Duration::from_millis(10)));
        } else {
            timed.extend(self.events.1.recv_timeout(patience));
        }
        timed.extend(self.events.1.try_iter());
        let mut events = Vec::with_capacity(timed.len());
        for (event, took) in timed {
            self.job_time = (self.job_time * 7 + took) / 8;
            events.push(event);
        }
        self.watch(&mut events)?;
        Ok(events)
    }

    fn status(&self) -> PoolStatus {
        PoolStatus { threads: self.workers.len(), ..PoolStatus::default() }
    }
}

impl Drop for ThreadPool {
    /// Gives the workers a moment to end their engines, and never waits for a hung one.
    fn drop(&mut self) {
        self.cancel();
        self.orders = crossbeam_channel::unbounded();
        let deadline = Instant::now() + END_PATIENCE;
        while self.workers.iter().any(|worker| !worker.thread.is_finished()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
