//! One 64-bit word for each of several boards. The rules and terms are written once against
//! `Lanes`; plain `u64` is the portable form and the safe twin of the vector forms.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512;
mod units;

pub use units::{BLOCK_UNITS, Block, FULL_ACTIVATION, Units};

use super::board::Words;
use super::cell::{CELLS, CellSet};
use super::movegen::append_anchors;
use crate::games::{Move, SLACK};
use std::sync::LazyLock;

/// Repeats `$body` with `$direction` as each of six constants.
macro_rules! each_direction {
    ($direction:ident => $body:expr) => {
        each_direction!($direction => $body; 0 1 2 3 4 5)
    };
    ($direction:ident => $body:expr; $($value:literal)*) => {
        $({
            const $direction: usize = $value;
            $body;
        })*
    };
}
pub(crate) use each_direction;

/// For each cell, whether the one `$count` steps away is in `$cells`. Undefined if there is none.
macro_rules! look {
    ($cells:expr, $direction:expr, $count:expr) => {
        // No row wraps around the word's end, so along a row a shift will do.
        match const { $crate::games::abalone::geometry::rotation($direction, $count) } {
            bits @ ..=3 => $cells.shift_right(bits),
            bits @ 58.. => $cells.shift_left(61 - bits),
            bits => $cells.rotate(bits),
        }
    };
}
pub(crate) use look;

/// No vector holds more boards than this.
pub const MOST_LANES: usize = SLACK;

pub trait Lanes: Copy {
    const WIDTH: usize;
    /// The same instruction set, for a network's sums.
    type Units: Units;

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
    /// Each lane by its own count, which is below 64.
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

    /// Rotates the low 61 bits to the right. The top three must be clear, and come out undefined.
    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        self.shift_right(bits).or(self.shift_left(CELLS as u32 - bits))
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
    fn within(self, cells: CellSet) -> Self {
        self.mask(cells.bits())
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
        rotate(a, bits: u32) => ((u128::from(a) << 64 | u128::from(a << 3)) >> (bits + 3)) as u64;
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
            kernel.run::<u64>(input, output);
        }
        match self {
            CodePath::Portable => portable(kernel, input, output),
            #[cfg(target_arch = "x86_64")]
            CodePath::Avx2(path) => path.run(kernel, input, output),
            #[cfg(target_arch = "x86_64")]
            CodePath::EarlyAvx512(path) => path.run(kernel, input, output),
            #[cfg(target_arch = "x86_64")]
            CodePath::Avx512(path) => path.run(kernel, input, output),
        }
    }
}

/// Defines `$path`, a value that exists only if the processor has every feature. `$lanes` is
/// private to its module, so its instructions can be reached no other way.
#[cfg(target_arch = "x86_64")]
macro_rules! vector_code_path {
    ($path:ident, $lanes:ty, $($feature:tt),*) => {
        #[derive(Clone, Copy)]
        pub struct $path(());

        impl $path {
            pub fn detect() -> Option<$path> {
                ($(is_x86_feature_detected!($feature))&&*).then_some($path(()))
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
#[cfg(target_arch = "x86_64")]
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
#[cfg(target_arch = "x86_64")]
use {vector_code_path, vector_operations};

/// What this processor can run, fastest first.
pub fn available() -> Vec<CodePath> {
    #[cfg(target_arch = "x86_64")]
    let fast = [
        avx512::Avx512Path::detect().map(CodePath::Avx512),
        avx512::EarlyAvx512Path::detect().map(CodePath::EarlyAvx512),
        avx2::Avx2Path::detect().map(CodePath::Avx2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let fast: [Option<CodePath>; 0] = [];
    fast.into_iter().flatten().chain([CodePath::Portable]).collect()
}

/// Names a slower code path to use, for comparisons.
pub const CODE_PATH_VARIABLE: &str = "PENTALAB_CODE_PATH";

pub static CHOSEN: LazyLock<CodePath> = LazyLock::new(|| {
    let paths = available();
    let wanted = std::env::var(CODE_PATH_VARIABLE).unwrap_or_default();
    *paths.iter().find(|path| path.name() == wanted).unwrap_or(&paths[0])
});
