//! Replays every game of a run or a file.

use super::Printer;
use crate::arena::check_pair;
use crate::error::require;
use crate::games::GameKind;
use crate::records::GameFile;
use crate::stats::Penta;
use crate::store::{GameFilter, RunFolder};
use anyhow::{Result, bail};
use clap::Args;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

const FAULTS_SHOWN: usize = 20;

#[derive(Args)]
pub struct Verify {
    /// A run folder, or an APGN or PGN file
    source: PathBuf,
    /// The game of a file [default: by its tags]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
}

#[derive(Default, serde::Serialize)]
struct Findings {
    games: u64,
    plies: u64,
    faults: u64,
    first_faults: Vec<String>,
}

impl Findings {
    fn fault(&mut self, text: String) {
        self.faults += 1;
        if self.first_faults.len() < FAULTS_SHOWN {
            self.first_faults.push(text);
        }
    }
}

impl Verify {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut findings = Findings::default();
        if self.source.is_dir() {
            self.verify_run(&mut findings)?;
        } else {
            for transcript in GameFile::read(&self.source, self.game)?.transcripts() {
                findings.games += 1;
                match transcript {
                    Ok(transcript) => findings.plies += transcript.moves.len() as u64,
                    Err(fault) => findings.fault(fault.to_string()),
                }
            }
        }
        printer.print(
            format!("{} games, {} plies, {} faults", findings.games, findings.plies, findings.faults),
            &findings,
        )?;
        if findings.faults > 0 {
            bail!("{} does not verify:\n{}", self.source.display(), findings.first_faults.join("\n"));
        }
        Ok(())
    }

    /// Also counts each phase's pairs again from the games.
    fn verify_run(&self, findings: &mut Findings) -> Result<()> {
        let (store, snapshot) = RunFolder::existing(&self.source)?.read()?;
        let own_game = snapshot.header.setup.settings.game;
        require!(self.game.is_none_or(|game| game == own_game), "{} is a run of {own_game}", self.source.display());
        store.check_integrity()?;
        let mut recounted: HashMap<u64, Penta> = HashMap::new();
        store.each_pair(&snapshot, 1, &GameFilter::default(), |pair| {
            findings.games += 2;
            findings.plies += pair
                .result
                .games
                .iter()
                .map(|game| (pair.job.opening.moves.len() + game.moves.len()) as u64)
                .sum::<u64>();
            recounted.entry(pair.job.epoch).or_default().0[pair.result.cell()] += 1;
            if let Err((game, fault)) = check_pair(&pair.job, &pair.result) {
                findings.fault(format!("game {}, {fault}", pair.game_id(game)));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        for phase in &snapshot.phases {
            let found = recounted.remove(&phase.epoch).unwrap_or_default();
            if found != phase.tally.penta {
                findings.fault(format!(
                    "phase {}: its games give {found}, but its counts are {}",
                    phase.epoch, phase.tally.penta
                ));
            }
        }
        Ok(())
    }
}
