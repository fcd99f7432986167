//! The notations that a user can ask for.

use crate::error::require;
use crate::games::{GameKind, Notation};
use anyhow::Result;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum NotationName {
    /// What game files use: Aba-Pro in Abalone, SAN in chess
    #[default]
    #[value(alias = "aba-pro", alias = "abapro")]
    #[serde(alias = "aba-pro", alias = "abapro")]
    Standard,
    /// Abalone's Nacre notation
    Nacre,
}

impl NotationName {
    pub fn for_game(self, game: GameKind) -> Result<Notation> {
        if self == NotationName::Standard {
            return Ok(Notation::Standard);
        }
        require!(game == GameKind::ABALONE, "Nacre is a notation of abalone, not of {game}");
        Ok(Notation::Nacre)
    }
}
