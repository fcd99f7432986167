//! What the search needs from a game. `game::Plain` gives it for any game; a fast game gives it itself.

use crate::eval::{Evaluation, Leaf, Score};
use crate::moves::{Move, MoveList, SLACK};

pub trait Searchable: Sized + 'static {
    /// A position as the search keeps it. The sides move in turn.
    type Node: Clone + Send + Sync;
    /// An evaluation, prepared for `evaluate`.
    type Evaluator: Send;

    /// Every move's code fits in this many bits.
    const MOVE_BITS: u32;

    /// Any node, to fill unused room with.
    fn blank() -> Self::Node;
    /// Equal to `Game::key` of the node's position.
    fn hash(node: &Self::Node) -> u64;
    /// It need not notice a side that has no move.
    fn is_over(node: &Self::Node) -> bool;

    /// Of a node that is over or has no move: 1 if its mover has won, 0 for a draw, and -1 for a loss.
    #[inline(always)]
    fn result_for_mover(_node: &Self::Node) -> Score {
        -1
    }

    /// Replaces `list` by the moves of a node, in an order that never varies. The node is not one that its mover has lost.
    fn moves(node: &Self::Node, list: &mut MoveList);
    /// The same for the moves that are searched past the horizon.
    fn captures(node: &Self::Node, list: &mut MoveList);
    /// Whether a move that is legal somewhere is among the `moves` of this node.
    fn allows(node: &Self::Node, candidate: Move) -> bool;
    fn child(node: &Self::Node, legal: Move) -> Self::Node;

    /// Writes the child of each move into `children`.
    #[inline(always)]
    fn children(node: &Self::Node, moves: &[Move], children: &mut [Self::Node]) {
        for (child, &legal) in children.iter_mut().zip(moves) {
            *child = Self::child(node, legal);
        }
    }

    /// Whether what a move gains here may be far from what it gained in a like position. Such a move is always scored.
    #[inline(always)]
    fn is_sharp(_node: &Self::Node, _legal: Move) -> bool {
        true
    }

    fn evaluator(evaluation: &Evaluation) -> Self::Evaluator;

    /// Scores the first `count` nodes for their movers, as the searching player sees them.
    /// Both slices extend at least to the next multiple of `SLACK`, and the leaves up to there are spoilt.
    fn evaluate(
        evaluator: &Self::Evaluator,
        searcher_moves: bool,
        nodes: &[Self::Node],
        count: usize,
        leaves: &mut [Leaf],
    );

    /// The static score of any node, even one that is over, for the searching player.
    fn appraise(evaluator: &Self::Evaluator, node: &Self::Node, searcher_moves: bool) -> Score {
        let mut leaves = [Leaf::default(); SLACK];
        let nodes: [Self::Node; SLACK] = std::array::from_fn(|_| node.clone());
        Self::evaluate(evaluator, searcher_moves, &nodes, 1, &mut leaves);
        let score = leaves[0].score() + (i64::from(leaves[0].is_lost()) << Leaf::LOST_SHIFT);
        if searcher_moves { score } else { -score }
    }
}
