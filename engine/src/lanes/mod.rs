//! One 64-bit word for each of several boards. The rules and terms are written once against
//! `Lanes`; plain `u64` is the portable form and the safe counterpart of the vector forms.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512;
#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
mod pools;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[allow(unsafe_code)]
mod simd128;
mod units;

pub use pools::{POOL_UNITS, Pool, PoolHead, Pools, ROW_UNITS, Row, SECOND_UNITS, SecondWeights};
pub use units::{BLOCK_UNITS, Block, FULL_ACTIVATION, Units};

use crate::moves::{Move, SLACK};
use std::sync::{LazyLock, OnceLock};

/// A word for each side, laid out so that vector code loads both at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(16))]
pub struct Words {
    pub mover: u64,
    pub waiter: u64,
}

impl Words {
    #[inline(always)]
    pub const fn swapped(self) -> Words {
        Words { mover: self.waiter, waiter: self.mover }
    }

    #[inline(always)]
    pub fn plus(self, other: Words) -> Words {
        Words { mover: self.mover.wrapping_add(other.mover), waiter: self.waiter.wrapping_add(other.waiter) }
    }

    pub const fn minus(self, other: Words) -> Words {
        Words { mover: self.mover.wrapping_sub(other.mover), waiter: self.waiter.wrapping_sub(other.waiter) }
    }
}

/// Appends a move for each bit of `anchors`: `code` plus the bit's number.
/// `usual` moves are written without a branch, wanted or not.
#[inline(always)]
fn append_anchors(slots: &mut [Move], len: usize, mut anchors: u64, code: u16, usual: usize) -> usize {
    let end = len + anchors.count_ones() as usize;
    for slot in &mut slots[len..len + usual] {
        *slot = Move(code + anchors.trailing_zeros() as u16);
        anchors &= anchors.wrapping_sub(1);
    }
    let mut index = len + usual;
    while anchors != 0 {
        slots[index] = Move(code + anchors.trailing_zeros() as u16);
        anchors &= anchors - 1;
        index += 1;
    }
    end
}

/// No vector holds more boards than this.
pub const MOST_LANES: usize = SLACK;

pub trait Lanes: Copy {
    const WIDTH: usize;
    /// False if it is faster to count bits and multiply for one board at a time.
    const IS_GOOD_AT_NUMBERS: bool = true;
    /// The same instruction set, for a network's sums.
    type Units: Units;
    type Pools: Pools;

    fn splat(word: u64) -> Self;
    /// The movers' and the waiting sides' words of `WIDTH` boards.
    fn load<'a>(board: impl Fn(usize) -> &'a Words) -> (Self, Self);
    /// The first `WIDTH` entries are the lanes.
    fn words(self) -> [u64; MOST_LANES];
    fn from_words(words: &[u64; MOST_LANES]) -> Self;
    /// In every lane.
    fn is_zero(self) -> bool;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// By a count that is in every lane, and below 64.
    fn shift_each_left(self, bits: Self) -> Self;
    fn shift_each_right(self, bits: Self) -> Self;
    /// Of signed numbers.
    fn least(self, other: Self) -> Self;
    /// The product of the signed low halves.
    fn product(self, other: Self) -> Self;
    fn at_most_one(self) -> Self;
    /// The table's entry in the low half.
    fn look_up(self, table: &[i32; 16]) -> Self;
    /// The sum of the table's entries for each four bits of both words. Entries are below 64.
    fn sum_by_nibble(self, other: Self, table: &[u8; 16]) -> Self;
    /// A count of bits. A few can be added, and `total` then makes a number of them.
    fn tally(self) -> Self;

    #[inline(always)]
    fn total(self) -> Self {
        self
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8; 8 * MOST_LANES]) -> Self {
        Self::from_words(&std::array::from_fn(|lane| u64::from_ne_bytes(bytes.as_chunks().0[lane])))
    }

    /// The low and the high halves of `WIDTH` long words.
    #[inline(always)]
    fn load_long(long: impl Fn(usize) -> u128) -> (Self, Self) {
        let mut halves = [Words::default(); MOST_LANES];
        for (lane, words) in halves.iter_mut().enumerate().take(Self::WIDTH) {
            *words = Words { mover: long(lane) as u64, waiter: (long(lane) >> 64) as u64 };
        }
        Self::load(|lane| &halves[lane])
    }

    /// The same value, worked out here and not later. V8 would put off all that it can, and run out of registers.
    #[inline(always)]
    fn pinned(self) -> Self {
        self
    }

    /// Rotates the low `width` bits to the right. The others must be clear, and come out undefined.
    #[inline(always)]
    fn rotate_low(self, bits: u32, width: u32) -> Self {
        self.shift_right(bits).or(self.shift_left(width - bits))
    }

    #[inline(always)]
    fn greatest(self, other: Self) -> Self {
        self.add(other).sub(self.least(other))
    }

    #[inline(always)]
    fn mask(self, bits: u64) -> Self {
        self.and(Self::splat(bits))
    }

    #[inline(always)]
    fn times(self, factor: i64) -> Self {
        self.product(Self::splat(factor as u64))
    }

    #[inline(always)]
    fn append(slots: &mut [Move], len: usize, anchors: u64, code: u16, usual: usize) -> usize {
        append_anchors(slots, len, anchors, code, usual)
    }
}

