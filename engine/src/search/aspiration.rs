//! One depth at the root of the selective search.
//!
//! **aspiration.** A depth seldom changes the value much, so the search begins with a narrow window around
//! the last one. The principal line then cuts off nearly as often as the others do. If the value falls
//! outside, the window grows on that side, and the table makes the second try cheap.

use super::batch::NodeBatch;
use super::best::{Best, handicapped};
use super::selective::Sweep;
use super::{INFINITY, Searchable, Searcher, is_decisive};
use crate::eval::Score;
use crate::moves::Move;
use std::ops::Range;

/// Shallower values swing too much.
const FIRST_DEPTH: i32 = 4;
const GROWTH: Score = 3;

impl<G: Searchable> Searcher<G> {
    /// The best move at `depth`, or `last` if the search stops before it knows better.
    pub(super) fn selective_root(
        &mut self,
        batch: &NodeBatch<G::Node>,
        order: &mut [usize],
        depth: i32,
        mut last: Best,
    ) -> Best {
        let mut reach = self.margin(self.knobs.aspiration_window);
        let is_narrow = self.knobs.aspiration != 0 && depth >= FIRST_DEPTH;
        let mut window = if is_narrow { last.value - reach..last.value + reach } else { -INFINITY..INFINITY };
        loop {
            last.put_first(order);
            let found = self.sweep_root(batch, order, depth, &window, last.value);
            reach = (reach * GROWTH).min(INFINITY);
            match found {
                _ if self.counter.stopped => return found.unwrap_or(last),
                None => window.start = (window.start - reach).max(-INFINITY),
                Some(best) if best.value >= window.end => {
                    window.end = (best.value + reach).min(INFINITY);
                    last = best;
                }
                Some(best) => return best,
            }
        }
    }

    /// The best of the moves that were searched to the end, if any exceeds the window's start.
    fn sweep_root(
        &mut self,
        batch: &NodeBatch<G::Node>,
        order: &[usize],
        depth: i32,
        window: &Range<Score>,
        static_score: Score,
    ) -> Option<Best> {
        let mut best = Best { value: window.start, index: 0 };
        for (searched, &index) in order.iter().enumerate() {
            let handicap = self.handicaps[index];
            let alpha = best.threshold(index, handicap);
            let beta = window.end + if is_decisive(window.end) { 0 } else { handicap };
            let sweep = Sweep { depth, alpha, beta, ply: 0, static_score, best: alpha, best_move: Move(0), searched };
            let value = self.search_move(&batch.nodes[index], batch.leaves[index], &sweep);
            if self.counter.stopped {
                break;
            }
            if value > alpha {
                best = Best { value: handicapped(value, handicap), index };
            }
            if value >= beta {
                break;
            }
        }
        (best.value > window.start).then_some(best)
    }
}
