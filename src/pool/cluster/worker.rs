//! A machine lent to the runs on a server. Between batches it keeps only networks.

use super::access::{Login, REQUEST_TIMEOUT};
use super::engines::{AllowedEngines, ChosenEngines};
use super::networks::NetworkCache;
use super::wire::{self, Batch, BatchHead, BatchResults, CALLS, Greeting, Invitation, WORKERS, stream_name, subject};
use super::{Access, pieces, runtime};
use crate::arena::{Arena, Job};
use crate::games::GameKind;
use crate::player::Heartbeat;
use crate::player::{External, Fault};
use crate::pool::threads::{END_PATIENCE, panic_text};
use crate::text::{excerpt, note};
use anyhow::Result;
use async_nats::Client;
use async_nats::connection::State;
use async_nats::jetstream::{self, AckKind, Message, consumer::PullConsumer};
use futures_util::StreamExt;
use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::runtime::Handle;

/// A run that has not called for this long is gone.
const RUN_SILENCE: Duration = Duration::from_secs(4);
const MAX_RUNS: usize = 256;
const PAUSE: Duration = Duration::from_millis(50);

struct Run {
    heard_at: Instant,
    turn: u64,
    /// Raised when the turn ends or the run goes.
    cancel: Arc<AtomicBool>,
    signature: String,
    /// Or why this worker cannot serve the run.
    engines: Result<Arc<ChosenEngines>, String>,
    queue: Option<PullConsumer>,
}

impl Run {
    fn begin(&mut self, turn: u64) {
        if std::mem::replace(&mut self.turn, turn) != turn {
            std::mem::take(&mut self.cancel).store(true, Relaxed);
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.cancel.store(true, Relaxed);
    }
}

struct Worker {
    name: String,
    threads: usize,
    allowed: AllowedEngines,
    allows_other_builds: bool,
    signatures: HashMap<String, String>,
    client: Client,
    context: jetstream::Context,
    runs: Mutex<BTreeMap<String, Run>>,
    networks: NetworkCache,
    stop: Arc<AtomicBool>,
}

/// Serves until `stop` is raised.
pub fn lend(
    access: Access,
    name: String,
    threads: usize,
    engines: BTreeMap<String, External>,
    stop: Arc<AtomicBool>,
) -> Result<()> {
    let runtime = runtime()?;
    let allowed = AllowedEngines::new(engines)?;
    let has_said = AtomicBool::new(false);
    let stopped = || async {
        while !stop.load(Relaxed) {
            tokio::time::sleep(PAUSE).await;
        }
    };
    let waiting = |what: String| {
        if !has_said.swap(true, Relaxed) {
            note!("waiting for {what}");
        }
    };
    runtime.block_on(async {
        let Login { client, mut refusals } = tokio::select! {
            login = access.connect(waiting) => login?,
            () = stopped() => return Ok(()),
        };
        let signatures = GameKind::all().iter().map(|&game| (game.to_string(), wire::signature(game))).collect();
        let mut context = jetstream::new(client.clone());
        context.set_timeout(REQUEST_TIMEOUT);
        let mut calls = client.subscribe(CALLS).await?;
        note!("worker {name} with {threads} threads is waiting for runs on {}", access.url);
        let worker = Arc::new(Worker {
            name,
            threads,
            allowed,
            allows_other_builds: access.allows_other_builds,
            signatures,
            client,
            context,
            runs: Mutex::default(),
            networks: NetworkCache::default(),
            stop: Arc::clone(&stop),
        });
        let mut players = Vec::new();
        for _ in 0..threads {
            let worker = Arc::clone(&worker);
            let handle = Handle::current();
            players.push(std::thread::Builder::new().spawn(move || worker.work(&handle))?);
        }
        let mut refusal = None;
        let mut was_connected = true;
        while !stop.load(Relaxed) {
            let is_connected = worker.client.connection_state() == State::Connected;
            refusal = refusals.try_recv().ok();
            match (std::mem::replace(&mut was_connected, is_connected), is_connected) {
                (true, false) => note!("waiting for the NATS server at {}", access.url),
                (false, true) => refusal = refusal.or(access.require_jetstream(&worker.client).await.err()),
                _ => {}
            }
            stop.fetch_or(refusal.is_some(), Relaxed);
            if let Ok(Some(message)) = tokio::time::timeout(4 * PAUSE, calls.next()).await
                && let Some(call) = wire::decode(&message.payload)
            {
                worker.answer(call).await;
            }
            worker.runs().retain(|_, run| run.heard_at.elapsed() < RUN_SILENCE);
        }
        // The threads now hand their batches back, and end their engines.
        worker.runs().clear();
        let began = Instant::now();
        while players.iter().any(|player| !player.is_finished()) && began.elapsed() < END_PATIENCE {
            tokio::time::sleep(PAUSE).await;
        }
        tokio::time::sleep(2 * PAUSE).await;
        refusal.map_or(Ok(()), Err)
    })
}

impl Worker {
    fn runs(&self) -> MutexGuard<'_, BTreeMap<String, Run>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn engines_for(&self, call: &Invitation) -> Result<Arc<ChosenEngines>, String> {
        let own = self.signatures.get(&call.game).map_or("none", String::as_str);
        if own != call.signature {
            return Err(format!(
                "its engine signature is {own} and the run's is {}; use the same build",
                excerpt(&call.signature)
            ));
        }
        self.allowed
            .choose(&call.game, &call.builds, call.allows_other_builds || self.allows_other_builds)
            .map(Arc::new)
    }

