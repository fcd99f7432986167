//! Networks on a cluster. A batch names them by id, and a worker asks the run for each that it
//! lacks, a piece at a time.

use super::access::REQUEST_TIMEOUT;
use super::wire::{PieceRequest, decode, encode, subject};
use crate::eval::Network;
use crate::eval::network::{FILE_LIMIT, NetworkId};
use anyhow::{Result, anyhow, ensure};
use async_nats::Client;
use std::collections::VecDeque;
use std::sync::Arc;
use tokio::sync::Mutex;

const LARGEST_PIECE: usize = 64 << 10;
/// A worker keeps those that it used last.
const KEPT: usize = 32;

/// The run's answer to a request: the next bytes of the network's file, and none at its end.
pub fn piece(request: &[u8], max_payload: usize) -> Vec<u8> {
    let Some(PieceRequest { network, offset }) = decode(request) else { return Vec::new() };
    let file = network.loaded().map(|network| network.to_file(&[])).unwrap_or_default();
    file.into_iter().skip(offset).take(LARGEST_PIECE.min(max_payload)).collect()
}

/// A worker's networks, the most recently used last.
#[derive(Default)]
pub struct NetworkCache(Mutex<VecDeque<Arc<Network>>>);

impl NetworkCache {
    /// Threads take turns, so that only the first to need a network asks for it.
    pub async fn get(&self, client: &Client, run: &str, ids: &[NetworkId]) -> Result<Vec<Arc<Network>>> {
        let mut networks = Vec::new();
        for id in ids {
            let mut kept = self.0.lock().await;
            let network = match id.loaded() {
                Some(known) => known,
                None => fetch(client, run, id).await?,
            };
            kept.retain(|other| other.id != *id);
            kept.push_back(Arc::clone(&network));
            if kept.len() > KEPT {
                kept.pop_front();
            }
            networks.push(network);
        }
        Ok(networks)
    }
}

async fn fetch(client: &Client, run: &str, id: &NetworkId) -> Result<Arc<Network>> {
    let mut file = Vec::new();
    loop {
        let request = encode(&PieceRequest { network: id.clone(), offset: file.len() });
        let asking = client.request(subject(run, "networks"), request.into());
        let piece = tokio::time::timeout(REQUEST_TIMEOUT, asking).await??.payload;
        if piece.is_empty() {
            break;
        }
        file.extend(piece);
        ensure!(file.len() as u64 <= FILE_LIMIT, "it is too large");
    }
    let network = Network::from_file(&file).map_err(|cause| anyhow!(cause))?;
    ensure!(network.id == *id, "the run sent another one");
    Ok(network)
}
