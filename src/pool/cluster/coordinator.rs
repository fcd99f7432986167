//! The cluster as a pool: batching, sending late jobs again, and checking what comes back.

use super::engines::NeededEngines;
use super::lateness::Lateness;
use super::link::{FAREWELL, Inbound, Link, Outbound};
use super::pieces::Joiner;
use super::wire::{self, Batch, BatchResults, Greeting, Invitation, MAX_MESSAGE};
use super::{Access, runtime};
use crate::arena::{Job, JobResult, Matchup, check_result};
use crate::config::Setup;
use crate::event::EventKind;
use crate::player::{Engine, Player};
use crate::pool::{Pool, PoolEvent, PoolStatus, ThreadPool};
use crate::text::{excerpt, excerpt_of};
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use tokio::sync::{mpsc, oneshot};

/// A batch takes at least this long to play, and twenty round trips.
const BATCH_TIME: Duration = Duration::from_millis(150);
const MAX_APPETITE: u64 = 1 << 15;
const LEAST_LATENESS: Duration = Duration::from_millis(500);
const WORKER_SILENCE: Duration = Duration::from_secs(3);
const MAX_WORKERS: usize = 4096;
/// So that a stream of bad messages cannot fill the store.
const MAX_NOTICES: usize = 1000;
/// Room for an engine's last words.
const CAUSE_LENGTH: usize = 4000;

struct Sent {
    job: Job,
    at: Instant,
    resends: u32,
}

struct RemoteWorker {
    threads: usize,
    heard_at: Instant,
    refusal: Option<String>,
    /// Games since `counted_at`, and the games a second before that.
    games: u64,
    counted_at: Instant,
    rate: f64,
    /// It has sent a false result, so all its results are searched again.
    is_suspect: bool,
    has_other_build: bool,
}

pub struct ClusterPool {
    runtime: tokio::runtime::Runtime,
    link: Option<(oneshot::Sender<()>, tokio::task::JoinHandle<()>)>,
    outbound: mpsc::UnboundedSender<Outbound>,
    inbound: crossbeam_channel::Receiver<Inbound>,
    /// Searches samples again, and plays what came back wrong.
    local: ThreadPool,
    recheck: f64,
    signature: String,
    engines: NeededEngines,
    message_limit: usize,
    joiner: Joiner,
    turn: u64,
    unsent: Vec<Job>,
    sent: BTreeMap<u64, Sent>,
    /// By epoch and number, the jobs with `local`, and the worker and result to compare with.
    checking: HashMap<(u64, u64), Option<(String, JobResult)>>,
    lateness: Lateness,
    workers: BTreeMap<String, RemoteWorker>,
    server: Result<(), String>,
    pair_time: Option<Duration>,
    round_trip: Duration,
    events: Vec<PoolEvent>,
    notices: usize,
}

impl ClusterPool {
    /// `session` comes from `session_id`. `guests` may play beside the run's own players.
    pub fn new(
        access: Access,
        session: String,
        setup: &Setup,
        guests: &[Player],
        local: ThreadPool,
    ) -> Result<ClusterPool> {
        let game = setup.settings.game;
        let engines = NeededEngines::of(setup.all_players().chain(guests).filter_map(Player::as_external));
        // Starting from the time keeps turns rising across a resume.
        let turn = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
        let builds = engines.wanted(&setup.settings.engines);
        let call = Invitation {
            run: session,
            game: game.to_string(),
            signature: wire::signature(game),
            engines: builds.iter().map(|engine| engine.name.clone()).collect(),
            builds,
            allows_other_builds: access.allows_other_builds,
            turn,
        };
        let (outbound, orders) = mpsc::unbounded_channel();
        let (news, inbound) = crossbeam_channel::unbounded();
        let (close, closed) = oneshot::channel();
        let runtime = runtime()?;
        let signature = call.signature.clone();
        let server = Err(format!("the NATS server at {}", access.url));
        let link = runtime.spawn(Link { access, call, outbound: orders, inbound: news }.run(closed));
        Ok(ClusterPool {
            runtime,
            link: Some((close, link)),
            outbound,
            inbound,
            local,
            recheck: setup.settings.cluster.recheck,
            signature,
            engines,
            message_limit: MAX_MESSAGE,
            joiner: Joiner::default(),
            turn,
            unsent: Vec::new(),
            sent: BTreeMap::new(),
            checking: HashMap::new(),
            lateness: Lateness::default(),
            workers: BTreeMap::new(),
            server,
            pair_time: None,
            round_trip: Duration::ZERO,
            events: Vec::new(),
            notices: 0,
        })
    }

