//! The stride: what one move is worth in this position, to this evaluation. The selective search's
//! margins are shares of it, so that they suit weights of any size.

use super::{Searchable, Searcher};
use crate::eval::{POINT, Score};

const LEAST_STRIDE: Score = 10 * POINT;
const MOST_STRIDE: Score = 100_000 * POINT;

/// One position's spread is noisy, so the stride is a mean over about so many moves of the game.
const SMOOTHING: Score = 5;

impl<G: Searchable> Searcher<G> {
    /// Takes in the spread of the root moves' static scores, without the tenth at each end.
    pub(super) fn measure_stride(&mut self, root: &G::Node) {
        let mut batch = self.expand(root);
        let count = batch.len;
        self.score(&mut batch, 0, count, 1);
        let leaves = &mut batch.leaves[..count];
        leaves.sort_unstable_by_key(|leaf| leaf.score());
        let spread = leaves.get(count / 10).map_or(0, |low| leaves[count - 1 - count / 10].score() - low.score());
        let spread = spread.clamp(LEAST_STRIDE, MOST_STRIDE);
        self.stride = if self.stride == 0 { spread } else { self.stride + (spread - self.stride) / SMOOTHING };
        self.spare.push(batch);
    }

    pub(super) fn strides(&self, hundredths: i64) -> Score {
        self.stride * hundredths / 100
    }
}
