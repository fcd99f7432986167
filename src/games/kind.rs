//! The list of games, and a game as settings, jobs and the store name it.

use super::chess::Chess;
use super::{AnyGame, Game, Judge, any_game};
use crate::text::unknown;
use pentalab_engine::abalone::Abalone;
use pentalab_engine::tablut::Tablut;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// The first is the default.
const BUILT_IN: [GameKind; 4] = [GameKind::ABALONE, GameKind::of::<Tablut>(), GameKind::CHESS_960, GameKind::CHESS];

/// The game of a program that has its own.
static OWN: OnceLock<[GameKind; 1]> = OnceLock::new();

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct GameKind(&'static dyn AnyGame);

impl GameKind {
    // These have file formats and commands of their own.
    pub const ABALONE: GameKind = GameKind::of::<Abalone>();
    pub const CHESS: GameKind = GameKind::of::<Chess<false>>();
    pub const CHESS_960: GameKind = GameKind::of::<Chess<true>>();

    pub const fn of<G: Game>() -> GameKind {
        GameKind(any_game::<G>())
    }

    /// From here on, it is the program's only game.
    pub fn offer_alone(self) {
        let _ = OWN.set([self]);
    }

    pub fn all() -> &'static [GameKind] {
        OWN.get().map_or(&BUILT_IN, |own| own)
    }

    /// In any letter case.
    pub fn named(name: &str) -> Result<GameKind, String> {
        let names = GameKind::all().iter().map(|game| game.info().name);
        let found = names.clone().position(|known| known.eq_ignore_ascii_case(name.trim()));
        found.map(|index| GameKind::all()[index]).ok_or_else(|| unknown("game", name, names))
    }

    /// The WebAssembly module has its rules and its search.
    pub fn runs_in_browsers(self) -> bool {
        OWN.get().is_none() && self.has_built_in_players()
    }

    /// The default weights judge, so that the openings do not depend on who plays.
    pub fn opening_judge(self) -> Judge {
        if self == GameKind::CHESS {
            Chess::<false>::opening_judge()
        } else if self == GameKind::CHESS_960 {
            Chess::<true>::opening_judge()
        } else {
            self.judge(&self.catalogue().default_evaluation())
        }
    }

    pub fn is_chess(self) -> bool {
        [GameKind::CHESS, GameKind::CHESS_960].contains(&self)
    }

    /// A position of both has the same moves in each, so one book or engine can serve them.
    pub fn shares_rules(self, other: GameKind) -> bool {
        self == other || (self.is_chess() && other.is_chess())
    }
}

impl Default for GameKind {
    fn default() -> GameKind {
        GameKind::all()[0]
    }
}

impl std::ops::Deref for GameKind {
    type Target = &'static dyn AnyGame;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl PartialEq for GameKind {
    fn eq(&self, other: &GameKind) -> bool {
        self.info().name == other.info().name
    }
}

impl std::fmt::Display for GameKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.info().name)
    }
}

impl std::fmt::Debug for GameKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.info().name)
    }
}

impl TryFrom<String> for GameKind {
    type Error = String;

    fn try_from(name: String) -> Result<GameKind, String> {
        GameKind::named(&name)
    }
}

impl From<GameKind> for String {
    fn from(game: GameKind) -> String {
        game.to_string()
    }
}

impl clap::ValueEnum for GameKind {
    fn value_variants<'a>() -> &'a [GameKind] {
        GameKind::all()
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.info().name.into())
    }
}
