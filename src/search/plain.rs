//! Alpha-beta that prunes nothing else, and so returns the exact minimax value.

use super::{Searcher, loss_at};
use crate::games::{Score, Searchable};

impl<G: Searchable> Searcher<G> {
    pub(super) fn plain(&mut self, node: &G::Node, depth: i32, alpha: Score, beta: Score, ply: usize) -> Score {
        let mut best = loss_at(ply);
        let killer = self.killers[ply][0];
        if G::allows(node, killer) {
            best = -self.search(&G::child(node, killer), depth - 1, -beta, -alpha, ply + 1);
            if best >= beta {
                return best;
            }
        }
        let mut frame = self.expand(node);
        let count = frame.len;
        self.score(&mut frame, 0, count, ply + 1);
        for (value, leaf) in frame.values[..count].iter_mut().zip(&frame.leaves) {
            *value = -leaf.score();
        }
        for _ in 0..count {
            let index = frame.take_best();
            if frame.moves[index] == killer {
                continue;
            }
            let value = -self.search(&frame.nodes[index], depth - 1, -beta, -alpha.max(best), ply + 1);
            if value > alpha.max(best) {
                self.remember(frame.moves[index], ply);
            }
            best = best.max(value);
            if best >= beta || self.budget.stopped {
                break;
            }
        }
        self.spare.push(frame);
        best
    }
}
