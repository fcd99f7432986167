//! Sets of squares. Square (row, column) is bit 10·row + column: the spare bit after each row
//! stops a shift from wrapping.

#![allow(
    clippy::useless_conversion,
    clippy::assign_op_pattern,
    reason = "a `LongWord` is a `u128` only on some processors"
)]

use crate::lanes::LongWord;

pub type Squares = u128;

pub const STRIDE: usize = 10;

/// The squares that hold `letter` in nine rows of nine letters.
pub const fn drawn(rows: &str, letter: u8) -> Squares {
    let rows = rows.as_bytes();
    let mut squares = 0;
    let mut index = 0;
    while index < rows.len() {
        squares |= ((rows[index] == letter) as Squares) << index;
        index += 1;
    }
    squares
}

const MAP: &str = ".EE000EE./E...0...E/E.......E/1.......2/11..T..22/1.......2/E.......E/E...3...E/.EE333EE.";

pub const CASTLE: Squares = drawn(MAP, b'T');
pub const ESCAPES: Squares = drawn(MAP, b'E');
pub const EACH_CAMP: [Squares; 4] = [drawn(MAP, b'0'), drawn(MAP, b'1'), drawn(MAP, b'2'), drawn(MAP, b'3')];
pub const CAMPS: Squares = EACH_CAMP[0] | EACH_CAMP[1] | EACH_CAMP[2] | EACH_CAMP[3];
pub const BOARD: Squares = CASTLE | ESCAPES | CAMPS | drawn(MAP, b'.');
pub const EDGE: Squares = BOARD & !(shift(BOARD, 0) & shift(BOARD, 1) & shift(BOARD, 2) & shift(BOARD, 3));

/// One step right, down, left or up. The result may hold bits off the board.
#[inline(always)]
pub const fn shift(squares: Squares, direction: usize) -> Squares {
    match direction % 4 {
        0 => squares << 1,
        1 => squares << STRIDE,
        2 => squares >> 1,
        _ => squares >> STRIDE,
    }
}

#[inline(always)]
pub const fn beside(squares: Squares) -> Squares {
    (shift(squares, 0) | shift(squares, 1) | shift(squares, 2) | shift(squares, 3)) & BOARD
}

#[inline(always)]
fn slide_long(pieces: LongWord, mut open: LongWord, direction: usize) -> LongWord {
    let step = [1, STRIDE as u32][direction % 2];
    let far = |squares: LongWord, steps: u32| {
        if direction % 4 < 2 { squares << (steps * step) } else { squares >> (steps * step) }
    };
    let mut reached = far(pieces, 1) & open;
    for steps in [1, 2, 4] {
        reached = reached | (open & far(reached, steps));
        open = open & far(open, steps);
    }
    reached
}

/// Where pieces get by sliding over `open` squares in one direction.
#[inline(always)]
pub fn slide(pieces: Squares, open: Squares, direction: usize) -> Squares {
    slide_long(pieces.into(), open.into(), direction).into()
}

#[inline(always)]
pub fn slide_anywhere(pieces: Squares, open: Squares) -> Squares {
    let along = |direction: usize| slide_long(pieces.into(), open.into(), direction);
    (along(0) | along(1) | along(2) | along(3)).into()
}

pub fn each(mut squares: Squares) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let square = (squares != 0).then_some(squares.trailing_zeros() as usize);
        squares &= squares.wrapping_sub(1);
        square
    })
}

/// The eight symmetries: bit 0 flips the columns, bit 1 the rows, and bit 2 swaps the two.
pub const fn image(square: usize, symmetry: usize) -> usize {
    let row = square / STRIDE;
    let column = square % STRIDE;
    let column = if symmetry & 1 != 0 { 8 - column } else { column };
    let row = if symmetry & 2 != 0 { 8 - row } else { row };
    if symmetry & 4 != 0 { column * STRIDE + row } else { row * STRIDE + column }
}

pub const fn mirror(mut squares: Squares, symmetry: usize) -> Squares {
    let mut mirrored = 0;
    while squares != 0 {
        mirrored |= 1 << image(squares.trailing_zeros() as usize, symmetry);
        squares &= squares - 1;
    }
    mirrored
}

pub fn name(square: usize) -> String {
    format!("{}{}", char::from(b'a' + (square % STRIDE) as u8), square / STRIDE + 1)
}

pub fn parse(letter: u8, digit: u8) -> Option<usize> {
    let column = letter.to_ascii_lowercase().wrapping_sub(b'a');
    let row = digit.wrapping_sub(b'1');
    (column < 9 && row < 9).then(|| usize::from(row) * STRIDE + usize::from(column))
}
