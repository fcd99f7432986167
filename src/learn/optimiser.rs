//! Adam (Kingma and Ba, 2015) over minibatches, with decoupled weight decay (Loshchilov and Hutter, 2019).
//!
//! A batch is cut into a fixed number of shards, whose gradients are added in order. So the threads
//! decide only who works on a shard, and never the result.

use super::gradient::{Example, Gradient, add};
use super::model::{CHUNK, Chunk, Layout, Model};
use super::samples::Samples;
use crate::lanes::{CodePath, Kernel, Lanes};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const SHARD: usize = 256;
const SHARDS: usize = 16;
/// What a step keeps of the running means of a derivative, and of its square.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Times the rate, the share of each weight that a step takes away. Without it, many units drift to where no position turns them on.
const DECAY: f32 = 0.1;
/// Numbers below this count as zero, since subnormal numbers are very slow.
const NEGLIGIBLE: f32 = 1e-15;
/// One task of a step updates this many chunks.
const STRIPE: usize = 64;

#[derive(Clone)]
pub struct Optimiser {
    pub model: Model,
    /// Running means of each derivative, and of its square.
    pub means: Vec<Chunk>,
    pub squares: Vec<Chunk>,
    pub steps: u64,
}

/// A sample's index, and the symmetry in which it is shown.
type Draw = (u32, u8);

impl Optimiser {
    pub fn new(model: Model) -> Optimiser {
        let zeros = vec![Chunk::ZERO; model.parameters.len()];
        Optimiser { model, means: zeros.clone(), squares: zeros, steps: 0 }
    }

    /// Goes on with a model that has more units. A new unit takes an old one's squares, or its first steps would be far too long.
    pub fn widen_to(&mut self, model: Model) {
        let (old, new) = (self.model.layout, model.layout);
        let (rows, rest) = self.squares.split_at(old.head_biases());
        let widened = rows.chunks(old.row).flat_map(|row| row.iter().cycle().take(new.row));
        let mut squares: Vec<Chunk> = widened.chain(rest).copied().collect();
        // New shapes have no say in the score yet, so long steps harm nothing.
        squares.resize(new.chunks(), Chunk::ZERO);
        *self = Optimiser { squares, steps: self.steps, ..Optimiser::new(model) };
    }

    /// Learns from each sample once, and returns the mean squared error that it met.
    pub fn pass(&mut self, samples: &Samples, rate: f32, path: CodePath, rng: &mut ChaCha8Rng) -> f64 {
        let symmetries = self.model.game.info().symmetries as u8;
        let draw = |index: usize| (index as u32, rng.random_range(0..symmetries));
        let mut draws: Vec<Draw> = (0..samples.len()).map(draw).collect();
        draws.shuffle(rng);
        let criteria: Vec<_> = self.model.criteria.iter().map(|(criterion, _)| criterion.clone()).collect();
        let mut gradients = vec![Gradient::zero(&self.model); SHARDS];
        // Batches of equal size, as a small last one would take a full step on little evidence.
        let batches = draws.len().div_ceil(SHARD * SHARDS).max(1);
        for batch in draws.chunks(draws.len().div_ceil(batches).max(1)) {
            let model = &self.model;
            let shards = batch.par_chunks(SHARD).zip(&mut gradients);
            shards.for_each(|(shard, gradient)| {
                gradient.derivatives.fill(Chunk::ZERO);
                let features = samples.positions.features(shard, model.layout.architecture, &criteria);
                let mut examples = Vec::with_capacity(shard.len());
                for (features, &(index, _)) in features.into_iter().zip(shard) {
                    examples.push(Example::new(model, features, samples.targets[index as usize]));
                }
                path.run(model, &examples[..], gradient);
            });
            self.step(&gradients[..batch.len().div_ceil(SHARD)], batch.len(), rate, path);
        }
        gradients.iter().map(|gradient| gradient.squared_error).sum::<f64>() / draws.len().max(1) as f64
    }

    fn step(&mut self, gradients: &[Gradient], examples: usize, rate: f32, path: CodePath) {
        self.steps += 1;
        let kept = 1.0 - DECAY * rate;
        let layout = self.model.layout;
        let bias_correction = |beta: f32| 1.0 - libm::powf(beta, self.steps as f32);
        let rate = rate * bias_correction(BETA_2).sqrt() / bias_correction(BETA_1);
        let moments = self.means.par_chunks_mut(STRIPE).zip(self.squares.par_chunks_mut(STRIPE));
        let stripes = self.model.parameters.par_chunks_mut(STRIPE).zip(moments).enumerate();
        stripes.for_each(|(stripe, (parameters, (means, squares)))| {
            let step = Step { gradients, layout, first: stripe * STRIPE, share: 1.0 / examples as f32, rate, kept };
            path.run(&step, (means, squares), parameters);
        });
        self.model.bound();
    }
}

struct Step<'a> {
    gradients: &'a [Gradient],
    layout: Layout,
    /// The chunk at which the stripe begins.
    first: usize,
    /// What one example counts for.
    share: f32,
    rate: f32,
    /// What is left of a weight that decays.
    kept: f32,
}

impl Kernel<(&mut [Chunk], &mut [Chunk]), &mut [Chunk]> for &Step<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, (means, squares): (&mut [Chunk], &mut [Chunk]), parameters: &mut [Chunk]) {
        for (chunk, parameters) in parameters.iter_mut().enumerate() {
            let mut sum = Chunk::ZERO;
            for gradient in self.gradients {
                add(&mut sum, &gradient.derivatives[self.first + chunk]);
            }
            let kept = if self.layout.decays(self.first + chunk) { self.kept } else { 1.0 };
            let means = &mut means[chunk].0;
            let squares = &mut squares[chunk].0;
            for index in 0..CHUNK {
                let derivative = sum.0[index] * self.share;
                let mean = BETA_1 * means[index] + (1.0 - BETA_1) * derivative;
                let square = BETA_2 * squares[index] + (1.0 - BETA_2) * derivative * derivative;
                means[index] = if mean.abs() < NEGLIGIBLE { 0.0 } else { mean };
                squares[index] = square.max(NEGLIGIBLE * NEGLIGIBLE);
                let step = self.rate * means[index] / (squares[index].sqrt() + EPSILON);
                let parameter = kept * parameters.0[index] - step;
                parameters.0[index] = if parameter.abs() < NEGLIGIBLE { 0.0 } else { parameter };
            }
        }
    }
}
