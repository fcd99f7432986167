//! pentalab, a self-play tuning lab for board-game engines.
//!
//! The command line is the supported interface; `docs/architecture.md` maps the modules.

mod arena;
mod book;
mod cli;
mod config;
mod criteria;
mod discover;
mod error;
mod eval;
mod event;
#[cfg(test)]
mod fuzz;
mod games;
mod lab;
mod learn;
mod plan;
mod player;
mod pool;
mod records;
mod report;
mod run;
mod search;
mod stats;
mod store;
mod text;

pub use cli::main;
