//! Two boards at once, in WebAssembly's 128-bit vectors. Unsafe only to see memory as vectors.

use super::pools::{Pool, PoolHead, Pools, Row, SECOND_BITS, SECOND_SHIFT, SECOND_UNITS, SecondWeights, pair_of};
use super::{Block, FULL_ACTIVATION, Lanes, MOST_LANES, Units, Words};
use std::arch::wasm32::*;
use std::hint::black_box;

#[derive(Clone, Copy)]
pub struct Simd128(v128);

/// Defines methods of `Lanes` by their instructions.
macro_rules! operations {
    ($($name:ident($a:ident $(, $b:ident: $kind:ty)*) => $value:expr;)*) => {
        $(#[inline(always)]
        fn $name(self $(, $b: $kind)*) -> Self {
            let $a = self.0;
            Self($value)
        })*
    };
}

#[inline(always)]
fn lanes_of(vector: v128) -> [u64; 2] {
    [u64x2_extract_lane::<0>(vector), u64x2_extract_lane::<1>(vector)]
}

#[inline(always)]
fn low_halves(vector: v128) -> v128 {
    i32x4_shuffle::<0, 2, 0, 2>(vector, vector)
}

#[inline(always)]
fn sum_of_bytes(bytes: v128) -> v128 {
    let halves = i32x4_extadd_pairwise_i16x8(u16x8_extadd_pairwise_u8x16(bytes));
    u64x2_shr(i64x2_add(halves, i64x2_shl(halves, 32)), 32)
}

/// In each byte, the sum of the table's entries for its two halves.
#[inline(always)]
fn by_nibble(bytes: v128, table: &[u8; 16]) -> v128 {
    // SAFETY: both are 16 bytes long, and any bits are a vector.
    let table = unsafe { std::mem::transmute::<[u8; 16], v128>(*table) };
    let low = v128_and(bytes, u8x16_splat(15));
    u8x16_add(u8x16_swizzle(table, low), u8x16_swizzle(table, u8x16_shr(bytes, 4)))
}

impl Lanes for Simd128 {
    const WIDTH: usize = 2;
    const IS_GOOD_AT_NUMBERS: bool = false;
    type Units = Simd128Units;
    type Pools = Simd128Pools;

    operations! {
        and(a, b: Self) => v128_and(a, b.0);
        or(a, b: Self) => v128_or(a, b.0);
        xor(a, b: Self) => v128_xor(a, b.0);
        without(a, b: Self) => v128_andnot(a, b.0);
        add(a, b: Self) => i64x2_add(a, b.0);
        sub(a, b: Self) => i64x2_sub(a, b.0);
        shift_left(a, bits: u32) => i64x2_shl(a, bits);
        shift_right(a, bits: u32) => u64x2_shr(a, bits);
        shift_each_left(a, bits: Self) => i64x2_shl(a, lanes_of(bits.0)[0] as u32);
        shift_each_right(a, bits: Self) => u64x2_shr(a, lanes_of(bits.0)[0] as u32);
        least(a, b: Self) => v128_bitselect(b.0, a, i64x2_gt(a, b.0));
        product(a, b: Self) => i64x2_extmul_low_i32x4(low_halves(a), low_halves(b.0));
        at_most_one(a) => i64x2_add(i64x2_eq(a, u64x2_splat(0)), u64x2_splat(1));
        look_up(a, table: &[i32; 16]) => {
            let [first, second] = lanes_of(a);
            i64x2(table[first as usize % 16].into(), table[second as usize % 16].into())
        };
        sum_by_nibble(a, b: Self, table: &[u8; 16]) => sum_of_bytes(u8x16_add(by_nibble(a, table), by_nibble(b.0, table)));
        tally(a) => u8x16_popcnt(a);
        pinned(a) => black_box(a);
        total(a) => sum_of_bytes(a);
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(u64x2_splat(word))
    }

