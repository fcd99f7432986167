//! Abalone as a network sees it.

use crate::abalone::Abalone;
use crate::abalone::node::Node;
use crate::eval::network::{InputWords, Inputs, SCORE_PER_OUTPUT, Shape};
use crate::eval::{Network, POINT};
use crate::hex::cell::Cell;
use serde_json::{Value, json};

pub const SHAPE: Shape = Shape { words: 2, heads: 36 };

/// The mover's marbles and the waiting side's. There is a head for each pair of ejection counts.
impl Inputs<Node> for Abalone {
    const WORDS: Option<usize> = Some(SHAPE.words);

    #[inline(always)]
    fn inputs(node: &Node) -> InputWords {
        [node.board.own().bits(), node.board.enemy().bits(), 0, 0, 0]
    }

    #[inline(always)]
    fn head(node: &Node) -> usize {
        (6 * node.board.lost().min(5) + node.board.made().min(5)) as usize
    }
}

/// What `networkPoints` in an exported function takes. Cells come in the order a1, a2, … i9.
pub fn javascript_table(network: &Network) -> Value {
    let layers = network.layers();
    let inputs: Vec<&[i16]> = layers.inputs.chunks(network.units()).collect();
    let rows_of = |word: usize| -> Vec<&[i16]> {
        (0..9).flat_map(Cell::in_row).map(|cell| inputs[64 * word + cell.index()]).collect()
    };
    json!({
        "biases": layers.biases,
        "own": rows_of(0),
        "enemy": rows_of(1),
        "heads": layers.heads.chunks(network.units()).collect::<Vec<_>>(),
        "headPoints": layers.head_biases.iter().map(|&bias| f64::from(bias) / POINT as f64).collect::<Vec<_>>(),
        "pointsPerOutput": SCORE_PER_OUTPUT as f64 / POINT as f64,
    })
}
