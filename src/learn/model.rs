//! A network and its terms' weights in floating point, as training holds them.

use crate::criteria::Criterion;
use crate::eval::network::{
    Architecture, HEAD_SCALE, Layers, POINTS_PER_LOGIT, POOL_SCALE, Parameters, ROW_SCALE, SECOND_WEIGHTS, Shape,
};
use crate::eval::{Evaluation, MAX_WEIGHT, Network, POINT};
use crate::games::{GameKind, random_positions};
use crate::lanes::FULL_ACTIVATION;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::ops::Range;

pub const CHUNK: usize = 64;
/// The weights of the terms and criteria share one chunk.
pub const MOST_WEIGHTS: usize = CHUNK;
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
    pub architecture: Architecture,
    /// Zero in an architecture that sees none.
    pub shapes: usize,
    /// What a piece's square counts for in its pool.
    pub pool_share: f32,
}

impl Layout {
    pub fn of(shape: Shape, units: usize) -> Layout {
        let Shape { words, heads, architecture } = shape;
        Layout { row: units / CHUNK, inputs: 64 * words, heads, architecture, shapes: 0, pool_share: 0.0 }
    }

    /// Itself, if the game has no shapes.
    pub fn with_shapes(self, game: GameKind) -> Layout {
        let Some((sight, square_shift)) = game.players().and_then(|players| players.sight()) else { return self };
        let pool_share = ROW_SCALE * ROW_SCALE / POOL_SCALE / (1 << square_shift) as f32;
        Layout { architecture: self.architecture.with_shapes(), shapes: sight.shapes(), pool_share, ..self }
    }

    pub fn with_units(self, units: usize) -> Layout {
        Layout { row: units / CHUNK, ..self }
    }

    pub fn units(self) -> usize {
        self.row * CHUNK
    }

    pub fn input(self, input: usize) -> usize {
        input * self.row
    }

    pub fn biases(self) -> usize {
        self.input(self.inputs)
    }

    /// A head is one set of output weights. Each has this row added to its own, so that a rare head learns from the common ones.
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

    pub fn patterns(self) -> usize {
        self.terms() + 1
    }

    pub fn has_shapes(self) -> bool {
        self.shapes > 0
    }

    /// It is empty, as are the second layer and the shapes' heads, in an architecture without them.
    #[inline(always)]
    pub fn shape_rows(self) -> Range<usize> {
        let first = self.patterns() + self.architecture.patterns().div_ceil(CHUNK);
        first..first + self.shapes.div_ceil(2)
    }

    #[inline(always)]
    pub fn second_layer(self) -> Range<usize> {
        let first = self.shape_rows().end;
        first..first + if self.has_shapes() { SECOND_WEIGHTS / CHUNK } else { 0 }
    }

    #[inline(always)]
    pub fn shared_shape_head(self) -> usize {
        self.second_layer().end
    }

    #[inline(always)]
    pub fn shape_heads(self) -> Range<usize> {
        let shared = self.shared_shape_head();
        if self.has_shapes() { shared + 1..shared + 1 + self.heads } else { shared..shared }
    }

    pub fn chunks(self) -> usize {
        self.shape_heads().end
    }

    /// Whether a chunk holds weights that decay: those of the inputs, the patterns and the shapes, and each head's own.
    #[inline(always)]
    pub fn decays(self, chunk: usize) -> bool {
        let is_late = chunk >= self.patterns() && chunk != self.shared_shape_head();
        chunk < self.biases() || (self.head(0)..self.head_biases()).contains(&chunk) || is_late
    }
}

#[derive(Clone)]
pub struct Model {
    pub game: GameKind,
    pub layout: Layout,
    pub parameters: Vec<Chunk>,
    /// Each term is multiplied by this, so that all are about 1 in size and learn equally fast.
    pub term_scales: Vec<f32>,
    /// They follow the terms, each with the weight that it began with.
    pub criteria: Vec<(Criterion, f64)>,
}

