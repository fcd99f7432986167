//! Playing an adjudicated game on to its natural end.

use super::{Arena, GameRecord, Job};
use crate::games::Outcome;
use anyhow::{Result, anyhow};

pub struct Sequel {
    pub record: GameRecord,
    /// None if the game reached no natural end.
    pub outcome: Option<Outcome>,
}

/// Where the full game is not defined, it gets at most `plies` more.
pub fn play_on(arena: &mut Arena, job: &Job, game: usize, played: &GameRecord, plies: u32) -> Result<Sequel> {
    let rules = job.matchup.ending.for_playing_on(played.moves.len(), plies);
    let record =
        arena.play_on(job, game, &played.moves, &rules).map_err(|fault| anyhow!("cannot play the game on: {fault}"))?;
    let is_natural = !record.ending.is_adjudication() && !record.ending.is_forfeit();
    Ok(Sequel { outcome: is_natural.then_some(record.outcome), record })
}
