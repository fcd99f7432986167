//! What the search needs from a game that has built-in players.

use super::{Game, Move};

/// A fixed-point evaluation, so that every processor gives the same moves.
pub type Score = i64;

/// One point of an evaluation.
pub const POINT: Score = 1024;

/// No weight may be larger, so that no sum of terms comes near the score of a win.
pub const MAX_WEIGHT: f64 = 100_000.0;

/// Room for the moves of any position, and for the slack that vector code reads and writes.
pub const BATCH: usize = 288;

pub fn to_fixed(points: f64) -> Score {
    (points * POINT as f64).round() as Score
}

/// A static score for the mover, and whether it can be trusted as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Leaf(pub(super) i64);

impl Leaf {
    /// A lost node is unsettled and scores below any other.
    pub const LOST_SHIFT: u32 = 40;

    pub fn new(score: Score, unsettled: bool) -> Leaf {
        Leaf(score << 1 | i64::from(unsettled))
    }

    pub fn score(self) -> Score {
        self.0 >> 1
    }

    /// The mover has lost, or has a capture.
    pub fn is_unsettled(self) -> bool {
        self.0 & 1 != 0
    }
}

#[derive(Clone)]
pub struct MoveList {
    pub(super) slots: [Move; BATCH],
    pub(super) len: usize,
}

impl Default for MoveList {
    fn default() -> MoveList {
        MoveList { slots: [Move(0); BATCH], len: 0 }
    }
}

impl MoveList {
    pub(super) fn push(&mut self, next: Move) {
        self.slots[self.len] = next;
        self.len += 1;
    }

    pub fn remove(&mut self, index: usize) -> Move {
        self.slots[index..self.len].rotate_left(1);
        self.len -= 1;
        self.slots[self.len]
    }
}

impl std::ops::Deref for MoveList {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.slots[..self.len]
    }
}

pub trait Searchable: Game {
    /// A position as the search keeps it.
    type Node: Copy + Default + PartialEq + Send + Sync;
    /// Weights, prepared for `evaluate`.
    type Evaluator: Clone + Send + Sync;

    fn evaluator(weights: &[f64]) -> Self::Evaluator;
    fn node(position: &Self::Position) -> Self::Node;
    /// Equal to `Game::key` of the node's position.
    fn hash(node: &Self::Node) -> u64;
    fn is_lost(node: &Self::Node) -> bool;
    /// Replaces `list` by the moves of a node that is not lost, in an order that never varies.
    fn moves(node: &Self::Node, list: &mut MoveList);
    /// The same for the moves that are searched past the horizon.
    fn captures(node: &Self::Node, list: &mut MoveList);
    /// Whether a move that is legal somewhere is legal in a node that is not lost.
    fn allows(node: &Self::Node, candidate: Move) -> bool;
    fn child(node: &Self::Node, legal: Move) -> Self::Node;
    fn pass(node: &Self::Node) -> Self::Node;

    /// Scores the first `count` nodes for their movers, as the searching player sees them.
    /// Both slices extend at least to the next multiple of eight.
    fn evaluate(
        evaluator: &Self::Evaluator,
        searcher_moves: bool,
        nodes: &[Self::Node],
        count: usize,
        leaves: &mut [Leaf],
    );

    /// The unweighted terms for the mover.
    fn terms(node: &Self::Node) -> Vec<f64>;

    /// The part of the mover's score that no weight changes, in points.
    fn material(_node: &Self::Node) -> i64 {
        0
    }

    /// The static score of any node, even a lost one, for the searching player.
    fn appraise(evaluator: &Self::Evaluator, node: &Self::Node, searcher_moves: bool) -> Score {
        let mut leaves = [Leaf::default(); 8];
        let viewed = if searcher_moves { *node } else { Self::pass(node) };
        Self::evaluate(evaluator, true, &[viewed; 8], 1, &mut leaves);
        leaves[0].score() + (i64::from(Self::is_lost(&viewed)) << Leaf::LOST_SHIFT)
    }

    /// The instruction set in use.
    fn code_path() -> &'static str {
        "portable"
    }
}
