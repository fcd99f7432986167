//! The outline of a position: how the marbles are arranged on each of the board's 27 lines, and where their
//! centre lies. It is a sum over the marbles, so a move changes it as it changes a network's sums.
//!
//! Stored networks depend on the numbers of the patterns, and on the orientations.

use super::cell::{CELLS, Cell};
use super::geometry::{SYMMETRIES, mirror_step};
use crate::lanes::{BLOCK_UNITS, Block, Units};

pub const LINES: usize = 27;
const SHORTEST: u32 = 5;
const LONGEST: u32 = 9;

/// Each cell is empty, the mover's or the waiting side's. Lines of one length are alike, under some symmetry.
const ARRANGEMENTS: usize = first_arrangement(LONGEST + 1) as usize;
/// An arrangement and its reverse are one pattern.
pub const PATTERNS: usize = 14_931;

/// Where the sums of the marbles' rows and diagonals are kept, counted from the middle.
const ROWS: usize = LINES;
const DIAGONALS: usize = LINES + 1;

#[derive(Clone, Copy)]
pub struct Outline(pub Block);

/// Arrangements are numbered by the line's length, and then as numbers in base 3.
const fn first_arrangement(length: u32) -> i16 {
    ((3i32.pow(length) - 3i32.pow(SHORTEST)) / 2) as i16
}

/// What a marble on each cell adds, for the mover and for the waiting side. Entries past the cells are zero.
pub static SHARES: [[[Block; 1]; 65]; 2] = [shares(1), shares(2)];

const fn shares(digit: i16) -> [[Block; 1]; 65] {
    let mut table = [[Block([0; BLOCK_UNITS])]; 65];
    let mut index = 0;
    while index < CELLS {
        let cell = Cell::from_index(index);
        let (row, diagonal) = cell.coordinates();
        let share = &mut table[index][0].0;
        let mut axis = 0;
        while axis < 3 {
            share[cell.line(axis)] = digit * 3i16.pow(cell.place(axis));
            axis += 1;
        }
        share[ROWS] = row as i16 - 4;
        share[DIAGONALS] = diagonal as i16 - 4;
        index += 1;
    }
    table
}

/// Tells which of the board's twelve sectors a point is in, by its side of each of the six mirror lines.
#[inline(always)]
const fn sector((row, diagonal): (i32, i32)) -> usize {
    (row < 0) as usize
        | ((diagonal < 0) as usize) << 1
        | ((row < diagonal) as usize) << 2
        | ((row < -diagonal) as usize) << 3
        | ((2 * row < diagonal) as usize) << 4
        | ((row < 2 * diagonal) as usize) << 5
}

/// For each sector, the symmetry that takes it to the one between e9 and the middle of the side from e9 to i9.
const ORIENTATIONS: [u8; 64] = {
    let mut table = [0; 64];
    let mut both = 0;
    while both < SYMMETRIES * SYMMETRIES {
        let point = mirror_step((1, 3), both / SYMMETRIES);
        if matches!(mirror_step(point, both % SYMMETRIES), (1, 3)) {
            table[sector(point)] = (both % SYMMETRIES) as u8;
        }
        both += 1;
    }
    table
};

impl Outline {
    pub const EMPTY: Outline = {
        let mut sums = [0; BLOCK_UNITS];
        let mut line = 0;
        while line < LINES {
            sums[line] = first_arrangement(LONGEST - (line as u32 % 9).abs_diff(4));
            line += 1;
        }
        Outline(Block(sums))
    };

    /// From the bits of the mover's and the waiting side's marbles.
    pub fn of(marbles: [u64; 2]) -> Outline {
        let mut sums = Outline::EMPTY.0;
        for (mut bits, shares) in marbles.into_iter().zip(&SHARES) {
            while bits != 0 {
                sums = sums.shifted(&shares[bits.trailing_zeros() as usize][0], &Block::default());
                bits &= bits - 1;
            }
        }
        Outline(sums)
    }

