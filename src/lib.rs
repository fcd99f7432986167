//! pentalab, a self-play tuning lab for board-game engines.
//!
//! As a library it gives your own game the whole lab: implement [`Game`], and call [`run`] from `main`.
//! `docs/your-game.md` walks through Othello. Here is the game of 21, in which each side takes one
//! to three counters, and whoever takes the last one wins:
//!
//! ```no_run
//! use pentalab::{Game, GameInfo, Move, Outcome, ParseError, Side, Term};
//!
//! struct TwentyOne;
//!
//! impl Game for TwentyOne {
//!     /// The counters left, and the side to move.
//!     type Position = (u16, Side);
//!
//!     const INFO: &'static GameInfo = &GameInfo::new("twenty_one", ["North", "South"]);
//!     const TERMS: &'static [Term] = &[Term::new("multipleOfFour", 0.0)];
//!
//!     fn start() -> (u16, Side) {
//!         (21, Side::First)
//!     }
//!
//!     fn turn(&(_, side): &(u16, Side)) -> Side {
//!         side
//!     }
//!
//!     fn legal_moves(&(left, _): &(u16, Side)) -> Vec<Move> {
//!         (1..=left.min(3)).map(Move).collect()
//!     }
//!
//!     fn play(&(left, side): &(u16, Side), Move(taken): Move) -> (u16, Side) {
//!         (left - taken, side.other())
//!     }
//!
//!     fn outcome(&(left, side): &(u16, Side)) -> Option<Outcome> {
//!         (left == 0).then(|| Outcome::win_for(side.other()))
//!     }
//!
//!     fn format_position(&(left, side): &(u16, Side)) -> String {
//!         format!("{left} {}", ["n", "s"][side as usize])
//!     }
//!
//!     fn parse_position(text: &str) -> Result<(u16, Side), ParseError> {
//!         let (left, side) = match text.split_once(' ') {
//!             Some((left, "n")) => (left, Side::First),
//!             Some((left, "s")) => (left, Side::Second),
//!             _ => return Err("expected a number, and n or s".into()),
//!         };
//!         Ok((left.parse().map_err(|_| "expected a number of counters")?, side))
//!     }
//!
//!     fn format_move(_: &(u16, Side), Move(taken): Move) -> String {
//!         format!("take{taken}")
//!     }
//!
//!     fn terms(&(left, _): &(u16, Side)) -> Vec<f64> {
//!         vec![f64::from(left % 4 == 0)]
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     pentalab::run::<TwentyOne>()
//! }
//! ```

// What only the cluster calls is still linted in the default build.
#![cfg_attr(not(feature = "cluster"), allow(dead_code, unused_imports))]

mod arena;
mod book;
mod browser;
mod classic;
mod cli;
mod config;
mod error;
mod event;
#[cfg(test)]
mod fuzz;
mod games;
mod kinds;
mod lab;
mod learn;
mod plan;
mod player;
mod pool;
mod records;
mod report;
mod run;
mod stats;
mod store;
mod system;
mod teaching;
mod text;

use games::abalone::discover;
use pentalab_engine::abalone::{self, criteria};
use pentalab_engine::{eval, hex, lanes, pgn, search};
use std::process::ExitCode;

pub use pentalab_engine::eval::Term;
pub use pentalab_engine::game::{Game, GameInfo, Move, Outcome, ParseError, Shade, Side, Square};

/// Runs the command that the process was started with, on the built-in games.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     pentalab::main()
/// }
/// ```
#[allow(clippy::needless_doctest_main, reason = "the example is a whole program")]
pub fn main() -> ExitCode {
    cli::main(None)
}

/// The same for your own game alone. It first plays a few random games, and names any rule of [`Game`] that they break.
pub fn run<G: Game>() -> ExitCode {
    cli::main(Some(games::GameKind::of::<G>()))
}
