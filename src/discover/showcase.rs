//! Boards that show a criterion to a person. They are worked out from its counts alone, so they
//! are true of any criterion, whoever wrote it.

use super::abalone::plain_searcher;
use crate::abalone::Abalone;
use crate::abalone::board::{Board, Position, USUAL_MARBLES};
use crate::criteria::Criterion;
use crate::eval::{Evaluation, Score};
use crate::games::{Game, Played, Side, erase};
use crate::hex::cell::{Cell, CellSet};
use crate::search::{Bounds, Past, plies_to_end};
use serde::{Deserialize, Serialize};

/// So many positions are cleared of marbles, and the simplest result is kept.
const CLEARED_POSITIONS: usize = 40;
/// A move is sought among so many positions.
const SEARCHED_POSITIONS: usize = 400;

/// A board with as little on it as the criterion needs to count for Black.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// As `Game::pieces` gives them.
    pub pieces: String,
    /// The cells that make the count: it would be smaller with something else on any of them.
    pub marked: Vec<String>,
}

/// A position from play, with the move that a player chooses at depth 2 and that of its twin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedMove {
    pub position: String,
    pub with: String,
    pub without: String,
}

/// The position with something else on a cell.
fn changes(position: &Position, cell: Cell) -> Vec<Position> {
    let board = position.board;
    if (board.own() | board.enemy()).contains(cell) {
        return vec![position.without(cell)];
    }
    let bit = CellSet::EMPTY.with(cell).bits();
    let filled = [Board::new(board.0.mover | bit, board.0.waiter), Board::new(board.0.mover, board.0.waiter | bit)];
    let fits = |board: &Board| board.own().count().max(board.enemy().count()) <= USUAL_MARBLES;
    filled.into_iter().filter(fits).map(|board| Position { board, ..*position }).collect()
}

/// None if the criterion counts in none of the positions.
pub fn picture(criterion: &Criterion, positions: &[Position]) -> Option<Picture> {
    let counter = Abalone::counter(std::slice::from_ref(criterion));
    let count = |position: &Position| counter(&Abalone::node(position))[0][0].abs();
    let marbles = |position: &Position| position.board.own() | position.board.enemy();
    let cleared = |&(mut position): &Position| {
        let is_as_clear = |fewer: &Position, more: &Position| count(fewer) > 0.0 && count(fewer) <= count(more);
        while let Some(fewer) =
            marbles(&position).cells().map(|cell| position.without(cell)).find(|fewer| is_as_clear(fewer, &position))
        {
            position = fewer;
        }
        position
    };
    let counting: Vec<&Position> = positions.iter().filter(|position| count(position) > 0.0).collect();
    let spread = counting.iter().copied().step_by(counting.len().div_ceil(CLEARED_POSITIONS).max(1));
    let simplicity = |position: &Position| (count(position).ceil() as u64, marbles(position).count());
    let simplest = Position { turn: Side::First, ..spread.map(cleared).min_by_key(simplicity)? };
    let matters = |&cell: &Cell| changes(&simplest, cell).iter().any(|changed| count(changed) < count(&simplest));
    let marked = CellSet::ALL.cells().filter(matters).map(|cell| cell.to_string()).collect();
    Some(Picture { pieces: Abalone::pieces(&simplest), marked })
}

/// Of the positions in which the two choose differently, that in which `with` minds most.
pub fn changed_move(with: &Evaluation, without: &Evaluation, positions: &[Position]) -> Option<ChangedMove> {
    let mut searchers = [with, without].map(plain_searcher);
    let mut choose = |searcher: usize, position: &Position, plies: u32| {
        searchers[searcher].new_game();
        let choice =
            searchers[searcher].choose(&erase::<Abalone>(*position), Past::default(), &Bounds::to_depth(plies));
        choice.filter(|choice| plies_to_end(choice.value).is_none())
    };
    let changed = |position: &Position| -> Option<(Score, ChangedMove)> {
        let own = choose(0, position, 2)?;
        let other = choose(1, position, 2).filter(|other| other.best != own.best)?;
        let loss = own.value + choose(0, &Abalone::play(position, other.best), 1)?.value;
        let [with, without] = [own.best, other.best].map(|best| Abalone::format_move(position, best));
        Some((loss, ChangedMove { position: Abalone::format_position(position), with, without }))
    };
    let spread = positions.iter().step_by(positions.len().div_ceil(SEARCHED_POSITIONS).max(1));
    spread.filter_map(changed).max_by_key(|(loss, _)| *loss).map(|(_, changed)| changed)
}
