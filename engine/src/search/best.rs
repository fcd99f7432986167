//! The best move so far, and how the root weighs a move that repeats a position.

use super::{INFINITY, is_decisive};
use crate::eval::Score;

/// The best child so far. At the root, ties go to the move generated first.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub value: Score,
    pub index: usize,
}

impl Best {
    pub const NONE: Best = Best { value: -INFINITY, index: 0 };

    /// The value, before its handicap, that a root move must exceed.
    pub fn threshold(&self, index: usize, handicap: Score) -> Score {
        self.value + if is_decisive(self.value) { 0 } else { handicap } - Score::from(index < self.index)
    }

    /// Moves it to the front of the root's order. The others keep theirs.
    pub fn put_first(&self, order: &mut [usize]) {
        let place = order.iter().position(|&index| index == self.index).unwrap_or(0);
        order[..=place].rotate_right(1);
    }
}

pub(super) fn handicapped(value: Score, handicap: Score) -> Score {
    if is_decisive(value) { value } else { value - handicap }
}
