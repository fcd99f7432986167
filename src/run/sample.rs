//! The positions in which criteria are sought, gathered as their games come.

use super::reread::reread;
use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::arena::{Job, PairResult, Stream, stream};
use crate::games::Game;
use crate::plan::Role;
use crate::store::{Snapshot, Store};
use anyhow::Result;
use rand::seq::IndexedRandom;

/// A long game counts no more than a short one.
const POSITIONS_A_GAME: usize = 20;

#[derive(Default)]
pub struct Sample {
    epoch: u64,
    positions: Vec<Position>,
}

impl Sample {
    pub fn open(store: &Store, snapshot: &Snapshot) -> Result<Sample> {
        let mut sample = Sample::default();
        reread(store, snapshot, Role::Sample, |job, result| sample.take(job, result))?;
        Ok(sample)
    }

    /// The games are legal.
    pub fn take(&mut self, job: &Job, result: &PairResult) {
        self.positions = self.positions_of(job.epoch);
        self.epoch = job.epoch;
        let Some(opening) = job.opening.replay(job.matchup.game) else { return };
        let mut rng = stream(0, job.epoch, job.number, Stream::Discovery);
        for game in &result.games {
            let mut met = vec![*opening.position.of::<Abalone>()];
            for &next in &game.moves {
                met.push(Abalone::play(&met[met.len() - 1], next));
            }
            self.positions.extend(met.sample(&mut rng, POSITIONS_A_GAME));
        }
    }

    /// Hands over all that it holds of that phase.
    pub fn positions_of(&mut self, epoch: u64) -> Vec<Position> {
        let positions = std::mem::take(&mut self.positions);
        if self.epoch == epoch { positions } else { Vec::new() }
    }
}
