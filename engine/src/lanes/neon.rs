//! Two boards at once, in ARM's 128-bit vectors. Every 64-bit ARM system that runs the lab has them.

use super::pools::{Pool, PoolHead, Pools, Row, SECOND_BITS, SECOND_SHIFT, SECOND_UNITS, SecondWeights};
use super::{Block, FULL_ACTIVATION, Lanes, MOST_LANES, Units, Words, vector_code_path, vector_operations};
use std::arch::aarch64::*;
use std::arch::is_aarch64_feature_detected as has_feature;
use std::mem::transmute;

vector_code_path!(NeonPath, Neon, "neon");

#[derive(Clone, Copy)]
struct Neon(uint64x2_t);

/// In each byte, the sum of the table's entries for its two halves.
#[inline(always)]
fn by_nibble(words: uint64x2_t, table: &[u8; 16]) -> uint8x16_t {
    // SAFETY: see `vector_code_path`. The table is as long as a vector.
    unsafe {
        let table = vld1q_u8(table.as_ptr());
        let bytes = vreinterpretq_u8_u64(words);
        vaddq_u8(vqtbl1q_u8(table, vandq_u8(bytes, vdupq_n_u8(15))), vqtbl1q_u8(table, vshrq_n_u8::<4>(bytes)))
    }
}

#[inline(always)]
fn sum_of_bytes(bytes: uint8x16_t) -> uint64x2_t {
    // SAFETY: see `vector_code_path`.
    unsafe { vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(bytes))) }
}

#[inline(always)]
fn signed(words: uint64x2_t) -> int64x2_t {
    // SAFETY: see `vector_code_path`.
    unsafe { vreinterpretq_s64_u64(words) }
}

impl Lanes for Neon {
    const WIDTH: usize = 2;
    type Units = NeonUnits;
    type Pools = NeonPools;

    vector_operations! {
        and(a, b: Self) => vandq_u64(a, b.0);
        or(a, b: Self) => vorrq_u64(a, b.0);
        xor(a, b: Self) => veorq_u64(a, b.0);
        without(a, b: Self) => vbicq_u64(a, b.0);
        add(a, b: Self) => vaddq_u64(a, b.0);
        sub(a, b: Self) => vsubq_u64(a, b.0);
        shift_left(a, bits: u32) => vshlq_u64(a, vdupq_n_s64(bits.into()));
        shift_right(a, bits: u32) => vshlq_u64(a, vdupq_n_s64(-i64::from(bits)));
        shift_each_left(a, bits: Self) => vshlq_u64(a, signed(bits.0));
        shift_each_right(a, bits: Self) => vshlq_u64(a, vnegq_s64(signed(bits.0)));
        least(a, b: Self) => vbslq_u64(vcgtq_s64(signed(a), signed(b.0)), b.0, a);
        product(a, b: Self) => vreinterpretq_u64_s64(vmull_s32(vmovn_s64(signed(a)), vmovn_s64(signed(b.0))));
        at_most_one(a) => vshrq_n_u64::<63>(vtstq_u64(a, a));
        look_up(a, table: &[i32; 16]) => {
            // The places of an entry's four bytes, in the low half.
            let entries = vreinterpretq_u32_u64(vandq_u64(a, vdupq_n_u64(15)));
            let places = vmlaq_n_u32(vdupq_n_u32(0x0302_0100), entries, 0x0404_0404);
            vreinterpretq_u64_u8(vqtbl4q_u8(vld1q_u8_x4(table.as_ptr().cast()), vreinterpretq_u8_u32(places)))
        };
        sum_by_nibble(a, b: Self, table: &[u8; 16]) => sum_of_bytes(vaddq_u8(by_nibble(a, table), by_nibble(b.0, table)));
        tally(a) => vreinterpretq_u64_u8(vcntq_u8(vreinterpretq_u8_u64(a)));
        total(a) => sum_of_bytes(vreinterpretq_u8_u64(a));
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see `vector_code_path`.
        Self(unsafe { vdupq_n_u64(word) })
    }

