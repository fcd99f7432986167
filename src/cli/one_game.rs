//! What the commands about one game share: finding it, and writing its page.

use super::write_new;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::records::{GameFile, Replay, Transcript};
use crate::report::{is_replay_page, replay_page};
use crate::store::{RunFolder, Snapshot, Store};
use crate::text::shell_path;
use anyhow::Result;
use std::path::Path;

/// A game of a run or a file, by its number.
pub struct GameChoice<'a> {
    pub source: &'a Path,
    pub number: u64,
    /// What the user says that it is a game of.
    pub game: Option<GameKind>,
}

impl GameChoice<'_> {
    /// The game, and in a run the other game of its pair.
    pub fn read(&self) -> Result<(Transcript, Option<Transcript>)> {
        if !self.source.is_dir() {
            return Ok((self.filed()?, None));
        }
        let (store, snapshot) = self.run()?;
        let (pair, game) = store.game(&snapshot, self.number)?;
        let [own, other] = [game, 1 - game].map(|game| Transcript::of(&pair, game, &snapshot.header.created));
        Ok((own, Some(other)))
    }

    pub fn run(&self) -> Result<(Store, Snapshot)> {
        let (store, snapshot) = RunFolder::existing(self.source)?.read()?;
        let own_game = snapshot.header.setup.settings.game;
        require!(self.game.is_none_or(|game| game == own_game), "{} is a run of {own_game}", self.source.display());
        Ok((store, snapshot))
    }

    fn filed(&self) -> Result<Transcript> {
        let file = GameFile::read(self.source, self.game)?;
        let name = self.source.display();
        let number = self.number;
        require!(
            (1..=file.len() as u64).contains(&number),
            "there is no game {number}; {name} has {} games, numbered from 1",
            file.len()
        );
        file.transcript(number as usize - 1).map_err(|fault| bad!("{name}: {fault}"))
    }

    /// How to do the same for the other game of the pair. Empty for a game from a file.
    pub fn other_game_line(&self, command: &str, replay: &Replay) -> String {
        let line = |other| {
            format!(
                "The other game of its pair: {} {command} {} {other}\n",
                crate::text::program(),
                shell_path(self.source)
            )
        };
        replay.other_game.map(line).unwrap_or_default()
    }
}

/// Such a page may be written again. Any other file is the user's, or a run's.
pub fn write_page(path: &Path, game: GameKind, replays: Vec<Replay>) -> Result<()> {
    replace_page(path, &replay_page(game, &replays)?, is_replay_page)
}

#[derive(serde::Serialize)]
pub struct WrittenPage<'a> {
    pub page: &'a str,
}

/// It replaces only a page of the same kind.
pub fn replace_page(path: &Path, page: &str, is_same_kind: fn(&str) -> bool) -> Result<()> {
    if std::fs::read_to_string(path).is_ok_and(|old| is_same_kind(&old)) {
        std::fs::remove_file(path)?;
    }
    write_new(path, page)
}
