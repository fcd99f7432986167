//! The part of a model that sees shapes, in floating point: its start, its integers, its score and its gradient.
//!
//! A chunk holds the rows of two shapes, four inputs' weights in the second layer, or one head. Units 2k and 2k + 1 of
//! a row in play share a number of the pool. Here they are units k and k + 16, which suits vector code.

use super::gradient::add;
use super::model::{CHUNK, Chunk, Model};
use crate::eval::network::{HEAD_NUMBERS, HEAD_SCALE, POOL_SCALE, ROW_SCALE, SECOND_SHARE, ShapeLayers, Shapes};
use crate::lanes::{POOL_UNITS, ROW_UNITS, SECOND_UNITS};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::ops::Range;

const _: () = assert!(CHUNK == 2 * ROW_UNITS && CHUNK == HEAD_NUMBERS && POOL_UNITS == SECOND_UNITS);

/// Four of them begin by adding up to where a unit is neither off nor fully on. They are nearly alike, as a rare
/// shape keeps its first row for long.
const FIRST_ROW: Range<f32> = 0.07..0.13;
const FIRST_SECOND_WEIGHT: Range<f32> = -0.2..0.2;
const FIRST_SECOND_BIAS: f32 = 0.3;
/// Where a unit is fully on. In play the sum of two rows saturates there too, but real rows seldom reach that.
const FULL: f32 = i8::MAX as f32 / ROW_SCALE;
const MOST_SECOND_WEIGHT: f32 = i16::MAX as f32 / POOL_SCALE;
const MOST_PIECES: usize = 128;

/// A quarter of a chunk.
type Part = [f32; POOL_UNITS];
/// A head's first two parts weigh the pools.
const BIASES: usize = 2;
const SECOND: usize = 3;

/// What the shapes' layers worked out for one example.
pub struct ShapesHidden {
    /// The clipped sums of each piece, the first side's first.
    activations: [[Part; 2]; MOST_PIECES],
    pools: [Part; 2],
    /// The second layer's clipped sums.
    second: Part,
    /// The example's head, with the shared one added.
    head: Chunk,
}

impl ShapesHidden {
    pub const ZERO: ShapesHidden =
        ShapesHidden { activations: [[[0.0; _]; 2]; _], pools: [[0.0; _]; 2], second: [0.0; _], head: Chunk::ZERO };
}

#[inline(always)]
fn part(chunks: &[Chunk], index: usize) -> &Part {
    &chunks[index / 4].0.as_chunks().0[index % 4]
}

#[inline(always)]
fn part_mut(chunks: &mut [Chunk], index: usize) -> &mut Part {
    &mut chunks[index / 4].0.as_chunks_mut().0[index % 4]
}

#[inline(always)]
fn add_times(sum: &mut Part, added: &Part, factor: f32) {
    for unit in 0..POOL_UNITS {
        sum[unit] += factor * added[unit];
    }
}

#[inline(always)]
fn product(first: &Part, second: &Part) -> Part {
    let mut product = *first;
    for unit in 0..POOL_UNITS {
        product[unit] *= second[unit];
    }
    product
}

