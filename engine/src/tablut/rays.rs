//! How far a piece can slide. The camps and the castle bar its way by where it starts, so that is a table.

use super::squares::{BOARD, CAMPS, CASTLE, COLUMN, ROW, SQUARES, STRIDE, Squares, by_square, each, shift};

/// What a step in each direction adds to a square's number.
pub const STEPS: [i16; 4] = [1, STRIDE as i16, -1, -(STRIDE as i16)];

/// The squares that a piece may use on an empty board. A pawn in a camp may use the rest of that camp.
const fn ray(from: usize, direction: usize) -> Squares {
    let mut squares = 0;
    let mut at: Squares = 1 << from;
    while at != 0 {
        let barred = if at & CAMPS != 0 { CASTLE } else { CASTLE | CAMPS };
        at = shift(at, direction) & BOARD & !barred;
        squares |= at;
    }
    squares
}

pub static RAYS: [[Squares; 4]; SQUARES] =
    by_square!([0; 4], |from| [ray(from, 0), ray(from, 1), ray(from, 2), ray(from, 3)]);

static LENGTHS: [[u8; 4]; SQUARES] = by_square!([0; 4], |from| {
    let [right, down, left, up] = RAYS[from];
    [right.count_ones() as u8, down.count_ones() as u8, left.count_ones() as u8, up.count_ones() as u8]
});

/// The steps that a piece can take before it meets one of `occupied`.
#[inline(always)]
pub fn free_steps(from: usize, direction: usize, occupied: Squares) -> usize {
    let blockers = RAYS[from][direction] & occupied;
    // Without a blocker, these reach past the board's edge.
    let gap = match direction {
        0 | 1 => blockers.trailing_zeros() - 1 - from as u32,
        _ => from as u32 - (Squares::BITS - blockers.leading_zeros()),
    };
    let steps = gap as u8 / STEPS[direction % 2] as u8;
    steps.min(LENGTHS[from][direction]).into()
}

/// Whether a piece can slide from one square to another.
#[inline(always)]
pub fn is_clear(from: usize, to: usize, occupied: Squares) -> bool {
    let direction = 2 * usize::from(to < from) + usize::from(from.abs_diff(to) >= STRIDE);
    let ray = RAYS[from][direction];
    let path = ray & !RAYS[to][direction];
    (ray >> to & 1 != 0) & (path & occupied == 0)
}

/// The first of `pieces` in a direction from a square that they do not hold, whatever lies between.
#[inline(always)]
pub fn nearest(from: usize, direction: usize, pieces: Squares) -> Option<usize> {
    let line = if direction.is_multiple_of(2) { ROW << (from - from % STRIDE) } else { COLUMN << (from % STRIDE) };
    let before: Squares = (1 << from) - 1;
    match direction % 4 {
        0 | 1 => each(pieces & line & !before).next(),
        _ => (pieces & line & before).checked_ilog2().map(|square| square as usize),
    }
}