    fn notice(&mut self, text: String) {
        self.notices += 1;
        if self.notices <= MAX_NOTICES {
            self.events.push(PoolEvent::Notice { kind: EventKind::Cluster, text });
        }
    }

    fn present(&self) -> impl Iterator<Item = (&String, &RemoteWorker)> {
        self.workers.iter().filter(|(_, worker)| worker.refusal.is_none() && worker.heard_at.elapsed() < WORKER_SILENCE)
    }

    fn threads(&self) -> usize {
        self.present().map(|(_, worker)| worker.threads).sum()
    }

    /// Enough pairs to hide the round trip.
    fn ideal_batch(&self) -> usize {
        self.pair_time
            .map_or(1, |pair| BATCH_TIME.max(20 * self.round_trip).div_duration_f64(pair).clamp(1.0, 512.0) as usize)
    }

    /// Sends full batches, and smaller ones rather than leave workers idle.
    fn flush(&mut self) -> Result<()> {
        let (Some(first), Ok(())) = (self.unsent.first(), &self.server) else { return Ok(()) };
        let bytes_a_pair = 3000 + 48 * (first.matchup.ending.plies as usize + first.probe.len());
        let slots = 2 * self.threads().max(1);
        let size = self
            .ideal_batch()
            .min((self.sent.len() + self.unsent.len()) / slots)
            .min(MAX_MESSAGE / bytes_a_pair)
            .max(1);
        while self.unsent.len() >= size || (!self.unsent.is_empty() && self.sent.len() < size * slots) {
            let jobs: Vec<Job> = self.unsent.drain(..size.min(self.unsent.len())).collect();
            self.send(jobs, 0)?;
        }
        Ok(())
    }

    fn send(&mut self, mut jobs: Vec<Job>, resends: u32) -> Result<()> {
        let mut matchup: Matchup = Arc::unwrap_or_clone(jobs[0].matchup.clone());
        for player in &mut matchup.players {
            if let Engine::External(engine) = &mut player.engine {
                *engine = self.engines.stand_in(engine);
            }
        }
        let listed = jobs
            .iter()
            .map(|job| (job.number, job.opening.clone(), job.probe.clone(), job.oversight.clone(), job.queries.clone()))
            .collect();
        let batch = wire::encode(&Batch {
            turn: self.turn,
            networks: matchup.players.iter().filter_map(|player| Some(player.network()?.id.clone())).collect(),
            epoch: jobs[0].epoch,
            matchup,
            jobs: listed,
        });
        if batch.len() > self.message_limit {
            // Workers share one queue, so a job cannot go in pieces as a result can.
            ensure!(
                jobs.len() > 1,
                "one job takes {} bytes, and a message may have {}; raise the server's max_payload, as to its default of 1MB",
                batch.len(),
                self.message_limit
            );
            let rest = jobs.split_off(jobs.len() / 2);
            return self.send(jobs, resends).and_then(|()| self.send(rest, resends));
        }
        let _ = self.outbound.send(Outbound::Batch(batch));
        let at = Instant::now();
        self.sent.extend(jobs.into_iter().map(|job| (job.number, Sent { job, at, resends })));
        Ok(())
    }

    /// The oldest batch holds up all the others. If later ones have come back, it goes out again.
    fn resend_late(&mut self) -> Result<()> {
        let (Some(oldest), Some(pair_time)) = (self.sent.values().next(), self.pair_time) else { return Ok(()) };
        let at = oldest.at;
        let resends = oldest.resends;
        let batch = self.sent.values().take_while(|sent| sent.at == at);
        let patience = LEAST_LATENESS.max(3 * pair_time * batch.clone().count() as u32) * (1 << resends.min(10));
        if self.lateness.is_late(at, patience, Instant::now()) {
            self.send(batch.map(|sent| sent.job.clone()).collect(), resends + 1)?;
        }
        Ok(())
    }

