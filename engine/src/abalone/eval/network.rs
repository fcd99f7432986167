//! Abalone as a network sees it.

use crate::abalone::Abalone;
use crate::abalone::node::Node;
use crate::eval::network::{Architecture, InputWords, Inputs, Shape};

pub const SHAPE: Shape = Shape { words: 2, heads: 36, architecture: Architecture::Oriented };

/// The mover's marbles and the waiting side's. There is a head for each pair of ejection counts.
impl Inputs<Node> for Abalone {
    const WORDS: Option<usize> = Some(SHAPE.words);
    const IS_HEX: bool = true;

    #[inline(always)]
    fn inputs(node: &Node) -> InputWords {
        [node.board.own().bits(), node.board.enemy().bits(), 0, 0, 0]
    }

    #[inline(always)]
    fn head(node: &Node) -> usize {
        (6 * node.board.lost().min(5) + node.board.made().min(5)) as usize
    }
}
