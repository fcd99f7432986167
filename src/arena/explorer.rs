//! The random moves of a game for training.

use super::{Job, Stream, stream};
use crate::games::{Move, Position};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

pub(super) struct Explorer {
    rng: ChaCha8Rng,
    share: f64,
    /// Both games of a pair have one player on both sides, so the second begins with a random move.
    must_differ: bool,
}

impl Explorer {
    /// For game 0 or 1 of a job. None unless it is for training.
    pub fn of(job: &Job, game: usize) -> Option<Explorer> {
        let exploration = job.matchup.exploration?;
        let mut rng = stream(exploration.seed, job.epoch, job.number, Stream::Exploration);
        rng.set_stream(game as u64);
        Some(Explorer { rng, share: exploration.share, must_differ: game == 1 })
    }

    /// None leaves the move to the player.
    pub fn next_move(&mut self, position: &Position) -> Option<Move> {
        let is_random = std::mem::take(&mut self.must_differ) || self.rng.random::<f64>() < self.share;
        if is_random { position.legal_moves().choose(&mut self.rng).copied() } else { None }
    }
}
