//! Alpha-beta that prunes nothing else, and so returns the exact minimax value.

use super::{Searchable, Searcher, end_value, loss_at};
use crate::eval::Score;

impl<G: Searchable> Searcher<G> {
    pub(super) fn plain(&mut self, node: &G::Node, depth: i32, alpha: Score, beta: Score, ply: usize) -> Score {
        if G::is_over(node) {
            return end_value::<G>(node, ply);
        }
        if self.is_draw(node, ply) {
            return 0;
        }
        match depth {
            ..=0 => self.quiescence(node, alpha, beta, ply),
            1 => self.one_ply_after_killer(node, alpha, beta, ply),
            _ => {
                self.repetitions.enter(G::hash(node));
                let value = match depth {
                    2 => self.two_ply(node, alpha, beta, ply),
                    _ => self.alpha_beta(node, depth, alpha, beta, ply),
                };
                self.repetitions.leave();
                value
            }
        }
    }

    fn alpha_beta(&mut self, node: &G::Node, depth: i32, alpha: Score, beta: Score, ply: usize) -> Score {
        let mut best = loss_at(ply);
        let killer = self.killers[ply][0];
        if G::allows(node, killer) {
            best = -self.plain(&G::child(node, killer), depth - 1, -beta, -alpha, ply + 1);
            if best >= beta {
                return best;
            }
        }
        let mut batch = self.expand(node);
        let count = batch.len;
        self.score(&mut batch, 0, count, ply + 1);
        for (value, leaf) in batch.estimates[..count].iter_mut().zip(&batch.leaves) {
            *value = -leaf.score();
        }
        for _ in 0..count {
            let index = batch.take_best();
            if batch.moves[index] == killer {
                continue;
            }
            let value = -self.plain(&batch.nodes[index], depth - 1, -beta, -alpha.max(best), ply + 1);
            if value > alpha.max(best) {
                self.remember(batch.moves[index], ply);
            }
            best = best.max(value);
            if best >= beta || self.counter.stopped {
                break;
            }
        }
        self.spare.push(batch);
        best
    }
}
