//! The built-in search, compiled for each game that has one.
//!
//! Leaves are scored in batches, so that a game can use vector instructions. `two_ply`,
//! `one_ply` and `horizon` arrange the last plies for that, and both searches end in them.

mod analysis;
mod budget;
mod horizon;
mod one_ply;
mod plain;
mod root;
mod selective;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod two_ply;

pub use analysis::{Analysis, Line, analyze};
pub use budget::{Bounds, Pulse};
pub use settings::{Algorithm, KNOBS, Knob, Knobs};

use crate::games::{BATCH, Leaf, Move, MoveList, Score, Searchable};
use budget::Budget;
use std::sync::Arc;
use table::Table;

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

/// For a forced result, the plies until it: negative for a loss.
pub fn plies_to_end(score: Score) -> Option<i64> {
    is_decisive(score).then(|| score.signum() * (WIN - score.abs()))
}

/// Nodes that are scored together, and room for what each stage notes about them.
struct Frame<Node> {
    nodes: [Node; BATCH],
    leaves: [Leaf; BATCH],
    len: usize,
    moves: MoveList,
    /// For each node, an index into the frame that it came from, or an order among these.
    links: [u16; BATCH],
    values: [Score; BATCH],
    /// The indices of the nodes whose captures are to be searched.
    waiting: [u16; BATCH],
}

/// One player's search. What it learns from move to move lasts until `new_game`.
pub struct Searcher<G: Searchable> {
    evaluator: G::Evaluator,
    algorithm: Algorithm,
    knobs: Knobs,
    budget: Budget,
    /// By ply, the two moves that were best most lately.
    killers: [[Move; 2]; MAX_PLY],
    /// By side and move, how often it refuted.
    history: Vec<i32>,
    table: Arc<Table>,
    /// What one move is worth in this position, to this evaluation. Margins are shares of it.
    stride: Score,
    /// What each root move costs for repeating a position.
    handicaps: [Score; BATCH],
    #[allow(clippy::vec_box, reason = "frames are large and are moved in and out")]
    spare: Vec<Box<Frame<G::Node>>>,
}

impl<G: Searchable> Searcher<G> {
    /// The bounds only size the transposition table.
    pub fn new(weights: &[f64], algorithm: Algorithm, knobs: Knobs, bounds: &Bounds) -> Self {
        let entries = if algorithm == Algorithm::Selective { Table::entries_for_games(bounds) } else { 1 };
        Self::sharing(weights, algorithm, knobs, Arc::new(Table::new(entries)))
    }

    fn sharing(weights: &[f64], algorithm: Algorithm, knobs: Knobs, table: Arc<Table>) -> Self {
        let counters = if algorithm == Algorithm::Selective { 2 << G::INFO.move_bits } else { 0 };
        Searcher {
            evaluator: G::evaluator(weights),
            algorithm,
            knobs,
            budget: Budget::default(),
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

    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    pub fn evaluator(&self) -> &G::Evaluator {
        &self.evaluator
    }

    fn search(&mut self, node: &G::Node, depth: i32, alpha: Score, beta: Score, ply: usize) -> Score {
        if G::is_lost(node) {
            return loss_at(ply);
        }
        match (depth, self.algorithm) {
            (..=0, _) => self.quiescence(node, alpha, beta, ply),
            (1, _) => self.one_ply_after_killer(node, alpha, beta, ply),
            (2, Algorithm::Plain) => self.two_ply(node, alpha, beta, ply),
            (_, Algorithm::Plain) => self.plain(node, depth, alpha, beta, ply),
            (_, Algorithm::Selective) => self.selective(node, depth, alpha, beta, ply),
        }
    }

    /// An empty frame, to be pushed back onto `spare` after use.
    fn frame(&mut self) -> Box<Frame<G::Node>> {
        let mut frame = self.spare.pop().unwrap_or_else(Self::allocate);
        frame.len = 0;
        frame
    }

    #[cold]
    #[inline(never)]
    fn allocate() -> Box<Frame<G::Node>> {
        Box::new(Frame {
            nodes: [G::Node::default(); BATCH],
            leaves: [Leaf::default(); BATCH],
            len: 0,
            moves: MoveList::default(),
            links: [0; BATCH],
            values: [0; BATCH],
            waiting: [0; BATCH],
        })
    }

    /// A frame with the moves of `node` and the children that they lead to.
    fn expand(&mut self, node: &G::Node) -> Box<Frame<G::Node>> {
        let mut frame = self.frame();
        let parent = *node;
        G::moves(&parent, &mut frame.moves);
        frame.len = frame.moves.len();
        for (child, &legal) in frame.nodes.iter_mut().zip(frame.moves.iter()) {
            *child = G::child(&parent, legal);
        }
        frame
    }

    /// Scores `count` of a frame's nodes, which stand `ply` plies from the root.
    fn score(&mut self, frame: &mut Frame<G::Node>, first: usize, count: usize, ply: usize) {
        G::evaluate(&self.evaluator, ply.is_multiple_of(2), &frame.nodes[first..], count, &mut frame.leaves[first..]);
        self.budget.spend(count);
    }

    /// The move to try first for having been best at this ply elsewhere.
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

impl<Node> Frame<Node> {
    fn push(&mut self, node: Node, link: usize) {
        (self.nodes[self.len], self.links[self.len]) = (node, link as u16);
        self.len += 1;
    }

    /// The index of the highest value not yet taken, the first among equals.
    fn take_best(&mut self) -> usize {
        let mut best = (0, Score::MIN);
        for (index, &value) in self.values[..self.len].iter().enumerate() {
            if value > best.1 {
                best = (index, value);
            }
        }
        self.values[best.0] = Score::MIN;
        best.0
    }
}
