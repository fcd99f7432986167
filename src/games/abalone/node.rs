//! A board as the search keeps it, with the sums over its marbles that a move changes by a constant.

use super::board::Board;
use super::geometry::{BOARD, CELLS, COORDINATES, CORNERS, ring};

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

/// Each part has the mover's word, then the waiting side's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub board: Board,
    /// Four bits for each cut across the first two axes: the marbles behind it.
    pub cuts: Board,
    pub tallies: Board,
}

/// What a marble on each cell adds to its side's `cuts` and `tallies`.
const SHARES: [(u64, u64); CELLS] = {
    /// A one for each of an axis's eight cuts that the line is behind.
    const fn behind(line: i32) -> u64 {
        0x1111_1111 << (4 * line) & 0xffff_ffff
    }
    let mut table = [(0, 0); CELLS];
    let mut cell = 0;
    while cell < CELLS {
        let ((row, diagonal), ring) = (COORDINATES[cell], ring(cell) as u64);
        table[cell].0 = behind(row) | behind(8 - diagonal) << 32;
        table[cell].1 = behind(4 - row + diagonal) << THIRD_AXIS
            | 1 << MARBLES.shift
            | ((ring == 3) as u64) << ON_RING_3.shift
            | ((ring == 4) as u64) << ON_RING_4.shift
            | (CORNERS >> cell & 1) << ON_CORNERS.shift
            | (4 - ring) << CENTRALITY.shift;
        cell += 1;
    }
    table
};

const fn census(side: u64) -> (u64, u64) {
    let (mut marbles, mut sums) = (side & BOARD, (0, 0));
    while marbles != 0 {
        let share = SHARES[marbles.trailing_zeros() as usize];
        sums = (sums.0 + share.0, sums.1 + share.1);
        marbles &= marbles - 1;
    }
    sums
}

impl Node {
    pub const EMPTY: Node = Node::of(Board { mover: 0, waiter: 0 });

    pub const fn of(board: Board) -> Node {
        let (mover, waiter) = (census(board.mover), census(board.waiter));
        Node {
            board,
            cuts: Board { mover: mover.0, waiter: waiter.0 },
            tallies: Board { mover: mover.1, waiter: waiter.1 },
        }
    }

    #[inline(always)]
    pub const fn swapped(&self) -> Node {
        Node { board: self.board.swapped(), cuts: self.cuts.swapped(), tallies: self.tallies.swapped() }
    }

    #[inline(always)]
    pub fn plus(&self, other: &Node) -> Node {
        Node {
            board: self.board.plus(other.board),
            cuts: self.cuts.plus(other.cuts),
            tallies: self.tallies.plus(other.tallies),
        }
    }

    pub const fn minus(&self, other: &Node) -> Node {
        Node {
            board: self.board.minus(other.board),
            cuts: self.cuts.minus(other.cuts),
            tallies: self.tallies.minus(other.tallies),
        }
    }
}