/// A term with a mirror, or a criterion for one side, depends on who searches, which a position does not
/// tell. It gets a scale of zero. The heads' biases take the term's place, and the criterion keeps its weight.
fn term_scales(game: GameKind, start: &Evaluation) -> Vec<f32> {
    let catalogue = game.catalogue();
    let is_mirrored = catalogue.term_names().map(|name| catalogue.mirror(name).is_some());
    let is_one_sided = start.weights().definitions().map(|criterion| criterion.sides.signs().contains(&0));
    let terms_of = game.term_counter(start);
    let positions = random_positions(*game, SIZING_POSITIONS, 0);
    let values: Vec<Vec<f64>> = positions.iter().map(|position| terms_of(position, position.turn())).collect();
    let scale = |(index, is_fixed): (usize, bool)| {
        let mean_square = values.iter().map(|all| all[index] * all[index]).sum::<f64>() / values.len() as f64;
        if is_fixed { 0.0 } else { 1.0 / mean_square.sqrt().max(0.25) as f32 }
    };
    is_mirrored.chain(is_one_sided).enumerate().map(scale).collect()
}

impl Model {
    /// A model that scores as `start`'s terms and network do. New units begin with no say in the score.
    pub fn like(game: GameKind, start: &Evaluation, layout: Layout, rng: &mut ChaCha8Rng) -> Model {
        let parameters = vec![Chunk::ZERO; layout.chunks()];
        let criteria = start.weights().criteria.clone();
        let mut model = Model { game, layout, parameters, term_scales: term_scales(game, start), criteria };
        for weight in model.numbers_mut(0..layout.biases()) {
            *weight = FIRST_INPUT_WEIGHT * rng.random_range(-1.0..1.0);
        }
        model.parameters[layout.biases()..layout.shared_head()].fill(Chunk([FIRST_BIAS; CHUNK]));
        for (index, (_, weight)) in start.weights().iter().enumerate() {
            let scale = model.term_scales[index];
            let logits = weight as f32 / POINTS_PER_LOGIT as f32;
            model.parameters[layout.terms()].0[index] = if scale > 0.0 { logits / scale } else { 0.0 };
        }
        if layout.has_shapes() {
            model.begin_shapes(rng);
        }
        if let Some(network) = start.network() {
            model.take_parameters(&network.parameters());
        }
        model
    }

    fn take_parameters(&mut self, parameters: &Parameters) {
        self.take_layers(parameters.layers());
        match parameters {
            Parameters::Plain(_) => {}
            Parameters::Oriented(_, patterns) => self.take_patterns(patterns),
            Parameters::Shaped(_, patterns, shapes) => {
                self.take_patterns(patterns);
                self.take_shapes(shapes);
            }
            Parameters::PlainShaped(_, shapes) => self.take_shapes(shapes),
        }
    }

