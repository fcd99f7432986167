//! Eight boards at once. Unsafe because these instructions exist only on some processors.

use super::avx2::Avx2Pools;
use super::pools::{Pool, PoolHead, Pools, Row, SECOND_BITS, SECOND_SHIFT, SECOND_UNITS, SecondWeights, pair_of};
use super::{
    BITS_BY_NIBBLE, Block, FULL_ACTIVATION, Lanes, MOST_LANES, Move, Units, Words, append_anchors, vector_code_path,
    vector_operations,
};
use std::arch::is_x86_feature_detected as has_feature;
use std::arch::x86_64::*;

vector_code_path!(
    Avx512Path,
    Avx512<true>,
    "avx512f",
    "avx512bw",
    "avx512dq",
    "avx512vl",
    "avx512vpopcntdq",
    "avx512vbmi2",
    "bmi1",
    "bmi2",
    "popcnt"
);

vector_code_path!(
    EarlyAvx512Path,
    Avx512<false>,
    "avx512f",
    "avx512bw",
    "avx512dq",
    "avx512vl",
    "bmi1",
    "bmi2",
    "popcnt"
);

/// `FULL` adds the instructions that the first processors with AVX-512 lack.
#[derive(Clone, Copy)]
struct Avx512<const FULL: bool>(__m512i);

const CELL_NUMBERS: [u8; 64] = {
    let mut numbers = [0; 64];
    let mut cell = 0;
    while cell < 64 {
        numbers[cell] = cell as u8;
        cell += 1;
    }
    numbers
};

/// In each byte, the sum of the table's entries for its two halves.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn by_nibble(bytes: __m512i, table: &[u8; 16]) -> __m512i {
    // SAFETY: the table is 16 bytes long.
    let table = _mm512_broadcast_i32x4(unsafe { _mm_loadu_si128(table.as_ptr().cast()) });
    let low = _mm512_and_si512(bytes, _mm512_set1_epi8(15));
    let high = _mm512_and_si512(_mm512_srli_epi64::<4>(bytes), _mm512_set1_epi8(15));
    _mm512_add_epi8(_mm512_shuffle_epi8(table, low), _mm512_shuffle_epi8(table, high))
}

impl<const FULL: bool> Lanes for Avx512<FULL> {
    const WIDTH: usize = 8;
    type Units = Avx512Units;
    type Pools = Avx512Pools;

