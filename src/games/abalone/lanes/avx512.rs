//! Eight boards at once. Unsafe because these instructions exist only on some processors.

use super::{Board, Lanes, Leaf, Move, vector_code_path, vector_operations};
use std::arch::x86_64::*;

vector_code_path!(
    "avx512",
    Avx512,
    "avx512f",
    "avx512bw",
    "avx512dq",
    "avx512vl",
    "avx512vpopcntdq",
    "avx512vbmi2",
    "avx512ifma",
    "bmi1",
    "bmi2",
    "popcnt"
);

#[derive(Clone, Copy)]
struct Avx512(__m512i);

const CELL_NUMBERS: [u8; 64] = {
    let mut numbers = [0; 64];
    let mut cell = 0;
    while cell < 64 {
        numbers[cell] = cell as u8;
        cell += 1;
    }
    numbers
};

impl Lanes for Avx512 {
    const WIDTH: usize = 8;

    vector_operations! {
        and(a, b: Self) => _mm512_and_si512(a, b.0);
        or(a, b: Self) => _mm512_or_si512(a, b.0);
        xor(a, b: Self) => _mm512_xor_si512(a, b.0);
        without(a, b: Self) => _mm512_andnot_si512(b.0, a);
        add(a, b: Self) => _mm512_add_epi64(a, b.0);
        sub(a, b: Self) => _mm512_sub_epi64(a, b.0);
        shift_left(a, bits: u32) => _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
        shift_right(a, bits: u32) => _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
        rotate(a, bits: u32) => _mm512_shrdv_epi64(_mm512_slli_epi64::<3>(a), a, _mm512_set1_epi64(i64::from(bits) + 3));
        product(a, b: Self) => _mm512_mul_epi32(a, b.0);
        add_small_product(sum, a: Self, b: Self) => _mm512_madd52lo_epu64(sum, a.0, b.0);
        at_most_one(a) => _mm512_min_epu64(a, _mm512_set1_epi64(1));
        look_up(a, table: &[i32; 16]) => _mm512_permutexvar_epi32(a, _mm512_loadu_si512(table.as_ptr().cast()));
        tally(a) => _mm512_popcnt_epi64(a);
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see `vector_code_path`.
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn load(boards: &[Board]) -> (Self, Self) {
        // SAFETY: each slice is 64 bytes long.
        unsafe {
            let low = _mm512_loadu_si512(boards[..4].as_ptr().cast());
            let high = _mm512_loadu_si512(boards[4..8].as_ptr().cast());
            (
                Self(_mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), high)),
                Self(_mm512_permutex2var_epi64(low, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), high)),
            )
        }
    }

    #[inline(always)]
    fn store(self, leaves: &mut [Leaf]) {
        // SAFETY: the slice is 64 bytes long, and any bits are a leaf.
        unsafe { _mm512_storeu_si512(leaves[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        // SAFETY: see `vector_code_path`.
        unsafe { _mm512_cmpneq_epi64_mask(self.0, other.0) == 0 }
    }

    /// Writes 16 slots at once, which is enough for a side's 14 marbles.
    #[inline(always)]
    fn append(slots: &mut [Move], len: usize, anchors: u64, code: u16, _usual: usize) -> usize {
        // SAFETY: the table is 64 bytes long and the slice 32, and any bits are a move's code.
        unsafe {
            let cells = _mm512_maskz_compress_epi8(anchors, _mm512_loadu_si512(CELL_NUMBERS.as_ptr().cast()));
            let codes =
                _mm256_add_epi16(_mm256_cvtepu8_epi16(_mm512_castsi512_si128(cells)), _mm256_set1_epi16(code as i16));
            _mm256_storeu_si256(slots[len..len + 16].as_mut_ptr().cast(), codes);
        }
        len + anchors.count_ones() as usize
    }
}
