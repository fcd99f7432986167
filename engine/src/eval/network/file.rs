//! The network file. It is a released format.
//!
//! | Part | Holds |
//! |---|---|
//! | 17 bytes | `pentalab network` and a zero |
//! | 1 byte | The version, which names the architecture: 1 plain, 2 oriented, 3 oriented with shapes, 4 plain with shapes |
//! | A postcard tuple | The game's name; a list of (term, `f64` weight); lists of `i16` for the units' biases, the inputs' weights and the heads' weights, a row of units after another; a list of `i32` for the heads' biases |
//! | In versions 2 and 3, a list | The points of the 14,931 patterns of `hex::outline`, as `i16` |
//! | In versions 3 and 4, three lists | The fields of `ShapeLayers` |
//! | 32 bytes | The SHA-256 of all before it |
//!
//! Input 64 · k + b is bit b of word k of the game's `Inputs`. The portable forms in `lanes::units` and `lanes::pools`
//! define the arithmetic, and `sight` the numbers of the shapes. A network's id is the first half of the checksum of its
//! file without weights.

use super::{Layers, Network, Parameters};
use sha2::{Digest, Sha256};
use std::sync::Arc;

const MAGIC: &[u8] = b"pentalab network\0";
/// Each architecture has a version of its own, so a new one changes no network's file or id.
const PLAIN_VERSION: u8 = 1;
const ORIENTED_VERSION: u8 = 2;
const SHAPED_VERSION: u8 = 3;
const PLAIN_SHAPED_VERSION: u8 = 4;
const LATEST_VERSION: u8 = PLAIN_SHAPED_VERSION;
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
pub(super) fn body(game: &str, weights: &[(String, f64)], parameters: &Parameters) -> Vec<u8> {
    let Layers { biases, inputs, heads, head_biases } = parameters.layers().clone();
    let record: Record = (game.to_string(), weights.into(), biases, inputs, heads, head_biases);
    let bytes = match parameters {
        Parameters::Plain(_) => postcard::to_extend(&(PLAIN_VERSION, record), MAGIC.to_vec()),
        Parameters::Oriented(_, patterns) => postcard::to_extend(&(ORIENTED_VERSION, record, patterns), MAGIC.to_vec()),
        Parameters::Shaped(_, patterns, shapes) => {
            postcard::to_extend(&(SHAPED_VERSION, record, patterns, shapes), MAGIC.to_vec())
        }
        Parameters::PlainShaped(_, shapes) => {
            postcard::to_extend(&(PLAIN_SHAPED_VERSION, record, shapes), MAGIC.to_vec())
        }
    };
    bytes.expect("a vector has room for any record")
}

impl Network {
    /// `weights` are those of the terms that go with it. The store and the cluster give none.
    pub fn to_file(&self, weights: &[(String, f64)]) -> Vec<u8> {
        let mut bytes = body(&self.game, weights, &self.parameters());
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
    if let Some(version) = bytes.get(MAGIC.len()).filter(|&&version| version > LATEST_VERSION) {
        return Err(format!(
            "it has network version {version}, and this pentalab reads up to {LATEST_VERSION}; use a newer one"
        ));
    }
    let (body, checksum) = bytes.split_at(bytes.len().saturating_sub(CHECKSUM_BYTES));
    if body.len() <= MAGIC.len() || Sha256::digest(body)[..] != *checksum {
        return Err("the network is truncated or damaged: its checksum does not match".into());
    }
    let damaged = |cause: postcard::Error| format!("the network is damaged: {cause}");
    let ((version, record), rest): ((u8, Record), _) =
        postcard::take_from_bytes(&body[MAGIC.len()..]).map_err(damaged)?;
    let (game, weights, biases, inputs, heads, head_biases) = record;
    let layers = Layers { biases, inputs, heads, head_biases };
    let parameters = match version {
        PLAIN_VERSION => Parameters::Plain(layers),
        ORIENTED_VERSION => Parameters::Oriented(layers, postcard::from_bytes(rest).map_err(damaged)?),
        SHAPED_VERSION => {
            let (patterns, shapes) = postcard::from_bytes(rest).map_err(damaged)?;
            Parameters::Shaped(layers, patterns, shapes)
        }
        PLAIN_SHAPED_VERSION => Parameters::PlainShaped(layers, postcard::from_bytes(rest).map_err(damaged)?),
        _ => return Err(format!("the network is damaged: there is no version {version}")),
    };
    Ok((Network::new(&game, &parameters)?, weights))
}
