//! Takes a round's games as they come, and then learns from them.

use super::Point;
use super::model::{CHUNK, Chunk, Model};
use super::optimiser::Optimiser;
use super::samples::Samples;
use crate::arena::{Job, PairResult, Stream, stream};
use crate::eval::{Evaluated, Evaluation};
use crate::games::abalone::lanes::CHOSEN;
use crate::games::{GameKind, Outcome, with_searchable};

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
    /// The parameters, then the means of their slopes, then those of the squares.
    pub numbers: Vec<f32>,
}

pub trait Trainer: Send {
    /// The games are legal. Those of an earlier epoch that were not learnt from are dropped.
    fn take(&mut self, job: &Job, result: &PairResult);
    /// Works on the current rayon pool.
    fn train(&mut self, step: TrainingStep) -> Trained;
    fn checkpoint(&self) -> Checkpoint;
    /// False if the checkpoint is of another shape.
    fn restore(&mut self, checkpoint: &Checkpoint) -> bool;
}

/// None for a game without built-in players.
pub fn trainer(game: GameKind, start: &Evaluation, units: usize, seed: u64) -> Option<Box<dyn Trainer>> {
    with_searchable!(game, G => {
        let model = Model::like::<G>(start, units, &mut stream(seed, u64::MAX, 0, Stream::Training));
        Some(Box::new(GameTrainer::<G> { optimiser: Optimiser::new(model), seed, round: Round::new(0) }))
    }, else None)
}

struct Round<G: Evaluated> {
    epoch: u64,
    samples: Samples<G>,
    games: u64,
    draws: u64,
}

impl<G: Evaluated> Round<G> {
    fn new(epoch: u64) -> Self {
        Round { epoch, samples: Samples::default(), games: 0, draws: 0 }
    }
}

struct GameTrainer<G: Evaluated> {
    optimiser: Optimiser,
    seed: u64,
    round: Round<G>,
}

impl<G: Evaluated> GameTrainer<G> {
    fn round_of(&mut self, epoch: u64) -> &mut Round<G> {
        if self.round.epoch != epoch {
            self.round = Round::new(epoch);
        }
        &mut self.round
    }
}

impl<G: Evaluated> Trainer for GameTrainer<G> {
    fn take(&mut self, job: &Job, result: &PairResult) {
        let round = self.round_of(job.epoch);
        let Some(opening) = job.opening.replay::<G>() else { return };
        for game in &result.games {
            round.games += 1;
            round.draws += u64::from(game.outcome == Outcome::Draw);
            if round.samples.len() < MOST_POSITIONS {
                round.samples.add_game(&opening.position, &game.moves, &game.scores, game.outcome);
            }
        }
    }

    fn train(&mut self, step: TrainingStep) -> Trained {
        let Round { samples, games, draws, .. } = std::mem::replace(self.round_of(step.epoch), Round::new(step.epoch));
        let mut rng = stream(self.seed, step.epoch, 0, Stream::Training);
        let losses: Vec<f64> =
            (0..step.passes).map(|_| self.optimiser.pass(&samples, step.rate, *CHOSEN, &mut rng)).collect();
        let point = Point { games, draws, positions: samples.len() as u64, loss: losses[0], ..Point::default() };
        Trained { evaluation: self.optimiser.model.evaluation::<G>(), point }
    }

    fn checkpoint(&self) -> Checkpoint {
        let Optimiser { model, slopes, squares, steps } = &self.optimiser;
        let chunks = model.parameters.iter().chain(slopes).chain(squares);
        Checkpoint { steps: *steps, numbers: chunks.flat_map(|chunk| chunk.0).collect() }
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> bool {
        let Optimiser { model, slopes, squares, steps } = &mut self.optimiser;
        if checkpoint.numbers.len() != 3 * CHUNK * slopes.len() {
            return false;
        }
        *steps = checkpoint.steps;
        let chunks = model.parameters.iter_mut().chain(slopes).chain(squares);
        chunks.zip(checkpoint.numbers.as_chunks().0).for_each(|(chunk, &numbers)| *chunk = Chunk(numbers));
        true
    }
}
