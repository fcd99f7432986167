//! Tables of the board: rings, directions and symmetries.

use super::cell::{CELLS, Cell, CellSet, DIRECTIONS};

pub const fn opposite(direction: usize) -> usize {
    (direction + 3) % 6
}

/// The rotation to the right that brings each cell the one `count` steps away.
pub const fn rotation(direction: usize, count: i32) -> u32 {
    rotation_by((DIRECTIONS[direction].0 * count, DIRECTIONS[direction].1 * count))
}

/// The same for the cell so many rows and diagonals away.
pub const fn rotation_by((rows, diagonals): (i32, i32)) -> u32 {
    (13 * rows + diagonals).rem_euclid(CELLS as i32) as u32
}

/// A table of sets, each holding the cells for which the test is true.
macro_rules! sets {
    ($count:expr, |$index:ident, $cell:ident| $test:expr) => {{
        let mut table = [CellSet::EMPTY; $count];
        let mut both = 0;
        while both < $count * CELLS {
            let $index = both / CELLS;
            let $cell = Cell::from_index(both % CELLS);
            if $test {
                table[$index] = table[$index].with($cell);
            }
            both += 1;
        }
        table
    }};
}

pub const RINGS: [CellSet; 5] = sets!(5, |index, cell| cell.ring() == index);

const REACH: [CellSet; 24] = sets!(24, |index, cell| cell.step(index / 4, index as i32 % 4).is_some());

/// The cells that have a cell `count` steps away, for up to three steps.
pub const fn reach(direction: usize, count: usize) -> CellSet {
    REACH[direction * 4 + count]
}

/// The cells with room for `ahead` steps in a direction and for `behind` against it.
pub const fn room(direction: usize, ahead: usize, behind: usize) -> CellSet {
    reach(direction, ahead).intersection(reach(opposite(direction), behind))
}

/// The cells from which `count` steps reach the board's last cell in a direction.
pub const fn before_edge(direction: usize, count: usize) -> CellSet {
    reach(direction, count).without(reach(direction, count + 1))
}

pub const CORNERS: CellSet = sets!(1, |_index, cell| {
    let (row, diagonal) = cell.coordinates();
    cell.ring() == 4 && row % 4 == 0 && diagonal % 4 == 0
})[0];

/// By direction, the cells of the two outer rings from which it leads to a lower ring.
pub const INWARD: [CellSet; 6] = sets!(6, |direction, cell| match cell.step(direction, 1) {
    Some(next) => cell.ring() >= 3 && next.ring() < cell.ring(),
    None => false,
});

pub const SYMMETRIES: usize = 12;

/// Where one of the symmetries takes a step: six turns, then the same after a reflection.
pub const fn mirror_step((mut row, mut diagonal): (i32, i32), symmetry: usize) -> (i32, i32) {
    if symmetry >= 6 {
        (row, diagonal) = (diagonal, row);
    }
    let mut turns = 0;
    while turns < symmetry % 6 {
        (row, diagonal) = (diagonal, diagonal - row);
        turns += 1;
    }
    (row, diagonal)
}

const IMAGES: [[Cell; CELLS]; SYMMETRIES] = {
    let mut table = [[Cell::from_index(0); CELLS]; SYMMETRIES];
    let mut both = 0;
    while both < SYMMETRIES * CELLS {
        let (row, diagonal) = Cell::from_index(both % CELLS).coordinates();
        let (row, diagonal) = mirror_step((row - 4, diagonal - 4), both / CELLS);
        table[both / CELLS][both % CELLS] = Cell::at(row + 4, diagonal + 4).unwrap();
        both += 1;
    }
    table
};

pub const fn mirror_cell(cell: Cell, symmetry: usize) -> Cell {
    IMAGES[symmetry][cell.index()]
}

/// A cell and those like it under the symmetries.
pub fn images_of(cell: Cell) -> CellSet {
    (0..SYMMETRIES).map(|symmetry| mirror_cell(cell, symmetry)).collect()
}

pub fn mirror_cells(set: CellSet, symmetry: usize) -> CellSet {
    set.cells().map(|cell| mirror_cell(cell, symmetry)).collect()
}