    #[inline(always)]
    fn load<'a>(board: impl Fn(usize) -> &'a Words) -> (Self, Self) {
        // SAFETY: both are 16 bytes long, and any bits are a vector.
        let [first, second] = [0, 1].map(|lane| unsafe { std::mem::transmute::<Words, v128>(*board(lane)) });
        (Self(u64x2_shuffle::<0, 2>(first, second)), Self(u64x2_shuffle::<1, 3>(first, second)))
    }

    #[inline(always)]
    fn words(self) -> [u64; MOST_LANES] {
        // SAFETY: both are 64 bytes long, and any bits are a word.
        unsafe { std::mem::transmute([self.0; 4]) }
    }

    #[inline(always)]
    fn from_words(words: &[u64; MOST_LANES]) -> Self {
        // SAFETY: the words are more than 16 bytes long, and any bits are a vector.
        Self(unsafe { std::mem::transmute_copy(words) })
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8; 8 * MOST_LANES]) -> Self {
        // SAFETY: as for `from_words`.
        Self(unsafe { std::mem::transmute_copy(bytes) })
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        !v128_any_true(self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Simd128Units([v128; 4]);

impl Units for Simd128Units {
    const STREAMS: bool = true;

    #[inline(always)]
    fn read(block: &Block) -> Self {
        // SAFETY: both are 64 bytes long, and any bits are a vector.
        Self(unsafe { std::mem::transmute::<Block, [v128; 4]>(*block) })
    }

    #[inline(always)]
    fn block(self) -> Block {
        // SAFETY: both are 64 bytes long, and any bits are a block.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn shifted(mut self, added: &Block, removed: &Block) -> Self {
        for part in 0..4 {
            self.0[part] = i16x8_sub(i16x8_add(self.0[part], Self::read(added).0[part]), Self::read(removed).0[part]);
        }
        self
    }

    #[inline(always)]
    fn output<const BLOCKS: usize>(sums: &[Self; BLOCKS], weights: &[Block; BLOCKS]) -> i32 {
        let mut totals = i32x4_splat(0);
        for block in 0..BLOCKS {
            for part in 0..4 {
                totals = i32x4_add(totals, weighted_squares(sums[block].0[part], Self::read(&weights[block]).0[part]));
            }
        }
        total_of(totals)
    }

    #[inline(always)]
    fn shifted_output<const BLOCKS: usize, const CHANGES: usize>(
        base: &[Block; BLOCKS],
        changes: [[&[Block; BLOCKS]; 2]; CHANGES],
        weights: &[Block; BLOCKS],
    ) -> i32 {
        let mut totals = i32x4_splat(0);
        // V8 loads all that a stretch of code reads before it computes, and runs out of registers if that is
        // much. Hiding the number of steps keeps this a loop.
        for step in 0..black_box(2 * BLOCKS).min(2 * BLOCKS) {
            for part in 0..2 {
                let at = |row: &[Block; BLOCKS]| vector_pairs(row)[step][part];
                let mut sums = at(base);
                for [added, removed] in &changes {
                    sums = i16x8_sub(i16x8_add(sums, at(added)), at(removed));
                }
                totals = i32x4_add(totals, weighted_squares(sums, at(weights)));
            }
        }
        total_of(totals)
    }
}

#[inline(always)]
fn vector_pairs(blocks: &[Block]) -> &[[v128; 2]] {
    // SAFETY: a block is as long as two pairs and more strictly aligned, and any bits are a vector.
    unsafe { std::slice::from_raw_parts(blocks.as_ptr().cast(), 2 * blocks.len()) }
}

#[inline(always)]
fn weighted_squares(sums: v128, weights: v128) -> v128 {
    let active = i16x8_min(i16x8_max(sums, i16x8_splat(0)), i16x8_splat(FULL_ACTIVATION));
    i32x4_dot_i16x8(i16x8_q15mulr_sat(active, weights), active)
}

#[inline(always)]
fn total_of(four: v128) -> i32 {
    let two = i32x4_add(four, i32x4_shuffle::<2, 3, 2, 3>(four, four));
    i32x4_extract_lane::<0>(two).wrapping_add(i32x4_extract_lane::<1>(two))
}

#[derive(Clone, Copy)]
pub struct Simd128Pools([v128; 2]);

impl Pools for Simd128Pools {
    #[inline(always)]
    fn read(pool: &Pool) -> Self {
        // SAFETY: both are 32 bytes long, and any bits are a vector.
        Self(unsafe { std::mem::transmute::<Pool, [v128; 2]>(*pool) })
    }

    #[inline(always)]
    fn pool(self) -> Pool {
        // SAFETY: both are 32 bytes long, and any bits are a pool.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self([i16x8_add(self.0[0], other.0[0]), i16x8_add(self.0[1], other.0[1])])
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self([i16x8_sub(self.0[0], other.0[0]), i16x8_sub(self.0[1], other.0[1])])
    }

    #[inline(always)]
    fn activation(rows: [&Row; 4], shift: u32) -> Self {
        let mut squares = [i16x8_splat(0); 2];
        for (half, squares) in squares.iter_mut().enumerate() {
            // SAFETY: a row is as long as two vectors, and the load needs no alignment.
            let at = |index: usize| unsafe { v128_load(rows[index].as_ptr().cast::<v128>().add(half)) };
            let sums = i8x16_add_sat(i8x16_add_sat(at(0), at(1)), i8x16_add_sat(at(2), at(3)));
            let active = i8x16_max(sums, i8x16_splat(0));
            let odd = u16x8_shr(active, 8);
            let even = v128_and(active, i16x8_splat(0xff));
            *squares = u16x8_shr(i16x8_add(i16x8_mul(even, even), i16x8_mul(odd, odd)), shift);
        }
        Self(squares)
    }

    #[inline(always)]
    fn output(pools: &[Pool; 2], weights: &SecondWeights, head: &PoolHead) -> i32 {
        // SAFETY: four vectors are as long as the numbers, and any bits are a vector.
        let vectors = |numbers| unsafe { std::mem::transmute::<[i32; SECOND_UNITS], [v128; 4]>(numbers) };
        let mut sums = vectors(head.biases);
        // A loop, for the reason in `shifted_output`.
        for (pair, weights) in weights.iter().enumerate().take(black_box(weights.len())) {
            let inputs = i32x4_splat(pair_of(pools, pair));
            for (sums, weights) in sums.iter_mut().zip(Simd128Units::read(weights).0) {
                *sums = i32x4_add(*sums, i32x4_dot_i16x8(inputs, weights));
            }
        }
        let mut totals = i32x4_splat(0);
        for (part, (sums, weights)) in sums.into_iter().zip(vectors(head.second)).enumerate() {
            let active =
                i32x4_min(i32x4_max(i32x4_shr(sums, SECOND_SHIFT), i32x4_splat(0)), i32x4_splat(1 << SECOND_BITS));
            // The high halves are zero, so 16-bit products will do.
            let by_second = i32x4_dot_i16x8(u32x4_shr(i32x4_dot_i16x8(active, active), SECOND_BITS), weights);
            let of = |both: &[Pool; 2]| Self::read(&both[part / 2]).0[part % 2];
            totals = i32x4_add(totals, i32x4_add(by_second, i32x4_dot_i16x8(of(pools), of(&head.pools))));
        }
        total_of(totals)
    }
}
