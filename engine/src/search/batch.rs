//! The room in which nodes are made and scored.

use crate::eval::{Leaf, Score};
use crate::moves::{BATCH, Move, MoveList};

/// Nodes that are scored together, and room for what each stage notes about them.
pub(super) struct NodeBatch<Node> {
    pub nodes: [Node; BATCH],
    pub leaves: [Leaf; BATCH],
    pub len: usize,
    pub moves: MoveList,
    /// For each node, its index in the batch that it was copied or reached from.
    pub origins: [u16; BATCH],
    /// How good each move looks for its mover, which orders a search.
    pub estimates: [Score; BATCH],
    /// In `two_ply`: the most that each child can be worth, packed with its index.
    pub bounds: [Score; BATCH],
    /// Children that wait to be searched, each packed with its score.
    pub ranks: [Score; BATCH],
}

/// The bits that `pack` gives to an index into a batch.
const INDEX_BITS: u32 = 9;

/// A score with an index in its low bits. The least or greatest of these names its node, so a loop
/// can pick one with `min` or `max` and no branch.
pub(super) fn pack(score: Score, index: usize) -> Score {
    score << INDEX_BITS | index as Score
}

pub(super) fn unpack(packed: Score) -> (Score, usize) {
    (packed >> INDEX_BITS, (packed & ((1 << INDEX_BITS) - 1)) as usize)
}

impl<Node> NodeBatch<Node> {
    #[cold]
    #[inline(never)]
    pub fn allocate(blank: fn() -> Node) -> Box<NodeBatch<Node>> {
        Box::new(NodeBatch {
            nodes: std::array::from_fn(|_| blank()),
            leaves: [Leaf::default(); BATCH],
            len: 0,
            moves: MoveList::default(),
            origins: [0; BATCH],
            estimates: [0; BATCH],
            bounds: [0; BATCH],
            ranks: [0; BATCH],
        })
    }

    pub fn push(&mut self, node: Node, origin: usize) {
        self.nodes[self.len] = node;
        self.origins[self.len] = origin as u16;
        self.len += 1;
    }

    /// Takes a move and its child out of a batch that `expand` made.
    pub fn remove(&mut self, index: usize) -> Move {
        self.nodes[index..self.len].rotate_left(1);
        self.len -= 1;
        self.moves.remove(index)
    }

    /// The index of the highest value not yet taken, the first among equals.
    pub fn take_best(&mut self) -> usize {
        let mut best = (0, Score::MIN);
        for (index, &value) in self.estimates[..self.len].iter().enumerate() {
            if value > best.1 {
                best = (index, value);
            }
        }
        self.estimates[best.0] = Score::MIN;
        best.0
    }
}
