//! A board as the search keeps it, with the sums over its marbles that a move changes by a constant.

use super::board::{Board, Words};
use crate::hex::cell::{CELLS, Cell, CellSet};
use crate::hex::geometry::CORNERS;

/// A sum in a side's `tallies`. It has one spare bit, so that it can hold a difference.
#[derive(Clone, Copy)]
pub struct Field {
    pub shift: u32,
    pub bits: u32,
}

pub const MARBLES: Field = Field { shift: 0, bits: 5 };
pub const ON_RING_3: Field = Field { shift: 5, bits: 5 };
pub const ON_RING_4: Field = Field { shift: 10, bits: 5 };
pub const ON_CORNERS: Field = Field { shift: 15, bits: 5 };
/// The sum of 4 − ring.
pub const CENTRALITY: Field = Field { shift: 20, bits: 7 };

/// The spare bit of each field, which keeps a subtraction from borrowing from the next.
pub const HALVES: u64 = 1 << 4 | 1 << 9 | 1 << 14 | 1 << 19 | 1 << 26;

/// Where the third axis's cuts begin in `tallies`.
pub const THIRD_AXIS: u32 = 32;

/// Each marble is behind this many of the 24 straight cuts between lines.
pub const CUTS_PER_MARBLE: i64 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub board: Board,
    /// Four bits for each cut across the first two axes: the marbles behind it.
    pub cuts: Words,
    pub tallies: Words,
}

/// One side's `cuts` and `tallies`.
#[derive(Clone, Copy)]
struct Sums {
    cuts: u64,
    tallies: u64,
}

/// What a marble on each cell adds to its side's sums.
const SHARES: [Sums; CELLS] = {
    /// A one for each of an axis's eight cuts that the line is behind.
    const fn behind(line: i32) -> u64 {
        0x1111_1111 << (4 * line) & 0xffff_ffff
    }
    let mut table = [Sums { cuts: 0, tallies: 0 }; CELLS];
    let mut index = 0;
    while index < CELLS {
        let cell = Cell::from_index(index);
        let (row, diagonal) = cell.coordinates();
        let ring = cell.ring() as u64;
        table[index].cuts = behind(row) | behind(8 - diagonal) << 32;
        table[index].tallies = behind(4 - row + diagonal) << THIRD_AXIS
            | 1 << MARBLES.shift
            | ((ring == 3) as u64) << ON_RING_3.shift
            | ((ring == 4) as u64) << ON_RING_4.shift
            | (CORNERS.contains(cell) as u64) << ON_CORNERS.shift
            | (4 - ring) << CENTRALITY.shift;
        index += 1;
    }
    table
};

const fn sums_over(marbles: CellSet) -> Sums {
    let mut rest = marbles.bits();
    let mut sums = Sums { cuts: 0, tallies: 0 };
    while rest != 0 {
        let share = SHARES[rest.trailing_zeros() as usize];
        sums.cuts += share.cuts;
        sums.tallies += share.tallies;
        rest &= rest - 1;
    }
    sums
}

impl Node {
    pub const EMPTY: Node = Node::of(Board::new(0, 0));

    pub const fn of(board: Board) -> Node {
        let mover = sums_over(board.own());
        let waiter = sums_over(board.enemy());
        Node {
            board,
            cuts: Words { mover: mover.cuts, waiter: waiter.cuts },
            tallies: Words { mover: mover.tallies, waiter: waiter.tallies },
        }
    }

    #[inline(always)]
    pub const fn swapped(&self) -> Node {
        Node { board: self.board.swapped(), cuts: self.cuts.swapped(), tallies: self.tallies.swapped() }
    }

    #[inline(always)]
    pub fn plus(&self, other: &Node) -> Node {
        Node {
            board: Board(self.board.0.plus(other.board.0)),
            cuts: self.cuts.plus(other.cuts),
            tallies: self.tallies.plus(other.tallies),
        }
    }

    pub const fn minus(&self, other: &Node) -> Node {
        Node {
            board: Board(self.board.0.minus(other.board.0)),
            cuts: self.cuts.minus(other.cuts),
            tallies: self.tallies.minus(other.tallies),
        }
    }
}
