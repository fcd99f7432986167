//! The part of a model that sees shapes, in floating point: its start, its integers, its score and its gradient.
//!
//! A chunk holds the rows of two shapes, or one head's weights for both pools.

use super::gradient::add;
use super::model::{CHUNK, Chunk, Layout, Model};
use crate::eval::network::{FULL_SHAPE, HEAD_SCALE, POOL_SHARE, ShapeLayers};
use crate::hex::MAX_MARBLES;
use crate::hex::surroundings::SHAPES_A_MARBLE;
use crate::lanes::BLOCK_UNITS;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

const _: () = assert!(CHUNK == 2 * BLOCK_UNITS);

/// Four of them begin by adding up to where a unit is neither off nor fully on.
const FIRST_ROW: std::ops::Range<f32> = -0.05..0.25;
/// So that a marble's sum cannot wrap in play.
const MOST_IN_A_ROW: f32 = 1.0 - 1.0 / FULL_SHAPE as f32;

type Row = [f32; BLOCK_UNITS];
/// Those of each marble of the mover and of the waiting side.
pub type Shapes = [Vec<[u16; SHAPES_A_MARBLE]>; 2];

/// What the shapes' layer worked out for one example.
pub struct Marbles {
    /// The clipped sums.
    activations: [[Row; MAX_MARBLES as usize]; 2],
    pools: Chunk,
    /// The example's head, with the shared one added.
    weights: Chunk,
}

impl Marbles {
    pub const ZERO: Marbles = Marbles { activations: [[[0.0; _]; _]; 2], pools: Chunk::ZERO, weights: Chunk::ZERO };
}

#[inline(always)]
fn half(chunk: &Chunk, half: usize) -> &Row {
    &chunk.0.as_chunks().0[half]
}

#[inline(always)]
fn half_mut(chunk: &mut Chunk, half: usize) -> &mut Row {
    &mut chunk.0.as_chunks_mut().0[half]
}

#[inline(always)]
fn add_row(sum: &mut Row, added: &Row) {
    for unit in 0..BLOCK_UNITS {
        sum[unit] += added[unit];
    }
}

impl Model {
    pub(super) fn begin_shapes(&mut self, rng: &mut ChaCha8Rng) {
        for number in self.numbers_mut(self.layout.shape_rows()) {
            *number = rng.random_range(FIRST_ROW);
        }
    }

    pub(super) fn take_shapes(&mut self, layers: &ShapeLayers) {
        for (number, &integer) in self.numbers_mut(self.layout.shape_rows()).zip(&layers.rows) {
            *number = f32::from(integer) / f32::from(FULL_SHAPE);
        }
        for (number, &integer) in self.numbers_mut(self.layout.shape_heads()).zip(&layers.heads) {
            *number = f32::from(integer) / HEAD_SCALE;
        }
    }

    pub(super) fn bound_shape_rows(&mut self) {
        for chunk in &mut self.parameters[self.layout.shape_rows()] {
            for number in &mut chunk.0 {
                *number = number.clamp(-MOST_IN_A_ROW, MOST_IN_A_ROW);
            }
        }
    }

    pub(super) fn quantised_shapes(&self) -> ShapeLayers {
        let rows = self.numbers(self.layout.shape_rows()).map(|number| (number * f32::from(FULL_SHAPE)).round() as i16);
        let shared = self.layout.shared_shape_head();
        ShapeLayers { rows: rows.collect(), heads: self.quantised_heads(shared..shared + 1, self.layout.shape_heads()) }
    }

    /// What the shapes add to the log-odds.
    #[inline(always)]
    pub(super) fn forward_shapes(&self, shapes: &Shapes, head: usize, marbles: &mut Marbles) -> f32 {
        let rows = &self.parameters[self.layout.shape_rows()];
        for side in 0..2 {
            let mut pool = [0.0; BLOCK_UNITS];
            for (shapes, activation) in shapes[side].iter().zip(&mut marbles.activations[side]) {
                let mut sums = [0.0; BLOCK_UNITS];
                for &shape in shapes {
                    add_row(&mut sums, half(&rows[usize::from(shape / 2)], usize::from(shape % 2)));
                }
                for unit in 0..BLOCK_UNITS {
                    sums[unit] = sums[unit].clamp(0.0, 1.0);
                    pool[unit] += sums[unit] * sums[unit];
                }
                *activation = sums;
            }
            *half_mut(&mut marbles.pools, side) = pool;
        }
        marbles.weights = self.parameters[self.layout.shared_shape_head()];
        add(&mut marbles.weights, &self.parameters[self.layout.shape_heads().start + head]);
        let mut partial = [0.0; BLOCK_UNITS];
        for side in 0..2 {
            for (unit, partial) in partial.iter_mut().enumerate() {
                *partial += half(&marbles.pools, side)[unit] * half(&marbles.weights, side)[unit];
            }
        }
        POOL_SHARE * partial.iter().sum::<f32>()
    }
}

/// `error` is the derivative of the loss by the log-odds.
#[inline(always)]
pub fn backward(
    layout: Layout,
    shapes: &Shapes,
    head: usize,
    marbles: &Marbles,
    error: f32,
    derivatives: &mut [Chunk],
) {
    let mut by_weight = marbles.pools;
    for number in &mut by_weight.0 {
        *number *= error * POOL_SHARE;
    }
    add(&mut derivatives[layout.shared_shape_head()], &by_weight);
    add(&mut derivatives[layout.shape_heads().start + head], &by_weight);

    let rows = &mut derivatives[layout.shape_rows()];
    for side in 0..2 {
        let mut by_square = *half(&marbles.weights, side);
        for number in &mut by_square {
            *number *= 2.0 * error * POOL_SHARE;
        }
        for (shapes, activation) in shapes[side].iter().zip(&marbles.activations[side]) {
            let mut by_sum = [0.0; BLOCK_UNITS];
            for unit in 0..BLOCK_UNITS {
                let unsaturated = if activation[unit] < 1.0 { activation[unit] } else { 0.0 };
                by_sum[unit] = unsaturated * by_square[unit];
            }
            for &shape in shapes {
                add_row(half_mut(&mut rows[usize::from(shape / 2)], usize::from(shape % 2)), &by_sum);
            }
        }
    }
}
