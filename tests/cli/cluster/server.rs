//! A real nats-server on loopback, and a client that meddles with a run's messages.

use crate::lab::{Lab, Running, wait_until};
use futures_util::StreamExt;
use serde_json::Value;
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::time::Duration;

pub struct Server {
    port: u16,
    pub flags: Vec<String>,
    process: Option<Running>,
}

impl Server {
    /// Not started yet.
    pub fn new(flags: &[&str]) -> Server {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        Server { port, flags: flags.iter().chain(&["-js"]).map(|&flag| flag.into()).collect(), process: None }
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// Kills the server first if it runs.
    pub fn start(&mut self, lab: &Lab) {
        self.process = None;
        let mut command = Command::new("nats-server");
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap())).current_dir(lab.path(""));
        command.args(["-a", "127.0.0.1", "-p", &self.port.to_string(), "-sd", "nats"]).args(&self.flags);
        self.process = Some(lab.launch(command));
        wait_until("the server listens", || TcpStream::connect(("127.0.0.1", self.port)).is_ok());
    }
}

pub struct Meddler {
    runtime: tokio::runtime::Runtime,
    client: async_nats::Client,
}

impl Meddler {
    pub fn new(server: &Server) -> Meddler {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let client = runtime.block_on(async_nats::connect(server.url())).unwrap();
        Meddler { runtime, client }
    }

    /// The subject and content of the next message on `subjects`.
    pub fn overhear(&self, subjects: &'static str) -> (String, Value) {
        let listening = async {
            tokio::time::timeout(Duration::from_secs(60), self.client.subscribe(subjects).await.unwrap().next()).await
        };
        let message = self.runtime.block_on(listening).unwrap().unwrap();
        (message.subject.to_string(), serde_json::from_slice(&message.payload).unwrap())
    }

    /// Listens from now on. The function gives the messages on `subjects` so far.
    pub fn record(&self, subjects: &'static str) -> impl FnOnce() -> Vec<Value> {
        let mut messages = self.runtime.block_on(self.client.subscribe(subjects)).unwrap();
        self.runtime.block_on(self.client.flush()).unwrap();
        move || {
            self.runtime.block_on(messages.drain()).unwrap();
            self.runtime.block_on(messages.map(|message| serde_json::from_slice(&message.payload).unwrap()).collect())
        }
    }

    pub fn publish(&self, subject: String, payload: impl ToString) {
        self.runtime.block_on(self.client.publish(subject, payload.to_string().into())).unwrap();
        self.runtime.block_on(self.client.flush()).unwrap();
    }

    /// Takes the oldest batch off a run's queue for good.
    pub fn steal_batch(&self, run: &str) -> Value {
        self.runtime.block_on(async {
            let context = async_nats::jetstream::new(self.client.clone());
            let queue: async_nats::jetstream::consumer::PullConsumer =
                context.get_consumer_from_stream("workers", format!("pentalab-{run}")).await.unwrap();
            let message = queue
                .batch()
                .max_messages(1)
                .expires(Duration::from_secs(30))
                .messages()
                .await
                .unwrap()
                .next()
                .await
                .unwrap()
                .unwrap();
            message.double_ack().await.unwrap();
            serde_json::from_slice(&message.payload).unwrap()
        })
    }

    pub fn streams(&self) -> usize {
        self.runtime.block_on(async { async_nats::jetstream::new(self.client.clone()).stream_names().count().await })
    }
}
