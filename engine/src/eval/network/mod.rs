//! A learned evaluation: one hidden layer over the pieces on the board, in 16-bit integers.
//!
//! A unit's sum is its bias plus a weight for each input that is on. The sum is clipped to 0 to 1 and
//! squared, and then a *head* weighs the units: one of several sets of output weights, chosen by the position.
//! The result is added to the weighted terms,
//! which see pushes and threats more cheaply than units could learn to.
//!
//! A network for the hexagonal board has more: see `oriented`.

mod accumulator;
mod file;
mod id;
mod oriented;
mod sums;
#[cfg(test)]
mod tests;

pub use accumulator::Accumulator;
pub use file::{FILE_LIMIT, is_network_file, read_file};
pub use id::{NetworkId, by_id};
pub use oriented::orient;

use super::{POINT, Score};
use crate::hex::outline::PATTERNS;
use crate::lanes::{BLOCK_UNITS, Block};
use oriented::LineScores;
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

/// What a network adds to the time of a search in Abalone, where the terms alone take 1.
const BASE_TIME: f64 = 0.5;
const UNIT_TIME: f64 = 0.002;
const LINES_TIME: f64 = 0.3;

/// How many words of inputs, how many heads and how many patterns of lines a game's networks have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub words: usize,
    pub heads: usize,
    pub patterns: usize,
}

/// How a game's nodes look to a network. Stored networks depend on it.
pub trait Inputs<Node> {
    /// The words in use, if that is known when the game is compiled, which makes scoring faster.
    const WORDS: Option<usize>;
    /// The two words are the mover's and the waiting side's marbles on the hexagonal board.
    const IS_HEX: bool = false;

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
    /// The points of each pattern of a line. Without them, the units see the board as it stands.
    pub patterns: Vec<i16>,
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
    lines: Option<LineScores>,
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
        let has_patterns = [0, PATTERNS].contains(&layers.patterns.len());
        if !(SIZES.contains(&units) && has_inputs && has_heads && has_patterns) {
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
            lines: LineScores::new(&layers.patterns),
        }))
    }

    pub fn units(&self) -> usize {
        self.biases.len() * BLOCK_UNITS
    }

    /// One without patterns fits a game that has them.
    pub fn fits(&self, shape: Shape) -> bool {
        let words = self.inputs.len() / (ROWS_PER_WORD * self.biases.len());
        (words, self.head_biases.len()) == (shape.words, shape.heads) && (self.lines.is_none() || shape.patterns > 0)
    }

    /// What it adds to the time of a search in Abalone, where the terms alone take 1. It reads no clock.
    pub fn modelled_time(&self) -> f64 {
        BASE_TIME + UNIT_TIME * self.units() as f64 + if self.lines.is_some() { LINES_TIME } else { 0.0 }
    }

    pub fn layers(&self) -> Layers {
        let row = self.biases.len();
        Layers {
            biases: numbers(&self.biases),
            inputs: self.inputs.chunks(ROWS_PER_WORD * row).flat_map(|word| numbers(&word[..64 * row])).collect(),
            heads: numbers(&self.heads),
            head_biases: self.head_biases.clone(),
            patterns: self.lines.as_ref().map(|lines| lines.by_pattern.clone()).unwrap_or_default(),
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
