//! The selective search below the root: principal variation search that leaves out what is unlikely to matter.
//!
//! Each heuristic has a switch, and a reason to work. Others are in `aspiration`, `gains` and `reductions`.
//!
//! - **table.** Moves commute, so one position is reached in many ways, and each depth visits the last
//!   one's positions again. A stored value ends the search there; a stored move is tried first. The table
//!   lasts for the game, since the next move's tree is mostly a branch of this one.
//! - **killers.** Sibling positions differ by one move, so what refutes one usually refutes the next, and
//!   then no moves need listing or scoring.
//! - **futility.** Having the move is hardly ever a harm. If a side stands well enough as it is, by a
//!   margin for the depth left, its best move will do too. Its parent has scored it, so the test is free.
//! - **late_pruning.** Off the principal line only a refutation is wanted. If the first few moves
//!   for each ply of depth have none, the many quiet ones behind them almost never do.

use super::batch::{pack, unpack};
use super::best::Best;
use super::table::TableEntry;
use super::{INFINITY, Searchable, Searcher, is_decisive, loss_at, lost_value};
use crate::eval::{Leaf, Score};
use crate::moves::Move;

/// One node's progress through its moves.
pub(super) struct Sweep {
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    pub ply: usize,
    /// What the node is thought to be worth before any move.
    pub static_score: Score,
    pub best: Score,
    pub best_move: Move,
    pub searched: usize,
}

impl Sweep {
    pub fn is_principal(&self) -> bool {
        self.beta - self.alpha > 1
    }
}

impl<G: Searchable> Searcher<G> {
    /// Most nodes end here, so this part is compiled into its callers.
    #[inline(always)]
    pub(super) fn selective(
        &mut self,
        node: &G::Node,
        leaf: Leaf,
        depth: i32,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> Score {
        if leaf.is_lost() {
            return lost_value::<G>(node, ply);
        }
        if depth <= 0 {
            return self.settled_value(node, leaf, alpha, beta, ply);
        }
        let static_score = leaf.score();
        if self.knobs.futility != 0 && beta - alpha == 1 && !is_decisive(beta) {
            let margin = self.knobs.futility_base + self.knobs.futility_margin * Score::from(depth - 1);
            let floor = static_score - self.margin(margin);
            if floor >= beta {
                return floor;
            }
        }
        if self.is_draw(node, ply) {
            return 0;
        }
        if depth == 1 {
            return self.frontier(node, static_score, alpha, beta, ply);
        }
        let sweep =
            Sweep { depth, alpha, beta, ply, static_score, best: loss_at(ply), best_move: Move(0), searched: 0 };
        self.interior(node, sweep)
    }

    /// The last ply before the horizon, where the table would cost more than it saves.
    #[inline(never)]
    fn frontier(&mut self, node: &G::Node, static_score: Score, alpha: Score, beta: Score, ply: usize) -> Score {
        if let Some(value) = self.refutation_by_killer(node, beta, ply) {
            return value;
        }
        let floor = alpha - self.margin(self.knobs.gain_margin);
        let (mut batch, has_skipped) = self.likely_children(node, static_score, floor, ply);
        let mut best = Best { value: if has_skipped { alpha.min(static_score) } else { loss_at(ply) }, index: 0 };
        let any_unsettled = batch.take_settled(0..batch.len, &mut best);
        if any_unsettled && best.value < beta {
            self.settle_children(&mut batch, &mut best, alpha, beta, ply);
        }
        if best.value > alpha && batch.len > 0 {
            self.remember(batch.moves[best.index], ply);
        }
        self.spare.push(batch);
        best.value
    }

    #[inline(never)]
    fn interior(&mut self, node: &G::Node, mut sweep: Sweep) -> Score {
        let Sweep { depth, alpha, beta, ply, .. } = sweep;
        let hash = G::hash(node);
        let known = if self.knobs.table != 0 { self.table.probe(hash, ply) } else { None };
        if let Some(entry) = known.filter(|entry| !sweep.is_principal() && entry.depth >= depth)
            && if entry.value >= beta { entry.is_lower_bound } else { entry.is_upper_bound }
        {
            return entry.value;
        }
        let hint = known.map(|entry| entry.best).filter(|&best| G::allows(node, best));
        let early = [hint, self.killer(node, ply).filter(|&killer| Some(killer) != hint)];

        self.repetitions.enter(hash);
        if !self.sweep_early_moves(node, early, &mut sweep) {
            self.sweep_other_moves(node, early, &mut sweep);
        }
        self.repetitions.leave();

        let value = sweep.best;
        if self.knobs.table != 0 && !self.counter.stopped {
            let best = if value > alpha { sweep.best_move } else { hint.unwrap_or(Move(0)) };
            let entry = TableEntry { value, best, depth, is_lower_bound: value > alpha, is_upper_bound: value < beta };
            self.table.store(hash, ply, entry);
        }
        value
    }

    /// Tries moves that need no list, and tells whether one ends the node.
    fn sweep_early_moves(&mut self, node: &G::Node, early: [Option<Move>; 2], sweep: &mut Sweep) -> bool {
        early.into_iter().flatten().any(|next| {
            let child = G::child(node, next);
            let leaf = self.leaf_of(&child, sweep.ply + 1);
            self.visit(&child, leaf, next, sweep)
        })
    }

    /// They go in the order of their static scores.
    fn sweep_other_moves(&mut self, node: &G::Node, early: [Option<Move>; 2], sweep: &mut Sweep) {
        let further_plies = Score::from(sweep.depth - 1);
        let margin = self.margin(self.knobs.gain_margin + self.knobs.gain_growth * further_plies);
        let floor = if sweep.is_principal() { -INFINITY } else { sweep.alpha - margin };
        let (mut batch, has_skipped) = self.likely_children(node, sweep.static_score, floor, sweep.ply);
        if has_skipped {
            sweep.best = sweep.best.max(sweep.alpha.min(sweep.static_score));
        }
        let count = batch.len;
        for (index, (rank, leaf)) in batch.ranks[..count].iter_mut().zip(&batch.leaves).enumerate() {
            *rank = pack(-leaf.score(), index);
        }
        let prunes = self.knobs.late_pruning != 0 && !sweep.is_principal();
        let enough = (self.knobs.late_base + self.knobs.late_moves * further_plies) as usize;
        for place in 0..count {
            if prunes && place >= enough && !is_decisive(sweep.best) {
                break;
            }
            let (_, index) = unpack(batch.ranks[..count].iter().copied().max().unwrap_or_default());
            batch.ranks[index] = Score::MIN;
            let next = batch.moves[index];
            if !early.contains(&Some(next)) && self.visit(&batch.nodes[index], batch.leaves[index], next, sweep) {
                break;
            }
        }
        self.spare.push(batch);
    }

    /// Searches one move, and tells whether that ends the node.
    fn visit(&mut self, child: &G::Node, leaf: Leaf, played: Move, sweep: &mut Sweep) -> bool {
        let value = self.search_move(child, leaf, sweep);
        sweep.searched += 1;
        if value > sweep.best {
            sweep.best = value;
            sweep.best_move = played;
        }
        let refutes = value >= sweep.beta;
        if refutes {
            self.remember(played, sweep.ply);
        }
        refutes || self.counter.stopped
    }
}
