//! The shapes of any game that draws its board: what a piece sees, from `Game::squares` and `Game::pieces` alone.

use super::{Game, Square};
use crate::eval::network::{Pieces, Sight, View};
use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// How many cells a piece sees each way.
const REACH: isize = 3;
/// Steps as (x, y), where x counts half cells.
const SQUARE_AXES: [(isize, isize); 4] = [(2, 0), (0, 1), (2, 1), (2, -1)];
const HEXAGONAL_STEPS: [(isize, isize); 6] = [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)];

/// The four lines through a square, or the three through a hexagon and its neighbours. A rule may depend on the
/// direction, so each has its own shapes.
fn views(squares: &[Square], from: &Square, is_hexagonal: bool) -> [View; 4] {
    let at = |(x, y): (isize, isize), steps: isize| {
        let place = (from.x.checked_add_signed(steps * x)?, from.y.checked_add_signed(steps * y)?);
        squares.iter().position(|square| (square.x, square.y) == place)
    };
    let line = |axis: (isize, isize)| {
        let others = (-REACH..=REACH).filter(|&steps| steps != 0);
        others.map(|steps| at(axis, steps)).collect()
    };
    std::array::from_fn(|index| {
        let cells = match (is_hexagonal, index) {
            (false, _) => line(SQUARE_AXES[index]),
            (true, ..3) => line(HEXAGONAL_STEPS[index]),
            (true, _) => HEXAGONAL_STEPS.map(|step| at(step, 1)).into(),
        };
        View::fixed(index as u8, cells)
    })
}

/// None if the game draws no board, or one that is too large or has too many holes.
pub fn sight<G: Game>() -> Option<&'static Sight> {
    // A function has one static, for all its types.
    static KNOWN: Mutex<BTreeMap<TypeId, Option<&Sight>>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry(TypeId::of::<G>()).or_insert_with(|| {
        let squares = G::squares();
        let views: Vec<_> = squares.iter().map(|square| views(&squares, square, G::INFO.hexagonal)).collect();
        Some(Box::leak(Box::new(Sight::new(&views)?)))
    })
}

/// The black and the white discs. Nothing says whose the other letters are, so shapes leave them out.
pub fn pieces<G: Game>(position: &G::Position) -> Pieces {
    let mut discs = [0u128; 2];
    for (cell, letter) in G::pieces(position).chars().take(128).enumerate() {
        discs[0] |= u128::from(letter == 'b') << cell;
        discs[1] |= u128::from(letter == 'w') << cell;
    }
    discs.map(|cells| [cells as u64, (cells >> 64) as u64])
}
