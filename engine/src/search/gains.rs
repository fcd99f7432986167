//! The learned move order, under the switch `learned_order`.
//!
//! Scoring a node's children is most of the work, and most of them are poor. Positions in one tree differ
//! by a few moves, so a quiet move adds about as much to the static score in one of them as it did in the
//! last. The search learns that *gain* for each move as it goes, and neither makes nor scores a child
//! whose gain would leave it short.

use super::batch::NodeBatch;
use super::picks::Picks;
use super::{Searchable, Searcher, is_decisive};
use crate::eval::Score;
use crate::moves::Move;

/// A move that wins or loses a piece must not hide for long what it usually gains.
const MOST_SPREADS: Score = 4;

/// For each side and move, a running mean in which the last gain counts half.
pub(super) struct Gains([Vec<i32>; 2]);

impl Gains {
    pub fn new(moves: usize) -> Gains {
        Gains([vec![0; moves], vec![0; moves]])
    }

    pub fn clear(&mut self) {
        for side in &mut self.0 {
            side.fill(0);
        }
    }
}

impl<G: Searchable> Searcher<G> {
    /// The scored children whose moves may raise `static_score` above `floor`, and whether any was left out.
    pub(super) fn likely_children(
        &mut self,
        node: &G::Node,
        static_score: Score,
        floor: Score,
        ply: usize,
    ) -> (Box<NodeBatch<G::Node>>, bool) {
        let mut batch = self.batch();
        let parent = node.clone();
        G::moves(&parent, &mut batch.moves);
        let all = batch.moves.len;
        let needed =
            if self.knobs.learned_order != 0 && !is_decisive(floor) { floor - static_score } else { Score::MIN };
        let gains = &self.gains.0[ply % 2];
        let slots = &mut batch.moves.slots[..all];
        let is_likely = |&next: &Move| (Score::from(gains[usize::from(next.0)]) > needed) | G::is_sharp(&parent, next);
        let mut kept = 0;
        Picks::of(slots, is_likely).each(|index| {
            slots[kept] = slots[index];
            kept += 1;
        });
        batch.moves.len = kept;
        batch.len = kept;
        G::children(&parent, &batch.moves, &mut batch.nodes);
        self.score(&mut batch, 0, kept, ply + 1);
        self.learn_gains(&batch, static_score, ply);
        (batch, kept < all)
    }

    #[inline(always)]
    fn learn_gains(&mut self, batch: &NodeBatch<G::Node>, static_score: Score, ply: usize) {
        let most = MOST_SPREADS * self.spread;
        let gains = &mut self.gains.0[ply % 2];
        for (next, leaf) in batch.moves.iter().zip(&batch.leaves) {
            let gain = (-leaf.score() - static_score).max(-most).min(most) as i32;
            let mean = &mut gains[usize::from(next.0)];
            *mean = (*mean + gain) >> 1;
        }
    }
}
