//! Boards on which a criterion counts for Black, with the cells that make it count.

use crate::abalone::Abalone;
use crate::abalone::board::{Board, Position, USUAL_MARBLES};
use crate::criteria::Criterion;
use crate::games::{Game, Played, Side};
use crate::hex::cell::{Cell, CellSet};
use serde::{Deserialize, Serialize};

/// So many positions are tried, and the simplest result is kept.
const TRIED_POSITIONS: usize = 40;
/// More than this cannot be told apart on one board.
const CLEAR_COUNT: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// As `Game::pieces` gives them.
    pub pieces: String,
    /// The cells that make the count: it would be smaller with something else on any of them.
    pub marked: Vec<String>,
    /// Black's. Runs of format 2 kept neither this nor the position.
    #[serde(default)]
    pub count: Option<f64>,
    /// With Black to move.
    #[serde(default)]
    pub position: Option<String>,
}

fn marbles(position: &Position) -> CellSet {
    position.board.own() | position.board.enemy()
}

/// The position with something else on a cell.
fn changes(position: &Position, cell: Cell) -> Vec<Position> {
    let emptied = position.without(cell);
    let Board(words) = emptied.board;
    let bit = CellSet::EMPTY.with(cell).bits();
    let filled = [Board::new(words.mover | bit, words.waiter), Board::new(words.mover, words.waiter | bit)];
    // One more than a game begins with is still a board that can be counted.
    let fits = |board: &Board| board.own().count().max(board.enemy().count()) <= USUAL_MARBLES + 1;
    filled.into_iter().filter(fits).map(|board| Position { board, ..*position }).chain([emptied]).collect()
}

/// The mover's count of one criterion.
struct Count(Box<dyn Fn(&Position) -> f64>);

impl Count {
    fn of(criterion: &Criterion) -> Count {
        let counter = Abalone::counter(std::slice::from_ref(criterion));
        Count(Box::new(move |position| counter(&Abalone::node(position))[0][0]))
    }

    fn size(&self, position: &Position) -> f64 {
        self.0(position).abs()
    }

    /// A fair sample of the positions in which it is not zero and is as small as it gets, or at least clear.
    fn smallest(&self, positions: &[Position]) -> Vec<Position> {
        let sizes: Vec<(Position, f64)> = positions.iter().map(|position| (*position, self.size(position))).collect();
        let counting = || sizes.iter().filter(|&&(_, size)| size > 0.0);
        let most = counting().map(|&(_, size)| size).fold(f64::MAX, f64::min).max(CLEAR_COUNT);
        let small: Vec<Position> = counting().filter(|&&(_, size)| size <= most).map(|&(each, _)| each).collect();
        small.iter().copied().step_by(small.len().div_ceil(TRIED_POSITIONS).max(1)).collect()
    }

    /// Takes marbles off, one at a time, while the count stays and is not `is_done`.
    fn cleared(&self, mut position: Position, is_done: impl Fn(f64) -> bool) -> Position {
        loop {
            let size = self.size(&position);
            let fewer = marbles(&position).cells().map(|cell| position.without(cell));
            let sizes = fewer.map(|fewer| (fewer, self.size(&fewer))).filter(|&(_, less)| less > 0.0 && less <= size);
            match sizes.min_by(|one, other| one.1.total_cmp(&other.1)) {
                Some((fewer, _)) if !is_done(size) => position = fewer,
                _ => return position,
            }
        }
    }

    fn picture(&self, position: Position) -> Picture {
        let position = Position { turn: Side::First, ..position };
        let size = self.size(&position);
        let matters = |&cell: &Cell| changes(&position, cell).iter().any(|changed| self.size(changed) < size);
        let marked = CellSet::ALL.cells().filter(matters).map(|cell| cell.to_string()).collect();
        Picture {
            pieces: Abalone::pieces(&position),
            marked,
            count: Some(self.0(&position)),
            position: Some(Abalone::format_position(&position)),
        }
    }
}

/// None if the criterion counts in none of the positions.
pub fn barest(criterion: &Criterion, positions: &[Position]) -> Option<Picture> {
    let count = Count::of(criterion);
    let cleared = count.smallest(positions).into_iter().map(|position| count.cleared(position, |_| false));
    let barest = cleared.min_by_key(|position| (count.size(position).ceil() as u64, marbles(position).count()))?;
    Some(count.picture(barest))
}

/// Where play never has so small a count, marbles are taken off until it is. The clearest board has as many marks
/// as the `barest`: with fewer, the count has two causes and neither is marked.
pub fn from_play(criterion: &Criterion, positions: &[Position], barest: &Picture) -> Option<Picture> {
    let count = Count::of(criterion);
    // Some criteria count several times or not at all.
    let enough = barest.count.map_or(CLEAR_COUNT, |least| least.abs().max(CLEAR_COUNT));
    let cleared = count.smallest(positions).into_iter().map(|position| count.cleared(position, |size| size <= enough));
    let has_both_sides = |position: &Position| position.board.own().count().min(position.board.enemy().count()) > 0;
    let boards = cleared.filter(has_both_sides).map(|position| count.picture(position));
    boards.min_by_key(|board| (board.marked.len().abs_diff(barest.marked.len()), board.count != barest.count))
}