macro_rules! scalar_operations {
    ($($name:ident($a:ident $(, $b:ident: $kind:ty)*) => $value:expr;)*) => {
        $(#[inline(always)]
        fn $name(self $(, $b: $kind)*) -> u64 {
            let $a = self;
            $value
        })*
    };
}

impl Lanes for u64 {
    const WIDTH: usize = 1;
    type Units = Block;
    type Pools = Pool;

    scalar_operations! {
        and(a, b: u64) => a & b;
        or(a, b: u64) => a | b;
        xor(a, b: u64) => a ^ b;
        without(a, b: u64) => a & !b;
        add(a, b: u64) => a.wrapping_add(b);
        sub(a, b: u64) => a.wrapping_sub(b);
        shift_left(a, bits: u32) => a << bits;
        shift_right(a, bits: u32) => a >> bits;
        shift_each_left(a, bits: u64) => a << bits;
        shift_each_right(a, bits: u64) => a >> bits;
        least(a, b: u64) => (a as i64).min(b as i64) as u64;
        rotate_low(a, bits: u32, width: u32) => {
            ((u128::from(a) << 64 | u128::from(a << (64 - width))) >> (bits + 64 - width)) as u64
        };
        product(a, b: u64) => (i64::from(a as i32) * i64::from(b as i32)) as u64;
        at_most_one(a) => u64::from(a != 0);
        look_up(a, table: &[i32; 16]) => table[a as usize % 16] as u64;
        sum_by_nibble(a, b: u64, table: &[u8; 16]) => {
            let entry = |word: u64, nibble: u64| u64::from(table[(word >> (4 * nibble) & 15) as usize]);
            (0..16).map(|nibble| entry(a, nibble) + entry(b, nibble)).sum()
        };
        tally(a) => u64::from(a.count_ones());
    }

    #[inline(always)]
    fn splat(word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn load<'a>(board: impl Fn(usize) -> &'a Words) -> (u64, u64) {
        (board(0).mover, board(0).waiter)
    }

    #[inline(always)]
    fn words(self) -> [u64; MOST_LANES] {
        [self; MOST_LANES]
    }

    #[inline(always)]
    fn from_words(words: &[u64; MOST_LANES]) -> u64 {
        words[0]
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0
    }
}

/// Work that is written once against `Lanes`, and compiled for each instruction set. Its `run` and
/// all that it calls with lanes must be `#[inline(always)]`, or they would lose the instruction set.
/// The input and output are arguments, so that they travel in registers.
pub trait Kernel<In, Out> {
    fn run<L: Lanes>(self, input: In, output: Out);
}

/// WebAssembly cannot choose its instructions as it runs, so its vectors take the portable form's place.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
type Portable = simd128::Simd128;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
type Portable = u64;

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub enum CodePath {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2Path),
    #[cfg(target_arch = "x86_64")]
    EarlyAvx512(avx512::EarlyAvx512Path),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512Path),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::NeonPath),
}

