//! Takes a round's games as they come, and then learns from them.

use super::Point;
use super::model::{CHUNK, Chunk, Layout, Model};
use super::optimiser::Optimiser;
use super::samples::Samples;
use crate::arena::{Job, PairResult, Stream, stream};
use crate::eval::Evaluation;
use crate::games::{GameKind, Outcome, Players};
use crate::lanes::CHOSEN;

/// Bounds the memory of a round whose games are much longer than the last one's.
const MOST_POSITIONS: usize = 1_500_000;

/// What a plan asks for at the end of a round's games.
#[derive(Clone, Copy, Debug)]
pub struct TrainingStep {
    pub epoch: u64,
    pub rate: f32,
    /// How often each position is learnt from, each time in a random symmetry. At least 1.
    pub passes: u32,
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

struct Round {
    epoch: u64,
    samples: Samples,
    games: u64,
    draws: u64,
}

impl Round {
    fn new(players: &dyn Players, epoch: u64) -> Round {
        Round { epoch, samples: Samples::new(players), games: 0, draws: 0 }
    }
}

pub struct Trainer {
    players: &'static dyn Players,
    optimiser: Optimiser,
    seed: u64,
    round: Round,
}

impl Trainer {
    /// None for a game that no network can play.
    pub fn new(game: GameKind, start: &Evaluation, units: usize, seed: u64) -> Option<Trainer> {
        let players = game.players()?;
        let layout = Layout::of(players.network_shape()?, units);
        let model = Model::like(game, start, layout, &mut stream(seed, u64::MAX, 0, Stream::Training));
        Some(Trainer { players, optimiser: Optimiser::new(model), seed, round: Round::new(players, 0) })
    }

    fn round_of(&mut self, epoch: u64) -> &mut Round {
        if self.round.epoch != epoch {
            self.round = Round::new(self.players, epoch);
        }
        &mut self.round
    }

    /// The games are legal. Those of an earlier epoch that were not learnt from are dropped.
    pub fn take(&mut self, job: &Job, result: &PairResult) {
        let round = self.round_of(job.epoch);
        let Some(opening) = job.opening.replay(job.matchup.game) else { return };
        for game in &result.games {
            round.games += 1;
            round.draws += u64::from(game.outcome == Outcome::Draw);
            if round.samples.len() < MOST_POSITIONS {
                round.samples.add_game(&opening.position, &game.moves, &game.scores, game.outcome);
            }
        }
    }

    /// Works on the current rayon pool.
    pub fn train(&mut self, step: TrainingStep) -> Trained {
        let next = Round::new(self.players, step.epoch);
        let Round { samples, games, draws, .. } = std::mem::replace(self.round_of(step.epoch), next);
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
