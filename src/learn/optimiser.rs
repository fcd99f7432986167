//! Adam (Kingma and Ba, 2015) over minibatches.
//!
//! A batch is cut into a fixed number of shards, whose gradients are added in order. So the threads
//! decide only who works on a shard, and never the result.

use super::gradient::{Example, Gradient, add};
use super::model::{CHUNK, Chunk, Model, criteria_terms};
use super::samples::Samples;
use crate::eval::Evaluated;
use crate::games::abalone::lanes::{CodePath, Kernel, Lanes};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const SHARD: usize = 256;
const SHARDS: usize = 16;
const SLOPE_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
const LEAST_SIZE: f32 = 1e-8;
/// Slopes below this count as zero, since subnormal numbers are very slow.
const NEGLIGIBLE: f32 = 1e-15;
/// One task of a step updates this many chunks.
const STRIPE: usize = 64;

#[derive(Clone)]
pub struct Optimiser {
    pub model: Model,
    /// Running means of each slope, and of its square.
    pub slopes: Vec<Chunk>,
    pub squares: Vec<Chunk>,
    pub steps: u64,
}

/// A sample's index, and the symmetry in which it is shown.
type Draw = (u32, u8);

impl Optimiser {
    pub fn new(model: Model) -> Optimiser {
        let zeros = vec![Chunk::ZERO; model.parameters.len()];
        Optimiser { model, slopes: zeros.clone(), squares: zeros, steps: 0 }
    }

    /// Learns from each sample once, and returns the mean squared error that it met.
    pub fn pass<G: Evaluated>(&mut self, samples: &Samples<G>, rate: f32, path: CodePath, rng: &mut ChaCha8Rng) -> f64 {
        let draw = |index: usize| (index as u32, rng.random_range(0..G::INFO.symmetries as u8));
        let mut draws: Vec<Draw> = (0..samples.len()).map(draw).collect();
        draws.shuffle(rng);
        let mut gradients = vec![Gradient::zero(&self.model); SHARDS];
        // Batches of equal size, as a small last one would take a full step on little evidence.
        let batches = draws.len().div_ceil(SHARD * SHARDS).max(1);
        for batch in draws.chunks(draws.len().div_ceil(batches).max(1)) {
            let model = &self.model;
            let shards = batch.par_chunks(SHARD).zip(&mut gradients);
            shards.for_each(|(shard, gradient)| {
                gradient.slopes.fill(Chunk::ZERO);
                path.run(Shard { model, samples }, shard, gradient);
            });
            self.step(&gradients[..batch.len().div_ceil(SHARD)], batch.len(), rate, path);
        }
        gradients.iter().map(|gradient| gradient.squared_error).sum::<f64>() / draws.len().max(1) as f64
    }

    fn step(&mut self, gradients: &[Gradient], examples: usize, rate: f32, path: CodePath) {
        self.steps += 1;
        let seen = |memory: f32| 1.0 - libm::powf(memory, self.steps as f32);
        let rate = rate * seen(SQUARE_MEMORY).sqrt() / seen(SLOPE_MEMORY);
        let moments = self.slopes.par_chunks_mut(STRIPE).zip(self.squares.par_chunks_mut(STRIPE));
        let stripes = self.model.parameters.par_chunks_mut(STRIPE).zip(moments).enumerate();
        stripes.for_each(|(stripe, (parameters, (slopes, squares)))| {
            let step = Step { gradients, first: stripe * STRIPE, share: 1.0 / examples as f32, rate };
            path.run(&step, (slopes, squares), parameters);
        });
        self.model.bound_heads();
    }
}

struct Shard<'a, G: Evaluated> {
    model: &'a Model,
    samples: &'a Samples<G>,
}

impl<G: Evaluated> Kernel<&[Draw], &mut Gradient> for Shard<'_, G> {
    #[inline(always)]
    fn run<L: Lanes>(self, draws: &[Draw], gradient: &mut Gradient) {
        // Fetched in a loop of their own, so that the waits for memory overlap.
        let fetched: Vec<_> = draws.iter().map(|&(index, _)| self.samples.get(index as usize)).collect();
        let further_terms = criteria_terms::<G>(&self.model.criteria);
        let mut examples = Vec::with_capacity(draws.len());
        for ((position, target), &(_, symmetry)) in fetched.iter().zip(draws) {
            let node = G::node(&G::mirror(position, symmetry.into()));
            let mut example = Example::new::<G>(self.model, &node, *target);
            example.terms.extend(further_terms(&node));
            examples.push(example);
        }
        self.model.run::<L>(&examples, gradient);
    }
}

struct Step<'a> {
    gradients: &'a [Gradient],
    /// The chunk at which the stripe begins.
    first: usize,
    /// What one example counts for.
    share: f32,
    rate: f32,
}

impl Kernel<(&mut [Chunk], &mut [Chunk]), &mut [Chunk]> for &Step<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, (slopes, squares): (&mut [Chunk], &mut [Chunk]), parameters: &mut [Chunk]) {
        for (chunk, parameters) in parameters.iter_mut().enumerate() {
            let mut sum = Chunk::ZERO;
            for gradient in self.gradients {
                add(&mut sum, &gradient.slopes[self.first + chunk]);
            }
            let slopes = &mut slopes[chunk].0;
            let squares = &mut squares[chunk].0;
            for index in 0..CHUNK {
                let slope = sum.0[index] * self.share;
                let mean = SLOPE_MEMORY * slopes[index] + (1.0 - SLOPE_MEMORY) * slope;
                let square = SQUARE_MEMORY * squares[index] + (1.0 - SQUARE_MEMORY) * slope * slope;
                slopes[index] = if mean.abs() < NEGLIGIBLE { 0.0 } else { mean };
                squares[index] = square.max(NEGLIGIBLE * NEGLIGIBLE);
                parameters.0[index] -= self.rate * slopes[index] / (squares[index].sqrt() + LEAST_SIZE);
            }
        }
    }
}