    #[inline(always)]
    fn load<'a>(board: impl Fn(usize) -> &'a Words) -> (Self, Self) {
        // SAFETY: see `vector_code_path`. Both are 16 bytes long, and any bits are a vector.
        unsafe {
            let first = transmute::<Words, uint64x2_t>(*board(0));
            let second = transmute::<Words, uint64x2_t>(*board(1));
            (Self(vzip1q_u64(first, second)), Self(vzip2q_u64(first, second)))
        }
    }

    #[inline(always)]
    fn words(self) -> [u64; MOST_LANES] {
        // SAFETY: both are 64 bytes long, and any bits are a word.
        unsafe { transmute([self.0; 4]) }
    }

    #[inline(always)]
    fn from_words(words: &[u64; MOST_LANES]) -> Self {
        // SAFETY: the words are longer than a vector, and the load needs no alignment.
        Self(unsafe { vld1q_u64(words.as_ptr()) })
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: see `vector_code_path`.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u64(self.0)) == 0 }
    }
}

#[derive(Clone, Copy)]
struct NeonUnits([int16x8_t; 4]);

/// Adds the products of both vectors' numbers to two totals.
#[inline(always)]
fn add_products([low, high]: [int32x4_t; 2], one: int16x8_t, other: int16x8_t) -> [int32x4_t; 2] {
    // SAFETY: see `vector_code_path`.
    unsafe { [vmlal_s16(low, vget_low_s16(one), vget_low_s16(other)), vmlal_high_s16(high, one, other)] }
}

impl Units for NeonUnits {
    const STREAMS: bool = true;

    #[inline(always)]
    fn read(block: &Block) -> Self {
        // SAFETY: both are 64 bytes long, and any bits are a vector.
        Self(unsafe { transmute::<Block, [int16x8_t; 4]>(*block) })
    }

    #[inline(always)]
    fn block(self) -> Block {
        // SAFETY: both are 64 bytes long, and any bits are a block.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn shifted(mut self, added: &Block, removed: &Block) -> Self {
        let [added, removed] = [Self::read(added).0, Self::read(removed).0];
        for part in 0..4 {
            // SAFETY: see `vector_code_path`.
            self.0[part] = unsafe { vsubq_s16(vaddq_s16(self.0[part], added[part]), removed[part]) };
        }
        self
    }

    #[inline(always)]
    fn output<const BLOCKS: usize>(sums: &[Self; BLOCKS], weights: &[Block; BLOCKS]) -> i32 {
        let mut totals = Totals::new();
        for block in 0..BLOCKS {
            totals.add(sums[block], &weights[block]);
        }
        totals.sum()
    }

    #[inline(always)]
    fn shifted_output<const BLOCKS: usize, const CHANGES: usize>(
        base: &[Block; BLOCKS],
        changes: [[&[Block; BLOCKS]; 2]; CHANGES],
        weights: &[Block; BLOCKS],
    ) -> i32 {
        let mut totals = Totals::new();
        for block in 0..BLOCKS {
            let mut sums = Self::read(&base[block]);
            for [added, removed] in &changes {
                sums = sums.shifted(&added[block], &removed[block]);
            }
            totals.add(sums, &weights[block]);
        }
        totals.sum()
    }
}

/// A network's output so far. There are several, so that no product waits for the one before it.
struct Totals([[int32x4_t; 2]; 2]);

impl Totals {
    #[inline(always)]
    fn new() -> Totals {
        // SAFETY: see `vector_code_path`.
        Totals([[unsafe { vdupq_n_s32(0) }; 2]; 2])
    }

    #[inline(always)]
    fn add(&mut self, sums: NeonUnits, weights: &Block) {
        let weights = NeonUnits::read(weights).0;
        for (part, weights) in weights.into_iter().enumerate() {
            // SAFETY: see `vector_code_path`.
            unsafe {
                let active = vminq_s16(vmaxq_s16(sums.0[part], vdupq_n_s16(0)), vdupq_n_s16(FULL_ACTIVATION));
                self.0[part % 2] = add_products(self.0[part % 2], vqrdmulhq_s16(active, weights), active);
            }
        }
    }

    #[inline(always)]
    fn sum(self) -> i32 {
        let [[first, second], [third, fourth]] = self.0;
        // SAFETY: see `vector_code_path`.
        unsafe { vaddvq_s32(vaddq_s32(vaddq_s32(first, second), vaddq_s32(third, fourth))) }
    }
}

#[derive(Clone, Copy)]
struct NeonPools([int16x8_t; 2]);

