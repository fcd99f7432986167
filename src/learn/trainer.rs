//! Learns from one round after another.

use super::Point;
use super::model::{CHUNK, Chunk, Layout, Model};
use super::optimiser::Optimiser;
use super::round::Round;
use crate::arena::{Stream, stream};
use crate::eval::Evaluation;
use crate::games::GameKind;
use crate::lanes::CHOSEN;
use serde::{Deserialize, Serialize};

/// What a plan asks for at the end of a round's games.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TrainingStep {
    pub epoch: u64,
    pub rate: f32,
    /// How often each position is learnt from, each time in a random symmetry. At least 1.
    pub passes: u32,
    /// The next round does not wait for it, and is played by the network of the round before.
    pub overlaps: bool,
}

pub struct Trained {
    pub evaluation: Evaluation,
    /// Its place in the run is left to be filled in.
    pub point: Point,
}

/// All that training carries from one round to the next.
#[derive(Clone)]
pub struct Checkpoint {
    pub steps: u64,
    /// The parameters, then the running means of their gradients, then those of the squares.
    pub numbers: Vec<f32>,
}

pub struct Trainer {
    optimiser: Optimiser,
    seed: u64,
}

impl Trainer {
    /// None for a game that no network can play.
    pub fn new(game: GameKind, start: &Evaluation, units: usize, seed: u64) -> Option<Trainer> {
        let layout = Layout::of(game.network_shape()?, units);
        let model = Model::like(game, start, layout, &mut stream(seed, u64::MAX, 0, Stream::Training));
        Some(Trainer { optimiser: Optimiser::new(model), seed })
    }

    /// Works on the current rayon pool.
    pub fn train(&mut self, round: Round, step: TrainingStep) -> Trained {
        let Round { samples, games, draws, .. } = round;
        let mut rng = stream(self.seed, step.epoch, 0, Stream::Training);
        let losses: Vec<f64> =
            (0..step.passes).map(|_| self.optimiser.pass(&samples, step.rate, *CHOSEN, &mut rng)).collect();
        let point = Point { games, draws, positions: samples.len() as u64, loss: losses[0], ..Point::default() };
        Trained { evaluation: self.optimiser.model.evaluation(), point }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let Optimiser { model, means, squares, steps } = &self.optimiser;
        let chunks = model.parameters.iter().chain(means).chain(squares);
        Checkpoint { steps: *steps, numbers: chunks.flat_map(|chunk| chunk.0).collect() }
    }

    /// False if the checkpoint is of another shape.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> bool {
        let Optimiser { model, means, squares, steps } = &mut self.optimiser;
        if checkpoint.numbers.len() != 3 * CHUNK * means.len() {
            return false;
        }
        *steps = checkpoint.steps;
        let chunks = model.parameters.iter_mut().chain(means).chain(squares);
        chunks.zip(checkpoint.numbers.as_chunks().0).for_each(|(chunk, &numbers)| *chunk = Chunk(numbers));
        true
    }
}
