//! Principal variation search with a transposition table, reductions and pruning.
//!
//! Each heuristic has a switch, and a reason to work:
//!
//! - **table.** Moves commute, so one position is reached in many ways, and each depth visits the last
//!   one's positions again. A stored value ends the search there; a stored move is tried first.
//! - **pvs.** With good ordering the first move is usually best. Proving that another is no better
//!   takes a window of zero width, which cuts far more. Only a surprise is searched again in full.
//! - **history.** A move that has often refuted is likely good here too, for reasons that the static
//!   score does not see. Its count decays as it grows, so recent results weigh most.
//! - **reductions.** The later a move comes in the order, the less likely it is best, so it gets a
//!   shallower search first. The effort saved buys depth for the likely moves.
//! - **futility.** Having the move is hardly ever a harm. If a side would stand well enough even after
//!   passing and losing what hangs, by a margin for the depth left, its best move will do too.
//! - **late_pruning.** Off the principal line only a refutation is wanted. If the first few moves
//!   for each ply of depth have none, the many quiet ones behind them almost never do.

use super::table::TableEntry;
use super::{INFINITY, Searchable, Searcher, is_decisive, loss_at};
use crate::eval::{POINT, Score};
use crate::moves::{BATCH, Move};
use std::sync::LazyLock;

const HISTORY_LIMIT: i32 = 1 << 14;
const FUTILITY_DEPTH: i32 = 6;
const LEAST_STRIDE: Score = 10 * POINT;
const MOST_STRIDE: Score = 100_000 * POINT;

/// Natural logarithms times 256, from `libm` so that they are the same on every system.
static LOGARITHMS: LazyLock<[i64; BATCH]> =
    LazyLock::new(|| std::array::from_fn(|n| (256.0 * libm::log(n.max(1) as f64)) as i64));

/// One node's progress through its moves.
struct Sweep {
    depth: i32,
    alpha: Score,
    beta: Score,
    ply: usize,
    best: Score,
    best_move: Move,
    searched: usize,
}

impl<G: Searchable> Searcher<G> {
    /// Sets the stride: the spread of the root moves' static scores, without the tenth at each end.
    pub(super) fn measure_stride(&mut self, root: &G::Node) {
        let mut batch = self.expand(root);
        let count = batch.len;
        self.score(&mut batch, 0, count, 1);
        let leaves = &mut batch.leaves[..count];
        leaves.sort_unstable_by_key(|leaf| leaf.score());
        let spread = leaves.get(count / 10).map_or(0, |low| leaves[count - 1 - count / 10].score() - low.score());
        self.stride = spread.clamp(LEAST_STRIDE, MOST_STRIDE);
        self.spare.push(batch);
    }

    fn strides(&self, hundredths: i64) -> Score {
        self.stride * hundredths / 100
    }

    pub(super) fn selective(&mut self, node: &G::Node, depth: i32, alpha: Score, beta: Score, ply: usize) -> Score {
        let is_principal = beta - alpha > 1;
        let hash = G::hash(node);
        let known = if self.knobs.table != 0 { self.table.probe(hash, ply) } else { None };
        if let Some(entry) = known.filter(|entry| !is_principal && entry.depth >= depth)
            && if entry.value >= beta { entry.is_lower_bound } else { entry.is_upper_bound }
        {
            return entry.value;
        }
        if !is_principal
            && !is_decisive(beta)
            && let Some(value) = self.prune(node, depth, beta, ply)
        {
            return value;
        }
        let hint = known.map(|entry| entry.best).filter(|&best| G::allows(node, best));
        let (value, best) = if depth == 2 {
            if let Some(hint) = hint {
                self.remember(hint, ply);
            }
            (self.two_ply(node, alpha, beta, ply), self.killers[ply][0])
        } else {
            let mut sweep = Sweep { depth, alpha, beta, ply, best: loss_at(ply), best_move: Move(0), searched: 0 };
            self.sweep(node, hint, &mut sweep);
            (sweep.best, sweep.best_move)
        };
        if self.knobs.table != 0 && !self.counter.stopped {
            let best = if value > alpha { best } else { hint.unwrap_or(Move(0)) };
            let entry = TableEntry { value, best, depth, is_lower_bound: value > alpha, is_upper_bound: value < beta };
            self.table.store(hash, ply, entry);
        }
        value
    }

