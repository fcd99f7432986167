//! Replays every game of a run or a file.

use crate::arena::check_pair;
use crate::error::require;
use crate::games::GameKind;
use crate::plan::Role;
use crate::records::GameFile;
use crate::stats::Penta;
use crate::store::{GameFilter, RunFolder, Status};
use anyhow::Result;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

const FAULTS_SHOWN: usize = 20;

#[derive(Default, serde::Serialize)]
pub struct Verification {
    pub games: u64,
    pub plies: u64,
    pub faults: u64,
    pub first_faults: Vec<String>,
}

impl Verification {
    fn fault(&mut self, text: String) {
        self.faults += 1;
        if self.first_faults.len() < FAULTS_SHOWN {
            self.first_faults.push(text);
        }
    }
}

/// `game` replaces what the file's tags say.
pub fn verify_file(path: &Path, game: Option<GameKind>) -> Result<Verification> {
    let mut found = Verification::default();
    for transcript in GameFile::read(path, game)?.transcripts() {
        found.games += 1;
        match transcript {
            Ok(transcript) => found.plies += transcript.moves.len() as u64,
            Err(fault) => found.fault(fault.to_string()),
        }
    }
    Ok(found)
}

/// Also counts each phase's pairs again from the games. `game` is the one that the user expects.
pub fn verify_run(folder: &RunFolder, game: Option<GameKind>) -> Result<Verification> {
    let mut found = Verification::default();
    let (store, snapshot) = folder.read_games()?;
    let own_game = snapshot.header.setup.settings.game;
    require!(game.is_none_or(|game| game == own_game), "{} is a run of {own_game}", folder.path().display());
    store.check_integrity()?;
    let mut recounted: HashMap<u64, Penta> = HashMap::new();
    store.each_pair(&snapshot, 1, &GameFilter::default(), |pair| {
        found.games += 2;
        found.plies +=
            pair.result.games.iter().map(|game| (pair.job.opening.moves.len() + game.moves.len()) as u64).sum::<u64>();
        recounted.entry(pair.job.epoch).or_default().0[pair.result.cell()] += 1;
        if let Err((game, fault)) = check_pair(&pair.job, &pair.result) {
            found.fault(format!("game {}, {fault}", pair.game_id(game)));
        }
        Ok(ControlFlow::Continue(()))
    })?;
    store.each_phase(&snapshot, |phase| {
        let counts = recounted.remove(&phase.epoch).unwrap_or_default();
        // A live run may have learnt from a round, and dropped its games, since the snapshot.
        let may_be_gone = phase.role == Role::Training && snapshot.state.status == Status::Running;
        if counts != phase.tally.penta && !may_be_gone {
            found.fault(format!(
                "phase {}: its games give {counts}, but its counts are {}",
                phase.epoch, phase.tally.penta
            ));
        }
        Ok(())
    })?;
    Ok(found)
}
