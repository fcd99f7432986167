//! Sets of squares. Square (row, column) is bit 10·row + column: the spare bit after each row
//! stops a shift from wrapping.

pub type Squares = u128;

pub const STRIDE: usize = 10;
/// One more than the last square's number.
pub const SQUARES: usize = 9 * STRIDE;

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

const MAP: &str = ".EECCCEE./E...C...E/E.......E/C.......C/CC..T..CC/C.......C/E.......E/E...C...E/.EECCCEE.";

pub const CASTLE: Squares = drawn(MAP, b'T');
pub const ESCAPES: Squares = drawn(MAP, b'E');
pub const CAMPS: Squares = drawn(MAP, b'C');
pub const BOARD: Squares = CASTLE | ESCAPES | CAMPS | drawn(MAP, b'.');
/// The first row, and the first column.
pub const ROW: Squares = 0x1ff;
pub const COLUMN: Squares = mirror(ROW, 4);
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

/// A table with an entry for each square.
macro_rules! by_square {
    ($blank:expr, |$square:ident| $entry:expr) => {{
        let mut table = [$blank; $crate::tablut::squares::SQUARES];
        let mut $square = 0;
        while $square < table.len() {
            table[$square] = $entry;
            $square += 1;
        }
        table
    }};
}
pub(super) use by_square;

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
