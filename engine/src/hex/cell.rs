//! Cells and sets of cells. Cell (row, diagonal) is bit (13·row + diagonal) mod 61, which makes a
//! step in any direction a rotation of 61 bits.

use std::ops::{BitAnd, BitOr, Not};

pub const CELLS: usize = 61;

/// Steps as (row, diagonal), a sixth of a turn apart. Stored moves depend on the order.
pub const DIRECTIONS: [(i32, i32); 6] = [(0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0)];

const COORDINATES: [(i32, i32); CELLS] = {
    let mut table = [(0, 0); CELLS];
    let mut index = 0;
    while index < 81 {
        if let Some(cell) = Cell::at(index / 9, index % 9) {
            table[cell.index()] = (index / 9, index % 9);
        }
        index += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u8);

impl Cell {
    pub const fn at(row: i32, diagonal: i32) -> Option<Cell> {
        if row < 0 || row > 8 || diagonal < 0 || diagonal > 8 || (row - diagonal).abs() > 4 {
            return None;
        }
        Some(Cell(((13 * row + diagonal) as usize % CELLS) as u8))
    }

    /// `index` is below `CELLS`.
    pub const fn from_index(index: usize) -> Cell {
        Cell(index as u8)
    }

    /// From a row's letter and a diagonal's digit.
    pub fn parse(letter: u8, digit: u8) -> Option<Cell> {
        Cell::at(i32::from(letter.to_ascii_lowercase()) - i32::from(b'a'), i32::from(digit) - i32::from(b'1'))
    }

    pub fn in_row(row: i32) -> impl Iterator<Item = Cell> {
        (0..9).filter_map(move |diagonal| Cell::at(row, diagonal))
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The row and the diagonal, from 0.
    pub const fn coordinates(self) -> (i32, i32) {
        COORDINATES[self.index()]
    }

    pub const fn step(self, direction: usize, count: i32) -> Option<Cell> {
        let (row, diagonal) = self.coordinates();
        Cell::at(row + count * DIRECTIONS[direction].0, diagonal + count * DIRECTIONS[direction].1)
    }

    /// The number of its line along one of the first three directions, among all 27.
    pub const fn line(self, axis: usize) -> usize {
        let (row, diagonal) = self.coordinates();
        9 * axis + [row, diagonal - row + 4, diagonal][axis] as usize
    }

    /// How many cells of that line come before it.
    pub const fn place(self, axis: usize) -> u32 {
        let mut place = 0;
        while self.step(axis, -place - 1).is_some() {
            place += 1;
        }
        place as u32
    }

    /// The distance from e5.
    pub const fn ring(self) -> usize {
        let (row, diagonal) = self.coordinates();
        (((row - 4).abs() + (diagonal - 4).abs() + (row - diagonal).abs()) / 2) as usize
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (row, diagonal) = self.coordinates();
        write!(f, "{}{}", char::from(b'a' + row as u8), diagonal + 1)
    }
}

/// The three bits above the board are always clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellSet(u64);

impl CellSet {
    pub const EMPTY: CellSet = CellSet(0);
    pub const ALL: CellSet = CellSet((1 << CELLS) - 1);

    /// Leaves out whatever else the word holds.
    #[inline(always)]
    pub const fn from_word(word: u64) -> CellSet {
        CellSet(word & CellSet::ALL.0)
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    pub const fn with(self, cell: Cell) -> CellSet {
        CellSet(self.0 | 1 << cell.0)
    }

    pub const fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.0 & 1 != 0
    }

    pub const fn union(self, other: CellSet) -> CellSet {
        CellSet(self.0 | other.0)
    }

    pub const fn intersection(self, other: CellSet) -> CellSet {
        CellSet(self.0 & other.0)
    }

    pub const fn without(self, other: CellSet) -> CellSet {
        CellSet(self.0 & !other.0)
    }

    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The cells from which so many rows and diagonals lead to one of these.
    pub fn seen_from(self, (rows, diagonals): (i32, i32)) -> CellSet {
        let back = |cell: Cell| Cell::at(cell.coordinates().0 - rows, cell.coordinates().1 - diagonals);
        self.cells().filter_map(back).collect()
    }

    #[inline(always)]
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let cell = (rest != 0).then_some(Cell(rest.trailing_zeros() as u8));
            rest &= rest.wrapping_sub(1);
            cell
        })
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        cells.into_iter().fold(CellSet::EMPTY, CellSet::with)
    }
}

impl BitAnd for CellSet {
    type Output = CellSet;

    fn bitand(self, other: CellSet) -> CellSet {
        self.intersection(other)
    }
}

impl BitOr for CellSet {
    type Output = CellSet;

    fn bitor(self, other: CellSet) -> CellSet {
        self.union(other)
    }
}

impl Not for CellSet {
    type Output = CellSet;

    fn not(self) -> CellSet {
        CellSet::ALL.without(self)
    }
}