    async fn answer(&self, call: Invitation) {
        let engines = {
            let mut runs = self.runs();
            let is_name =
                (1..=32).contains(&call.run.len()) && call.run.bytes().all(|byte| byte.is_ascii_alphanumeric());
            if call.turn == u64::MAX || !is_name || (runs.len() >= MAX_RUNS && !runs.contains_key(&call.run)) {
                return drop(runs.remove(&call.run));
            }
            let run = runs.entry(call.run.clone()).or_insert_with(|| {
                let engines = self.engines_for(&call);
                match &engines {
                    Ok(_) => note!("run {}: serving it", call.run),
                    Err(refusal) => note!("run {}: this worker is refused: {refusal}", call.run),
                }
                let signature = call.signature.clone();
                Run {
                    heard_at: Instant::now(),
                    turn: call.turn,
                    cancel: Arc::default(),
                    signature,
                    engines,
                    queue: None,
                }
            });
            run.heard_at = Instant::now();
            run.begin(call.turn);
            run.engines.clone()
        };
        let greeting = Greeting {
            worker: self.name.clone(),
            threads: self.threads as u16,
            has_other_build: engines.as_ref().is_ok_and(|engines| engines.has_other_build),
            refusal: engines.err(),
        };
        let sending = self.client.publish(subject(&call.run, "greetings"), wire::encode(&greeting).into());
        let _ = tokio::time::timeout(PAUSE, sending).await;
    }

    /// One thread takes one batch at a time, from each run in turn.
    fn work(self: Arc<Self>, runtime: &Handle) {
        let mut arena = Arena::default();
        while !self.stop.load(Relaxed) {
            let served: Vec<String> =
                self.runs().iter().filter(|(_, run)| run.engines.is_ok()).map(|(id, _)| id.clone()).collect();
            if served.is_empty() {
                arena = Arena::default();
                std::thread::sleep(PAUSE);
            }
            let patience = if served.len() == 1 { 10 * PAUSE } else { PAUSE / 5 };
            for id in served {
                match runtime.block_on(async {
                    tokio::time::timeout(patience + REQUEST_TIMEOUT / 2, self.pull(&id, patience)).await
                }) {
                    Ok(Ok(Some(message))) => self.play(&id, message, &mut arena, runtime),
                    Ok(Ok(None)) => {}
                    _ => {
                        self.runs().entry(id).and_modify(|run| run.queue = None);
                        std::thread::sleep(PAUSE);
                    }
                }
            }
        }
    }

