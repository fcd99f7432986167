//! The hexagonal board in the vector lanes.

use super::cell::{CELLS, CellSet};
use crate::lanes::Lanes;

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
        match const { $crate::hex::geometry::rotation($direction, $count) } {
            bits @ ..=3 => $cells.shift_right(bits),
            bits @ 58.. => $cells.shift_left(61 - bits),
            bits => $cells.rotate(bits),
        }
    };
}
pub(crate) use look;

pub trait HexLanes: Lanes {
    /// Rotates the board's bits to the right. The top three must be clear, and come out undefined.
    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        self.rotate_low(bits, CELLS as u32)
    }

    #[inline(always)]
    fn within(self, cells: CellSet) -> Self {
        self.mask(cells.bits())
    }
}

impl<L: Lanes> HexLanes for L {}
