//! A run's side of the server: its stream, and the traffic to and from it.

use super::access::{Access, Login, REQUEST_TIMEOUT};
use super::networks::piece;
use super::wire::{CALLS, Invitation, MAX_MESSAGE, PLACE_LENGTH, WORKERS, encode, message_limit, stream_name, subject};
use anyhow::{Context, Result, anyhow};
use async_nats::Client;
use async_nats::connection::State;
use async_nats::jetstream::context::{CreateStreamError, CreateStreamErrorKind};
use async_nats::jetstream::{self, ErrorCode, consumer::pull, stream};
use crossbeam_channel::Sender;
use futures_util::StreamExt;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc::UnboundedReceiver, oneshot};

const CALL_INTERVAL: Duration = Duration::from_millis(500);
/// A batch whose worker shows no progress for this long goes to another.
const LEASE: Duration = Duration::from_secs(5);
/// JetStream's own requests need about half of this.
const LEAST_MESSAGE_LIMIT: usize = 2048;
pub const FAREWELL: Duration = Duration::from_secs(1);

pub enum Outbound {
    Batch(Vec<u8>),
    /// The jobs sent so far are not wanted.
    Turn(u64),
}

pub enum Inbound {
    Waiting(String),
    Refused(anyhow::Error),
    /// The queue is new, so whatever was sent before is lost.
    Ready {
        message_limit: usize,
    },
    Queue {
        is_empty: bool,
        round_trip: Duration,
    },
    Greeting(Vec<u8>),
    BatchResults(Vec<u8>),
}

pub struct Link {
    pub access: Access,
    pub call: Invitation,
    pub outbound: UnboundedReceiver<Outbound>,
    pub inbound: Sender<Inbound>,
}

fn consumer(name: &str, subject: &str) -> pull::Config {
    pull::Config {
        durable_name: Some(name.into()),
        filter_subject: subject.into(),
        ack_wait: LEASE,
        max_ack_pending: -1,
        ..Default::default()
    }
}

impl Link {
    /// Serves until `closed`, and then removes the run's stream.
    pub async fn run(mut self, closed: oneshot::Receiver<()>) {
        let mut context = None;
        tokio::select! {
            _ = closed => {}
            error = self.serve_forever(&mut context) => drop(self.inbound.send(Inbound::Refused(error))),
        }
        if let Some((client, context)) = context {
            self.call.turn = u64::MAX;
            let farewell = async {
                let _ = client.publish(CALLS, encode(&self.call).into()).await;
                context.delete_stream(stream_name(&self.call.run)).await
            };
            let _ = tokio::time::timeout(FAREWELL, farewell).await;
        }
    }

    async fn serve_forever(&mut self, kept: &mut Option<(Client, jetstream::Context)>) -> anyhow::Error {
        let Login { client, mut refusals } =
            match self.access.connect(|what| drop(self.inbound.send(Inbound::Waiting(what)))).await {
                Ok(client) => client,
                Err(error) => return error,
            };
        let mut context = jetstream::new(client.clone());
        context.set_timeout(REQUEST_TIMEOUT);
        *kept = Some((client.clone(), context.clone()));
        tokio::select! {
            Some(refusal) = refusals.recv() => refusal,
            error = self.serve_again_and_again(&client, &context) => error,
        }
    }

    /// Removes the streams that killed sessions of this run have left.
    async fn tidy_up(&self, context: &jetstream::Context) {
        let prefix = stream_name(&self.call.run[..PLACE_LENGTH]);
        let mut names = context.stream_names();
        let mut left = Vec::new();
        while let Some(Ok(name)) = names.next().await {
            if name.starts_with(&prefix) {
                left.push(name);
            }
        }
        for name in left {
            let _ = context.delete_stream(name).await;
        }
    }

