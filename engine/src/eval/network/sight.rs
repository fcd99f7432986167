//! What a piece sees around it, on any board.
//!
//! A piece has four *views*, such as the lines through it. What stands on a view's cells is its *shape*, which has one
//! number wherever it stands and however it is turned. Stored networks depend on those numbers.
//!
//! Play needs no such number. It keeps a *key* for each view: the cells as a number in base 3, with the digits 1 for
//! the piece's own side, −1 for the other and 0 for none. A move changes a key by a constant, and the key is the place of the shape's
//! row in a table. So no processor needs an instruction that gathers bits.

use std::collections::BTreeMap;

pub const VIEWS: usize = 4;
/// A board has at most so many words of 64 cells.
pub const MOST_CELL_WORDS: usize = 2;
/// Keys count in quarters of a row, which is 8 bytes, as an address can be scaled by 8 for nothing.
pub(super) const KEYS_A_ROW: usize = 4;
const MOST_ROWS: usize = (1 << 16) / KEYS_A_ROW;

/// The cells of the pieces of two sides.
pub type Pieces = [[u64; MOST_CELL_WORDS]; 2];
/// The shapes of each piece of both sides.
pub type Shapes = [Vec<[u16; VIEWS]>; 2];

/// A cell's four keys, of 16 bits each. They are added as one number, whose borrows cancel in any real position.
pub(super) type Keys = u64;

/// Some cells around a piece.
pub struct View {
    /// Views of one kind share their shapes.
    pub kind: u8,
    /// None is off the board.
    pub cells: Vec<Option<usize>>,
    /// All the orders of those cells that are the same shape.
    pub readings: Vec<Vec<usize>>,
    /// Whether each side has shapes of its own here.
    pub tells_sides_apart: bool,
}

impl View {
    /// Cells that are read in this order alone.
    pub fn fixed(kind: u8, cells: Vec<Option<usize>>) -> View {
        View { kind, readings: vec![(0..cells.len()).collect()], cells, tells_sides_apart: true }
    }

    /// Cells along a line, which reads the same backwards.
    pub fn line(kind: u8, cells: Vec<Option<usize>>) -> View {
        let forwards: Vec<usize> = (0..cells.len()).collect();
        let backwards = forwards.iter().rev().copied().collect();
        View { kind, cells, readings: vec![forwards, backwards], tells_sides_apart: false }
    }

    /// Cells in a ring, which may be turned and mirrored.
    pub fn ring(kind: u8, cells: Vec<Option<usize>>) -> View {
        let count = cells.len();
        let mut readings = Vec::new();
        for turn in 0..count {
            readings.push((0..count).map(|step| (turn + step) % count).collect());
            readings.push((0..count).map(|step| (turn + count - step) % count).collect());
        }
        View { kind, cells, readings, tells_sides_apart: true }
    }

    /// Its cells in an order in which all views like it have the board's edge at the same places.
    fn upright(&self) -> Vec<Option<usize>> {
        let read = |order: &Vec<usize>| order.iter().map(|&place| self.cells[place]).collect::<Vec<_>>();
        self.readings.iter().map(read).min_by_key(|cells| on_board(cells)).unwrap_or_default()
    }
}

fn on_board(cells: &[Option<usize>]) -> Vec<bool> {
    cells.iter().map(Option::is_some).collect()
}

/// The tables of one board. Those by cell have 64 entries for each word, so that a lookup needs no check.
pub struct Sight {
    pub(super) words: usize,
    /// For each side, the keys that its pieces have on an empty board.
    pub(super) empty: [[Keys; 64 * MOST_CELL_WORDS]; 2],
    /// For each cell, what a piece there adds to its own side's keys of all cells, and takes from the other's. Zeros follow each word.
    pub(super) steps: Vec<Keys>,
    /// In the same order, the cells that see each cell. It is one of them.
    pub(super) seen_from: Vec<[u64; MOST_CELL_WORDS]>,
    pub(super) shape_of_row: Vec<u16>,
    shapes: usize,
}

/// The place of a bit in a table with 65 entries for each word. A word with no bit left selects the last, which is zero.
#[inline(always)]
pub(super) fn padded(word: usize, bit: u32) -> usize {
    65 * word + bit as usize
}

