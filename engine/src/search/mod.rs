//! The built-in search, compiled for each game that has one.
//!
//! Leaves are scored in batches, so that a game can use vector instructions. `two_ply`,
//! `one_ply` and `horizon` arrange the last plies for that, and both searches end in them.

mod analysis;
mod best;
mod counter;
mod horizon;
mod line;
mod one_ply;
mod plain;
mod root;
mod searchable;
mod selective;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod two_ply;

pub use analysis::{Analysis, AnalysisResult, Task, Variation, analyze};
pub use counter::{Bounds, Stop};
pub use root::Choice;
pub use searchable::Searchable;
pub use settings::{Algorithm, KNOBS, Knob, Knobs};

use crate::eval::Evaluation;
use crate::eval::{Leaf, Score};
use crate::moves::{BATCH, Move, MoveList};
use counter::NodeCounter;
use std::sync::Arc;
use table::TranspositionTable;

pub const MAX_DEPTH: u32 = 60;
const MAX_PLY: usize = 80;

/// The score of a win on the spot. Each ply until then takes one off.
const WIN: Score = 1 << 38;
const INFINITY: Score = WIN + 1;

fn is_decisive(score: Score) -> bool {
    score.abs() > WIN - 1000
}

fn loss_at(ply: usize) -> Score {
    ply as Score - WIN
}

/// The value of a node that is over, or has no move.
#[inline(always)]
fn end_value<G: Searchable>(node: &G::Node, ply: usize) -> Score {
    -G::result_for_mover(node) * loss_at(ply)
}

/// For a forced result, the plies until it: negative for a loss.
pub fn plies_to_end(score: Score) -> Option<i64> {
    is_decisive(score).then(|| score.signum() * (WIN - score.abs()))
}

/// The size of a `Searcher`'s transposition table.
pub fn table_entries(algorithm: Algorithm, bounds: &Bounds) -> usize {
    if algorithm == Algorithm::Selective { TranspositionTable::entries_for_games(bounds) } else { 1 }
}

/// Nodes that are scored together, and room for what each stage notes about them.
struct NodeBatch<Node> {
    nodes: [Node; BATCH],
    leaves: [Leaf; BATCH],
    len: usize,
    moves: MoveList,
    /// For each node, its index in the batch that it was copied or reached from.
    origins: [u16; BATCH],
    /// How good each move looks for its mover, which orders a search.
    estimates: [Score; BATCH],
    /// In `two_ply`: the most that each child can be worth, and the children that may still be best.
    bounds: [Score; BATCH],
    open: [u16; BATCH],
    open_len: usize,
    /// In `one_ply`: the unsettled children, each packed with its score.
    ranks: [Score; BATCH],
    /// The indices of the nodes whose captures are to be searched.
    waiting: [u16; BATCH],
}

/// One player's search. What it learns from move to move lasts until `new_game`.
pub struct Searcher<G: Searchable> {
    evaluator: G::Evaluator,
    algorithm: Algorithm,
    knobs: Knobs,
    counter: NodeCounter,
    /// By ply, the two moves that were best most lately.
    killers: [[Move; 2]; MAX_PLY],
    /// By side and move, how often it refuted.
    history: Vec<i32>,
    table: Arc<TranspositionTable>,
    /// What one move is worth in this position, to this evaluation. Margins are shares of it.
    stride: Score,
    /// What each root move costs for repeating a position.
    handicaps: [Score; BATCH],
    #[allow(clippy::vec_box, reason = "batches are large and are moved in and out")]
    spare: Vec<Box<NodeBatch<G::Node>>>,
}

impl<G: Searchable> Searcher<G> {
    /// The bounds only size the transposition table.
    pub fn new(evaluation: &Evaluation, algorithm: Algorithm, knobs: Knobs, bounds: &Bounds) -> Self {
        let entries = table_entries(algorithm, bounds);
        Self::sharing(evaluation, algorithm, knobs, Arc::new(TranspositionTable::new(entries)))
    }

    fn sharing(evaluation: &Evaluation, algorithm: Algorithm, knobs: Knobs, table: Arc<TranspositionTable>) -> Self {
        let counters = if algorithm == Algorithm::Selective { 2 << G::MOVE_BITS } else { 0 };
        Searcher {
            evaluator: G::evaluator(evaluation),
            algorithm,
            knobs,
            counter: NodeCounter::default(),
            killers: [[Move(0); 2]; MAX_PLY],
            history: vec![0; counters],
            table,
            stride: 0,
            handicaps: [0; BATCH],
            spare: Vec::new(),
        }
    }

