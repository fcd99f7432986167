//! Four boards at once. Unsafe because these instructions exist only on some processors.

use super::{Board, Lanes, Leaf, vector_code_path, vector_operations};
use std::arch::x86_64::*;

vector_code_path!("avx2", Avx2, "avx2", "bmi1", "bmi2", "popcnt");

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Lanes for Avx2 {
    const WIDTH: usize = 4;

    vector_operations! {
        and(a, b: Self) => _mm256_and_si256(a, b.0);
        or(a, b: Self) => _mm256_or_si256(a, b.0);
        xor(a, b: Self) => _mm256_xor_si256(a, b.0);
        without(a, b: Self) => _mm256_andnot_si256(b.0, a);
        add(a, b: Self) => _mm256_add_epi64(a, b.0);
        sub(a, b: Self) => _mm256_sub_epi64(a, b.0);
        shift_left(a, bits: u32) => _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
        shift_right(a, bits: u32) => _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
        product(a, b: Self) => _mm256_mul_epi32(a, b.0);
        at_most_one(a) => _mm256_add_epi64(_mm256_cmpeq_epi64(a, _mm256_setzero_si256()), _mm256_set1_epi64x(1));
        total(a) => _mm256_sad_epu8(a, _mm256_setzero_si256());
        look_up(a, table: &[i32; 16]) => {
            let low = _mm256_permutevar8x32_ps(_mm256_loadu_ps(table.as_ptr().cast()), a);
            let high = _mm256_permutevar8x32_ps(_mm256_loadu_ps(table[8..].as_ptr().cast()), a);
            _mm256_castps_si256(_mm256_blendv_ps(low, high, _mm256_castsi256_ps(_mm256_slli_epi32::<28>(a))))
        };
        tally(a) => {
            let by_nibble = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let low = _mm256_and_si256(a, _mm256_set1_epi8(15));
            let high = _mm256_and_si256(_mm256_srli_epi64::<4>(a), _mm256_set1_epi8(15));
            _mm256_add_epi8(_mm256_shuffle_epi8(by_nibble, low), _mm256_shuffle_epi8(by_nibble, high))
        };
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see `vector_code_path`.
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }

    /// The boards land in the order 0, 2, 1, 3, which `store` undoes.
    #[inline(always)]
    fn load(boards: &[Board]) -> (Self, Self) {
        // SAFETY: each slice is 32 bytes long.
        unsafe {
            let low = _mm256_loadu_si256(boards[..2].as_ptr().cast());
            let high = _mm256_loadu_si256(boards[2..4].as_ptr().cast());
            (Self(_mm256_unpacklo_epi64(low, high)), Self(_mm256_unpackhi_epi64(low, high)))
        }
    }

    #[inline(always)]
    fn store(self, leaves: &mut [Leaf]) {
        // SAFETY: the slice is 32 bytes long, and any bits are a leaf.
        unsafe { _mm256_storeu_si256(leaves[..4].as_mut_ptr().cast(), _mm256_permute4x64_epi64::<0b1101_1000>(self.0)) }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        // SAFETY: see `vector_code_path`.
        unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi64(self.0, other.0)) == -1 }
    }
}
