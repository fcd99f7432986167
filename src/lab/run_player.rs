//! The players that a run's folder stands for.

use crate::error::bad;
use crate::games::GameKind;
use crate::plan::Role;
use crate::player::{Player, RunPlayer};
use crate::store::{RunFolder, Snapshot};
use crate::text::note;
use anyhow::Result;
use std::path::Path;

pub fn player_of_run(path: &Path, which: RunPlayer) -> Result<(GameKind, Player)> {
    let folder = RunFolder::existing(path)?;
    let (_, snapshot) = folder.read()?;
    let setup = &snapshot.header.setup;
    Ok((setup.settings.game, setup.kind.player(&folder, &snapshot, which)?))
}

/// It is named after the folder. If the run has adopted nothing, the name says whom its champion stands for.
pub fn champion_of(path: &Path, snapshot: &Snapshot, which: RunPlayer) -> Result<Player> {
    let name = path.display();
    let champion = snapshot.plan.champion();
    let champion = champion.ok_or_else(|| bad!("{name} is not a tuning run or a study, so it has no champion"))?;
    if which == RunPlayer::Candidate {
        let check = snapshot.phases.iter().rfind(|phase| phase.role == Role::Check);
        let check = check.ok_or_else(|| bad!("{name} has not offered a candidate to its test yet"))?;
        return Ok(check.matchup.players[0].named(format!("{name}@candidate")));
    }
    if snapshot.adoptions() > 0 {
        return Ok(champion.named(name.to_string()));
    }
    let start = &snapshot.header.setup.players[0].name;
    note!("note: {name} has adopted nothing, so it stands for its start, {start}");
    Ok(champion.named(format!("{name} (still {start})")))
}

/// None unless the folder is a run that can be read.
pub fn game_of_run(path: &Path) -> Option<GameKind> {
    Some(RunFolder::existing(path).ok()?.read().ok()?.1.header.setup.settings.game)
}
