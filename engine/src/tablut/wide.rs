//! Sets of squares on the vector lanes. A board takes two words, parted between two rows, so that
//! a step along a row stays within its word.

use super::squares::{BOARD, CAMPS, CASTLE, STRIDE, Squares};
use crate::lanes::Lanes;

/// The first word holds six rows.
const UPPER_BITS: u32 = 6 * STRIDE as u32;
const UPPER_ROWS: u64 = (1 << UPPER_BITS) - 1;

/// The two words of a `Wide`, as the halves of one long word.
pub const fn parted(squares: Squares) -> u128 {
    (squares & UPPER_ROWS as Squares) | (squares >> UPPER_BITS) << 64
}

#[derive(Clone, Copy)]
pub struct Wide<L> {
    upper: L,
    lower: L,
}

impl<L: Lanes> Wide<L> {
    #[inline(always)]
    pub fn splat(squares: Squares) -> Self {
        let long = parted(squares);
        Wide { upper: L::splat(long as u64), lower: L::splat((long >> 64) as u64) }
    }

    #[inline(always)]
    pub fn load(squares: impl Fn(usize) -> Squares) -> Self {
        let (low, high) = L::load_long(squares);
        Wide { upper: low.mask(UPPER_ROWS), lower: high.shift_left(64 - UPPER_BITS).or(low.shift_right(UPPER_BITS)) }
    }

    /// The same for sets that are already `parted`.
    #[inline(always)]
    pub fn load_parted(long: impl Fn(usize) -> u128) -> Self {
        let (upper, lower) = L::load_long(long);
        Wide { upper, lower }
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Wide { upper: self.upper.and(other.upper), lower: self.lower.and(other.lower) }
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Wide { upper: self.upper.or(other.upper), lower: self.lower.or(other.lower) }
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Wide { upper: self.upper.without(other.upper), lower: self.lower.without(other.lower) }
    }

    #[inline(always)]
    pub fn within(self, squares: Squares) -> Self {
        self.and(Self::splat(squares))
    }

    /// Up to four steps right, down, left or up. The set must lie on the board, and the result may not.
    #[inline(always)]
    pub fn shifted(self, direction: usize, steps: u32) -> Self {
        let Wide { upper, lower } = self;
        let bits = steps * STRIDE as u32;
        match direction % 4 {
            0 => Wide { upper: upper.shift_left(steps), lower: lower.shift_left(steps) },
            2 => Wide { upper: upper.shift_right(steps), lower: lower.shift_right(steps) },
            1 => Wide {
                upper: upper.shift_left(bits),
                lower: lower.shift_left(bits).or(upper.shift_right(UPPER_BITS - bits)),
            },
            _ => Wide {
                upper: upper.shift_right(bits).or(lower.shift_left(UPPER_BITS - bits)),
                lower: lower.shift_right(bits),
            },
        }
    }

    /// 1 if the set has a square, and 0 if not.
    #[inline(always)]
    pub fn any(self) -> L {
        self.upper.or(self.lower).at_most_one()
    }

    #[inline(always)]
    pub fn count(self) -> L {
        self.upper.tally().add(self.lower.tally()).total()
    }

    /// Where these pieces get by sliding over `open` squares. Each round doubles the distance covered.
    #[inline(always)]
    fn slide(self, mut open: Self, direction: usize) -> Self {
        let mut reached = self.shifted(direction, 1).and(open);
        if direction == 0 {
            // To the right, the carry of a sum runs the whole way.
            return open.without(Wide { upper: open.upper.add(reached.upper), lower: open.lower.add(reached.lower) });
        }
        for steps in [1, 2, 4] {
            reached = reached.or(reached.shifted(direction, steps).and(open));
            open = open.and(open.shifted(direction, steps));
        }
        reached
    }
}

impl Wide<u64> {
    #[inline(always)]
    pub fn squares(self) -> Squares {
        Squares::from(self.upper) | Squares::from(self.lower) << UPPER_BITS
    }
}

/// The pieces of several boards. The king is among the white ones.
#[derive(Clone, Copy)]
pub struct Pieces<L> {
    pub black: Wide<L>,
    pub white: Wide<L>,
}

impl<L: Lanes> Pieces<L> {
    #[inline(always)]
    pub fn occupied(&self) -> Wide<L> {
        self.black.or(self.white)
    }

    /// The empty squares that any piece may use.
    #[inline(always)]
    fn open(&self) -> Wide<L> {
        Wide::splat(BOARD & !(CAMPS | CASTLE)).without(self.occupied())
    }

    /// Where White's moves in one direction land.
    #[inline(always)]
    pub fn white_reach(&self, direction: usize) -> Wide<L> {
        self.white.slide(self.open(), direction)
    }

    /// The same for Black. No camp is longer than three, so two steps cross it.
    #[inline(always)]
    pub fn black_reach(&self, direction: usize) -> Wide<L> {
        let vacant = Wide::splat(CAMPS).without(self.black);
        let first = self.black.within(CAMPS).shifted(direction, 1).and(vacant);
        let in_camp = first.or(first.shifted(direction, 1).and(vacant));
        in_camp.or(self.black.or(in_camp).slide(self.open(), direction))
    }

    /// The black pawns that have an anvil beyond them in `direction`.
    #[inline(always)]
    pub fn exposed_black(&self, direction: usize) -> Wide<L> {
        let by_board = super::squares::shift(CAMPS | CASTLE, direction + 2) & BOARD & !CAMPS;
        self.black.and(self.white.shifted(direction + 2, 1).or(Wide::splat(by_board)))
    }

    /// The same for White. The king is among them whenever he can be taken, and sometimes when he cannot.
    #[inline(always)]
    pub fn exposed_white(&self, direction: usize) -> Wide<L> {
        self.white.and(self.black.or(Wide::splat(CAMPS | CASTLE)).shifted(direction + 2, 1))
    }
}

/// Runs a statement for each direction, written out so that every shift is by a constant.
macro_rules! each_direction {
    ($direction:ident => $body:expr) => {{
        {
            let $direction = 0;
            $body;
        }
        {
            let $direction = 1;
            $body;
        }
        {
            let $direction = 2;
            $body;
        }
        {
            let $direction = 3;
            $body;
        }
    }};
}
pub(super) use each_direction;