/// Gives rows to views, and numbers to shapes, in the order in which they first appear.
#[derive(Default)]
struct Numbering {
    /// By kind, side and the cells that are on the board: the row in which they are all empty.
    middle_rows: BTreeMap<(u8, usize, Vec<bool>), usize>,
    shape_of_row: Vec<u16>,
    shapes: usize,
}

impl Numbering {
    fn middle_row(&mut self, view: &View, side: usize, is_on_board: &[bool]) -> usize {
        let class = (view.kind, if view.tells_sides_apart { side } else { 0 }, is_on_board.to_vec());
        if let Some(&row) = self.middle_rows.get(&class) {
            return row;
        }
        let first = self.shape_of_row.len();
        let places: Vec<usize> = (0..is_on_board.len()).filter(|&place| is_on_board[place]).collect();
        let rows = 3usize.pow(places.len() as u32);
        let keeps_edge = |order: &&Vec<usize>| places.iter().all(|&place| is_on_board[order[place]]);
        let readings: Vec<&Vec<usize>> = view.readings.iter().filter(keeps_edge).collect();
        let mut digits = vec![0; is_on_board.len()];
        for row in 0..rows {
            let mut rest = row;
            for &place in &places {
                digits[place] = rest % 3;
                rest /= 3;
            }
            let read = |order: &&Vec<usize>| places.iter().rfold(0, |number, &place| 3 * number + digits[order[place]]);
            let least = readings.iter().map(read).min().unwrap_or(row);
            if least < row {
                self.shape_of_row.push(self.shape_of_row[first + least]);
            } else {
                self.shape_of_row.push(self.shapes as u16);
                self.shapes += 1;
            }
        }
        self.middle_rows.insert(class, first + rows / 2);
        first + rows / 2
    }
}

impl Sight {
    /// `views` has those of each cell. None if the board or its views are too large.
    pub fn new(views: &[[View; VIEWS]]) -> Option<Sight> {
        let words = views.len().div_ceil(64);
        if !(1..=MOST_CELL_WORDS).contains(&words) {
            return None;
        }
        let room = 64 * words;
        let mut numbering = Numbering::default();
        let mut empty = [[0; _]; 2];
        let mut steps = vec![0; 65 * words * room];
        let mut seen_from = vec![[0; MOST_CELL_WORDS]; 65 * words];
        let entry = |cell: usize| padded(cell / 64, cell as u32 % 64);
        for (cell, views) in views.iter().enumerate() {
            for (index, view) in views.iter().enumerate() {
                let key = |rows: usize| ((rows * KEYS_A_ROW) as Keys) << (16 * index);
                let cells = view.upright();
                for (side, empty) in empty.iter_mut().enumerate() {
                    empty[cell] |= key(numbering.middle_row(view, side, &on_board(&cells)));
                }
                if numbering.shape_of_row.len() > MOST_ROWS {
                    return None;
                }
                for (place, &seen) in cells.iter().flatten().enumerate() {
                    steps[entry(seen) * room + cell] += key(3usize.pow(place as u32));
                    seen_from[entry(seen)][cell / 64] |= 1 << (cell % 64);
                }
                seen_from[entry(cell)][cell / 64] |= 1 << (cell % 64);
            }
        }
        let Numbering { shape_of_row, shapes, .. } = numbering;
        Some(Sight { words, empty, steps, seen_from, shape_of_row, shapes })
    }

    /// How many different shapes there are.
    pub fn shapes(&self) -> usize {
        self.shapes
    }

    /// Works them out afresh, as training does.
    pub fn shapes_of(&self, pieces: &Pieces) -> Shapes {
        let room = 64 * self.words;
        // As the first side counts them.
        let mut sums: [Keys; 64 * MOST_CELL_WORDS] = [0; _];
        for (side, words) in pieces.iter().enumerate() {
            for cell in cells_of(words) {
                let steps = &self.steps[padded(cell / 64, cell as u32 % 64) * room..][..room];
                for (sum, &step) in sums.iter_mut().zip(steps) {
                    *sum = stepped(*sum, side, step);
                }
            }
        }
        let mut shapes =
            pieces.map(|words| Vec::with_capacity((words[0].count_ones() + words[1].count_ones()) as usize));
        for (side, words) in pieces.iter().enumerate() {
            for cell in cells_of(words) {
                let keys = stepped(self.empty[side][cell], side, sums[cell]);
                shapes[side].push(split(keys).map(|key| self.shape_of_row[key / KEYS_A_ROW]));
            }
        }
        shapes
    }
}

