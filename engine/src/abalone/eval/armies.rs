//! Both sides of several boards at once, and the counts that come straight from their nodes.

use super::contacts::TwoBits;
use crate::abalone::board::MAX_MARBLES;
use crate::abalone::node::{CUTS_PER_MARBLE, Field, HALVES, MARBLES, Node, THIRD_AXIS};
use crate::hex::cell::{CELLS, CellSet};
use crate::hex::lanes::HexLanes;
use crate::lanes::Lanes;

/// One side's words from each of several nodes.
#[derive(Clone, Copy)]
pub struct Army<L> {
    pub marbles: L,
    pub size: L,
    pub lost: L,
    cuts: L,
    tallies: L,
}

/// k·(15 − k)
const PAIRS_ACROSS: [u8; 16] = [0, 14, 26, 36, 44, 50, 54, 56, 56, 54, 50, 44, 36, 26, 14, 0];

impl<L: Lanes> Army<L> {
    #[inline(always)]
    fn new(word: L, cuts: L, tallies: L) -> Self {
        let size = tallies.mask((1 << MARBLES.bits) - 1);
        Army { marbles: word.within(CellSet::ALL), size, lost: word.shift_right(CELLS as u32), cuts, tallies }
    }

    /// What `spread` would be if the side had all its marbles.
    #[inline(always)]
    pub fn spread_if_full(&self) -> L {
        self.cuts.sum_by_nibble(self.tallies.shift_right(THIRD_AXIS), &PAIRS_ACROSS)
    }

    /// Twice the sum of the distances between all pairs of marbles. Two cells at distance d lie on
    /// opposite sides of 2d cuts, so this is the sum over the cuts of k·(size − k), for k behind.
    #[inline(always)]
    pub fn spread(&self, if_full: L) -> L {
        let missing = L::splat(MAX_MARBLES.into()).sub(self.size);
        if_full.sub(missing.product(self.size).times(CUTS_PER_MARBLE))
    }
}

/// Both sides of several nodes. Each count is the mover's less the waiting side's.
pub struct Armies<L> {
    pub own: Army<L>,
    pub enemy: Army<L>,
}

impl<L: Lanes> Armies<L> {
    #[inline(always)]
    pub fn of(nodes: &[Node]) -> Self {
        let boards = L::load(|lane| &nodes[lane].board.0);
        let cuts = L::load(|lane| &nodes[lane].cuts);
        let tallies = L::load(|lane| &nodes[lane].tallies);
        Armies { own: Army::new(boards.0, cuts.0, tallies.0), enemy: Army::new(boards.1, cuts.1, tallies.1) }
    }

    #[inline(always)]
    pub fn tally(&self, field: Field) -> L {
        let raised = self.own.tallies.add(L::splat(HALVES)).sub(self.enemy.tallies);
        raised.shift_right(field.shift).mask((1 << field.bits) - 1).sub(L::splat(1 << (field.bits - 1)))
    }

    /// Flipping the enemy's cells counts the own marbles that are in the set and the enemy's that are not.
    #[inline(always)]
    pub fn count(&self, marbles: L) -> L {
        marbles.xor(self.enemy.marbles).tally().total().sub(self.enemy.size)
    }

    #[inline(always)]
    pub fn sum(&self, numbers: TwoBits<L>) -> L {
        self.sum_digits([numbers.twos, numbers.ones])
    }

    /// Of a number for each marble in up to four binary digits, the highest first.
    #[inline(always)]
    pub fn sum_digits<const DIGITS: usize>(&self, digits: [L; DIGITS]) -> L {
        let mut sum = L::splat(0);
        for digit in digits {
            sum = sum.add(sum).add(digit.xor(self.enemy.marbles).tally());
        }
        sum.total().sub(self.enemy.size.times((1 << DIGITS) - 1))
    }

    /// Counts one for each side that has any of these marbles.
    #[inline(always)]
    pub fn presence(&self, marbles: L) -> L {
        marbles.and(self.own.marbles).at_most_one().sub(marbles.and(self.enemy.marbles).at_most_one())
    }
}
