//! The spread of the root moves' static scores, which is about what one move is worth to this evaluation.
//! The selective search's margins are shares of it, so that they suit weights of any size.

use super::{Searchable, Searcher};
use crate::eval::{POINT, Score};

const LEAST_SPREAD: Score = 10 * POINT;
const MOST_SPREAD: Score = 100_000 * POINT;

/// One position's spread is noisy, so the search keeps a mean over about so many moves of the game.
const SMOOTHING: Score = 5;

impl<G: Searchable> Searcher<G> {
    /// Takes in the spread of the root moves' static scores, without the tenth at each end.
    pub(super) fn measure_spread(&mut self, root: &G::Node) {
        let mut batch = self.expand(root);
        let count = batch.len;
        self.score(&mut batch, 0, count, 1);
        let leaves = &mut batch.leaves[..count];
        leaves.sort_unstable_by_key(|leaf| leaf.score());
        let spread = leaves.get(count / 10).map_or(0, |low| leaves[count - 1 - count / 10].score() - low.score());
        let spread = spread.clamp(LEAST_SPREAD, MOST_SPREAD);
        self.spread = if self.spread == 0 { spread } else { self.spread + (spread - self.spread) / SMOOTHING };
        self.spare.push(batch);
    }

    pub(super) fn margin(&self, hundredths: i64) -> Score {
        self.spread * hundredths / 100
    }
}
