//! The games under review. The run keeps them, so that it does not need their file again.

use crate::config::{Settings, Setup};
use crate::error::{bad, require};
use crate::games::{History, Side};
use crate::lab::GameChoice;
use crate::records::{GameFile, Transcript};
use crate::text::{note, unknown};
use anyhow::{Context, Result, anyhow};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize, Deserialize)]
pub struct Subject {
    /// Each with its number in the source.
    pub games: Vec<(u64, Transcript)>,
    /// Whose mistakes are wanted. None for everyone's.
    pub name: Option<String>,
}

pub fn plays(game: &Transcript, side: Side, name: Option<&str>) -> bool {
    name.is_none_or(|name| game.players[side as usize].trim().to_lowercase() == name.trim().to_lowercase())
}

fn takes_part(game: &Transcript, name: Option<&str>) -> bool {
    Side::BOTH.into_iter().any(|side| plays(game, side, name))
}

/// The one player who is in every game, if there is just one.
fn owner(games: &[(u64, Transcript)]) -> Option<String> {
    let is_in_all = |name: &&String| *name != "?" && games.iter().all(|(_, game)| takes_part(game, Some(name)));
    match games[0].1.players.iter().filter(is_in_all).collect::<Vec<_>>()[..] {
        [only] => Some(only.clone()),
        _ => None,
    }
}

impl Subject {
    pub fn read(settings: &Settings) -> Result<Subject> {
        let source = Path::new(&settings.review.source);
        let number = settings.review.number;
        if number == 0 {
            require!(!source.is_dir(), "name a game of the run by its number, which `games` lists");
            return Subject::of_file(source, settings);
        }
        let (own, other) = GameChoice { source, number, game: Some(settings.game) }.read()?;
        let other_number = own.lab.as_ref().map_or(0, |lab| lab.other_id);
        let mut games = vec![(number, own)];
        if settings.review.pair {
            games.extend(other.map(|other| (other_number, other)));
        }
        for (_, game) in &games {
            let start = game.game.parse_position(&game.start).map_err(|cause| anyhow!(cause))?;
            History::new(start).try_play(&game.moves).map_err(|fault| anyhow!("the game is damaged: {fault}"))?;
        }
        Ok(Subject { games, name: None })
    }

    fn of_file(source: &Path, settings: &Settings) -> Result<Subject> {
        let file = GameFile::read(source, Some(settings.game))?;
        let mut games = Vec::new();
        for (number, transcript) in (1..).zip(file.transcripts()) {
            match transcript {
                Ok(transcript) => games.push((number, transcript)),
                Err(fault) => note!("skipped: {}: {fault}", source.display()),
            }
        }
        require!(!games.is_empty(), "{} holds no good game", source.display());
        let given = &settings.review.name;
        let name = if given.is_empty() { owner(&games) } else { Some(given.clone()) };
        if !games.iter().any(|(_, game)| takes_part(game, name.as_deref())) {
            let known: IndexSet<&str> = games.iter().flat_map(|(_, game)| &game.players).map(String::as_str).collect();
            return Err(bad!("{}: {}", source.display(), unknown("name", given, known.into_iter().take(20))));
        }
        games.retain(|(_, game)| takes_part(game, name.as_deref()));
        Ok(Subject { games, name })
    }

    pub fn of(setup: &Setup) -> Result<Subject> {
        Subject::deserialize(&setup.subject).context("the games under review are damaged")
    }

    pub fn games_in(setup: &Setup) -> usize {
        setup.subject["games"].as_array().map_or(0, Vec::len)
    }
}
