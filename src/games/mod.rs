//! The games. Nothing outside this folder knows the rules of any of them.

pub mod abalone;
pub mod chess;
mod history;
mod info;
mod outcome;
mod rules;
mod sample;
mod searchable;
pub mod tablut;
#[cfg(test)]
pub mod testing;

pub use history::History;
pub use info::{GameInfo, Shade, Square};
pub use outcome::{Ending, Outcome, Side};
pub use rules::{Game, Move, Notation, perft, symmetric_key};
pub use sample::random_positions;
pub use searchable::{BATCH, MoveList, SLACK, Searchable};

use serde::{Deserialize, Serialize};

/// Names a game in settings, jobs and the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum GameKind {
    Abalone,
    Tablut,
    Chess960,
    Chess,
}

/// Runs `$body` with `$game` standing for the rules that `$kind` names.
macro_rules! with_game {
    ($kind:expr, $game:ident => $body:expr) => {
        $crate::games::with_searchable!($kind, $game => $body, else if $kind == $crate::games::GameKind::Chess960 {
            type $game = $crate::games::chess::Chess<true>;
            $body
        } else {
            type $game = $crate::games::chess::Chess<false>;
            $body
        })
    };
}

/// Like `with_game`, for the games that have built-in players.
macro_rules! with_searchable {
    ($kind:expr, $game:ident => $body:expr, else $otherwise:expr) => {
        match $kind {
            $crate::games::GameKind::Abalone => {
                type $game = $crate::games::abalone::Abalone;
                $body
            }
            $crate::games::GameKind::Tablut => {
                type $game = $crate::games::tablut::Tablut;
                $body
            }
            $crate::games::GameKind::Chess960 | $crate::games::GameKind::Chess => $otherwise,
        }
    };
}

pub(crate) use {with_game, with_searchable};

impl GameKind {
    pub fn info(self) -> &'static GameInfo {
        with_game!(self, G => G::INFO)
    }

    pub fn is_chess(self) -> bool {
        matches!(self, GameKind::Chess | GameKind::Chess960)
    }

    /// A position of both has the same moves in each, so one book or engine can serve them.
    pub fn shares_rules(self, other: GameKind) -> bool {
        self == other || (self.is_chess() && other.is_chess())
    }
}

impl std::fmt::Display for GameKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.info().name)
    }
}

/// Spreads two words over one. Stored opening keys depend on it.
fn mix(a: u64, b: u64) -> u64 {
    let fold = |x: u64, by: u64| {
        let product = u128::from(x) * u128::from(by);
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(a ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15) ^ b, 0xd6e8_feb8_6659_fd93)
}
