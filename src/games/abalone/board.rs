//! A position in two words.

use super::geometry::{BOARD, CELLS, mirror_cells};
use crate::games::Side;

pub const LOSING_COUNT: u32 = 6;
pub const MAX_MARBLES: u32 = 14;

/// The mover's word, then the waiting side's. Each has a bit for every marble, and in its top
/// three bits the number of marbles that the side has lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(16))]
pub struct Board {
    pub mover: u64,
    pub waiter: u64,
}

pub fn word(marbles: u64, lost: u32) -> u64 {
    marbles | u64::from(lost) << CELLS
}

pub fn lost(word: u64) -> u32 {
    (word >> CELLS) as u32
}

impl Board {
    #[inline(always)]
    pub const fn swapped(self) -> Board {
        Board { mover: self.waiter, waiter: self.mover }
    }

    #[inline(always)]
    pub fn plus(self, other: Board) -> Board {
        Board { mover: self.mover.wrapping_add(other.mover), waiter: self.waiter.wrapping_add(other.waiter) }
    }

    pub const fn minus(self, other: Board) -> Board {
        Board { mover: self.mover.wrapping_sub(other.mover), waiter: self.waiter.wrapping_sub(other.waiter) }
    }

    pub fn mirrored(self, symmetry: usize) -> Board {
        let mirror = |side: u64| word(mirror_cells(side & BOARD, symmetry), lost(side));
        Board { mover: mirror(self.mover), waiter: mirror(self.waiter) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub board: Board,
    pub turn: Side,
}

impl Position {
    pub fn from_words([black, white]: [u64; 2], turn: Side) -> Position {
        let board = Board { mover: black, waiter: white };
        Position { board: if turn == Side::First { board } else { board.swapped() }, turn }
    }

    /// Black's word, then White's.
    pub fn words(&self) -> [u64; 2] {
        let board = if self.turn == Side::First { self.board } else { self.board.swapped() };
        [board.mover, board.waiter]
    }
}
