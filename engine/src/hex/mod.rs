//! Abalone's board of 61 cells, which its rules and the language of criteria share.

pub mod cell;
pub mod geometry;
pub mod lanes;
pub mod outline;

/// The side that has lost so many marbles has lost the game.
pub const LOSING_COUNT: u32 = 6;
/// Of a side on the board. A node counts them in four bits.
pub const MAX_MARBLES: u32 = 15;
