//! Four boards at once. Unsafe because these instructions exist only on some processors.

use super::pools::{Pool, PoolHead, Pools, Row, SECOND_BITS, SECOND_SHIFT, SECOND_UNITS, SecondWeights, pair_of};
use super::{
    BITS_BY_NIBBLE, Block, FULL_ACTIVATION, Lanes, MOST_LANES, Units, Words, vector_code_path, vector_operations,
};
use std::arch::is_x86_feature_detected as has_feature;
use std::arch::x86_64::*;

vector_code_path!(Avx2Path, Avx2, "avx2", "bmi1", "bmi2", "popcnt");

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// In each byte, the sum of the table's entries for its two halves.
#[inline]
#[target_feature(enable = "avx2")]
fn by_nibble(bytes: __m256i, table: &[u8; 16]) -> __m256i {
    // SAFETY: the table is 16 bytes long.
    let table = _mm256_broadcastsi128_si256(unsafe { _mm_loadu_si128(table.as_ptr().cast()) });
    let low = _mm256_and_si256(bytes, _mm256_set1_epi8(15));
    let high = _mm256_and_si256(_mm256_srli_epi64::<4>(bytes), _mm256_set1_epi8(15));
    _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high))
}

impl Lanes for Avx2 {
    const WIDTH: usize = 4;
    type Units = Avx2Units;
    type Pools = Avx2Pools;

    vector_operations! {
        and(a, b: Self) => _mm256_and_si256(a, b.0);
        or(a, b: Self) => _mm256_or_si256(a, b.0);
        xor(a, b: Self) => _mm256_xor_si256(a, b.0);
        without(a, b: Self) => _mm256_andnot_si256(b.0, a);
        add(a, b: Self) => _mm256_add_epi64(a, b.0);
        sub(a, b: Self) => _mm256_sub_epi64(a, b.0);
        shift_left(a, bits: u32) => _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
        shift_right(a, bits: u32) => _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
        shift_each_left(a, bits: Self) => _mm256_sllv_epi64(a, bits.0);
        shift_each_right(a, bits: Self) => _mm256_srlv_epi64(a, bits.0);
        least(a, b: Self) => _mm256_blendv_epi8(a, b.0, _mm256_cmpgt_epi64(a, b.0));
        product(a, b: Self) => _mm256_mul_epi32(a, b.0);
        at_most_one(a) => _mm256_add_epi64(_mm256_cmpeq_epi64(a, _mm256_setzero_si256()), _mm256_set1_epi64x(1));
        total(a) => _mm256_sad_epu8(a, _mm256_setzero_si256());
        look_up(a, table: &[i32; 16]) => {
            let low = _mm256_permutevar8x32_ps(_mm256_loadu_ps(table.as_ptr().cast()), a);
            let high = _mm256_permutevar8x32_ps(_mm256_loadu_ps(table[8..].as_ptr().cast()), a);
            _mm256_castps_si256(_mm256_blendv_ps(low, high, _mm256_castsi256_ps(_mm256_slli_epi32::<28>(a))))
        };
        sum_by_nibble(a, b: Self, table: &[u8; 16]) => {
            _mm256_sad_epu8(_mm256_add_epi8(by_nibble(a, table), by_nibble(b.0, table)), _mm256_setzero_si256())
        };
        tally(a) => by_nibble(a, &BITS_BY_NIBBLE);
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see `vector_code_path`.
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }

    #[inline(always)]
    fn load<'a>(board: impl Fn(usize) -> &'a Words) -> (Self, Self) {
        let at = |lane: usize| std::ptr::from_ref(board(lane)).cast();
        // SAFETY: a board is 16 bytes long.
        unsafe {
            let even = _mm256_loadu2_m128i(at(2), at(0));
            let odd = _mm256_loadu2_m128i(at(3), at(1));
            (Self(_mm256_unpacklo_epi64(even, odd)), Self(_mm256_unpackhi_epi64(even, odd)))
        }
    }

    #[inline(always)]
    fn words(self) -> [u64; MOST_LANES] {
        // SAFETY: both are 64 bytes long, and any bits are a word.
        unsafe { std::mem::transmute([self.0; 2]) }
    }

    #[inline(always)]
    fn from_words(words: &[u64; MOST_LANES]) -> Self {
        // SAFETY: the words are more than 32 bytes long.
        Self(unsafe { _mm256_loadu_si256(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: see `vector_code_path`.
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }
}

#[derive(Clone, Copy)]
struct Avx2Units([__m256i; 2]);

impl Units for Avx2Units {
    #[inline(always)]
    fn read(block: &Block) -> Self {
        // SAFETY: both are 64 bytes long, and any bits are a vector.
        Self(unsafe { std::mem::transmute::<Block, [__m256i; 2]>(*block) })
    }

    #[inline(always)]
    fn block(self) -> Block {
        // SAFETY: both are 64 bytes long, and any bits are a block.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn shifted(mut self, added: &Block, removed: &Block) -> Self {
        for half in 0..2 {
            // SAFETY: see `vector_code_path`.
            unsafe {
                let raised = _mm256_add_epi16(self.0[half], Self::read(added).0[half]);
                self.0[half] = _mm256_sub_epi16(raised, Self::read(removed).0[half]);
            }
        }
        self
    }

    #[inline(always)]
    fn output<const BLOCKS: usize>(sums: &[Self; BLOCKS], weights: &[Block; BLOCKS]) -> i32 {
        // SAFETY: see `vector_code_path`.
        unsafe {
            let mut totals = _mm256_setzero_si256();
            for block in 0..BLOCKS {
                for half in 0..2 {
                    let positive = _mm256_max_epi16(sums[block].0[half], _mm256_setzero_si256());
                    let active = _mm256_min_epi16(positive, _mm256_set1_epi16(FULL_ACTIVATION));
                    let weighted = _mm256_mulhrs_epi16(active, Self::read(&weights[block]).0[half]);
                    totals = _mm256_add_epi32(totals, _mm256_madd_epi16(weighted, active));
                }
            }
            total_of(totals)
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn total_of(eight: __m256i) -> i32 {
    let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
    let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64::<32>(two)))
}

#[derive(Clone, Copy)]
pub(super) struct Avx2Pools(__m256i);

impl Pools for Avx2Pools {
    vector_operations! {
        plus(a, b: Self) => _mm256_add_epi16(a, b.0);
        minus(a, b: Self) => _mm256_sub_epi16(a, b.0);
    }

    #[inline(always)]
    fn read(pool: &Pool) -> Self {
        // SAFETY: both are 32 bytes long, and any bits are a vector.
        Self(unsafe { std::mem::transmute::<Pool, __m256i>(*pool) })
    }

    #[inline(always)]
    fn pool(self) -> Pool {
        // SAFETY: both are 32 bytes long, and any bits are a pool.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn activation(rows: [&Row; 4], shift: u32) -> Self {
        // SAFETY: see `vector_code_path`. A row is 32 bytes long.
        unsafe {
            let at = |index: usize| rows[index].as_ptr().cast();
            let first = _mm256_adds_epi8(_mm256_loadu_si256(at(0)), _mm256_loadu_si256(at(1)));
            let second = _mm256_adds_epi8(_mm256_loadu_si256(at(2)), _mm256_loadu_si256(at(3)));
            let active = _mm256_max_epi8(_mm256_adds_epi8(first, second), _mm256_setzero_si256());
            Self(_mm256_srl_epi16(_mm256_maddubs_epi16(active, active), _mm_cvtsi32_si128(shift as i32)))
        }
    }

    #[inline(always)]
    fn output(pools: &[Pool; 2], weights: &SecondWeights, head: &PoolHead) -> i32 {
        // SAFETY: see `vector_code_path`. Two vectors are as long as the sums, and any bits are a vector.
        unsafe {
            let vectors = |numbers| std::mem::transmute::<[i32; SECOND_UNITS], [__m256i; 2]>(numbers);
            let mut sums = vectors(head.biases);
            for (pair, weights) in weights.iter().enumerate() {
                let inputs = _mm256_set1_epi32(pair_of(pools, pair));
                for (sums, weights) in sums.iter_mut().zip(Avx2Units::read(weights).0) {
                    *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(inputs, weights));
                }
            }
            let mut totals = _mm256_setzero_si256();
            for half in 0..2 {
                let positive =
                    _mm256_max_epi32(_mm256_srai_epi32::<{ SECOND_SHIFT as i32 }>(sums[half]), _mm256_setzero_si256());
                let active = _mm256_min_epi32(positive, _mm256_set1_epi32(1 << SECOND_BITS));
                // The high halves are zero, so 16-bit products will do.
                let squares = _mm256_srli_epi32::<{ SECOND_BITS as i32 }>(_mm256_madd_epi16(active, active));
                let by_second = _mm256_madd_epi16(squares, vectors(head.second)[half]);
                let by_pool = _mm256_madd_epi16(Self::read(&pools[half]).0, Self::read(&head.pools[half]).0);
                totals = _mm256_add_epi32(totals, _mm256_add_epi32(by_second, by_pool));
            }
            total_of(totals)
        }
    }
}