    /// A value of at least `beta`, if the node looks too good to need a search.
    fn prune(&mut self, node: &G::Node, depth: i32, beta: Score, ply: usize) -> Option<Score> {
        if self.knobs.futility == 0 || depth > FUTILITY_DEPTH {
            return None;
        }
        let margin = self.strides(self.knobs.futility_margin * Score::from(depth - 2));
        // The score if the other side moved now, and took what it could. Some games can give only the static score.
        let idle = match G::pass(node) {
            Some(passed) => -self.quiescence(&passed, -INFINITY, 1 - beta - margin, ply + 1),
            None => self.quiescence(node, beta + margin - 1, INFINITY, ply),
        };
        Some(idle - margin).filter(|&value| value >= beta)
    }

    fn sweep(&mut self, node: &G::Node, hint: Option<Move>, sweep: &mut Sweep) {
        let killer = self.killer(node, sweep.ply).filter(|&killer| Some(killer) != hint);
        for early in [hint, killer].into_iter().flatten() {
            if self.visit(&G::child(node, early), early, sweep) {
                return;
            }
        }
        let mut batch = self.expand(node);
        let count = batch.len;
        self.score(&mut batch, 0, count, sweep.ply + 1);
        let reach = self.knobs.history * self.strides(self.knobs.history_weight);
        for index in 0..count {
            let history = Score::from(*self.history_of(batch.moves[index], sweep.ply));
            batch.estimates[index] = history * reach / Score::from(HISTORY_LIMIT) - batch.leaves[index].score();
        }
        let prunes = self.knobs.late_pruning != 0 && sweep.beta - sweep.alpha == 1;
        let enough = if prunes { self.knobs.late_moves as usize * sweep.depth as usize } else { count };
        for place in 0..count {
            if place >= enough && !is_decisive(sweep.best) {
                break;
            }
            let index = batch.take_best();
            let next = batch.moves[index];
            if ![hint, killer].contains(&Some(next)) && self.visit(&batch.nodes[index], next, sweep) {
                break;
            }
        }
        self.spare.push(batch);
    }

    /// Searches one move, and tells whether that ends the node.
    fn visit(&mut self, child: &G::Node, played: Move, sweep: &mut Sweep) -> bool {
        let floor = sweep.alpha.max(sweep.best);
        let value = self.search_move(child, sweep.depth, sweep.searched, floor, sweep.beta, sweep.ply);
        sweep.searched += 1;
        if value > sweep.best {
            sweep.best = value;
            sweep.best_move = played;
        }
        let refutes = value >= sweep.beta;
        if refutes {
            self.remember(played, sweep.ply);
        }
        let change = sweep.depth * sweep.depth * if refutes { 64 } else { -8 };
        let change = change.clamp(-HISTORY_LIMIT / 4, HISTORY_LIMIT / 4);
        let history = self.history_of(played, sweep.ply);
        *history += change - *history * change.abs() / HISTORY_LIMIT;
        refutes || self.counter.stopped
    }

    fn history_of(&mut self, played: Move, ply: usize) -> &mut i32 {
        &mut self.history[usize::from(played.0) * 2 + ply % 2]
    }

    /// The value of the move that is `place`th in its node's order. Later moves get a cheaper
    /// search first, and the full one only if they look better than `alpha`.
    pub(super) fn search_move(
        &mut self,
        child: &G::Node,
        depth: i32,
        place: usize,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> Score {
        if place > 0 {
            let scout = if self.knobs.pvs != 0 { alpha + 1 } else { beta };
            let growth = (self.knobs.reduction_scale * LOGARITHMS[depth as usize] * LOGARITHMS[place]) >> 16;
            let reduction = (self.knobs.reductions * growth / 100) as i32;
            let reduced = (depth - 1 - reduction).max(1);
            for (depth, is_cheaper) in [(reduced, reduced < depth - 1), (depth - 1, scout < beta)] {
                if is_cheaper {
                    let value = -self.search(child, depth, -scout, -alpha, ply + 1);
                    if value <= alpha {
                        return value;
                    }
                }
            }
        }
        -self.search(child, depth - 1, -beta, -alpha, ply + 1)
    }
}
