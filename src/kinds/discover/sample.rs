//! The positions in which criteria are sought, gathered as their games come.

use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::arena::{Job, PairResult, Stream, stream};
use crate::config::Setup;
use crate::games::Game;
use crate::plan::{Plan, Role};
use crate::run::{Helpers, LocalWork, reread};
use crate::store::{Snapshot, Store};
use crate::text::note;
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
        reread(store, snapshot, Role::Sample, |job, result| sample.add(job, result))?;
        Ok(sample)
    }

    /// The games are legal.
    fn add(&mut self, job: &Job, result: &PairResult) {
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
    fn positions_of(&mut self, epoch: u64) -> Vec<Position> {
        let positions = std::mem::take(&mut self.positions);
        if self.epoch == epoch { positions } else { Vec::new() }
    }
}

impl LocalWork for Sample {
    fn take_pair(&mut self, role: Role, job: &Job, result: &PairResult) {
        if role == Role::Sample {
            self.add(job, result);
        }
    }

    fn follows(&self) -> Option<Role> {
        Some(Role::Sample)
    }

    fn work(&mut self, setup: &Setup, plan: &mut Plan, helpers: &Helpers) {
        let mut fitted = None;
        if let Some((epoch, search)) = plan.search_due(setup) {
            let positions = self.positions_of(epoch);
            note!("searching {} positions for criteria", positions.len());
            fitted = helpers.run(|| search.run(&positions));
        }
        plan.take_fitted(setup, fitted);
    }
}
