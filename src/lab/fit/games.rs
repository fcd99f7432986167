//! A bounded, seeded sample of the finished games of a run or a file.

use crate::error::require;
use crate::games::{GameKind, Move, Outcome};
use crate::lab::reservoir::Reservoir;
use crate::records::{GameFile, Transcript};
use crate::store::{GameFilter, RunFolder};
use crate::text::note;
use anyhow::Result;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::ops::ControlFlow;
use std::path::Path;

const MOST_GAMES: usize = 10_000;

pub struct FinishedGame {
    /// Games that share an opening have one group, and are held out together.
    pub group: u64,
    pub start: String,
    pub moves: Vec<Move>,
    /// The plies that no player chose.
    pub opening_plies: usize,
    pub outcome: Outcome,
}

pub struct GameSample {
    pub game: GameKind,
    pub games: Reservoir<FinishedGame>,
    rng: ChaCha8Rng,
}

impl GameSample {
    /// `game` is the one that the user expects.
    pub fn read(source: &Path, game: Option<GameKind>, seed: u64) -> Result<GameSample> {
        if source.is_dir() { Self::of_run(source, game, seed) } else { Self::of_file(source, game, seed) }
    }

    pub(super) fn new(game: GameKind, seed: u64) -> GameSample {
        GameSample { game, games: Reservoir::new(MOST_GAMES), rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    fn of_run(path: &Path, game: Option<GameKind>, seed: u64) -> Result<GameSample> {
        let (store, snapshot) = RunFolder::existing(path)?.read_games()?;
        let own_game = snapshot.header.setup.settings.game;
        require!(game.is_none_or(|game| game == own_game), "{} is a run of {own_game}", path.display());
        let mut sample = GameSample::new(own_game, seed);
        store.each_pair(&snapshot, 1, &GameFilter::default(), |pair| {
            for game in (0..2).filter(|&game| !pair.result.games[game].ending.is_forfeit()) {
                sample.offer(pair.id, Transcript::of(&pair, game, &snapshot.header.created));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(sample)
    }

    fn of_file(path: &Path, game: Option<GameKind>, seed: u64) -> Result<GameSample> {
        let file = GameFile::read(path, game)?;
        let mut sample = GameSample::new(file.game, seed);
        let mut faults = 0;
        for (group, transcript) in (0..).zip(file.transcripts()) {
            match transcript {
                Ok(transcript) => sample.offer(group, transcript),
                Err(_) => faults += 1,
            }
        }
        if faults > 0 {
            note!(
                "warning: {}: {faults} of its games are faulty and left out; `pentalab verify` says why",
                path.display()
            );
        }
        Ok(sample)
    }

    /// A game without a result is passed over.
    fn offer(&mut self, group: u64, transcript: Transcript) {
        let Transcript { start, moves, opening_plies, outcome: Some(outcome), .. } = transcript else { return };
        let game = FinishedGame { group, start, moves, opening_plies, outcome };
        self.games.offer(game, &mut self.rng);
    }
}
