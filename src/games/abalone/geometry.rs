//! The 61 cells. Cell (row, diagonal) is bit (13·row + diagonal) mod 61, which makes a step in
//! any direction a rotation of 61 bits.

pub const CELLS: usize = 61;
pub const BOARD: u64 = (1 << CELLS) - 1;

/// Steps as (row, diagonal), a sixth of a turn apart. Stored moves depend on the order.
pub const DIRECTIONS: [(i32, i32); 6] = [(0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0)];

pub const fn opposite(direction: usize) -> usize {
    (direction + 3) % 6
}

pub const fn cell_at(row: i32, diagonal: i32) -> Option<usize> {
    if row < 0 || row > 8 || diagonal < 0 || diagonal > 8 || (row - diagonal).abs() > 4 {
        return None;
    }
    Some((13 * row + diagonal) as usize % CELLS)
}

pub const COORDINATES: [(i32, i32); CELLS] = {
    let mut table = [(0, 0); CELLS];
    let mut index = 0;
    while index < 81 {
        if let Some(cell) = cell_at(index / 9, index % 9) {
            table[cell] = (index / 9, index % 9);
        }
        index += 1;
    }
    table
};

pub const fn step(cell: usize, direction: usize, count: i32) -> Option<usize> {
    let (row, diagonal) = COORDINATES[cell];
    cell_at(row + count * DIRECTIONS[direction].0, diagonal + count * DIRECTIONS[direction].1)
}

/// The rotation to the right that brings each cell the one `count` steps away.
pub const fn rotation(direction: usize, count: i32) -> u32 {
    ((13 * DIRECTIONS[direction].0 + DIRECTIONS[direction].1) * count).rem_euclid(CELLS as i32) as u32
}

pub const fn ring(cell: usize) -> usize {
    let (row, diagonal) = COORDINATES[cell];
    (((row - 4).abs() + (diagonal - 4).abs() + (row - diagonal).abs()) / 2) as usize
}

/// A table of masks, each holding the cells for which the test is true.
macro_rules! masks {
    ($count:expr, |$index:ident, $cell:ident| $test:expr) => {{
        let mut table = [0u64; $count];
        let mut both = 0;
        while both < $count * CELLS {
            let ($index, $cell) = (both / CELLS, both % CELLS);
            table[$index] |= ($test as u64) << $cell;
            both += 1;
        }
        table
    }};
}

pub const RINGS: [u64; 5] = masks!(5, |index, cell| ring(cell) == index);

const REACH: [u64; 24] = masks!(24, |index, cell| step(cell, index / 4, index as i32 % 4).is_some());

/// The cells that have a cell `count` steps away, for up to three steps.
pub const fn reach(direction: usize, count: usize) -> u64 {
    REACH[direction * 4 + count]
}

pub const CORNERS: u64 = masks!(1, |_index, cell| {
    let (row, diagonal) = COORDINATES[cell];
    ring(cell) == 4 && row % 4 == 0 && diagonal % 4 == 0
})[0];

/// By direction, the cells of the two outer rings from which it leads to a lower ring.
pub const INWARD: [u64; 6] = masks!(6, |direction, cell| match step(cell, direction, 1) {
    Some(next) => ring(cell) >= 3 && ring(next) < ring(cell),
    None => false,
});

/// Where each of the 12 symmetries takes each cell: six turns, then the same after a reflection.
pub const IMAGES: [[u8; CELLS]; 12] = {
    let mut table = [[0; CELLS]; 12];
    let mut both = 0;
    while both < 12 * CELLS {
        let (symmetry, cell) = (both / CELLS, both % CELLS);
        let (mut row, mut diagonal) = (COORDINATES[cell].0 - 4, COORDINATES[cell].1 - 4);
        if symmetry >= 6 {
            (row, diagonal) = (diagonal, row);
        }
        let mut turns = 0;
        while turns < symmetry % 6 {
            (row, diagonal) = (diagonal, diagonal - row);
            turns += 1;
        }
        table[symmetry][cell] = cell_at(row + 4, diagonal + 4).unwrap() as u8;
        both += 1;
    }
    table
};

pub fn cells_of(mut marbles: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (marbles != 0).then_some(marbles.trailing_zeros() as usize);
        marbles &= marbles.wrapping_sub(1);
        cell
    })
}

pub fn mirror_cells(marbles: u64, symmetry: usize) -> u64 {
    cells_of(marbles).fold(0, |image, cell| image | 1 << IMAGES[symmetry][cell])
}

pub fn row_cells(row: i32) -> impl Iterator<Item = usize> {
    (0..9).filter_map(move |diagonal| cell_at(row, diagonal))
}

pub fn cell_name(cell: usize) -> String {
    let (row, diagonal) = COORDINATES[cell];
    format!("{}{}", char::from(b'a' + row as u8), diagonal + 1)
}

pub fn parse_cell(letter: u8, digit: u8) -> Option<usize> {
    cell_at(i32::from(letter.to_ascii_lowercase()) - i32::from(b'a'), i32::from(digit) - i32::from(b'1'))
}
