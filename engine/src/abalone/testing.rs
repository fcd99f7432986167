//! Boards for tests.

use super::board::{self, Board, Position};
use super::{Abalone, drawn_cells};
use crate::game::Game;
use crate::game::testing::positions;
use crate::hex::cell::{Cell, CellSet};
use crate::hex::geometry;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn at(text: &str) -> Position {
    Abalone::layout(text).pop().unwrap_or_else(|| Abalone::parse_position(text).unwrap())
}

/// Played positions, and marbles strewn at random, which are richer in pushes and traps.
pub fn boards() -> Vec<Board> {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut boards: Vec<Board> = positions::<Abalone>(400, 2).iter().map(|position| position.board).collect();
    for _ in 0..800 {
        let (spread, first) = (rng.random_range(30..=61), rng.random_range(0..61));
        let cells: Vec<Cell> = drawn_cells().chain(drawn_cells()).skip(first).take(spread).collect();
        let picked: Vec<Cell> =
            rand::seq::index::sample(&mut rng, spread, 30).iter().map(|index| cells[index]).collect();
        let [mover, waiter] = [&picked[..15], &picked[15..]].map(|cells| {
            // After a handicap, the losses say nothing of the marbles that are left.
            let missing = rng.random_range(0..7);
            board::word(cells[missing..].iter().copied().collect(), rng.random_range(0..6))
        });
        boards.push(Board::new(mover, waiter));
    }
    // The largest differences that a node's sums must hold: a full side on one ring, or in the middle, against one marble.
    for rings in [4..5, 3..4, 0..3] {
        let crowd: CellSet = rings.flat_map(|ring| geometry::RINGS[ring].cells()).take(15).collect();
        for lone in (!crowd).cells().step_by(6).take(8) {
            let board = Board::new(crowd.bits(), CellSet::EMPTY.with(lone).bits());
            boards.extend([board, board.swapped()]);
        }
    }
    boards
}
