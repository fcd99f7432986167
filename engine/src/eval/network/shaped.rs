//! The part of a network that sees shapes. A sum over single cells must learn a shape once for each place where it can
//! stand. Here each piece adds up a row for each of its shapes, and clips and squares that sum (SCReLU). Only then are
//! the pieces of each side *pooled*. A head weighs the two pools, and a second layer over them.
//!
//! `pooling` works out the pools, and `sight` says what the shapes are.
//!
//! The idea of tables of line patterns comes from the Gomoku engine Rapfi. The rows and the second layer are small
//! because every node pays for them. Tablut has no shapes, as they do not pay for their time there.

use super::sight::{KEYS_A_ROW, Sight};
use crate::eval::Score;
use crate::lanes::{BLOCK_UNITS, POOL_UNITS, Pool, PoolHead, Pools, ROW_UNITS, Row, SECOND_UNITS, SecondWeights};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// A row's 1, as an integer. A sum saturates just below that, which clips it.
pub const ROW_SCALE: f32 = 128.0;
/// The 1 of a pool, and that of a weight of the second layer.
pub const POOL_SCALE: f32 = 4096.0;
/// A second unit's square counts this much, so that its weights are about as large as those of the pools.
pub const SECOND_SHARE: f32 = 2.0;
/// The weights of both pools, and then the second units' biases and their weights.
pub const HEAD_NUMBERS: usize = 2 * POOL_UNITS + 2 * SECOND_UNITS;
pub const SECOND_WEIGHTS: usize = 2 * POOL_UNITS * SECOND_UNITS;

/// A second unit's sum has 2²⁴ for 1, and its bias 2¹⁴.
const BIAS_SHIFT: u32 = 10;
/// The total has 2²⁶ for a logit, and a score 2²¹.
const OUTPUT_SHIFT: u32 = 5;

/// As files and training give them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ShapeLayers {
    /// A row for each shape.
    pub rows: Vec<i8>,
    /// For each number of the two pools, its weight in each second unit.
    pub second: Vec<i16>,
    /// `HEAD_NUMBERS` for each head.
    pub heads: Vec<i16>,
}

const BYTES_A_KEY: usize = ROW_UNITS / KEYS_A_ROW;
/// Room for any 16-bit key, so that a lookup needs no check.
const TABLE_BYTES: usize = (1 << 16) * BYTES_A_KEY + ROW_UNITS;

/// The row of each key.
#[derive(Clone, Copy)]
pub struct RowsByKey<'a>(&'a [i8; TABLE_BYTES]);

impl<'a> RowsByKey<'a> {
    #[inline(always)]
    pub fn row(self, key: usize) -> &'a Row {
        self.0[key * BYTES_A_KEY..].first_chunk().expect("a key has 16 bits")
    }
}

/// Where a table begins in its bytes, so that no row lies across two lines of the cache.
#[inline(always)]
fn aligned_start(bytes: &[i8]) -> usize {
    bytes.as_ptr().addr().wrapping_neg() % ROW_UNITS
}

pub struct ShapeTables {
    pub layers: ShapeLayers,
    /// Only the game knows its keys, so this waits for the first position.
    rows: OnceLock<Box<[i8]>>,
    second: SecondWeights,
    heads: Vec<PoolHead>,
}

impl ShapeTables {
    /// None if the layers have the wrong size.
    pub fn new(layers: &ShapeLayers, heads: usize) -> Option<ShapeTables> {
        let has_rows = !layers.rows.is_empty() && layers.rows.len().is_multiple_of(ROW_UNITS);
        if !has_rows || layers.second.len() != SECOND_WEIGHTS || layers.heads.len() != heads * HEAD_NUMBERS {
            return None;
        }
        let mut second = SecondWeights::default();
        for (input, weights) in layers.second.chunks(SECOND_UNITS).enumerate() {
            for (unit, &weight) in weights.iter().enumerate() {
                second[input / 2].0[2 * unit + input % 2] = weight;
            }
        }
        let head = |numbers: &[i16]| PoolHead {
            pools: [0, 1].map(|side| Pool(numbers.as_chunks().0[side])),
            biases: std::array::from_fn(|unit| i32::from(numbers[BLOCK_UNITS + unit]) << BIAS_SHIFT),
            second: std::array::from_fn(|unit| i32::from(numbers[BLOCK_UNITS + SECOND_UNITS + unit])),
        };
        let heads = layers.heads.chunks(HEAD_NUMBERS).map(head).collect();
        Some(ShapeTables { layers: layers.clone(), rows: OnceLock::new(), second, heads })
    }

    pub fn shapes(&self) -> usize {
        self.layers.rows.len() / ROW_UNITS
    }

    #[inline(always)]
    pub fn rows(&self, sight: &Sight) -> RowsByKey<'_> {
        let bytes = self.rows.get_or_init(|| {
            let by_shape: &[Row] = self.layers.rows.as_chunks().0;
            let mut bytes = vec![0; TABLE_BYTES + ROW_UNITS].into_boxed_slice();
            let start = aligned_start(&bytes);
            for (row, &shape) in bytes[start..].as_chunks_mut().0.iter_mut().zip(&sight.shape_of_row) {
                *row = by_shape[usize::from(shape)];
            }
            bytes
        });
        RowsByKey(bytes[aligned_start(bytes)..].first_chunk().expect("it has that length"))
    }

    #[inline(always)]
    pub fn score<P: Pools>(&self, pools: &[Pool; 2], head: usize) -> Score {
        Score::from(P::output(pools, &self.second, &self.heads[head]) >> OUTPUT_SHIFT)
    }
}