    fn take_back(&mut self, older_than: Duration) {
        let lost = self.sent.extract_if(.., |_, sent| sent.at.elapsed() >= older_than);
        self.unsent.splice(..0, lost.map(|(_, sent)| sent.job));
    }

    fn receive(&mut self, news: Inbound) -> Result<()> {
        match news {
            Inbound::Refused(error) => return Err(error),
            Inbound::Waiting(what) => self.server = Err(what),
            Inbound::Ready { message_limit } => {
                self.message_limit = message_limit;
                self.server = Ok(());
                self.take_back(Duration::ZERO);
            }
            Inbound::Queue { is_empty, round_trip } => {
                self.round_trip =
                    if self.round_trip.is_zero() { round_trip } else { round_trip.min(self.round_trip.mul_f64(1.1)) };
                if is_empty {
                    self.take_back(LEAST_LATENESS + 2 * round_trip);
                }
            }
            Inbound::Greeting(bytes) => {
                if let Some(greeting) = wire::decode(&bytes) {
                    self.greet(greeting);
                }
            }
            Inbound::BatchResults(message) => {
                let Some(bytes) = self.joiner.take(message) else { return Ok(()) };
                match wire::decode(&bytes) {
                    Some(reply) => self.examine(reply),
                    None => self.notice(format!("a malformed message of {} bytes was dropped", bytes.len())),
                }
            }
        }
        Ok(())
    }

    fn worker(&mut self, name: &str) -> &mut RemoteWorker {
        if self.workers.len() >= MAX_WORKERS {
            self.workers.retain(|_, worker| worker.heard_at.elapsed() < WORKER_SILENCE);
            self.workers.pop_last();
        }
        let now = Instant::now();
        let fresh = RemoteWorker {
            threads: 1,
            heard_at: now,
            refusal: None,
            games: 0,
            counted_at: now,
            rate: 0.0,
            is_suspect: false,
            has_other_build: false,
        };
        let worker = self.workers.entry(name.into()).or_insert(fresh);
        worker.heard_at = now;
        worker
    }

    fn greet(&mut self, greeting: Greeting) {
        let name = excerpt(&greeting.worker);
        let refusal = greeting.refusal.map(|refusal| excerpt_of(&refusal, CAUSE_LENGTH));
        let worker = self.worker(&name);
        worker.threads = usize::from(greeting.threads).min(crate::config::MAX_THREADS);
        let passed = worker.counted_at.elapsed().as_secs_f64();
        if passed > if worker.games > 20 { 0.9 } else { 60.0 } {
            worker.rate = worker.games as f64 / passed;
            worker.games = 0;
            worker.counted_at = Instant::now();
        }
        let is_other_build = greeting.has_other_build && !std::mem::replace(&mut worker.has_other_build, true);
        if std::mem::replace(&mut worker.refusal, refusal.clone()) != refusal
            && let Some(refusal) = refusal
        {
            self.notice(format!("the worker {name} is refused: {refusal}"));
        }
        if is_other_build {
            let text =
                format!("the worker {name} plays with another build of an engine, as --allow-other-builds lets it");
            self.events.push(PoolEvent::Notice { kind: EventKind::Warning, text });
        }
    }

