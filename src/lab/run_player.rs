//! The players that a run's folder stands for.

use crate::book::Book;
use crate::book::growth::Growth;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::plan::Role;
use crate::player::{Engine, Player, RunPlayer};
use crate::store::RunFolder;
use crate::text::note;
use anyhow::Result;
use std::path::Path;

/// It is named after the folder. If the run has adopted nothing, the name says whom its champion stands for.
pub fn player_of_run(path: &Path, which: RunPlayer) -> Result<(GameKind, Player)> {
    let name = path.display();
    if RunFolder::grows_a_book(path) {
        require!(which == RunPlayer::Champion, "{name} is a grown book, and has no candidate");
        return player_with_book(path);
    }
    let (_, snapshot) = RunFolder::existing(path)?.read()?;
    let game = snapshot.header.setup.settings.game;
    let champion = snapshot.plan.champion();
    let champion = champion.ok_or_else(|| bad!("{name} is not a tuning run or a study, so it has no champion"))?;
    if which == RunPlayer::Candidate {
        let check = snapshot.phases.iter().rfind(|phase| phase.role == Role::Check);
        let check = check.ok_or_else(|| bad!("{name} has not offered a candidate to its test yet"))?;
        return Ok((game, check.matchup.players[0].named(format!("{name}@candidate"))));
    }
    if snapshot.adoptions() > 0 {
        return Ok((game, champion.named(name.to_string())));
    }
    let start = &snapshot.header.setup.players[0].name;
    note!("note: {name} has adopted nothing, so it stands for its start, {start}");
    Ok((game, champion.named(format!("{name} (still {start})"))))
}

/// The player that grew a book, following it.
fn player_with_book(path: &Path) -> Result<(GameKind, Player)> {
    let order = Growth::read(RunFolder::of_growth(path)?)?.order;
    let mut player = order.player.named(path.display().to_string());
    if let Engine::BuiltIn(own) = &mut player.engine {
        own.book = Some(Book::open(path)?.repertoire(order.game)?);
    }
    Ok((order.game, player))
}

/// None unless the folder is a run that can be read.
pub fn game_of_run(path: &Path) -> Option<GameKind> {
    if RunFolder::grows_a_book(path) {
        return Some(Book::open(path).ok()?.game);
    }
    Some(RunFolder::existing(path).ok()?.read().ok()?.1.header.setup.settings.game)
}