    async fn pull(&self, id: &str, patience: Duration) -> Result<Option<Message>> {
        let known = self.runs().get(id).and_then(|run| run.queue.clone());
        let queue = match known {
            Some(queue) => queue,
            None => {
                let queue: PullConsumer = self.context.get_consumer_from_stream(WORKERS, stream_name(id)).await?;
                self.runs().entry(id.into()).and_modify(|run| run.queue = Some(queue.clone()));
                queue
            }
        };
        let mut messages = queue.batch().max_messages(1).expires(patience).messages().await?;
        messages.next().await.transpose().map_err(anyhow::Error::from_boxed)
    }

    fn play(self: &Arc<Self>, id: &str, message: Message, arena: &mut Arena, runtime: &Handle) {
        let message = Arc::new(message);
        let settle = |how: AckKind| {
            let message = Arc::clone(&message);
            runtime.spawn(async move { message.ack_with(how).await });
        };
        let drop_malformed = || {
            note!("run {id}: a malformed message of {} bytes was dropped", message.payload.len());
            settle(AckKind::Ack);
        };
        let Some(head) = wire::decode::<BatchHead>(&message.payload) else { return drop_malformed() };
        let (cancel, signature, engines) = match self.runs().get_mut(id) {
            Some(run) if head.turn < run.turn => return settle(AckKind::Ack),
            Some(run) => (Arc::clone(&run.cancel), run.signature.clone(), run.engines.clone().unwrap_or_default()),
            None => return settle(AckKind::Nak(None)),
        };
        let _networks = match runtime.block_on(self.networks.get(&self.client, id, &head.networks)) {
            Ok(networks) => networks,
            // The run may have gone on to another network.
            Err(_) if cancel.load(Relaxed) => return settle(AckKind::Nak(None)),
            Err(cause) => {
                note!("run {id}: a network could not be fetched: {cause}");
                return settle(AckKind::Nak(Some(10 * PAUSE)));
            }
        };
        let Some(batch) = wire::decode::<Batch>(&message.payload) else { return drop_malformed() };
        let heartbeat = Heartbeat { cancel, ..Heartbeat::default() };
        let lease = runtime.spawn(keep_lease(Arc::clone(&message), heartbeat.clone()));
        let reply = self.play_batch(batch, signature, &engines, arena, &heartbeat);
        lease.abort();
        let Some(reply) = reply else { return settle(AckKind::Nak(None)) };
        let worker = Arc::clone(self);
        let results = subject(id, "results");
        // The job is given up only once the server has its result.
        runtime.spawn(async move {
            for piece in pieces::split(wire::encode(&reply), wire::message_limit(&worker.client)) {
                worker.context.publish(results.clone(), piece.into()).await?.await?;
            }
            message.ack().await
        });
    }

    /// None if the batch was cancelled.
    fn play_batch(
        &self,
        batch: Batch,
        signature: String,
        engines: &ChosenEngines,
        arena: &mut Arena,
        heartbeat: &Heartbeat,
    ) -> Option<BatchResults> {
        let began = Instant::now();
        let matchup = engines.admit(batch.matchup).map(Arc::new);
        let epoch = batch.epoch;
        let mut results = Vec::new();
        for (number, opening, probe, oversight, queries) in batch.jobs {
            let job = matchup.clone().map(|matchup| Job { epoch, number, matchup, opening, probe, oversight, queries });
            let played = catch_unwind(AssertUnwindSafe(|| arena.work(&job.map_err(Fault::Broken)?, heartbeat)));
            let result = match played {
                Ok(Err(Fault::Cancelled)) => return None,
                Ok(result) => result.map_err(|fault| fault.to_string()),
                Err(panic) => {
                    *arena = Arena::default();
                    Err(format!("the worker panicked ({})", panic_text(panic)))
                }
            };
            results.push((number, result));
        }
        let microseconds = began.elapsed().as_micros().min(u32::MAX.into()) as u32;
        Some(BatchResults { worker: self.name.clone(), signature, epoch, microseconds, results })
    }
}

/// Renews a batch's lease while its search shows life, so a hung thread loses its batch.
async fn keep_lease(message: Arc<Message>, heartbeat: Heartbeat) {
    let mut seen = 0;
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        if std::mem::replace(&mut seen, heartbeat.beats.load(Relaxed)) != seen {
            let _ = message.ack_with(AckKind::Progress).await;
        }
    }
}