/// Adds two of the inputs, times their weights, to the sums of all second units.
#[inline(always)]
fn add_pair<const EVEN: i32, const ODD: i32>(sums: &mut [int32x4_t; 4], inputs: int16x8_t, weights: &Block) {
    for (half, weights) in weights.0.as_chunks::<16>().0.iter().enumerate() {
        // SAFETY: see `vector_code_path`. The load takes 16 numbers, and parts the even ones from the odd.
        unsafe {
            let int16x8x2_t(even, odd) = vld2q_s16(weights.as_ptr());
            let low = vmlal_laneq_s16::<EVEN>(sums[2 * half], vget_low_s16(even), inputs);
            let high = vmlal_high_laneq_s16::<EVEN>(sums[2 * half + 1], even, inputs);
            sums[2 * half] = vmlal_laneq_s16::<ODD>(low, vget_low_s16(odd), inputs);
            sums[2 * half + 1] = vmlal_high_laneq_s16::<ODD>(high, odd, inputs);
        }
    }
}

impl Pools for NeonPools {
    #[inline(always)]
    fn read(pool: &Pool) -> Self {
        // SAFETY: both are 32 bytes long, and any bits are a vector.
        Self(unsafe { transmute::<Pool, [int16x8_t; 2]>(*pool) })
    }

    #[inline(always)]
    fn pool(self) -> Pool {
        // SAFETY: both are 32 bytes long, and any bits are a pool.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: see `vector_code_path`.
        Self(unsafe { [vaddq_s16(self.0[0], other.0[0]), vaddq_s16(self.0[1], other.0[1])] })
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        // SAFETY: see `vector_code_path`.
        Self(unsafe { [vsubq_s16(self.0[0], other.0[0]), vsubq_s16(self.0[1], other.0[1])] })
    }

    #[inline(always)]
    fn activation(rows: [&Row; 4], shift: u32) -> Self {
        // SAFETY: see `vector_code_path`. A row is as long as two vectors, and any bits are a vector.
        unsafe {
            let mut squares = [vdupq_n_s16(0); 2];
            for (half, squares) in squares.iter_mut().enumerate() {
                let at = |index: usize| transmute::<Row, [int8x16_t; 2]>(*rows[index])[half];
                let sums = vqaddq_s8(vqaddq_s8(at(0), at(1)), vqaddq_s8(at(2), at(3)));
                let active = vmaxq_s8(sums, vdupq_n_s8(0));
                let low = vmull_s8(vget_low_s8(active), vget_low_s8(active));
                let pairs = vpaddq_s16(low, vmull_high_s8(active, active));
                *squares = vshlq_s16(pairs, vdupq_n_s16(-(shift as i16)));
            }
            Self(squares)
        }
    }

    #[inline(always)]
    fn output(pools: &[Pool; 2], weights: &SecondWeights, head: &PoolHead) -> i32 {
        // SAFETY: see `vector_code_path`. Each array is as long as its vectors, and any bits are a vector.
        unsafe {
            let vectors = |numbers| transmute::<[i32; SECOND_UNITS], [int32x4_t; 4]>(numbers);
            let mut sums = vectors(head.biases);
            for (inputs, weights) in
                transmute::<[Pool; 2], [int16x8_t; 4]>(*pools).into_iter().zip(weights.as_chunks().0)
            {
                let [first, second, third, fourth] = weights;
                add_pair::<0, 1>(&mut sums, inputs, first);
                add_pair::<2, 3>(&mut sums, inputs, second);
                add_pair::<4, 5>(&mut sums, inputs, third);
                add_pair::<6, 7>(&mut sums, inputs, fourth);
            }
            let mut totals = [vdupq_n_s32(0); 2];
            for (part, sums) in sums.into_iter().enumerate() {
                let scaled = vshrq_n_s32::<{ SECOND_SHIFT as i32 }>(sums);
                let active = vminq_s32(vmaxq_s32(scaled, vdupq_n_s32(0)), vdupq_n_s32(1 << SECOND_BITS));
                let squares = vshrq_n_s32::<{ SECOND_BITS as i32 }>(vmulq_s32(active, active));
                totals[0] = vmlaq_s32(totals[0], squares, vectors(head.second)[part]);
                let of = |both: &[Pool; 2]| Self::read(&both[part / 2]).0[part % 2];
                totals = add_products(totals, of(pools), of(&head.pools));
            }
            vaddvq_s32(vaddq_s32(totals[0], totals[1]))
        }
    }
}
