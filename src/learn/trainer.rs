//! Learns from one round after another.

use super::Point;
use super::model::{CHUNK, Chunk, Layout, Model};
use super::optimiser::Optimiser;
use super::round::Round;
use super::schedule::SHAPED_UNITS;
use crate::arena::{Stream, stream};
use crate::eval::Evaluation;
use crate::eval::network::SIZES;
use crate::games::GameKind;
use crate::lanes::CHOSEN;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

/// The network that plays is a running mean of the model, over about this share of all steps so far. At a high
/// rate the model itself is noisy, so a run would have no good network before its end.
const AVERAGED_SHARE: f32 = 0.05;

/// What a plan asks for at the end of a round's games.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TrainingStep {
    pub epoch: u64,
    pub rate: f32,
    /// How often each position is learnt from, each time in a random symmetry. At least 1.
    pub passes: u32,
    /// The next round does not wait for it, and is played by the network of the round before.
    pub overlaps: bool,
    /// A network with fewer grows to so many.
    #[serde(default)]
    pub units: usize,
}

#[derive(Clone)]
pub struct Trained {
    pub evaluation: Evaluation,
    /// Its place in the run is left to be filled in.
    pub point: Point,
}

/// All that training carries from one round to the next.
#[derive(Clone)]
pub struct Checkpoint {
    pub steps: u64,
    /// The parameters, then the running means of their gradients, then those of the squares, then the averaged parameters.
    pub numbers: Vec<f32>,
}

pub struct Trainer {
    optimiser: Optimiser,
    average: Model,
    adds_shapes: bool,
    seed: u64,
}

impl Trainer {
    /// None for a game that no network can play. With `adds_shapes` a network gets shapes once it is large enough.
    /// A start that has them keeps them anyway.
    pub fn new(game: GameKind, start: &Evaluation, units: usize, adds_shapes: bool, seed: u64) -> Option<Trainer> {
        let mut layout = Layout::of(game.network_shape()?, units);
        let has_shapes = start.network().is_some_and(|network| network.architecture().has_shapes());
        if has_shapes || (adds_shapes && units >= SHAPED_UNITS) {
            layout = layout.with_shapes(game);
        }
        let model = Model::like(game, start, layout, &mut stream(seed, u64::MAX, 0, Stream::Training));
        Some(Trainer { optimiser: Optimiser::new(model.clone()), average: model, adds_shapes, seed })
    }

    /// Works on the current rayon pool.
    pub fn train(&mut self, round: Round, step: TrainingStep) -> Trained {
        let Round { samples, games, draws, .. } = round;
        let mut rng = stream(self.seed, step.epoch, 0, Stream::Training);
        self.grow(step.units, &mut rng);
        let steps_before = self.optimiser.steps;
        let losses: Vec<f64> =
            (0..step.passes).map(|_| self.optimiser.pass(&samples, step.rate, *CHOSEN, &mut rng)).collect();
        let Optimiser { model, steps, .. } = &self.optimiser;
        let share = (steps - steps_before) as f32 / (AVERAGED_SHARE * *steps as f32).max(1.0);
        self.average.approach(model, share.min(1.0));
        let units = model.layout.units();
        let point = Point { games, draws, positions: samples.len() as u64, loss: losses[0], units, ..Point::default() };
        Trained { evaluation: self.average.evaluation(), point }
    }

    /// The layout that it would have with so many units.
    fn layout_with(&self, units: usize) -> Layout {
        let layout = self.average.layout.with_units(units);
        if self.adds_shapes && units >= SHAPED_UNITS { layout.with_shapes(self.average.game) } else { layout }
    }

    /// Goes on from the network that plays, with new units beside its own.
    fn grow(&mut self, units: usize, rng: &mut ChaCha8Rng) {
        if units > self.average.layout.units() {
            self.average = Model::like(self.average.game, &self.average.evaluation(), self.layout_with(units), rng);
            self.optimiser.widen_to(self.average.clone());
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let Optimiser { model, means, squares, steps } = &self.optimiser;
        let chunks = model.parameters.iter().chain(means).chain(squares).chain(&self.average.parameters);
        Checkpoint { steps: *steps, numbers: chunks.flat_map(|chunk| chunk.0).collect() }
    }

    /// False if the checkpoint is of another shape. It may have more units.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> bool {
        let stored = checkpoint.numbers.as_chunks::<CHUNK>().0;
        if let Some(units) = SIZES.into_iter().find(|&units| 4 * self.layout_with(units).chunks() == stored.len()) {
            self.grow(units, &mut stream(self.seed, u64::MAX, 0, Stream::Training));
        }
        let Optimiser { model, means, squares, steps } = &mut self.optimiser;
        // One of run format 2 has no patterns and no average.
        let lengths = [(4, model.layout.chunks()), (3, model.layout.patterns())];
        let Some((_, length)) = lengths.into_iter().find(|(lists, length)| lists * length == stored.len()) else {
            return false;
        };
        *steps = checkpoint.steps;
        let lists = [&mut model.parameters, means, squares, &mut self.average.parameters];
        for (list, stored) in lists.into_iter().zip(stored.chunks(length).cycle()) {
            for (chunk, &numbers) in list.iter_mut().zip(stored) {
                *chunk = Chunk(numbers);
            }
        }
        true
    }
}