    /// Returns only what waiting cannot mend.
    async fn serve_again_and_again(&mut self, client: &Client, context: &jetstream::Context) -> anyhow::Error {
        self.tidy_up(context).await;
        loop {
            let limit = message_limit(client);
            if limit < LEAST_MESSAGE_LIMIT {
                return anyhow!(
                    "the server's max_payload is {limit} bytes; raise it to {LEAST_MESSAGE_LIMIT} at the least"
                );
            }
            let Err(error) = self.serve(client, context).await;
            if let Some(CreateStreamErrorKind::JetStream(cause)) = error.downcast_ref().map(CreateStreamError::kind)
                && [ErrorCode::JETSTREAM_NOT_ENABLED, ErrorCode::JETSTREAM_NOT_ENABLED_FOR_ACCOUNT]
                    .contains(&cause.error_code())
            {
                return self.access.no_jetstream();
            }
            let _ = self
                .inbound
                .send(Inbound::Waiting(format!("the NATS server at {}, with JetStream ({error})", self.access.url)));
            tokio::time::sleep(CALL_INTERVAL).await;
            if let Err(error) = self.access.require_jetstream(client).await {
                return error;
            }
        }
    }

    /// The stream lives in memory: the store is the record, so after any fault it starts afresh.
    async fn serve(&mut self, client: &Client, context: &jetstream::Context) -> Result<std::convert::Infallible> {
        let name = stream_name(&self.call.run);
        let [jobs, results, greetings] = ["jobs", "results", "greetings"].map(|topic| subject(&self.call.run, topic));
        let _ = context.delete_stream(&name).await;
        let config = stream::Config {
            name,
            subjects: vec![jobs.clone(), results.clone()],
            retention: stream::RetentionPolicy::WorkQueue,
            storage: stream::StorageType::Memory,
            max_message_size: MAX_MESSAGE as i32,
            ..Default::default()
        };
        let mut queue = context.create_stream(config).await?;
        queue.create_consumer(consumer(WORKERS, &jobs)).await?;
        let mut replies = queue.create_consumer(consumer("run", &results)).await?.messages().await?;
        let mut greetings = client.subscribe(greetings).await?;
        let mut requests = client.subscribe(subject(&self.call.run, "networks")).await?;
        let mut ticks = tokio::time::interval(CALL_INTERVAL);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        // What was meant for the last stream is sent again, cut to this server's limit.
        while let Ok(order) = self.outbound.try_recv() {
            if let Outbound::Turn(turn) = order {
                self.call.turn = turn;
            }
        }
        self.inbound.send(Inbound::Ready { message_limit: message_limit(client) })?;
        loop {
            tokio::select! {
                Some(order) = self.outbound.recv() => match order {
                    // The receipt is not awaited: a batch that is lost is noticed, and sent again.
                    Outbound::Batch(bytes) => client.publish(jobs.clone(), bytes.into()).await?,
                    Outbound::Turn(turn) => {
                        self.call.turn = turn;
                        client.publish(CALLS, encode(&self.call).into()).await?;
                        queue.purge().filter(&jobs).await?;
                    }
                },
                reply = replies.next() => {
                    let reply = reply.context("the results ended")??;
                    self.inbound.send(Inbound::BatchResults(reply.payload.to_vec()))?;
                    reply.ack().await.map_err(anyhow::Error::from_boxed)?;
                }
                Some(greeting) = greetings.next() => self.inbound.send(Inbound::Greeting(greeting.payload.to_vec()))?,
                Some(request) = requests.next() => if let Some(reply) = request.reply {
                    client.publish(reply, piece(&request.payload, message_limit(client)).into()).await?;
                },
                _ = ticks.tick() => {
                    anyhow::ensure!(client.connection_state() == State::Connected, "the connection is lost");
                    client.publish(CALLS, encode(&self.call).into()).await?;
                    let began = Instant::now();
                    let is_empty = queue.info().await?.state.messages == 0;
                    self.inbound.send(Inbound::Queue { is_empty, round_trip: began.elapsed() })?;
                }
            }
        }
    }
}
