//! One 64-bit word for each of several boards. The rules and terms are written once against
//! `Lanes`; plain `u64` is the portable form and the safe twin of the vector forms.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512;

use super::board::Board;
use super::evaluate::Factors;
use super::geometry::CELLS;
use super::movegen::{all_moves, append_anchors, ejections};
use super::node::Node;
use crate::games::{Leaf, Move, MoveList};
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
pub(super) use each_direction;

pub trait Lanes: Copy {
    const WIDTH: usize;

    fn splat(word: u64) -> Self;
    /// The movers' and the waiting sides' words of `WIDTH` boards.
    fn load<'a>(board: impl Fn(usize) -> &'a Board) -> (Self, Self);
    fn store(self, leaves: &mut [Leaf]);
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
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
    fn mask(self, cells: u64) -> Self {
        self.and(Self::splat(cells))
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

    scalar_operations! {
        and(a, b: u64) => a & b;
        or(a, b: u64) => a | b;
        xor(a, b: u64) => a ^ b;
        without(a, b: u64) => a & !b;
        add(a, b: u64) => a.wrapping_add(b);
        sub(a, b: u64) => a.wrapping_sub(b);
        shift_left(a, bits: u32) => a << bits;
        shift_right(a, bits: u32) => a >> bits;
        rotate(a, bits: u32) => ((u128::from(a) << 64 | u128::from(a << 3)) >> (bits + 3)) as u64;
        product(a, b: u64) => (i64::from(a as i32) * i64::from(b as i32)) as u64;
        at_most_one(a) => a.min(1);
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
    fn load<'a>(board: impl Fn(usize) -> &'a Board) -> (u64, u64) {
        (board(0).mover, board(0).waiter)
    }

    #[inline(always)]
    fn store(self, leaves: &mut [Leaf]) {
        leaves[0] = Leaf(self as i64);
    }
}

/// The hot functions, compiled for one instruction set.
#[derive(Clone, Copy)]
pub struct CodePath {
    pub name: &'static str,
    pub evaluate: fn(&Factors, &[Node], usize, &mut [Leaf]),
    pub moves: fn(&Board, &mut MoveList),
    pub ejections: fn(&Board, &mut MoveList),
}

/// Defines `$function`, which offers the functions for `$lanes` only if the processor has every
/// feature. The type is private to its module, so its instructions can be reached no other way.
#[cfg(target_arch = "x86_64")]
macro_rules! vector_code_path {
    ($function:ident, $name:literal, $lanes:ty, $($feature:tt),*) => {
        pub fn $function() -> Option<super::CodePath> {
            $(#[target_feature(enable = $feature)])*
            fn evaluate(factors: &super::Factors, nodes: &[super::Node], count: usize, leaves: &mut [Leaf]) {
                factors.evaluate::<$lanes>(nodes, count, leaves);
            }
            $(#[target_feature(enable = $feature)])*
            fn moves(board: &Board, list: &mut super::MoveList) {
                super::all_moves::<$lanes>(board, list);
            }
            $(#[target_feature(enable = $feature)])*
            fn ejections(board: &Board, list: &mut super::MoveList) {
                super::ejections::<$lanes>(board, list);
            }
            // SAFETY: the calls are handed out only if the features were detected.
            ($(is_x86_feature_detected!($feature))&&*).then_some(super::CodePath {
                name: $name,
                evaluate: |factors, nodes, count, leaves| unsafe { evaluate(factors, nodes, count, leaves) },
                moves: |board, list| unsafe { moves(board, list) },
                ejections: |board, list| unsafe { ejections(board, list) },
            })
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
    let portable = CodePath {
        name: "portable",
        evaluate: Factors::evaluate::<u64>,
        moves: all_moves::<u64>,
        ejections: ejections::<u64>,
    };
    #[cfg(target_arch = "x86_64")]
    let fast = [avx512::code_path(), avx512::early_code_path(), avx2::code_path()];
    #[cfg(not(target_arch = "x86_64"))]
    let fast: [Option<CodePath>; 0] = [];
    fast.into_iter().flatten().chain([portable]).collect()
}

/// Names a slower code path to use, for comparisons.
pub const CODE_PATH_VARIABLE: &str = "PENTALAB_CODE_PATH";

pub static CHOSEN: LazyLock<CodePath> = LazyLock::new(|| {
    let (paths, wanted) = (available(), std::env::var(CODE_PATH_VARIABLE).unwrap_or_default());
    *paths.iter().find(|path| path.name == wanted).unwrap_or(&paths[0])
});
