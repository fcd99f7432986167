//! A network and its terms' weights in floating point, as training holds them.

use crate::eval::network::{HEAD_SCALE, Layers, POINTS_PER_LOGIT};
use crate::eval::{Evaluated, Evaluation, MAX_WEIGHT, Network, POINT};
use crate::games::abalone::lanes::FULL_ACTIVATION;
use crate::games::random_positions;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::ops::Range;

pub const CHUNK: usize = 64;
/// The terms' sizes are taken from so many positions.
const SIZING_POSITIONS: usize = 2000;
const FIRST_INPUT_WEIGHT: f32 = 0.1;
const FIRST_BIAS: f32 = 0.3;

/// Numbers that vector code takes together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Chunk(pub [f32; CHUNK]);

impl Chunk {
    pub const ZERO: Chunk = Chunk([0.0; CHUNK]);
}

/// Where each part lies in a list of chunks. Parameters, gradients and moments all have this layout.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Chunks in a row, which has a number for each hidden unit.
    pub row: usize,
    inputs: usize,
    heads: usize,
}

impl Layout {
    pub fn of<G: Evaluated>(units: usize) -> Layout {
        Layout { row: units / CHUNK, inputs: 64 * G::WORDS, heads: G::HEADS }
    }

    pub fn input(self, input: usize) -> usize {
        input * self.row
    }

    pub fn biases(self) -> usize {
        self.input(self.inputs)
    }

    /// Every head has this row added to its own, so that a rare head learns from the common ones.
    pub fn shared_head(self) -> usize {
        self.biases() + self.row
    }

    pub fn head(self, head: usize) -> usize {
        self.shared_head() + (1 + head) * self.row
    }

    pub fn head_biases(self) -> usize {
        self.head(self.heads)
    }

    pub fn terms(self) -> usize {
        self.head_biases() + 1
    }

    pub fn chunks(self) -> usize {
        self.terms() + 1
    }
}

#[derive(Clone)]
pub struct Model {
    pub layout: Layout,
    pub parameters: Vec<Chunk>,
    /// Each term is multiplied by this, so that all are about 1 in size and learn equally fast.
    pub term_scales: Vec<f32>,
}

/// A term with a mirror depends on who searches, which a position does not tell. It gets a scale of
/// zero, and the heads' biases take its place.
fn term_scales<G: Evaluated>() -> Vec<f32> {
    let terms = G::CATALOGUE.terms;
    let positions = random_positions::<G>(SIZING_POSITIONS, 0);
    let values: Vec<Vec<f64>> = positions.iter().map(|position| G::terms(&G::node(position))).collect();
    let scale = |index: usize| {
        let is_mirrored = terms.iter().any(|other| other.mirrors == Some(terms[index].name));
        let mean_square = values.iter().map(|all| all[index] * all[index]).sum::<f64>() / values.len() as f64;
        if is_mirrored || terms[index].mirrors.is_some() { 0.0 } else { 1.0 / mean_square.sqrt().max(0.25) as f32 }
    };
    (0..terms.len()).map(scale).collect()
}

impl Model {
    pub fn zero<G: Evaluated>(units: usize) -> Model {
        let layout = Layout::of::<G>(units);
        Model { layout, parameters: vec![Chunk::ZERO; layout.chunks()], term_scales: term_scales::<G>() }
    }

    /// A model that scores as `start`'s terms and network do. New units begin with no say in the score.
    pub fn like<G: Evaluated>(start: &Evaluation, units: usize, rng: &mut ChaCha8Rng) -> Model {
        let mut model = Model::zero::<G>(units);
        let layout = model.layout;
        model
            .numbers_mut(0..layout.biases())
            .for_each(|weight| *weight = FIRST_INPUT_WEIGHT * rng.random_range(-1.0..1.0));
        model.numbers_mut(layout.biases()..layout.shared_head()).for_each(|bias| *bias = FIRST_BIAS);
        for (index, (_, weight)) in start.weights().terms.iter().enumerate() {
            let scale = model.term_scales[index];
            let logits = *weight as f32 / POINTS_PER_LOGIT as f32;
            model.parameters[layout.terms()].0[index] = if scale > 0.0 { logits / scale } else { 0.0 };
        }
        if let Some(network) = start.network() {
            model.take_layers(&network.layers());
        }
        model
    }

