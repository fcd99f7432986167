//! What a marble sees around it, as four *shapes*: three cells each way along each of its three lines, and its
//! *flower*, which is its six neighbours. A shape has one number wherever it stands and however it is turned.
//!
//! Stored networks depend on those numbers.

use super::cell::{CELLS, Cell, CellSet};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A line's cells are the marble's own, the enemy's, empty or off the board. Its reverse is the same shape.
const LINE_SHAPES: usize = 820;
/// The mover's marbles have other flowers than the waiting side's.
const FLOWERS: usize = 2 * 155;
pub const SHAPES: usize = LINE_SHAPES + FLOWERS;
pub const SHAPES_A_MARBLE: usize = 4;

/// How many cells a marble sees each way.
const SIGHT: u32 = 3;
/// A cell takes two bits: 0 if it is empty, 1 for the mover's marble, 2 for the waiting side's, and this.
const OFF_BOARD: u32 = 3;
/// Seven cells, of a line or of a flower.
const KEYS: usize = 1 << 14;

/// The cells of each of the 27 lines as one number, with three more beyond each end. So what a marble sees of a line
/// is a shift and a mask away, on any processor.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Lines([u32; 32]);

/// A cell's line on one axis, and the shift that brings the first cell that it sees there to the lowest bits.
#[derive(Clone, Copy)]
struct Window {
    line: u8,
    shift: u8,
}

/// Tables by cell have room for any bit of a word, so that a lookup needs no check.
const BITS: usize = 64;

static WINDOWS: [[Window; 3]; BITS] = {
    let mut table = [[Window { line: 0, shift: 0 }; 3]; BITS];
    let mut both = 0;
    while both < 3 * CELLS {
        let (cell, axis) = (Cell::from_index(both / 3), both % 3);
        table[both / 3][axis] = Window { line: cell.line(axis) as u8, shift: 2 * cell.place(axis) as u8 };
        both += 1;
    }
    table
};

/// What a marble of each side on each cell adds to the lines.
static MARKS: [[Lines; BITS]; 2] = [marks(1), marks(2)];

const fn marks(code: u32) -> [Lines; BITS] {
    let mut table = [Lines([0; 32]); BITS];
    let mut both = 0;
    while both < 3 * CELLS {
        let (cell, axis) = (Cell::from_index(both / 3), both % 3);
        table[both / 3].0[cell.line(axis)] = code << (2 * (cell.place(axis) + SIGHT));
        both += 1;
    }
    table
}

/// The cells that see each cell, which is one of them.
pub static SEEN_FROM: [u64; BITS] = {
    let mut table = [0; BITS];
    let mut index = 0;
    while index < CELLS * 6 * 4 {
        let (cell, direction, steps) = (index / 24, index / 4 % 6, index % 4);
        if let Some(other) = Cell::from_index(cell).step(direction, steps as i32) {
            table[cell] |= 1 << other.index();
        }
        index += 1;
    }
    table
};

impl Lines {
    pub const EMPTY: Lines = {
        let mut lines = [u32::MAX; 32];
        let mut both = 0;
        while both < 3 * CELLS {
            let (cell, axis) = (Cell::from_index(both / 3), both % 3);
            lines[cell.line(axis)] &= !(OFF_BOARD << (2 * (cell.place(axis) + SIGHT)));
            both += 1;
        }
        Lines(lines)
    };

    /// Puts a marble of the mover (0) or of the waiting side (1) on a cell, or takes it off.
    #[inline(always)]
    pub fn toggle(&mut self, side: usize, cell: Cell) {
        let marks = &MARKS[side][cell.index() % BITS].0;
        for (line, mark) in self.0.iter_mut().zip(marks) {
            *line ^= mark;
        }
    }

    /// Of the marble on that cell.
    #[inline(always)]
    pub fn shapes(&self, numbering: &Numbering, cell: Cell) -> [u16; SHAPES_A_MARBLE] {
        let windows = &WINDOWS[cell.index() % BITS];
        let seen =
            |axis: usize| (self.0[usize::from(windows[axis].line) % 32] >> (windows[axis].shift % 32)) as usize % KEYS;
        let (first, second, third) = (seen(0), seen(1), seen(2));
        // The marble and its neighbours on the first line, and then the other four neighbours.
        let flower = (first >> 4 & 0x3f) | (second & 0x330) << 2 | (third & 0x330) << 4;
        [numbering.lines[first], numbering.lines[second], numbering.lines[third], numbering.flowers[flower]]
    }
}

/// The shapes of each marble, for the mover and for the waiting side.
pub fn shapes_of(marbles: [u64; 2]) -> [Vec<[u16; SHAPES_A_MARBLE]>; 2] {
    let numbering = &*NUMBERING;
    let mut lines = Lines::EMPTY;
    for (side, bits) in marbles.into_iter().enumerate() {
        for cell in CellSet::from_word(bits).cells() {
            lines.toggle(side, cell);
        }
    }
    marbles.map(|bits| {
        let mut shapes = Vec::with_capacity(bits.count_ones() as usize);
        shapes.extend(CellSet::from_word(bits).cells().map(|cell| lines.shapes(numbering, cell)));
        shapes
    })
}