/// Adds a step for the first side, and subtracts it for the second.
#[inline(always)]
pub(super) fn stepped(keys: Keys, side: usize, step: Keys) -> Keys {
    if side == 0 { keys.wrapping_add(step) } else { keys.wrapping_sub(step) }
}

#[inline(always)]
pub(super) fn split(keys: Keys) -> [usize; VIEWS] {
    [0, 16, 32, 48].map(|shift| usize::from((keys >> shift) as u16))
}

fn cells_of(words: &[u64; MOST_CELL_WORDS]) -> impl Iterator<Item = usize> {
    let mut rest = u128::from(words[0]) | u128::from(words[1]) << 64;
    std::iter::from_fn(move || {
        let cell = (rest != 0).then_some(rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        cell
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use std::collections::HashMap;

    /// On a board of 10 by 10, which takes two words.
    fn views(cell: usize) -> [View; VIEWS] {
        let at = |(down, across): (i32, i32)| {
            let (row, column) = (cell as i32 / 10 + down, cell as i32 % 10 + across);
            ((0..10).contains(&row) && (0..10).contains(&column)).then_some((10 * row + column) as usize)
        };
        [
            View::line(0, [-2, -1, 1, 2].map(|steps| at((steps, 0))).into()),
            View::line(0, [-2, -1, 1, 2].map(|steps| at((0, steps))).into()),
            View::ring(1, [(1, 1), (1, -1), (-1, -1), (-1, 1)].map(at).into()),
            View::fixed(2, [(0, 3), (1, 2)].map(at).into()),
        ]
    }

    /// In the reading that sorts first.
    fn as_text(view: &View, side: usize, board: &[usize]) -> String {
        let letter = |place: &usize| match view.cells[*place] {
            None => '#',
            Some(cell) if board[cell] == side => 'o',
            Some(cell) if board[cell] == 1 - side => 'x',
            Some(_) => '.',
        };
        let text = view.readings.iter().map(|order| order.iter().map(letter).collect::<String>()).min().unwrap();
        format!("{} {:?} {text}", view.kind, view.tells_sides_apart.then_some(side))
    }

    #[test]
    fn two_shapes_have_one_number_exactly_if_they_look_alike() {
        let sight = Sight::new(&(0..100).map(views).collect::<Vec<_>>()).unwrap();
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut by_text = HashMap::new();
        let mut by_number = HashMap::new();
        for _ in 0..200 {
            let board: Vec<usize> = (0..100).map(|_| rng.random_range(0..3)).collect();
            let mut pieces = Pieces::default();
            for cell in (0..100).filter(|&cell| board[cell] < 2) {
                pieces[board[cell]][cell / 64] |= 1 << (cell % 64);
            }
            for (side, shapes) in sight.shapes_of(&pieces).into_iter().enumerate() {
                for (cell, numbers) in cells_of(&pieces[side]).zip(shapes) {
                    for (view, number) in views(cell).iter().zip(numbers) {
                        let text = as_text(view, side, &board);
                        assert_eq!(*by_text.entry(text.clone()).or_insert(number), number);
                        assert_eq!(*by_number.entry(number).or_insert(text.clone()), text);
                    }
                }
            }
        }
        assert_eq!(by_text.len(), sight.shapes());
    }

    #[test]
    fn a_board_that_is_too_large_has_no_shapes() {
        let board = |cells: usize, seen: usize| {
            let views = |cell: usize| std::array::from_fn(|_| View::fixed(cell as u8, (0..seen).map(Some).collect()));
            Sight::new(&(0..cells).map(views).collect::<Vec<_>>())
        };
        assert!(board(128, 2).is_some());
        assert!(board(0, 2).is_none());
        assert!(board(129, 2).is_none());
        assert!(board(128, 4).is_none());
    }
}
