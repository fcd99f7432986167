//! The JSON messages between a run and its workers, and the names that they travel under.

use super::engines::WantedEngine;
use crate::arena::{JobResult, Matchup, Opening, Oversight, Query};
use crate::eval::network::NetworkId;
use crate::games::GameKind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Raise this when a batch or a reply changes. Calls and greetings keep their form, so that
/// unlike builds can still tell each other why they do not fit.
const REVISION: u32 = 9;
/// No message is larger, whatever the server allows.
pub const MAX_MESSAGE: usize = 1 << 20;
/// Of results that came in pieces.
pub const MAX_DOCUMENT: usize = 16 << 20;
pub const PLACE_LENGTH: usize = 16;
pub const CALLS: &str = "pentalab.calls";
pub const WORKERS: &str = "workers";

pub fn signature(game: GameKind) -> String {
    format!("{}.{REVISION}", crate::arena::signature(game))
}

pub fn stream_name(run: &str) -> String {
    format!("pentalab-{run}")
}

/// `topic` is jobs, results, greetings or networks.
pub fn subject(run: &str, topic: &str) -> String {
    format!("pentalab.{run}.{topic}")
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(Some(bytes).filter(|bytes| bytes.len() <= MAX_DOCUMENT)?).ok()
}

/// The server says what it allows whenever a client connects.
pub fn message_limit(client: &async_nats::Client) -> usize {
    client.server_info().max_payload.min(MAX_MESSAGE)
}

/// Names one coordinator's stream. Its first half is the same for each session of a run in one place, so a
/// resume can clear away what a killed session left, and leaves a copy of the run alone.
pub fn session_id(run: &str, folder: &std::path::Path) -> String {
    let place = format!("{run} {:?} {:?}", gethostname::gethostname(), folder.canonicalize().ok());
    format!("{:.PLACE_LENGTH$x}{:016x}", Sha256::digest(place), rand::random::<u64>())
}

/// A run calls for workers twice a second.
#[derive(Clone, Serialize, Deserialize)]
pub struct Invitation {
    pub run: String,
    pub game: String,
    pub signature: String,
    /// The names of the external engines that it needs.
    pub engines: Vec<String>,
    #[serde(default)]
    pub builds: Vec<WantedEngine>,
    #[serde(default)]
    pub allows_other_builds: bool,
    /// Rises whenever the run drops the jobs that it has sent.
    pub turn: u64,
}

/// A worker's answer to a call.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub worker: String,
    pub threads: u16,
    pub refusal: Option<String>,
    #[serde(default)]
    pub has_other_build: bool,
}

/// The part of a batch that can be read before its networks are there.
#[derive(Deserialize)]
pub struct BatchHead {
    pub turn: u64,
    #[serde(default)]
    pub networks: Vec<NetworkId>,
}

/// A worker asks for a network's file from this byte on.
#[derive(Serialize, Deserialize)]
pub struct PieceRequest {
    pub network: NetworkId,
    pub offset: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Batch {
    pub turn: u64,
    #[serde(default)]
    pub networks: Vec<NetworkId>,
    pub epoch: u64,
    /// An external engine's command is only its place among the call's builds.
    pub matchup: Matchup,
    pub jobs: Vec<ListedJob>,
}

/// A job's number, opening, probe, oversight and queries.
pub type ListedJob = (u64, Opening, Vec<f32>, Oversight, Vec<Query>);

#[derive(Serialize, Deserialize)]
pub struct BatchResults {
    pub worker: String,
    pub signature: String,
    pub epoch: u64,
    pub microseconds: u32,
    pub results: Vec<(u64, Result<JobResult, String>)>,
}
