//! The last step of a program: from counts to points.
//!
//! Most criteria count some of a side's own marbles, less the same for the enemy. The two sides'
//! sets cannot overlap then, so they share a word and are counted once.

use super::compile::Compiler;
use super::cost;
use super::patterns::Patterns;
use super::program::{Conjunction, Lookup, Register, Sum, given};
use super::slots::{GIVEN_ROOM, Slots};
use super::words::Words;
use crate::abalone::criteria::Criterion;
use crate::abalone::eval::armies::Armies;
use crate::eval::{MOST_CRITERIA_POINTS, POINT, to_fixed};
use crate::hex::cell::CellSet;
use crate::hex::lanes::HexLanes;
use crate::lanes::Lanes;

const LIMIT: i64 = MOST_CRITERIA_POINTS * POINT;

/// The marbles that pass two lookups on their own cell, in given slots that are alike for both sides.
#[derive(Clone, PartialEq)]
struct Mark {
    mask: CellSet,
    slots: [usize; 2],
    flips: [u64; 2],
}

impl Mark {
    fn of(cells: &Conjunction) -> Option<Mark> {
        let any_marble = Lookup::of(Register::shared(given::OCCUPIED));
        let is_plain = |lookup: &Lookup| lookup.right == 0 && lookup.set == lookup.set.swapped();
        let lookups = [0, 1].map(|index| *cells.lookups.get(index).unwrap_or(&any_marble));
        (cells.lookups.len() <= 2 && lookups.iter().all(is_plain)).then(|| Mark {
            mask: cells.mask,
            slots: lookups.map(|lookup| lookup.set.0[0]),
            flips: lookups.map(|lookup| lookup.flip),
        })
    }
}

/// Every factor fits a vector's multiplication.
#[derive(Clone, Default)]
pub struct Scoring {
    marks: Vec<(Mark, i64)>,
    patterns: Patterns,
    /// With the factors of the own and the enemy's count.
    numbers: Vec<(Register, [i64; 2])>,
    /// The largest total that there can be.
    magnitude: i64,
}

fn fits(factor: i64) -> bool {
    i32::try_from(factor).is_ok()
}

impl Scoring {
    pub fn add(&mut self, compiler: &mut Compiler, criterion: &Criterion, weight: f64) {
        let unit = to_fixed(weight / criterion.divisor as f64);
        if unit == 0 {
            return;
        }
        self.magnitude += 2 * unit.abs() * criterion.magnitude;
        let [own, enemy] = criterion.sides.signs().map(|sign| sign * unit);
        let mut count = compiler.number(&criterion.count, &[]);
        if own == -enemy {
            count.constant = 0;
            count.sizes.retain(|(cells, times)| !self.take_marbles(compiler, cells, own * times));
        }
        if count != Sum::default() {
            self.numbers.push((compiler.register(count), [own, enemy]));
        }
    }

    /// Tells whether the cells are some of the side's marbles, and are now scored.
    fn take_marbles(&mut self, compiler: &mut Compiler, cells: &Conjunction, factor: i64) -> bool {
        if !fits(factor) {
            return false;
        }
        let Some(rest) = cells.beyond_own() else { return false };
        let Some(mark) = Mark::of(&rest) else { return self.patterns.add(compiler, rest, factor) };
        match self.marks.iter_mut().find(|(known, so_far)| *known == mark && fits(so_far + factor)) {
            Some((_, so_far)) => *so_far += factor,
            None => self.marks.push((mark, factor)),
        }
        true
    }

    pub fn cost(&self) -> f64 {
        cost::COUNT * (self.marks.len() + self.numbers.len()) as f64 + self.patterns.cost()
    }

    pub fn is_empty(&self) -> bool {
        self.magnitude == 0
    }

    /// For the mover. A term that is one side's count alone is the searching player's.
    #[inline(always)]
    pub fn total<L: Lanes>(&self, slots: &Slots, armies: &Armies<L>, words: &mut Words, searcher_moves: bool) -> L {
        let occupied = armies.own.marbles.or(armies.enemy.marbles);
        let given = slots.given();
        let mut total = self.patterns.total(slots, armies, words);
        for (mark, factor) in &self.marks {
            let first = given[mark.slots[0] % GIVEN_ROOM].lanes::<L>().xor(L::splat(mark.flips[0]));
            let second = given[mark.slots[1] % GIVEN_ROOM].lanes::<L>().xor(L::splat(mark.flips[1]));
            total = total.add(armies.count(occupied.within(mark.mask).and(first).and(second)).times(*factor));
        }
        for &(number, [own, enemy]) in &self.numbers {
            let [mover, waiter] = slots.read::<L>(number);
            let factors = if searcher_moves { [own, enemy] } else { [-enemy, -own] };
            total = total.add(mover.times(factors[0])).add(waiter.times(factors[1]));
        }
        if self.magnitude > LIMIT {
            total = total.least(L::splat(LIMIT as u64)).greatest(L::splat(-LIMIT as u64));
        }
        total
    }
}
