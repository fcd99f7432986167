//! The games that this program plays. Chess is here and not in the engine, as it has no built-in players.

pub mod abalone;
mod chess;
mod kind;

pub use kind::GameKind;
pub use pentalab_engine::game::*;
