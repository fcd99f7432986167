//! A learned evaluation: one hidden layer over the pieces on the board, in 16-bit integers.
//!
//! A unit's sum is its bias plus a weight for each input that is on. The sum is clipped to 0 to 1 and
//! squared, and then a *head* weighs the units: one of several sets of output weights, chosen by the position.
//! The result is added to the weighted terms,
//! which see pushes and threats more cheaply than units could learn to.

mod accumulator;
mod file;
mod id;
#[cfg(test)]
mod tests;

pub use accumulator::Accumulator;
pub use file::{FILE_LIMIT, is_network_file, read_file};
pub use id::{NetworkId, by_id};

use super::{POINT, Score};
use crate::lanes::{BLOCK_UNITS, Block};
use std::sync::Arc;

/// The numbers of hidden units that a network can have.
pub const SIZES: [usize; 4] = [64, 128, 256, 512];

/// Training takes this many points for one unit of the log-odds of winning.
pub const POINTS_PER_LOGIT: i64 = 2048;
/// A head's weight of 1, as an integer.
pub const HEAD_SCALE: f32 = 16384.0;
/// An output of 1 is 2¹⁹ as an integer.
pub const SCORE_PER_OUTPUT: Score = (POINTS_PER_LOGIT * POINT) >> 19;

pub const MOST_WORDS: usize = 5;
const MOST_HEADS: usize = 64;

/// An input for each bit. A game uses the first few words.
pub type InputWords = [u64; MOST_WORDS];

/// How many words of inputs, and how many heads, a game's networks have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub words: usize,
    pub heads: usize,
}

/// How a game's nodes look to a network. Stored networks depend on it.
pub trait Inputs<Node> {
    /// The words in use, if that is known when the game is compiled, which makes scoring faster.
    const WORDS: Option<usize>;

    fn inputs(node: &Node) -> InputWords;
    fn head(node: &Node) -> usize;
}

/// A network's numbers. Each list of weights has a row of `units` for each input or head.
#[derive(Clone, Default)]
pub struct Layers {
    pub biases: Vec<i16>,
    pub inputs: Vec<i16>,
    pub heads: Vec<i16>,
    /// In the units of `Score`.
    pub head_biases: Vec<i32>,
}

/// Rows for a word's 64 bits, and then one of zeros, which a word with no bit left selects.
const ROWS_PER_WORD: usize = 65;

pub struct Network {
    pub id: NetworkId,
    /// The name of its game.
    pub game: String,
    biases: Vec<Block>,
    inputs: Vec<Block>,
    heads: Vec<Block>,
    head_biases: Vec<i32>,
}

fn blocks(numbers: &[i16]) -> Vec<Block> {
    numbers.as_chunks().0.iter().map(|&units| Block(units)).collect()
}

fn numbers(blocks: &[Block]) -> Vec<i16> {
    blocks.iter().flat_map(|block| block.0).collect()
}

impl Network {
    /// Fails unless the layers have a known size, and fit one another.
    pub fn new(game: &str, layers: &Layers) -> Result<Arc<Network>, String> {
        let units = layers.biases.len();
        let heads = layers.head_biases.len();
        let has_inputs = (1..=MOST_WORDS).any(|words| layers.inputs.len() == 64 * words * units);
        let has_heads = (1..=MOST_HEADS).contains(&heads) && layers.heads.len() == heads * units;
        if !(SIZES.contains(&units) && has_inputs && has_heads) {
            return Err("its layers are not those of a network".into());
        }
        let with_zeros = |word: &[i16]| blocks(&[word, &vec![0; units]].concat());
        Ok(id::share(Network {
            id: NetworkId::of(&file::body(game, &[], layers)),
            game: game.into(),
            biases: blocks(&layers.biases),
            inputs: layers.inputs.chunks(64 * units).flat_map(with_zeros).collect(),
            heads: blocks(&layers.heads),
            head_biases: layers.head_biases.clone(),
        }))
    }

    pub fn units(&self) -> usize {
        self.biases.len() * BLOCK_UNITS
    }

    pub fn shape(&self) -> Shape {
        Shape { words: self.inputs.len() / (ROWS_PER_WORD * self.biases.len()), heads: self.head_biases.len() }
    }

    pub fn layers(&self) -> Layers {
        let row = self.biases.len();
        Layers {
            biases: numbers(&self.biases),
            inputs: self.inputs.chunks(ROWS_PER_WORD * row).flat_map(|word| numbers(&word[..64 * row])).collect(),
            heads: numbers(&self.heads),
            head_biases: self.head_biases.clone(),
        }
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Network) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "network {}", self.id)
    }
}