impl CodePath {
    pub fn name(self) -> &'static str {
        match self {
            CodePath::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            CodePath::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            CodePath::EarlyAvx512(_) => "avx512bw",
            #[cfg(target_arch = "x86_64")]
            CodePath::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            CodePath::Neon(_) => "neon",
        }
    }

    /// How many boards a vector holds.
    pub fn width(self) -> usize {
        struct Width;
        impl Kernel<(), &mut usize> for Width {
            fn run<L: Lanes>(self, (): (), width: &mut usize) {
                *width = L::WIDTH;
            }
        }
        let mut width = 0;
        self.run(Width, (), &mut width);
        width
    }

    #[inline(always)]
    pub fn run<In, Out>(self, kernel: impl Kernel<In, Out>, input: In, output: Out) {
        #[inline(never)]
        fn portable<In, Out>(kernel: impl Kernel<In, Out>, input: In, output: Out) {
            kernel.run::<Portable>(input, output);
        }
        match self {
            CodePath::Portable => portable(kernel, input, output),
            #[cfg(target_arch = "x86_64")]
            CodePath::Avx2(path) => path.run(kernel, input, output),
            #[cfg(target_arch = "x86_64")]
            CodePath::EarlyAvx512(path) => path.run(kernel, input, output),
            #[cfg(target_arch = "x86_64")]
            CodePath::Avx512(path) => path.run(kernel, input, output),
            #[cfg(target_arch = "aarch64")]
            CodePath::Neon(path) => path.run(kernel, input, output),
        }
    }
}

/// Defines `$path`, a value that exists only if the processor has every feature. `$lanes` is
/// private to its module, so its instructions can be reached no other way. That module names `has_feature`.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! vector_code_path {
    ($path:ident, $lanes:ty, $($feature:tt),*) => {
        #[derive(Clone, Copy)]
        pub struct $path(());

        impl $path {
            pub fn detect() -> Option<$path> {
                ($(has_feature!($feature))&&*).then_some($path(()))
            }

            #[inline(always)]
            pub fn run<In, Out>(self, kernel: impl super::Kernel<In, Out>, input: In, output: Out) {
                $(#[target_feature(enable = $feature)])*
                fn with_features<In, Out>(kernel: impl super::Kernel<In, Out>, input: In, output: Out) {
                    kernel.run::<$lanes>(input, output);
                }
                // SAFETY: `self` was made by `detect`, which found the features.
                unsafe { with_features(kernel, input, output) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
const BITS_BY_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// Defines methods of `Lanes` by their instructions.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! vector_operations {
    ($($name:ident($a:ident $(, $b:ident: $kind:ty)*) => $value:expr;)*) => {
        $(#[inline(always)]
        fn $name(self $(, $b: $kind)*) -> Self {
            let $a = self.0;
            // SAFETY: see `vector_code_path`.
            Self(unsafe { $value })
        })*
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use {vector_code_path, vector_operations};

/// What this processor can run, fastest first.
pub fn available() -> Vec<CodePath> {
    #[cfg(target_arch = "x86_64")]
    let fast = [
        avx512::Avx512Path::detect().map(CodePath::Avx512),
        avx512::EarlyAvx512Path::detect().map(CodePath::EarlyAvx512),
        avx2::Avx2Path::detect().map(CodePath::Avx2),
    ];
    #[cfg(target_arch = "aarch64")]
    let fast = [neon::NeonPath::detect().map(CodePath::Neon)];
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let fast: [Option<CodePath>; 0] = [];
    fast.into_iter().flatten().chain([CodePath::Portable]).collect()
}

static PREFERRED: OnceLock<String> = OnceLock::new();

/// Names a slower code path to use, for comparisons. It must come before any other use of the engine.
pub fn prefer(name: String) {
    let _ = PREFERRED.set(name);
}

pub static CHOSEN: LazyLock<CodePath> = LazyLock::new(|| {
    let paths = available();
    let is_preferred = |path: &&CodePath| PREFERRED.get().is_some_and(|name| name == path.name());
    *paths.iter().find(is_preferred).unwrap_or(&paths[0])
});