    vector_operations! {
        and(a, b: Self) => _mm512_and_si512(a, b.0);
        or(a, b: Self) => _mm512_or_si512(a, b.0);
        xor(a, b: Self) => _mm512_xor_si512(a, b.0);
        without(a, b: Self) => _mm512_andnot_si512(b.0, a);
        add(a, b: Self) => _mm512_add_epi64(a, b.0);
        sub(a, b: Self) => _mm512_sub_epi64(a, b.0);
        shift_left(a, bits: u32) => _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
        shift_right(a, bits: u32) => _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
        rotate_low(a, bits: u32, width: u32) => match FULL {
            true => {
                let raised = Self(a).shift_left(64 - width).0;
                _mm512_shrdv_epi64(raised, a, _mm512_set1_epi64(i64::from(bits + 64 - width)))
            }
            false => Self(a).shift_right(bits).or(Self(a).shift_left(width - bits)).0,
        };
        shift_each_left(a, bits: Self) => _mm512_sllv_epi64(a, bits.0);
        shift_each_right(a, bits: Self) => _mm512_srlv_epi64(a, bits.0);
        least(a, b: Self) => _mm512_min_epi64(a, b.0);
        product(a, b: Self) => _mm512_mul_epi32(a, b.0);
        at_most_one(a) => _mm512_min_epu64(a, _mm512_set1_epi64(1));
        look_up(a, table: &[i32; 16]) => _mm512_permutexvar_epi32(a, _mm512_loadu_si512(table.as_ptr().cast()));
        sum_by_nibble(a, b: Self, table: &[u8; 16]) => {
            _mm512_sad_epu8(_mm512_add_epi8(by_nibble(a, table), by_nibble(b.0, table)), _mm512_setzero_si512())
        };
        tally(a) => if FULL { _mm512_popcnt_epi64(a) } else { by_nibble(a, &BITS_BY_NIBBLE) };
        total(a) => if FULL { a } else { _mm512_sad_epu8(a, _mm512_setzero_si512()) };
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see `vector_code_path`.
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn load<'a>(board: impl Fn(usize) -> &'a Words) -> (Self, Self) {
        let at = |lane: usize| std::ptr::from_ref(board(lane)).cast();
        // SAFETY: a board is 16 bytes long.
        unsafe {
            let even = _mm256_loadu2_m128i(at(2), at(0));
            let odd = _mm256_loadu2_m128i(at(3), at(1));
            let even = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(even), _mm256_loadu2_m128i(at(6), at(4)));
            let odd = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(odd), _mm256_loadu2_m128i(at(7), at(5)));
            (Self(_mm512_unpacklo_epi64(even, odd)), Self(_mm512_unpackhi_epi64(even, odd)))
        }
    }

    #[inline(always)]
    fn words(self) -> [u64; MOST_LANES] {
        // SAFETY: both are 64 bytes long, and any bits are a word.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn from_words(words: &[u64; MOST_LANES]) -> Self {
        // SAFETY: the words are 64 bytes long.
        Self(unsafe { _mm512_loadu_si512(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: see `vector_code_path`.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) == 0 }
    }

    /// Writes 16 slots at once, which is enough for a side's 14 marbles.
    #[inline(always)]
    fn append(slots: &mut [Move], len: usize, anchors: u64, code: u16, usual: usize) -> usize {
        if !FULL {
            return append_anchors(slots, len, anchors, code, usual);
        }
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

#[derive(Clone, Copy)]
struct Avx512Units(__m512i);

impl Units for Avx512Units {
    #[inline(always)]
    fn read(block: &Block) -> Self {
        // SAFETY: both are 64 bytes long, and any bits are a vector.
        Self(unsafe { std::mem::transmute::<Block, __m512i>(*block) })
    }

    #[inline(always)]
    fn block(self) -> Block {
        // SAFETY: both are 64 bytes long, and any bits are a block.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn shifted(self, added: &Block, removed: &Block) -> Self {
        // SAFETY: see `vector_code_path`.
        Self(unsafe { _mm512_sub_epi16(_mm512_add_epi16(self.0, Self::read(added).0), Self::read(removed).0) })
    }

    #[inline(always)]
    fn output<const BLOCKS: usize>(sums: &[Self; BLOCKS], weights: &[Block; BLOCKS]) -> i32 {
        // SAFETY: see `vector_code_path`.
        unsafe {
            let mut totals = _mm512_setzero_si512();
            for block in 0..BLOCKS {
                let positive = _mm512_max_epi16(sums[block].0, _mm512_setzero_si512());
                let active = _mm512_min_epi16(positive, _mm512_set1_epi16(FULL_ACTIVATION));
                let weighted = _mm512_mulhrs_epi16(active, Self::read(&weights[block]).0);
                totals = _mm512_add_epi32(totals, _mm512_madd_epi16(weighted, active));
            }
            _mm512_reduce_add_epi32(totals)
        }
    }
}

/// A row fills only half of a vector, so all but the second layer is done as by AVX2.
#[derive(Clone, Copy)]
struct Avx512Pools(Avx2Pools);

impl Pools for Avx512Pools {
    #[inline(always)]
    fn read(pool: &Pool) -> Self {
        Self(Avx2Pools::read(pool))
    }

    #[inline(always)]
    fn pool(self) -> Pool {
        self.0.pool()
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0.plus(other.0))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(self.0.minus(other.0))
    }

    #[inline(always)]
    fn activation(rows: [&Row; 4], shift: u32) -> Self {
        Self(Avx2Pools::activation(rows, shift))
    }

    #[inline(always)]
    fn output(pools: &[Pool; 2], weights: &SecondWeights, head: &PoolHead) -> i32 {
        // SAFETY: see `vector_code_path`. Each array is as long as a vector, and any bits are a vector.
        unsafe {
            let of_units = |numbers| std::mem::transmute::<[i32; SECOND_UNITS], __m512i>(numbers);
            let of_pools = |pools| std::mem::transmute::<[Pool; 2], __m512i>(pools);
            let mut sums = of_units(head.biases);
            for (pair, weights) in weights.iter().enumerate() {
                let inputs = _mm512_set1_epi32(pair_of(pools, pair));
                sums = _mm512_add_epi32(sums, _mm512_madd_epi16(inputs, Avx512Units::read(weights).0));
            }
            let scaled = _mm512_srai_epi32::<SECOND_SHIFT>(sums);
            let positive = _mm512_max_epi32(scaled, _mm512_setzero_si512());
            let active = _mm512_min_epi32(positive, _mm512_set1_epi32(1 << SECOND_BITS));
            // The high halves are zero, so 16-bit products will do.
            let squares = _mm512_srli_epi32::<SECOND_BITS>(_mm512_madd_epi16(active, active));
            let by_pools = _mm512_madd_epi16(of_pools(*pools), of_pools(head.pools));
            let by_second = _mm512_madd_epi16(squares, of_units(head.second));
            _mm512_reduce_add_epi32(_mm512_add_epi32(by_pools, by_second))
        }
    }
}