    fn examine(&mut self, reply: BatchResults) {
        let name = excerpt(&reply.worker);
        if reply.signature != self.signature {
            return self.notice(format!(
                "the worker {name} is refused: its engine signature is {}, not {}",
                excerpt(&reply.signature),
                self.signature
            ));
        }
        let took = Duration::from_micros(u64::from(reply.microseconds) / reply.results.len().max(1) as u64 + 1);
        for (number, result) in reply.results {
            let std::collections::btree_map::Entry::Occupied(entry) = self.sent.entry(number) else { continue };
            if entry.get().job.epoch != reply.epoch {
                continue;
            }
            let Sent { job, at, .. } = entry.remove();
            let epoch = reply.epoch;
            let result = match result {
                Ok(result) => result,
                Err(cause) => {
                    self.events.push(PoolEvent::Failed {
                        epoch,
                        number,
                        kind: EventKind::Cluster,
                        cause: format!("on {name}: {}", excerpt_of(&cause, CAUSE_LENGTH)),
                    });
                    continue;
                }
            };
            let took = took.min(at.elapsed());
            self.lateness.answer(at);
            self.pair_time = Some((self.pair_time.unwrap_or(took) * 15 + took) / 16);
            let fault = check_result(&job, &result).err();
            let worker = self.worker(&name);
            worker.games += 2;
            worker.is_suspect = worker.is_suspect || fault.is_some();
            // The sample is drawn from no seed, so that a worker cannot foresee it.
            let is_sampled = (worker.is_suspect || rand::random_bool(self.recheck)) && !job.matchup.is_timed();
            if let Some(fault) = &fault {
                self.notice(format!(
                    "job {number} of phase {epoch} from {name} was set aside and played anew: {fault}"
                ));
            } else if !is_sampled {
                self.events.push(PoolEvent::Played { epoch, number, result });
                continue;
            }
            self.checking.insert((epoch, number), fault.is_none().then(|| (name.clone(), result)));
            self.local.submit(job);
        }
    }

    /// What was played here stands.
    fn compare(&mut self, event: PoolEvent) {
        if let PoolEvent::Played { epoch, number, .. } | PoolEvent::Failed { epoch, number, .. } = &event
            && let Some(Some((name, claimed))) = self.checking.remove(&(*epoch, *number))
            && matches!(&event, PoolEvent::Played { result, .. } if !result.is_like(&claimed))
        {
            self.worker(&name).is_suspect = true;
            self.notice(format!("job {number} of phase {epoch} from {name} was set aside and played anew: searching it again gave other games"));
        }
        self.events.push(event);
    }
}

impl Pool for ClusterPool {
    fn appetite(&self) -> u64 {
        (8 * self.threads().max(1) as u64 * self.ideal_batch() as u64).min(MAX_APPETITE)
    }

    fn submit(&mut self, job: Job) {
        self.unsent.push(job);
    }

    fn cancel(&mut self) {
        (self.unsent, self.sent, self.checking) = Default::default();
        self.local.cancel();
        // The next phase may be far slower, so batches start small again.
        self.turn += 1;
        self.pair_time = None;
        let _ = self.outbound.send(Outbound::Turn(self.turn));
    }

    fn poll(&mut self, patience: Duration) -> Result<Vec<PoolEvent>> {
        self.resend_late()?;
        self.flush()?;
        let first = self.inbound.recv_timeout(if self.checking.is_empty() {
            patience
        } else {
            patience.min(Duration::from_millis(2))
        });
        let news: Vec<Inbound> = first.into_iter().chain(self.inbound.try_iter().take(1000)).collect();
        for news in news {
            self.receive(news)?;
        }
        for event in self.local.poll(Duration::ZERO)? {
            self.compare(event);
        }
        Ok(std::mem::take(&mut self.events))
    }

    fn is_waiting(&self) -> bool {
        self.server.is_err() || self.threads() == 0
    }

    fn status(&self) -> PoolStatus {
        let rate = |worker: &RemoteWorker| {
            if worker.rate > 0.0 {
                worker.rate
            } else {
                worker.games as f64 / worker.counted_at.elapsed().as_secs_f64().max(0.1)
            }
        };
        let no_workers = (self.threads() == 0)
            .then(|| format!("workers; start some with `{} worker --cluster URL`", crate::text::program()));
        PoolStatus {
            threads: self.threads(),
            workers: self.present().map(|(name, worker)| (name.clone(), rate(worker))).collect(),
            waiting_for: self.server.clone().err().or(no_workers),
        }
    }
}

impl Drop for ClusterPool {
    fn drop(&mut self) {
        if let Some((close, link)) = self.link.take() {
            drop(close);
            let _ = self.runtime.block_on(async { tokio::time::timeout(FAREWELL * 5 / 4, link).await });
        }
    }
}
