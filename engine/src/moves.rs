//! Moves, and the lists in which the search keeps them.

use serde::{Deserialize, Serialize};

/// A move, as a number that its game chooses. Runs store these numbers, so give them by the move's
/// geometry, and not by the order in which moves are listed.
///
/// ```
/// # use pentalab_engine::moves::Move;
/// let [from, to] = [12, 28];
/// assert_eq!(Move(64 * from + to).0 % 64, to);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Move(pub u16);

/// Room for the moves of any position, and for the `SLACK`.
pub const BATCH: usize = 288;

/// How far vector code may read and write past the last node that it scores.
pub const SLACK: usize = 8;

/// The most legal moves that a position may have.
pub const MOST_MOVES: usize = BATCH - SLACK;

#[derive(Clone)]
pub struct MoveList {
    pub(crate) slots: [Move; BATCH],
    pub(crate) len: usize,
}

impl Default for MoveList {
    fn default() -> MoveList {
        MoveList { slots: [Move(0); BATCH], len: 0 }
    }
}

impl MoveList {
    pub(crate) fn push(&mut self, next: Move) {
        self.slots[self.len] = next;
        self.len += 1;
    }

    pub fn remove(&mut self, index: usize) -> Move {
        self.slots[index..self.len].rotate_left(1);
        self.len -= 1;
        self.slots[self.len]
    }
}

impl std::ops::Deref for MoveList {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.slots[..self.len]
    }
}
