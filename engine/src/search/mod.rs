//! The built-in search, compiled for each game that has one.
//!
//! Leaves are scored in batches, so that a game can use vector instructions. `two_ply` and
//! `one_ply` arrange the last plies of the plain search for that, and both searches end in `horizon`.
//!
//! Both play out up to four captures past the last ply. In Tablut the king's escape counts as one. A repetition that
//! the referee would call a draw is a draw in the tree, so a side that leads avoids it and one that trails seeks it.

mod analysis;
mod aspiration;
mod batch;
mod best;
mod counter;
mod gains;
mod horizon;
mod line;
mod one_ply;
mod picks;
mod plain;
mod reductions;
mod repetition;
mod root;
mod searchable;
mod selective;
mod settings;
mod spread;
mod table;
#[cfg(test)]
mod tests;
mod two_ply;

pub use analysis::{Analysis, AnalysisResult, Task, Variation, analyze};
pub use counter::{Bounds, Stop};
pub use repetition::Past;
pub use root::Choice;
pub use searchable::Searchable;
pub use settings::{Algorithm, KNOBS, Knob, Knobs, edition};

use crate::eval::Evaluation;
use crate::eval::{Leaf, Score};
use crate::moves::{BATCH, Move};
use batch::NodeBatch;
use counter::NodeCounter;
use gains::Gains;
use picks::Picks;
use repetition::Repetitions;
use std::ops::Range;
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

/// The value of a node whose leaf is lost.
#[inline(always)]
fn lost_value<G: Searchable>(node: &G::Node, ply: usize) -> Score {
    if G::is_over(node) { end_value::<G>(node, ply) } else { loss_at(ply + 2) }
}

/// For a forced result, the plies until it: negative for a loss.
pub fn plies_to_end(score: Score) -> Option<i64> {
    is_decisive(score).then(|| score.signum() * (WIN - score.abs()))
}

/// The size of a `Searcher`'s transposition table.
pub fn table_entries(algorithm: Algorithm, bounds: &Bounds) -> usize {
    if algorithm == Algorithm::Selective { TranspositionTable::entries_for_games(bounds) } else { 1 }
}

/// One player's search. What it learns from move to move lasts until `new_game`.
pub struct Searcher<G: Searchable> {
    evaluator: G::Evaluator,
    algorithm: Algorithm,
    knobs: Knobs,
    counter: NodeCounter,
    /// By ply, the two moves that were best most lately.
    killers: [[Move; 2]; MAX_PLY],
    gains: Gains,
    repetitions: Repetitions,
    table: Arc<TranspositionTable>,
    /// Zero until it is first measured.
    spread: Score,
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
        let moves = if algorithm == Algorithm::Selective { 1 << G::MOVE_BITS } else { 0 };
        Searcher {
            evaluator: G::evaluator(evaluation),
            algorithm,
            knobs,
            counter: NodeCounter::default(),
            killers: [[Move(0); 2]; MAX_PLY],
            gains: Gains::new(moves),
            repetitions: Repetitions::new(),
            table,
            spread: 0,
            handicaps: [0; BATCH],
            spare: Vec::new(),
        }
    }

    pub fn new_game(&mut self) {
        self.killers = [[Move(0); 2]; MAX_PLY];
        self.gains.clear();
        self.spread = 0;
        self.table.clear();
    }

    pub fn evaluator(&self) -> &G::Evaluator {
        &self.evaluator
    }

    fn search(&mut self, node: &G::Node, depth: i32, alpha: Score, beta: Score, ply: usize) -> Score {
        match self.algorithm {
            Algorithm::Plain => self.plain(node, depth, alpha, beta, ply),
            Algorithm::Selective => {
                let leaf = self.leaf_of(node, ply);
                self.selective(node, leaf, depth, alpha, beta, ply)
            }
        }
    }

    #[inline(always)]
    fn is_draw(&self, node: &G::Node, ply: usize) -> bool {
        self.repetitions.can_draw_at(ply) && self.repetitions.is_draw(G::hash(node), ply)
    }

    /// An empty batch, to be pushed back onto `spare` after use.
    fn batch(&mut self) -> Box<NodeBatch<G::Node>> {
        let mut batch = self.spare.pop().unwrap_or_else(|| NodeBatch::allocate(G::blank));
        batch.len = 0;
        batch
    }

    /// A batch with the moves of `node` and the children that they lead to.
    fn expand(&mut self, node: &G::Node) -> Box<NodeBatch<G::Node>> {
        let mut batch = self.batch();
        let parent = node.clone();
        G::moves(&parent, &mut batch.moves);
        batch.len = batch.moves.len();
        G::children(&parent, &batch.moves, &mut batch.nodes);
        batch
    }

    /// Scores `count` of a batch's nodes, which stand `ply` plies from the root.
    fn score(&mut self, batch: &mut NodeBatch<G::Node>, first: usize, count: usize, ply: usize) {
        self.score_new_positions(batch, first, count, ply);
        self.level_draws(batch, first..first + count, ply);
    }

    /// Gives a score of zero to those of some scored nodes that draw by repetition.
    #[inline]
    fn level_draws(&self, batch: &mut NodeBatch<G::Node>, nodes: Range<usize>, ply: usize) {
        if !self.repetitions.can_draw_at(ply) {
            return;
        }
        let first = nodes.start;
        let suspects = Picks::of(&batch.nodes[nodes], |node| self.repetitions.may_have_stood(G::hash(node), ply));
        suspects.each(|offset| {
            if self.is_draw(&batch.nodes[first + offset], ply) {
                batch.leaves[first + offset] = Leaf::new(0, false);
            }
        });
    }

    /// Takes no notice of repetitions.
    #[inline(always)]
    fn score_new_positions(&mut self, batch: &mut NodeBatch<G::Node>, first: usize, count: usize, ply: usize) {
        G::evaluate(&self.evaluator, ply.is_multiple_of(2), &batch.nodes[first..], count, &mut batch.leaves[first..]);
        self.counter.spend(count);
    }

    fn leaf_of(&mut self, node: &G::Node, ply: usize) -> Leaf {
        let mut batch = self.batch();
        batch.push(node.clone(), 0);
        self.score(&mut batch, 0, 1, ply);
        let leaf = batch.leaves[0];
        self.spare.push(batch);
        leaf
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
