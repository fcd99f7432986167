//! 128 bits for one large board. WebAssembly has a vector for them, and other processors do better with a `u128`.

pub use form::LongWord;

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod form {
    pub type LongWord = u128;
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[allow(clippy::suspicious_arithmetic_impl, reason = "a shift carries bits from one half to the other")]
mod form {
    use std::arch::wasm32::*;
    use std::ops::{BitAnd, BitOr, Shl, Shr};

    /// It can be shifted by 1 to 63 bits.
    #[derive(Clone, Copy)]
    pub struct LongWord(v128);

    impl From<u128> for LongWord {
        #[inline(always)]
        fn from(bits: u128) -> LongWord {
            LongWord(u64x2(bits as u64, (bits >> 64) as u64))
        }
    }

    impl From<LongWord> for u128 {
        #[inline(always)]
        fn from(LongWord(bits): LongWord) -> u128 {
            u128::from(u64x2_extract_lane::<1>(bits)) << 64 | u128::from(u64x2_extract_lane::<0>(bits))
        }
    }

    impl BitAnd for LongWord {
        type Output = LongWord;

        #[inline(always)]
        fn bitand(self, other: LongWord) -> LongWord {
            LongWord(v128_and(self.0, other.0))
        }
    }

    impl BitOr for LongWord {
        type Output = LongWord;

        #[inline(always)]
        fn bitor(self, other: LongWord) -> LongWord {
            LongWord(v128_or(self.0, other.0))
        }
    }

    impl Shl<u32> for LongWord {
        type Output = LongWord;

        #[inline(always)]
        fn shl(self, bits: u32) -> LongWord {
            let carried = u64x2_shuffle::<0, 2>(u64x2_splat(0), u64x2_shr(self.0, 64 - bits));
            LongWord(v128_or(u64x2_shl(self.0, bits), carried))
        }
    }

    impl Shr<u32> for LongWord {
        type Output = LongWord;

        #[inline(always)]
        fn shr(self, bits: u32) -> LongWord {
            let carried = u64x2_shuffle::<1, 3>(u64x2_shl(self.0, 64 - bits), u64x2_splat(0));
            LongWord(v128_or(u64x2_shr(self.0, bits), carried))
        }
    }
}
