//! The loss of a model on samples, and its gradient.
//!
//! The loops run over whole chunks and add in a fixed order, so the compiler puts them in vector
//! registers and every instruction set gives the same bits.

use super::model::{CHUNK, Chunk, Layout, Model};
use super::shapes::ShapesHidden;
use crate::eval::network::{POINTS_PER_LOGIT, SIZES, Shapes};
use crate::games::Features;
use crate::hex::outline::LINES;
use crate::lanes::{Kernel, Lanes};

/// Room for the inputs that are usually on at once.
const USUAL_ACTIVE: usize = 32;
const MOST_CHUNKS: usize = SIZES[SIZES.len() - 1] / CHUNK;
/// A dot product keeps this many partial sums.
const PARTIAL_SUMS: usize = 16;

/// A position as a model sees it, and its mover's expected score.
pub struct Example {
    /// Where the rows of the inputs that are on begin.
    rows: Vec<u16>,
    head: usize,
    patterns: Option<[u16; LINES]>,
    shapes: Shapes,
    terms: Vec<f64>,
    material: f32,
    target: f32,
}

impl Example {
    #[inline(always)]
    pub fn new(model: &Model, features: Features, target: f32) -> Example {
        let mut rows = Vec::with_capacity(USUAL_ACTIVE);
        for (word, mut bits) in features.inputs.into_iter().enumerate() {
            while bits != 0 {
                rows.push(model.layout.input(64 * word + bits.trailing_zeros() as usize) as u16);
                bits &= bits - 1;
            }
        }
        let material = features.material as f32 / POINTS_PER_LOGIT as f32;
        let Features { head, patterns, shapes, terms, .. } = features;
        Example { rows, head, patterns, shapes, terms, material, target }
    }

    /// For each line, the chunk and the place of its pattern's number.
    #[inline(always)]
    fn places(&self, layout: Layout) -> impl Iterator<Item = (usize, usize)> {
        let patterns = self.patterns.iter().flatten().map(|&pattern| usize::from(pattern));
        patterns.map(move |pattern| (layout.patterns() + pattern / CHUNK, pattern % CHUNK))
    }
}

/// The gradient of the cross-entropy, and the squared error in the expected score, summed over examples.
#[derive(Clone)]
pub struct Gradient {
    pub derivatives: Vec<Chunk>,
    pub squared_error: f64,
}

impl Gradient {
    pub fn zero(model: &Model) -> Gradient {
        Gradient { derivatives: vec![Chunk::ZERO; model.parameters.len()], squared_error: 0.0 }
    }
}

#[inline(always)]
pub fn add(sum: &mut Chunk, added: &Chunk) {
    for index in 0..CHUNK {
        sum.0[index] += added.0[index];
    }
}

/// The hidden layer for one example.
pub struct Hidden {
    /// The clipped sums.
    activations: [Chunk; MOST_CHUNKS],
    /// The example's head, with the shared one added.
    weights: [Chunk; MOST_CHUNKS],
    shapes: ShapesHidden,
}

impl Hidden {
    pub const ZERO: Hidden = Hidden {
        activations: [Chunk::ZERO; MOST_CHUNKS],
        weights: [Chunk::ZERO; MOST_CHUNKS],
        shapes: ShapesHidden::ZERO,
    };
}

impl Model {
    /// The log-odds of the mover's expected score.
    #[inline(always)]
    pub fn forward(&self, example: &Example, hidden: &mut Hidden) -> f32 {
        let Model { layout, parameters, term_scales, .. } = self;
        let mut partial = [0.0; PARTIAL_SUMS];
        for chunk in 0..layout.row {
            let mut sums = parameters[layout.biases() + chunk];
            for &row in &example.rows {
                add(&mut sums, &parameters[usize::from(row) + chunk]);
            }
            let mut weights = parameters[layout.shared_head() + chunk];
            add(&mut weights, &parameters[layout.head(example.head) + chunk]);
            for sum in &mut sums.0 {
                *sum = sum.clamp(0.0, 1.0);
            }
            for (active, weights) in sums.0.chunks_exact(PARTIAL_SUMS).zip(weights.0.chunks_exact(PARTIAL_SUMS)) {
                for index in 0..PARTIAL_SUMS {
                    partial[index] += active[index] * active[index] * weights[index];
                }
            }
            hidden.activations[chunk] = sums;
            hidden.weights[chunk] = weights;
        }
        let mut logit = example.material + parameters[layout.head_biases()].0[example.head];
        for ((&term, scale), weight) in example.terms.iter().zip(term_scales).zip(&parameters[layout.terms()].0) {
            logit += term as f32 * scale * weight;
        }
        for (chunk, index) in example.places(*layout) {
            logit += parameters[chunk].0[index];
        }
        if layout.has_shapes() {
            logit += self.forward_shapes(&example.shapes, example.head, &mut hidden.shapes);
        }
        logit + partial.iter().sum::<f32>()
    }

    /// `error` is the derivative of the loss by the log-odds.
    #[inline(always)]
    fn backward(&self, example: &Example, hidden: &Hidden, error: f32, derivatives: &mut [Chunk]) {
        let layout = self.layout;
        for chunk in 0..layout.row {
            let mut by_weight = Chunk::ZERO;
            let mut by_sum = Chunk::ZERO;
            for index in 0..CHUNK {
                let active = hidden.activations[chunk].0[index];
                let unsaturated = if active < 1.0 { active } else { 0.0 };
                by_weight.0[index] = error * active * active;
                by_sum.0[index] = 2.0 * error * unsaturated * hidden.weights[chunk].0[index];
            }
            add(&mut derivatives[layout.shared_head() + chunk], &by_weight);
            add(&mut derivatives[layout.head(example.head) + chunk], &by_weight);
            add(&mut derivatives[layout.biases() + chunk], &by_sum);
            for &row in &example.rows {
                add(&mut derivatives[usize::from(row) + chunk], &by_sum);
            }
        }
        if layout.has_shapes() {
            self.backward_shapes(&example.shapes, example.head, &hidden.shapes, error, derivatives);
        }
        derivatives[layout.head_biases()].0[example.head] += error;
        for (chunk, index) in example.places(layout) {
            derivatives[chunk].0[index] += error;
        }
        for ((&term, scale), derivative) in
            example.terms.iter().zip(&self.term_scales).zip(&mut derivatives[layout.terms()].0)
        {
            *derivative += error * term as f32 * scale;
        }
    }
}

pub fn expected_score(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

/// Adds the examples' gradient.
impl Kernel<&[Example], &mut Gradient> for &Model {
    #[inline(always)]
    fn run<L: Lanes>(self, examples: &[Example], gradient: &mut Gradient) {
        let mut hidden = Hidden::ZERO;
        for example in examples {
            let error = expected_score(self.forward(example, &mut hidden)) - example.target;
            gradient.squared_error += f64::from(error * error);
            self.backward(example, &hidden, error, &mut gradient.derivatives);
        }
    }
}