/// The number of each key's shape. Shapes are numbered in the order in which they first appear, lines first.
pub struct Numbering {
    lines: [u16; KEYS],
    flowers: [u16; KEYS],
}

pub static NUMBERING: LazyLock<Box<Numbering>> = LazyLock::new(|| {
    Box::new(Numbering { lines: numbered(0, line_shape), flowers: numbered(LINE_SHAPES, flower_shape) })
});

/// `shape_of` gives one value for all the keys of a shape, and none for a key that no marble can have.
fn numbered(first: usize, shape_of: fn([u32; 7]) -> Option<u32>) -> [u16; KEYS] {
    let mut numbers = BTreeMap::new();
    let mut table = [0; KEYS];
    for (key, number) in table.iter_mut().enumerate() {
        if let Some(shape) = shape_of(std::array::from_fn(|place| key as u32 >> (2 * place) & 3)) {
            let next = (first + numbers.len()) as u16;
            *number = *numbers.entry(shape).or_insert(next);
        }
    }
    table
}

/// As a marble sees them, with 1 for its own side. None if the marble is none.
fn seen_by<const COUNT: usize>(marble: u32, cells: [u32; COUNT]) -> Option<[u32; COUNT]> {
    match marble {
        1 => Some(cells),
        2 => Some(cells.map(|cell| [0, 2, 1, OFF_BOARD][cell as usize])),
        _ => None,
    }
}

fn packed(cells: impl Iterator<Item = u32>) -> u32 {
    cells.fold(0, |number, cell| number << 2 | cell)
}

fn line_shape(cells: [u32; 7]) -> Option<u32> {
    let cells = seen_by(cells[3], cells)?;
    for (nearer, further) in [(2, 1), (1, 0), (4, 5), (5, 6)] {
        if cells[nearer] == OFF_BOARD && cells[further] != OFF_BOARD {
            return None;
        }
    }
    Some(packed(cells.into_iter()).min(packed(cells.into_iter().rev())))
}

fn flower_shape(cells: [u32; 7]) -> Option<u32> {
    let marble = cells[1];
    // In the order of the directions.
    let petals = seen_by(marble, [2, 5, 6, 0, 3, 4].map(|place| cells[place]))?;
    let is_off = |petal: usize| petals[petal % 6] == OFF_BOARD;
    let off = (0..6).filter(|&petal| is_off(petal)).count();
    let gaps = (0..6).filter(|&petal| is_off(petal) && !is_off(petal + 1)).count();
    if ![(0, 0), (2, 1), (3, 1)].contains(&(off, gaps)) {
        return None;
    }
    let mut least = u32::MAX;
    for turn in 0..6 {
        let turned = (turn..turn + 6).map(|petal| petals[petal % 6]);
        least = least.min(packed(turned.clone())).min(packed(turned.rev()));
    }
    Some(least << 2 | marble)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abalone::Abalone;
    use crate::game::testing::positions;
    use std::collections::HashMap;

    /// Each in the reading that sorts first.
    fn shapes_as_text(own: CellSet, enemy: CellSet, side: usize, marble: Cell) -> Vec<String> {
        let letter = |direction: usize, steps: i32| match marble.step(direction % 6, steps) {
            None => '#',
            Some(cell) if own.contains(cell) => 'o',
            Some(cell) if enemy.contains(cell) => 'x',
            Some(_) => '.',
        };
        let either_way = |text: String| text.chars().rev().collect::<String>().min(text);
        let mut texts: Vec<String> =
            (0..3).map(|axis| either_way((-3..=3).map(|steps| letter(axis, steps)).collect())).collect();
        let turns = (0..6).map(|turn| either_way((turn..turn + 6).map(|direction| letter(direction, 1)).collect()));
        texts.push(format!("{side} {}", turns.min().unwrap()));
        texts
    }

    #[test]
    fn two_shapes_have_one_number_exactly_if_they_look_alike() {
        assert_eq!(NUMBERING.lines.iter().max(), Some(&(LINE_SHAPES as u16 - 1)));
        assert_eq!(NUMBERING.flowers.iter().max(), Some(&(SHAPES as u16 - 1)));
        let (mut by_text, mut by_number) = (HashMap::new(), HashMap::new());
        for position in positions::<Abalone>(2000, 1) {
            let sides = [position.board.own(), position.board.enemy()];
            for (side, shapes) in shapes_of(sides.map(CellSet::bits)).into_iter().enumerate() {
                for (marble, numbers) in sides[side].cells().zip(shapes) {
                    for (text, number) in
                        shapes_as_text(sides[side], sides[1 - side], side, marble).into_iter().zip(numbers)
                    {
                        assert_eq!(*by_text.entry(text.clone()).or_insert(number), number);
                        assert_eq!(*by_number.entry(number).or_insert(text.clone()), text);
                    }
                }
            }
        }
        assert!(by_text.len() > 900);
    }
}
