//! The network file, which `docs/learning.md` describes. It is a released format.

use super::{Layers, Network};
use sha2::{Digest, Sha256};
use std::sync::Arc;

const MAGIC: &[u8] = b"pentalab network\0";
/// Version 2 adds the patterns. A network without them is written as version 1, and so keeps its id.
const VERSION: u8 = 2;
const CHECKSUM_BYTES: usize = 32;

/// Well above the largest network.
pub const FILE_LIMIT: u64 = 4 << 20;

/// The game, the weights by name, the biases, the inputs' weights, the heads' weights and their biases.
type Record = (String, Vec<(String, f64)>, Vec<i16>, Vec<i16>, Vec<i16>, Vec<i32>);

/// Whether a file begins as a network does, however little is left of it.
pub fn is_network_file(start: &[u8]) -> bool {
    start.starts_with(MAGIC) || (!start.is_empty() && MAGIC.starts_with(start))
}

/// All of a file but its checksum.
pub(super) fn body(game: &str, weights: &[(String, f64)], layers: &Layers) -> Vec<u8> {
    const ROOM: &str = "a vector has room for any record";
    let Layers { biases, inputs, heads, head_biases, patterns } = layers.clone();
    let record: Record = (game.to_string(), weights.into(), biases, inputs, heads, head_biases);
    if patterns.is_empty() {
        return postcard::to_extend(&record, [MAGIC, &[1]].concat()).expect(ROOM);
    }
    postcard::to_extend(&(record, patterns), [MAGIC, &[VERSION]].concat()).expect(ROOM)
}

impl Network {
    /// `weights` are those of the terms that go with it. The store and the cluster give none.
    pub fn to_file(&self, weights: &[(String, f64)]) -> Vec<u8> {
        let mut bytes = body(&self.game, weights, &self.layers());
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    pub fn from_file(bytes: &[u8]) -> Result<Arc<Network>, String> {
        read_file(bytes).map(|(network, _)| network)
    }
}

/// A network, and the weights that its file gives.
type Contents = (Arc<Network>, Vec<(String, f64)>);

pub fn read_file(bytes: &[u8]) -> Result<Contents, String> {
    if !is_network_file(bytes) {
        return Err("it is not a pentalab network".into());
    }
    if let Some(version) = bytes.get(MAGIC.len()).filter(|&&version| version > VERSION) {
        return Err(format!(
            "it has network version {version}, and this pentalab reads up to {VERSION}; use a newer one"
        ));
    }
    let (body, checksum) = bytes.split_at(bytes.len().saturating_sub(CHECKSUM_BYTES));
    let record = body.get(MAGIC.len() + 1..).filter(|_| Sha256::digest(body)[..] == *checksum);
    let record = record.ok_or("the network is truncated or damaged: its checksum does not match")?;
    let damaged = |cause: postcard::Error| format!("the network is damaged: {cause}");
    let (record, rest): (Record, _) = postcard::take_from_bytes(record).map_err(damaged)?;
    let patterns = if body[MAGIC.len()] < 2 { Vec::new() } else { postcard::from_bytes(rest).map_err(damaged)? };
    let (game, weights, biases, inputs, heads, head_biases) = record;
    Ok((Network::new(&game, &Layers { biases, inputs, heads, head_biases, patterns })?, weights))
}
