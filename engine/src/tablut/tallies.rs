//! The counts of pawns that the terms need, in one word that each move changes by a constant.

use super::squares::{CAMPS, CASTLE, ROW, SQUARES, STRIDE, Squares, beside, by_square, drawn, each, mirror};

/// Four counts of four bits each: black pawns in each corner zone, white pawns on each arm of the
/// central cross, and black pawns in each line through the end of an arm.
pub const ZONE_COUNTS: u32 = 0;
pub const ARM_COUNTS: u32 = 16;
pub const LINE_COUNTS: u32 = 32;
/// Five bits, and four.
pub const BLACK_COUNT: u32 = 48;
pub const WHITE_COUNT: u32 = 53;
/// The top seven bits, which wrap: camps and the castle beside black pawns, less those beside white ones.
pub const NEAR_OBSTACLES: u32 = 57;

const ZONE_OF_A1: Squares = drawn(".zz....../zzz....../zz", b'z');

/// In the order of the symmetries: a1, i1, a9, i9.
const ZONES: [Squares; 4] = [ZONE_OF_A1, mirror(ZONE_OF_A1, 1), mirror(ZONE_OF_A1, 2), mirror(ZONE_OF_A1, 3)];
/// Top, bottom, left and right.
const ARMS: [Squares; 4] = on_each_side(1 << (2 * STRIDE + 4) | 1 << (3 * STRIDE + 4));
const LINES: [Squares; 4] = on_each_side(ROW << (2 * STRIDE));

const fn on_each_side(top: Squares) -> [Squares; 4] {
    [top, mirror(top, 2), mirror(top, 4), mirror(top, 6)]
}

/// A one in the count of each of four regions that holds the square.
const fn ones(regions: [Squares; 4], square: usize) -> u64 {
    let [a, b, c, d] = regions;
    ((a >> square & 1) | (b >> square & 1) << 4 | (c >> square & 1) << 8 | (d >> square & 1) << 12) as u64
}

const fn obstacles_beside(square: usize) -> u64 {
    (beside(1 << square & !CAMPS) & (CAMPS | CASTLE)).count_ones() as u64
}

/// What a pawn on each square adds to the tallies.
pub static BLACK_SHARES: [u64; SQUARES] = by_square!(0, |square| {
    ones(ZONES, square) << ZONE_COUNTS
        | ones(LINES, square) << LINE_COUNTS
        | 1 << BLACK_COUNT
        | obstacles_beside(square) << NEAR_OBSTACLES
});
pub static WHITE_SHARES: [u64; SQUARES] = by_square!(0, |square| {
    ones(ARMS, square) << ARM_COUNTS | 1 << WHITE_COUNT | obstacles_beside(square).wrapping_neg() << NEAR_OBSTACLES
});

pub fn sum_over(pawns: Squares, shares: &[u64; SQUARES]) -> u64 {
    each(pawns).fold(0, |sum, square| sum.wrapping_add(shares[square]))
}

/// The counts that matter with the king on a square: the zones and arms of his quadrants, and the line
/// across an arm whose end he holds. None do on the castle.
pub const fn counts_for_king(square: usize) -> u64 {
    const fn picked(picks: [bool; 4]) -> u64 {
        15 * (picks[0] as u64 | (picks[1] as u64) << 4 | (picks[2] as u64) << 8 | (picks[3] as u64) << 12)
    }
    let (row, column) = (square / STRIDE, square % STRIDE);
    let [top, bottom, left, right] = [row <= 4, row >= 4, column <= 4, column >= 4];
    let zones = picked([top && left, top && right, bottom && left, bottom && right]);
    let arms = picked([top, bottom, left, right]);
    let lines = 15 * (ones(ARMS, square) & ones(LINES, square));
    if 1 << square == CASTLE { 0 } else { zones << ZONE_COUNTS | arms << ARM_COUNTS | lines << LINE_COUNTS }
}
