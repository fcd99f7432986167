//! Finding one game of a run or a file.
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::records::{GameFile, Replay, Transcript};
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
        let [own, other] = [game, 1 - game].map(|game| Transcript::explained(&pair, game, &snapshot.header.created));
        Ok((own, Some(other)))
    }

    pub fn run(&self) -> Result<(Store, Snapshot)> {
        let (store, snapshot) = RunFolder::existing(self.source)?.read_games()?;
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
}

/// How to do the same for the other game of the pair. Empty for a game from a file.
pub fn other_game_line(command: &str, source: &Path, replay: &Replay) -> String {
    let Some(other) = replay.other_game else { return String::new() };
    format!("The other game of its pair: {} {command} {} {other}\n", crate::text::program(), shell_path(source))
}
