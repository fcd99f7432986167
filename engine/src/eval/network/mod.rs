//! A learned evaluation: one hidden layer over the pieces on the board, in 16-bit integers.
//!
//! A unit's sum is its bias plus a weight for each input that is on. The sum is clipped to 0 to 1 and
//! squared, and then a *head* weighs the units: one of several sets of output weights, chosen by the position.
//! The result is added to the weighted terms,
//! which see pushes and threats more cheaply than units could learn to.
//!
//! That is the plain `Architecture`, on which the others build.

mod accumulator;
mod architecture;
mod file;
mod id;
mod oriented;
mod pooling;
mod shaped;
mod sight;
mod sums;
#[cfg(test)]
mod tests;

pub use accumulator::Accumulator;
pub use architecture::{Architecture, Layers, Parameters};
pub use file::{FILE_LIMIT, is_network_file, read_file};
pub use id::{NetworkId, by_id};
pub use shaped::{HEAD_NUMBERS, POOL_SCALE, ROW_SCALE, SECOND_SHARE, SECOND_WEIGHTS, ShapeLayers};
pub use sight::{Pieces, Shapes, Sight, VIEWS, View};

use super::{POINT, Score};
use crate::lanes::{BLOCK_UNITS, Block};
use architecture::Parts;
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

/// How many words of inputs and how many heads a game's networks have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub words: usize,
    pub heads: usize,
    /// The one that training gives them, unless it adds shapes to that.
    pub architecture: Architecture,
}

/// How a game's nodes look to a network. Stored networks depend on it.
pub trait Inputs<Node> {
    /// The words in use, if that is known when the game is compiled, which makes scoring faster.
    const WORDS: Option<usize>;
    /// The two words are the mover's and the waiting side's marbles on the hexagonal board.
    const IS_HEX: bool = false;
    /// A piece's squares are shifted right by this, so that a side's pool fits in 16 bits. With 4 it holds 16 pieces.
    const SQUARE_SHIFT: u32 = 4;

    fn inputs(node: &Node) -> InputWords;
    fn head(node: &Node) -> usize;

    /// What a piece sees, if the game has shapes.
    fn sight() -> Option<&'static Sight> {
        None
    }

    /// The cells are those of `sight`.
    fn piece_cells(_node: &Node) -> Pieces {
        Pieces::default()
    }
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
    parts: Parts,
}

fn blocks(numbers: &[i16]) -> Vec<Block> {
    numbers.as_chunks().0.iter().map(|&units| Block(units)).collect()
}

fn numbers(blocks: &[Block]) -> Vec<i16> {
    blocks.iter().flat_map(|block| block.0).collect()
}

impl Network {
    /// Fails unless the layers have a known size, and fit one another.
    pub fn new(game: &str, parameters: &Parameters) -> Result<Arc<Network>, String> {
        const MISFIT: &str = "its layers are not those of a network";
        let layers = parameters.layers();
        let units = layers.biases.len();
        let heads = layers.head_biases.len();
        let has_inputs = (1..=MOST_WORDS).any(|words| layers.inputs.len() == 64 * words * units);
        let has_heads = (1..=MOST_HEADS).contains(&heads) && layers.heads.len() == heads * units;
        if !(SIZES.contains(&units) && has_inputs && has_heads) {
            return Err(MISFIT.into());
        }
        let with_zeros = |word: &[i16]| blocks(&[word, &vec![0; units]].concat());
        Ok(id::share(Network {
            id: NetworkId::of(&file::body(game, &[], parameters)),
            game: game.into(),
            biases: blocks(&layers.biases),
            inputs: layers.inputs.chunks(64 * units).flat_map(with_zeros).collect(),
            heads: blocks(&layers.heads),
            head_biases: layers.head_biases.clone(),
            parts: Parts::of(parameters).ok_or(MISFIT)?,
        }))
    }

    pub fn units(&self) -> usize {
        self.biases.len() * BLOCK_UNITS
    }

    pub fn architecture(&self) -> Architecture {
        self.parts.architecture()
    }

    /// How many shapes it has rows for, if it sees any.
    pub fn shapes(&self) -> Option<usize> {
        self.parts.shapes().map(|tables| tables.shapes())
    }

    pub fn fits(&self, shape: Shape) -> bool {
        let words = self.inputs.len() / (ROWS_PER_WORD * self.biases.len());
        let suits_game =
            [Architecture::Plain, shape.architecture, shape.architecture.with_shapes()].contains(&self.architecture());
        (words, self.head_biases.len()) == (shape.words, shape.heads) && suits_game
    }

    /// What it adds to the time of a search in Abalone, where the terms alone take 1. It reads no clock.
    pub fn modelled_time(&self) -> f64 {
        self.architecture().modelled_time(self.units())
    }

    pub fn parameters(&self) -> Parameters {
        let row = self.biases.len();
        self.parts.parameters(Layers {
            biases: numbers(&self.biases),
            inputs: self.inputs.chunks(ROWS_PER_WORD * row).flat_map(|word| numbers(&word[..64 * row])).collect(),
            heads: numbers(&self.heads),
            head_biases: self.head_biases.clone(),
        })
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