    /// The layers have at most as many units as this model.
    fn take_layers(&mut self, layers: &Layers) {
        let layout = self.layout;
        let units = layers.biases.len();
        let parts = [
            (&layers.inputs, layout.input(0), f32::from(FULL_ACTIVATION)),
            (&layers.biases, layout.biases(), f32::from(FULL_ACTIVATION)),
            (&layers.heads, layout.head(0), HEAD_SCALE),
        ];
        for (integers, first, scale) in parts {
            for (row, start) in integers.chunks(units).zip((first..).step_by(layout.row)) {
                let numbers = self.numbers_mut(start..start + layout.row);
                numbers.zip(row).for_each(|(number, &integer)| *number = f32::from(integer) / scale);
            }
        }
        for (bias, &score) in self.parameters[layout.head_biases()].0.iter_mut().zip(&layers.head_biases) {
            *bias = score as f32 / (POINTS_PER_LOGIT * POINT) as f32;
        }
    }

    fn numbers(&self, chunks: Range<usize>) -> impl Iterator<Item = f32> + Clone {
        self.parameters[chunks].iter().flat_map(|chunk| chunk.0)
    }

    fn numbers_mut(&mut self, chunks: Range<usize>) -> impl Iterator<Item = &mut f32> {
        self.parameters[chunks].iter_mut().flat_map(|chunk| &mut chunk.0)
    }

    /// Keeps each head's weights within 16 bits, so that the network plays as it was trained.
    pub fn bound_heads(&mut self) {
        const MOST: f32 = i16::MAX as f32 / HEAD_SCALE;
        let layout = self.layout;
        let (shared, heads) = self.parameters[layout.shared_head()..layout.head_biases()].split_at_mut(layout.row);
        for (head, shared) in heads.iter_mut().zip(shared.iter().cycle()) {
            for (own, shared) in head.0.iter_mut().zip(shared.0) {
                *own = own.min(MOST - shared).max(-MOST - shared);
            }
        }
    }

    /// The model in integers, to play with.
    pub fn evaluation<G: Evaluated>(&self) -> Evaluation {
        let layout = self.layout;
        let sum = |number: f32| (number * f32::from(FULL_ACTIVATION)).round() as i16;
        let shared = self.numbers(layout.shared_head()..layout.head(0)).cycle();
        let heads = self.numbers(layout.head(0)..layout.head_biases()).zip(shared);
        let head_biases = &self.parameters[layout.head_biases()].0[..G::HEADS];
        let layers = Layers {
            biases: self.numbers(layout.biases()..layout.shared_head()).map(sum).collect(),
            inputs: self.numbers(0..layout.biases()).map(sum).collect(),
            heads: heads.map(|(own, shared)| ((own + shared) * HEAD_SCALE).round() as i16).collect(),
            head_biases: head_biases.iter().map(|bias| (bias * (POINTS_PER_LOGIT * POINT) as f32) as i32).collect(),
        };
        let weight = |(number, scale): (&f32, &f32)| {
            let points = f64::from(number * scale) * POINTS_PER_LOGIT as f64;
            (points.clamp(-MAX_WEIGHT, MAX_WEIGHT) * 100.0).round() / 100.0 + 0.0
        };
        let weights: Vec<f64> = self.parameters[layout.terms()].0.iter().zip(&self.term_scales).map(weight).collect();
        let network = Network::new(G::KIND, &layers).expect("a model has its game's shape");
        Evaluation::Learned(G::CATALOGUE.evaluation(&weights).weights().clone(), network)
    }
}