    /// The number of each line's arrangement.
    #[inline(always)]
    pub fn arrangements(&self) -> [u16; LINES] {
        std::array::from_fn(|line| self.0.0[line] as u16)
    }

    /// The symmetry that brings the centre of all the marbles into one fixed twelfth of the board.
    #[inline(always)]
    pub fn orientation(&self) -> usize {
        ORIENTATIONS[sector((self.0.0[ROWS].into(), self.0.0[DIAGONALS].into()))].into()
    }
}

/// The pattern of each arrangement. Patterns are numbered in the order in which they first appear.
pub static PATTERN_OF: std::sync::LazyLock<Vec<u16>> = std::sync::LazyLock::new(|| {
    let mut patterns = Vec::with_capacity(ARRANGEMENTS);
    let mut count = 0;
    for length in SHORTEST..=LONGEST {
        let first = patterns.len();
        for digits in 0..3usize.pow(length) {
            let reversed = (0..length).fold(0, |number, place| 3 * number + digits / 3usize.pow(place) % 3);
            let known = patterns.get(first + reversed).copied();
            patterns.push(known.unwrap_or(count));
            count += u16::from(known.is_none());
        }
    }
    patterns
});

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abalone::Abalone;
    use crate::abalone::board::Board;
    use crate::game::testing::positions;
    use std::collections::HashMap;

    fn outline(board: Board) -> Outline {
        Outline::of([board.own().bits(), board.enemy().bits()])
    }

    /// Each line as text, read from the end that sorts first.
    fn lines_as_text(board: Board) -> Vec<String> {
        let letter = |cell| match (board.own().contains(cell), board.enemy().contains(cell)) {
            (true, _) => 'o',
            (_, true) => 'x',
            _ => '.',
        };
        let mut lines = Vec::new();
        for axis in 0..3 {
            let mut ends: Vec<Cell> =
                (0..CELLS).map(Cell::from_index).filter(|cell| cell.step(axis, -1).is_none()).collect();
            ends.sort_by_key(|cell| {
                let (row, diagonal) = cell.coordinates();
                [row, diagonal - row, diagonal][axis]
            });
            for end in ends {
                let text: String = (0..9).filter_map(|steps| end.step(axis, steps)).map(letter).collect();
                lines.push(text.clone().min(text.chars().rev().collect()));
            }
        }
        lines
    }

    #[test]
    fn two_lines_have_one_pattern_exactly_if_they_read_alike() {
        assert_eq!((PATTERN_OF.len(), PATTERN_OF.last()), (ARRANGEMENTS, Some(&(PATTERNS as u16 - 1))));
        let (mut by_text, mut by_pattern) = (HashMap::new(), HashMap::new());
        for position in positions::<Abalone>(2000, 1) {
            let patterns = outline(position.board).arrangements().map(|number| PATTERN_OF[usize::from(number)]);
            for (text, pattern) in lines_as_text(position.board).into_iter().zip(patterns) {
                assert_eq!(*by_text.entry(text.clone()).or_insert(pattern), pattern);
                assert_eq!(*by_pattern.entry(pattern).or_insert(text.clone()), text);
            }
        }
        assert!(by_text.len() > 1000);
    }

    #[test]
    fn the_orientation_brings_every_centre_into_one_sector() {
        for (row, diagonal) in (-40..=40).flat_map(|row| (-40..=40).map(move |diagonal| (row, diagonal))) {
            let (row, diagonal) = mirror_step((row, diagonal), ORIENTATIONS[sector((row, diagonal))].into());
            assert!(0 <= row && 2 * row <= diagonal);
        }
        for position in positions::<Abalone>(500, 2) {
            let turned = outline(position.board.mirrored(outline(position.board).orientation())).0.0;
            assert!(0 <= turned[ROWS] && 2 * turned[ROWS] <= turned[DIAGONALS]);
        }
    }
}
