//! The last step of a program: from counts to points.
//!
//! Most criteria count some of a side's own marbles, less the same for the enemy. The two sides'
//! sets cannot overlap then, so they share a word and are counted once.

use super::compile::Compiler;
use super::cost;
use super::program::{Conjunction, Lookup, Register, Sum, given};
use super::slots::{GIVEN_ROOM, Slot, Slots, rotated};
use crate::criteria::Criterion;
use crate::eval::abalone::armies::Armies;
use crate::eval::{MOST_CRITERIA_POINTS, POINT, to_fixed};
use crate::games::abalone::cell::CellSet;
use crate::games::abalone::lanes::Lanes;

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

/// A lookup in the side's own marbles. Its shifts are spelt out for each lane, which lets a vector
/// instruction read them as they are.
#[derive(Clone, PartialEq)]
struct OwnLookup {
    right: Slot,
    left: Slot,
    flip: u64,
}

/// The marbles that pass any other conjunction. Shapes ask mostly about own marbles, which need not be read from memory.
#[derive(Clone, PartialEq)]
struct Pattern {
    mask: CellSet,
    in_own: Vec<OwnLookup>,
    others: Vec<Lookup>,
}

impl Pattern {
    fn of(cells: Conjunction) -> Pattern {
        let (in_own, others): (Vec<Lookup>, _) = cells.lookups.iter().partition(|lookup| lookup.set == Register::OWN);
        let spelt_out =
            |Lookup { right, left, flip, .. }| OwnLookup { right: Slot::of(right), left: Slot::of(left), flip };
        Pattern { mask: cells.mask, in_own: in_own.into_iter().map(spelt_out).collect(), others }
    }

    /// Those of both sides.
    #[inline(always)]
    fn marbles<L: Lanes>(&self, slots: &Slots, [own, enemy]: [L; 2]) -> L {
        let mut kept = [own, enemy];
        for lookup in &self.in_own {
            let [right, left, flip] = [lookup.right.lanes::<L>(), lookup.left.lanes(), L::splat(lookup.flip)];
            kept =
                [kept[0].and(rotated(own, right, left).xor(flip)), kept[1].and(rotated(enemy, right, left).xor(flip))];
        }
        for lookup in &self.others {
            kept = slots.narrow(kept, lookup);
        }
        kept[0].or(kept[1]).within(self.mask)
    }
}

/// Every factor fits a vector's multiplication.
#[derive(Clone, Default)]
pub struct Scoring {
    marks: Vec<(Mark, i64)>,
    /// Those of one entry have no cell in common, as with the opposite orientations of a shape at the edge.
    patterns: Vec<(Vec<Pattern>, i64)>,
    /// With the factors of the own and the enemy's count.
    numbers: Vec<(Register, [i64; 2])>,
    /// The largest total that there can be.
    magnitude: i64,
}

fn fits(factor: i64) -> bool {
    i32::try_from(factor).is_ok()
}

fn merge<T: PartialEq>(entries: &mut Vec<(T, i64)>, added: T, factor: i64) {
    match entries.iter_mut().find(|(known, so_far)| *known == added && fits(so_far + factor)) {
        Some((_, so_far)) => *so_far += factor,
        None => entries.push((added, factor)),
    }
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
            count.sizes.retain(|(cells, times)| !self.take_marbles(cells, own * times));
        }
        if count != Sum::default() {
            self.numbers.push((compiler.register(count), [own, enemy]));
        }
    }

    /// Tells whether the cells are some of the side's marbles, and are now scored.
    fn take_marbles(&mut self, cells: &Conjunction, factor: i64) -> bool {
        let Some(rest) = cells.beyond_own().filter(|_| fits(factor)) else { return false };
        match Mark::of(&rest) {
            Some(mark) => merge(&mut self.marks, mark, factor),
            None => self.add_pattern(Pattern::of(rest), factor),
        }
        true
    }

    fn add_pattern(&mut self, pattern: Pattern, factor: i64) {
        let is_apart = |others: &[Pattern]| others.iter().all(|other| other.mask & pattern.mask == CellSet::EMPTY);
        match self.patterns.iter_mut().find(|(others, theirs)| *theirs == factor && is_apart(others)) {
            Some((others, _)) => others.push(pattern),
            None => merge(&mut self.patterns, vec![pattern], factor),
        }
    }

    pub fn cost(&self) -> f64 {
        let counts = self.marks.len() + self.patterns.len() + self.numbers.len();
        let lookups = |pattern: &Pattern| {
            cost::OWN_LOOKUP * pattern.in_own.len() as f64 + cost::LOOKUP * pattern.others.len() as f64
        };
        cost::COUNT * counts as f64 + self.patterns.iter().flat_map(|(patterns, _)| patterns).map(lookups).sum::<f64>()
    }

    pub fn is_empty(&self) -> bool {
        self.magnitude == 0
    }

    /// For the mover. A term that is one side's count alone is the searching player's.
    #[inline(always)]
    pub fn total<L: Lanes>(&self, slots: &Slots, armies: &Armies<L>, searcher_moves: bool) -> L {
        let occupied = armies.own.marbles.or(armies.enemy.marbles);
        let given = slots.given();
        let mut total = L::splat(0);
        for (mark, factor) in &self.marks {
            let first = given[mark.slots[0] % GIVEN_ROOM].lanes::<L>().xor(L::splat(mark.flips[0]));
            let second = given[mark.slots[1] % GIVEN_ROOM].lanes::<L>().xor(L::splat(mark.flips[1]));
            total = total.add(armies.count(occupied.within(mark.mask).and(first).and(second)).times(*factor));
        }
        let marbles = [armies.own.marbles, armies.enemy.marbles];
        for (patterns, factor) in &self.patterns {
            let mut found = L::splat(0);
            for pattern in patterns {
                found = found.or(pattern.marbles(slots, marbles));
            }
            total = total.add(armies.count(found).times(*factor));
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