    pub fn new_game(&mut self) {
        self.killers = [[Move(0); 2]; MAX_PLY];
        self.history.fill(0);
        self.table.clear();
    }

    pub fn evaluator(&self) -> &G::Evaluator {
        &self.evaluator
    }

    fn search(&mut self, node: &G::Node, depth: i32, alpha: Score, beta: Score, ply: usize) -> Score {
        if G::is_over(node) {
            return end_value::<G>(node, ply);
        }
        match (depth, self.algorithm) {
            (..=0, _) => self.quiescence(node, alpha, beta, ply),
            (1, _) => self.one_ply_after_killer(node, alpha, beta, ply),
            (2, Algorithm::Plain) => self.two_ply(node, alpha, beta, ply),
            (_, Algorithm::Plain) => self.plain(node, depth, alpha, beta, ply),
            (_, Algorithm::Selective) => self.selective(node, depth, alpha, beta, ply),
        }
    }

    /// An empty batch, to be pushed back onto `spare` after use.
    fn batch(&mut self) -> Box<NodeBatch<G::Node>> {
        let mut batch = self.spare.pop().unwrap_or_else(Self::allocate);
        batch.len = 0;
        batch
    }

    #[cold]
    #[inline(never)]
    fn allocate() -> Box<NodeBatch<G::Node>> {
        Box::new(NodeBatch {
            nodes: std::array::from_fn(|_| G::blank()),
            leaves: [Leaf::default(); BATCH],
            len: 0,
            moves: MoveList::default(),
            origins: [0; BATCH],
            estimates: [0; BATCH],
            bounds: [0; BATCH],
            open: [0; BATCH],
            open_len: 0,
            ranks: [0; BATCH],
            waiting: [0; BATCH],
        })
    }

    /// A batch with the moves of `node` and the children that they lead to.
    fn expand(&mut self, node: &G::Node) -> Box<NodeBatch<G::Node>> {
        let mut batch = self.batch();
        let parent = node.clone();
        G::moves(&parent, &mut batch.moves);
        batch.len = batch.moves.len();
        for (child, &legal) in batch.nodes.iter_mut().zip(batch.moves.iter()) {
            *child = G::child(&parent, legal);
        }
        batch
    }

    /// Scores `count` of a batch's nodes, which stand `ply` plies from the root.
    fn score(&mut self, batch: &mut NodeBatch<G::Node>, first: usize, count: usize, ply: usize) {
        G::evaluate(&self.evaluator, ply.is_multiple_of(2), &batch.nodes[first..], count, &mut batch.leaves[first..]);
        self.counter.spend(count);
    }

    /// The move to try first for having been best at this ply elsewhere. Sibling positions differ by
    /// one move, so what refutes one usually refutes the next, and then no moves need listing.
    #[inline(always)]
    fn killer(&self, node: &G::Node, ply: usize) -> Option<Move> {
        Some(self.killers[ply][0]).filter(|&killer| self.knobs.killers != 0 && G::allows(node, killer))
    }

    fn remember(&mut self, best: Move, ply: usize) {
        if self.killers[ply][0] != best {
            self.killers[ply] = [best, self.killers[ply][0]];
        }
    }
}

/// The bits that `pack` gives to an index into a batch.
const INDEX_BITS: u32 = 9;

/// A score with an index in its low bits. The least or greatest of these names its node, so a loop
/// can pick one with `min` or `max` and no branch.
fn pack(score: Score, index: usize) -> Score {
    score << INDEX_BITS | index as Score
}

fn unpack(packed: Score) -> (Score, usize) {
    (packed >> INDEX_BITS, (packed & ((1 << INDEX_BITS) - 1)) as usize)
}

impl<Node> NodeBatch<Node> {
    fn push(&mut self, node: Node, origin: usize) {
        self.nodes[self.len] = node;
        self.origins[self.len] = origin as u16;
        self.len += 1;
    }

    /// Takes a move and its child out of a batch that `expand` made.
    fn remove(&mut self, index: usize) -> Move {
        self.nodes[index..self.len].rotate_left(1);
        self.len -= 1;
        self.moves.remove(index)
    }

    /// The index of the highest value not yet taken, the first among equals.
    fn take_best(&mut self) -> usize {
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
