//! The door by which every game comes in.
//!
//! A game implements `Game`, and is then used through `AnyGame`, `Position` and `Players`, which hide its
//! types. So the lab is compiled once, and only the search is compiled for each game.

mod any_game;
mod board;
mod explain;
mod grid;
mod history;
mod info;
mod laws;
mod outcome;
mod plain;
mod players;
mod position;
mod rules;
mod sample;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use crate::moves::Move;
pub use any_game::{AnyGame, any_game};
pub use board::Board;
pub use explain::{Explainer, Part};
pub use history::{FULL_GAME_REPETITION, History};
pub use info::{GameInfo, Shade, Square};
pub use laws::{BrokenLaw, check_laws};
pub use outcome::{Ending, Outcome, Side};
pub use plain::Plain;
pub use players::{
    AnySearcher, CriteriaCounter, Features, Judge, NodeCounter, Played, Players, PositionList, players_of,
};
pub use position::{AnyPosition, Position, erase};
pub use rules::{Game, Notation, ParseError, Tags, perft, symmetric_key};
pub use sample::random_positions;

/// Spreads two words over one. Stored opening keys depend on it.
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    let fold = |x: u64, by: u64| {
        let product = u128::from(x) * u128::from(by);
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(a ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15) ^ b, 0xd6e8_feb8_6659_fd93)
}
