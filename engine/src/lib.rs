//! The engine of pentalab: rules, criteria, evaluations and the search.
//!
//! It reads no file, starts no thread and has no clock, so it builds for WebAssembly too. Its caller
//! passes in a way to stop a search. Programs of your own depend on `pentalab`, which exports what is
//! stable here. Each module uses only those listed before it:
//!
//! `text`, `moves`, `lanes`, `hex`, `abalone::criteria`, `eval`, `search`, `game`, the rest of `abalone`, `tablut`, `pgn`,
//! `repertoire`, `player`, `protocol`.

pub mod abalone;
pub mod eval;
pub mod game;
pub mod hex;
pub mod lanes;
pub mod moves;
pub mod pgn;
pub mod player;
pub mod protocol;
pub mod repertoire;
pub mod search;
pub mod tablut;
pub mod text;