/// In a fixed order that vector code can keep.
#[inline(always)]
fn total(numbers: &Part) -> f32 {
    let mut four = [0.0; 4];
    for quarter in numbers.as_chunks::<4>().0 {
        for index in 0..4 {
            four[index] += quarter[index];
        }
    }
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Half the slope of the clipped square.
#[inline(always)]
fn unsaturated(activations: &Part, full: f32) -> Part {
    let mut slopes = *activations;
    for slope in &mut slopes {
        *slope = if *slope < full { *slope } else { 0.0 };
    }
    slopes
}

/// The place in a row here of a unit in play.
fn place_of(unit: usize) -> usize {
    unit / 2 + unit % 2 * POOL_UNITS
}

impl Model {
    /// They begin with no say in the score.
    pub(super) fn begin_shapes(&mut self, rng: &mut ChaCha8Rng) {
        for (chunks, range) in
            [(self.layout.shape_rows(), FIRST_ROW), (self.layout.second_layer(), FIRST_SECOND_WEIGHT)]
        {
            for number in self.numbers_mut(chunks) {
                *number = rng.random_range(range.clone());
            }
        }
        part_mut(&mut self.parameters[self.layout.shared_shape_head()..], BIASES).fill(FIRST_SECOND_BIAS);
    }

    pub(super) fn take_shapes(&mut self, layers: &ShapeLayers) {
        let layout = self.layout;
        let rows = self.parameters[layout.shape_rows()].iter_mut().flat_map(|chunk| chunk.0.chunks_mut(ROW_UNITS));
        for (row, integers) in rows.zip(layers.rows.chunks(ROW_UNITS)) {
            for (unit, &integer) in integers.iter().enumerate() {
                row[place_of(unit)] = f32::from(integer) / ROW_SCALE;
            }
        }
        self.parameters[layout.shared_shape_head()] = Chunk::ZERO;
        let lists =
            [(layout.second_layer(), &layers.second, POOL_SCALE), (layout.shape_heads(), &layers.heads, HEAD_SCALE)];
        for (chunks, integers, scale) in lists {
            for (number, &integer) in self.numbers_mut(chunks).zip(integers) {
                *number = f32::from(integer) / scale;
            }
        }
    }

    pub(super) fn bound_shapes(&mut self) {
        for (chunks, most) in [(self.layout.shape_rows(), FULL), (self.layout.second_layer(), MOST_SECOND_WEIGHT)] {
            for chunk in &mut self.parameters[chunks] {
                for number in &mut chunk.0 {
                    *number = number.clamp(-most, most);
                }
            }
        }
    }

    pub(super) fn quantised_shapes(&self) -> ShapeLayers {
        let layout = self.layout;
        let mut rows = Vec::new();
        let by_shape = self.parameters[layout.shape_rows()].iter().flat_map(|chunk| chunk.0.chunks(ROW_UNITS));
        for row in by_shape.take(layout.shapes) {
            rows.extend((0..ROW_UNITS).map(|unit| (row[place_of(unit)] * ROW_SCALE).round() as i8));
        }
        let second = self.numbers(layout.second_layer()).map(|weight| (weight * POOL_SCALE).round() as i16).collect();
        let shared = layout.shared_shape_head();
        ShapeLayers { rows, second, heads: self.quantised_heads(shared..shared + 1, layout.shape_heads()) }
    }

    /// What the shapes add to the log-odds.
    #[inline(always)]
    pub(super) fn forward_shapes(&self, shapes: &Shapes, head: usize, hidden: &mut ShapesHidden) -> f32 {
        let layout = self.layout;
        let rows = &self.parameters[layout.shape_rows()];
        let mut activations = hidden.activations.iter_mut();
        for (pieces, pool) in shapes.iter().zip(&mut hidden.pools) {
            let mut squares = [0.0; POOL_UNITS];
            for (shapes, activation) in pieces.iter().zip(&mut activations) {
                for (half, activation) in activation.iter_mut().enumerate() {
                    let mut sums = [0.0; POOL_UNITS];
                    for &shape in shapes {
                        add_times(&mut sums, part(rows, 2 * usize::from(shape) + half), 1.0);
                    }
                    for sum in &mut sums {
                        *sum = sum.clamp(0.0, FULL);
                    }
                    add_times(&mut squares, &product(&sums, &sums), 1.0);
                    *activation = sums;
                }
            }
            *pool = product(&squares, &[layout.pool_share; POOL_UNITS]);
        }

        hidden.head = self.parameters[layout.shared_shape_head()];
        add(&mut hidden.head, &self.parameters[layout.shape_heads().start + head]);
        let head = std::slice::from_ref(&hidden.head);
        let weights = &self.parameters[layout.second_layer()];
        let mut second = *part(head, BIASES);
        for (input, &number) in hidden.pools.as_flattened().iter().enumerate() {
            add_times(&mut second, part(weights, input), number);
        }
        for sum in &mut second {
            *sum = sum.clamp(0.0, 1.0);
        }
        hidden.second = second;

        let mut output = product(&hidden.pools[0], part(head, 0));
        add_times(&mut output, &product(&hidden.pools[1], part(head, 1)), 1.0);
        add_times(&mut output, &product(&product(&second, &second), part(head, SECOND)), SECOND_SHARE);
        total(&output)
    }

    /// `error` is the derivative of the loss by the log-odds.
    #[inline(always)]
    pub(super) fn backward_shapes(
        &self,
        shapes: &Shapes,
        head: usize,
        hidden: &ShapesHidden,
        error: f32,
        derivatives: &mut [Chunk],
    ) {
        let layout = self.layout;
        let weights = std::slice::from_ref(&hidden.head);
        let mut by_second = [0.0; SECOND_UNITS];
        let slopes = product(&unsaturated(&hidden.second, 1.0), part(weights, SECOND));
        add_times(&mut by_second, &slopes, 2.0 * SECOND_SHARE * error);

        let mut by_head = [Chunk::ZERO];
        for side in 0..2 {
            add_times(part_mut(&mut by_head, side), &hidden.pools[side], error);
        }
        *part_mut(&mut by_head, BIASES) = by_second;
        add_times(part_mut(&mut by_head, SECOND), &product(&hidden.second, &hidden.second), SECOND_SHARE * error);
        add(&mut derivatives[layout.shared_shape_head()], &by_head[0]);
        add(&mut derivatives[layout.shape_heads().start + head], &by_head[0]);

        let second_weights = &self.parameters[layout.second_layer()];
        let mut activations = hidden.activations.iter();
        for (side, pieces) in shapes.iter().enumerate() {
            let mut by_square = [0.0; POOL_UNITS];
            for (unit, by_square) in by_square.iter_mut().enumerate() {
                let input = side * POOL_UNITS + unit;
                let through_second = total(&product(part(second_weights, input), &by_second));
                *by_square = 2.0 * layout.pool_share * (error * part(weights, side)[unit] + through_second);
                add_times(
                    part_mut(&mut derivatives[layout.second_layer()], input),
                    &by_second,
                    hidden.pools[side][unit],
                );
            }
            let rows = &mut derivatives[layout.shape_rows()];
            for (shapes, activation) in pieces.iter().zip(&mut activations) {
                for (half, activation) in activation.iter().enumerate() {
                    let by_sum = product(&unsaturated(activation, FULL), &by_square);
                    for &shape in shapes {
                        add_times(part_mut(rows, 2 * usize::from(shape) + half), &by_sum, 1.0);
                    }
                }
            }
        }
    }
}