    fn take_patterns(&mut self, patterns: &[i16]) {
        let chunks = self.layout.patterns()..self.layout.shape_rows().start;
        for (number, &points) in self.numbers_mut(chunks).zip(patterns) {
            *number = f32::from(points) / POINTS_PER_LOGIT as f32;
        }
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
                for (number, &integer) in self.numbers_mut(start..start + layout.row).zip(row) {
                    *number = f32::from(integer) / scale;
                }
            }
        }
        for (bias, &score) in self.parameters[layout.head_biases()].0.iter_mut().zip(&layers.head_biases) {
            *bias = score as f32 / (POINTS_PER_LOGIT * POINT) as f32;
        }
    }

    pub(super) fn numbers(&self, chunks: Range<usize>) -> impl Iterator<Item = f32> + Clone {
        self.parameters[chunks].iter().flat_map(|chunk| chunk.0)
    }

    pub(super) fn numbers_mut(&mut self, chunks: Range<usize>) -> impl Iterator<Item = &mut f32> {
        self.parameters[chunks].iter_mut().flat_map(|chunk| &mut chunk.0)
    }

    /// Goes a `share` of the way to another model of the same layout.
    pub fn approach(&mut self, other: &Model, share: f32) {
        let chunks = 0..self.parameters.len();
        for (own, other) in self.numbers_mut(chunks.clone()).zip(other.numbers(chunks)) {
            *own += share * (other - *own);
        }
    }

    /// Keeps the weights within 16 bits, so that the network plays as it was trained.
    pub fn bound(&mut self) {
        let layout = self.layout;
        self.bound_heads(layout.shared_head()..layout.head_biases(), layout.row);
        if layout.has_shapes() {
            self.bound_heads(layout.shared_shape_head()..layout.chunks(), 1);
            self.bound_shapes();
        }
    }

    /// `chunks` are a shared head and then each head's own, of `row` chunks each.
    fn bound_heads(&mut self, chunks: Range<usize>, row: usize) {
        const MOST: f32 = i16::MAX as f32 / HEAD_SCALE;
        let (shared, heads) = self.parameters[chunks].split_at_mut(row);
        for (head, shared) in heads.iter_mut().zip(shared.iter().cycle()) {
            for (own, shared) in head.0.iter_mut().zip(shared.0) {
                *own = own.min(MOST - shared).max(-MOST - shared);
            }
        }
    }

    pub(super) fn quantised_heads(&self, shared: Range<usize>, own: Range<usize>) -> Vec<i16> {
        let both = self.numbers(own).zip(self.numbers(shared).cycle());
        both.map(|(own, shared)| ((own + shared) * HEAD_SCALE).round() as i16).collect()
    }

    /// The network's numbers, rounded to integers.
    fn quantised(&self) -> Parameters {
        let layout = self.layout;
        let sum = |number: f32| (number * f32::from(FULL_ACTIVATION)).round() as i16;
        let head_biases = &self.parameters[layout.head_biases()].0[..layout.heads];
        let layers = Layers {
            biases: self.numbers(layout.biases()..layout.shared_head()).map(sum).collect(),
            inputs: self.numbers(0..layout.biases()).map(sum).collect(),
            heads: self.quantised_heads(layout.shared_head()..layout.head(0), layout.head(0)..layout.head_biases()),
            head_biases: head_biases.iter().map(|bias| (bias * (POINTS_PER_LOGIT * POINT) as f32) as i32).collect(),
        };
        let patterns = self.numbers(layout.patterns()..layout.chunks()).take(layout.architecture.patterns());
        let points = patterns.map(|logits| (logits * POINTS_PER_LOGIT as f32).round() as i16).collect();
        match layout.architecture {
            Architecture::Plain => Parameters::Plain(layers),
            Architecture::Oriented => Parameters::Oriented(layers, points),
            Architecture::Shaped => Parameters::Shaped(layers, points, self.quantised_shapes()),
            Architecture::PlainShaped => Parameters::PlainShaped(layers, self.quantised_shapes()),
        }
    }

    /// The model in integers, to play with.
    pub fn evaluation(&self) -> Evaluation {
        let layout = self.layout;
        let weight = |(number, scale): (&f32, &f32)| {
            let points = f64::from(number * scale) * POINTS_PER_LOGIT as f64;
            (points.clamp(-MAX_WEIGHT, MAX_WEIGHT) * 100.0).round() / 100.0 + 0.0
        };
        let weights: Vec<f64> = self.parameters[layout.terms()].0.iter().zip(&self.term_scales).map(weight).collect();
        let network = Network::new(self.game.info().name, &self.quantised()).expect("a model has its game's shape");
        let mut trained = self.game.catalogue().evaluation(&weights).weights().clone();
        for (index, (criterion, first_weight)) in (trained.terms.len()..).zip(&self.criteria) {
            let weight = if self.term_scales[index] > 0.0 { weights[index] } else { *first_weight };
            trained.criteria.push((criterion.clone(), weight));
        }
        Evaluation::new(trained, Some(network))
    }
}
