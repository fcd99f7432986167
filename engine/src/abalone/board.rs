//! A position in two words.

use crate::game::Side;
use crate::hex::cell::{CELLS, Cell, CellSet};
use crate::hex::geometry::mirror_cells;

pub use crate::hex::{LOSING_COUNT, MAX_MARBLES};
pub use crate::lanes::Words;

pub const USUAL_MARBLES: u32 = 14;

/// A side's word has a bit for every marble, and in its top three bits the marbles that it has lost.
pub const fn word(marbles: CellSet, lost: u32) -> u64 {
    marbles.bits() | (lost as u64) << CELLS
}

pub fn lost(word: u64) -> u32 {
    (word >> CELLS) as u32
}

/// The marbles and losses of the mover and of the waiting side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
