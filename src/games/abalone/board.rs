//! A position in two words.

use super::cell::{CELLS, Cell, CellSet};
use super::geometry::mirror_cells;
use crate::games::Side;

pub const LOSING_COUNT: u32 = 6;
pub const USUAL_MARBLES: u32 = 14;
/// Of a side on the board. A node counts them in four bits.
pub const MAX_MARBLES: u32 = 15;

/// A word for each side, laid out so that vector code loads both at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(16))]
pub struct Words {
    pub mover: u64,
    pub waiter: u64,
}

impl Words {
    #[inline(always)]
    pub const fn swapped(self) -> Words {
        Words { mover: self.waiter, waiter: self.mover }
    }

    #[inline(always)]
    pub fn plus(self, other: Words) -> Words {
        Words { mover: self.mover.wrapping_add(other.mover), waiter: self.waiter.wrapping_add(other.waiter) }
    }

    pub const fn minus(self, other: Words) -> Words {
        Words { mover: self.mover.wrapping_sub(other.mover), waiter: self.waiter.wrapping_sub(other.waiter) }
    }
}

/// A side's word has a bit for every marble, and in its top three bits the marbles that it has lost.
pub const fn word(marbles: CellSet, lost: u32) -> u64 {
    marbles.bits() | (lost as u64) << CELLS
}

pub fn lost(word: u64) -> u32 {
    (word >> CELLS) as u32
}

/// The marbles and losses of the mover and of the waiting side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board(pub Words);

impl Board {
    pub const fn new(mover: u64, waiter: u64) -> Board {
        Board(Words { mover, waiter })
    }

    #[inline(always)]
    pub const fn own(&self) -> CellSet {
        CellSet::from_word(self.0.mover)
    }

    #[inline(always)]
    pub const fn enemy(&self) -> CellSet {
        CellSet::from_word(self.0.waiter)
    }

    /// The marbles that the mover has lost.
    #[inline(always)]
    pub fn lost(&self) -> u32 {
        lost(self.0.mover)
    }

    /// The marbles that the mover has ejected.
    pub fn made(&self) -> u32 {
        lost(self.0.waiter)
    }

    #[inline(always)]
    pub const fn swapped(self) -> Board {
        Board(self.0.swapped())
    }

    pub fn mirrored(self, symmetry: usize) -> Board {
        Board::new(
            word(mirror_cells(self.own(), symmetry), self.lost()),
            word(mirror_cells(self.enemy(), symmetry), self.made()),
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub board: Board,
    pub turn: Side,
}

impl Position {
    pub fn from_words([black, white]: [u64; 2], turn: Side) -> Position {
        let board = Board::new(black, white);
        Position { board: if turn == Side::First { board } else { board.swapped() }, turn }
    }

    /// With that cell empty, and no marble counted as lost for it.
    pub fn without(&self, cell: Cell) -> Position {
        let kept = !CellSet::EMPTY.with(cell).bits();
        Position { board: Board::new(self.board.0.mover & kept, self.board.0.waiter & kept), ..*self }
    }

    /// Black's word, then White's.
    pub fn words(&self) -> [u64; 2] {
        let board = if self.turn == Side::First { self.board } else { self.board.swapped() };
        [board.0.mover, board.0.waiter]
    }
}
