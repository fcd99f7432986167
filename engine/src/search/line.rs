//! The moves that a search expects after its best one.

use super::{Algorithm, Bounds, Choice, INFINITY, MAX_DEPTH, Searchable, Searcher};
use crate::moves::Move;

/// A search this deep takes next to no time.
pub(super) const SHORT_REACH: u32 = 2;

impl<G: Searchable> Searcher<G> {
    /// It leaves no trace, since the plain search changes only the killers.
    pub fn expected_line(&mut self, root: &G::Node, choice: &Choice, bounds: &Bounds) -> Vec<Move> {
        let killers = self.killers;
        let is_exact = self.algorithm == Algorithm::Plain && !bounds.is_timed;
        self.counter.start(&Bounds::default());
        let line = self.principal_line(root, choice.best, choice.depth, if is_exact { MAX_DEPTH } else { SHORT_REACH });
        self.killers = killers;
        line
    }

    /// Follows the table as far as it knows, and searches for the rest, at most `reach` plies deep.
    pub(super) fn principal_line(&mut self, root: &G::Node, first: Move, depth: u32, reach: u32) -> Vec<Move> {
        let mut line = vec![first];
        let mut node = G::child(root, first);
        for ply in 1..depth as usize {
            if G::is_over(&node) || self.is_draw(&node, ply) {
                break;
            }
            let known = self.table.probe(G::hash(&node), ply).filter(|entry| entry.is_lower_bound);
            let next = known.map(|entry| entry.best).filter(|&best| G::allows(&node, best)).unwrap_or_else(|| {
                let left = (depth - ply as u32).min(reach) as i32;
                self.plain(&node, left, -INFINITY, INFINITY, ply);
                self.killers[ply][0]
            });
            if !G::allows(&node, next) {
                break;
            }
            line.push(next);
            self.repetitions.enter(G::hash(&node));
            node = G::child(&node, next);
        }
        for _ in 1..line.len() {
            self.repetitions.leave();
        }
        line
    }
}
