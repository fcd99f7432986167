//! Scores the marbles that pass lookups, as those of shapes do.
//!
//! Each lookup's word is made once, and an orientation of a shape only joins a few.
//! The orientations are then added as binary digits, so twelve take four counts.

use super::compile::Compiler;
use super::cost;
use super::program::Conjunction;
use super::slots::Slots;
use super::words::{MOST_LOOKUPS, Wanted, WordOffset, Words};
use crate::abalone::eval::armies::Armies;
use crate::abalone::eval::contacts::TwoBits;
use crate::hex::cell::CellSet;
use crate::lanes::{Lanes, MOST_LANES};

/// A pattern joins at most this many words, and a group has at most as many patterns as four digits can count.
const MOST_JOINED: usize = 4;
const MOST_IN_GROUP: usize = 14;

#[derive(Clone, Copy)]
struct Pattern {
    mask: CellSet,
    words: [WordOffset; MOST_JOINED],
}

impl Pattern {
    const NOTHING: Pattern = Pattern { mask: CellSet::EMPTY, words: [WordOffset::ALL_MARBLES; MOST_JOINED] };

    #[inline(always)]
    fn marbles<L: Lanes, const JOINED: usize>(&self, words: &Words) -> L {
        let mut kept = L::splat(self.mask.bits());
        for index in 0..JOINED {
            kept = kept.and(words.get(self.words[index]));
        }
        kept
    }
}

/// Patterns of one factor.
#[derive(Clone)]
struct Group {
    /// The last may be filled up with `Pattern::NOTHING`.
    pairs: Vec<[Pattern; 2]>,
    size: usize,
    /// The most words that any of them joins.
    joined: usize,
    factor: i64,
}

impl Group {
    fn push(&mut self, pattern: Pattern, joined: usize) {
        self.pairs.resize(self.size / 2 + 1, [Pattern::NOTHING; 2]);
        self.pairs[self.size / 2][self.size % 2] = pattern;
        self.size += 1;
        self.joined = self.joined.max(joined);
    }

    fn digits(&self) -> u32 {
        self.size.ilog2() + 1
    }

    /// For each marble, how many of the patterns hold it, the lowest digit first.
    #[inline(always)]
    fn sum<L: Lanes, const JOINED: usize>(&self, words: &Words) -> [L; 4] {
        let [mut ones, mut twos, mut fours, mut eights] = [L::splat(0); 4];
        for [one, other] in &self.pairs {
            let added = TwoBits::sum([ones, one.marbles::<L, JOINED>(words), other.marbles::<L, JOINED>(words)]);
            let carry = twos.and(added.twos);
            ones = added.ones;
            twos = twos.xor(added.twos);
            eights = eights.or(fours.and(carry));
            fours = fours.xor(carry);
        }
        [ones, twos, fours, eights]
    }

    #[inline(always)]
    fn digits_of<L: Lanes>(&self, words: &Words) -> [L; 4] {
        match self.joined {
            ..=1 => self.sum::<L, 1>(words),
            2 => self.sum::<L, 2>(words),
            3 => self.sum::<L, 3>(words),
            _ => self.sum::<L, MOST_JOINED>(words),
        }
    }

    #[inline(always)]
    fn count<L: Lanes>(&self, [ones, twos, fours, eights]: [L; 4], armies: &Armies<L>) -> L {
        match self.digits() {
            1 => armies.count(ones),
            2 => armies.sum_digits([twos, ones]),
            3 => armies.sum_digits([fours, twos, ones]),
            _ => armies.sum_digits([eights, fours, twos, ones]),
        }
    }
}

#[derive(Clone, Default)]
pub struct Patterns {
    wanted: Wanted,
    groups: Vec<Group>,
}

impl Patterns {
    /// Adds the side's marbles among some cells. False if there is no room for their words.
    pub fn add(&mut self, compiler: &mut Compiler, mut cells: Conjunction, factor: i64) -> bool {
        if self.wanted.count() + MOST_JOINED > MOST_LOOKUPS {
            return false;
        }
        if cells.lookups.len() > MOST_JOINED {
            let rest = Conjunction { mask: cells.mask, lookups: cells.lookups.split_off(MOST_JOINED - 1) };
            cells.lookups.push(compiler.stored(rest));
        }
        let mut pattern = Pattern { mask: cells.mask, ..Pattern::NOTHING };
        for (word, lookup) in pattern.words.iter_mut().zip(&cells.lookups) {
            *word = self.wanted.add(*lookup);
        }
        let has_room = |group: &Group| group.factor == factor && group.size < MOST_IN_GROUP;
        let index = self.groups.iter().position(has_room).unwrap_or(self.groups.len());
        self.groups.resize(self.groups.len().max(index + 1), Group { pairs: Vec::new(), size: 0, joined: 0, factor });
        self.groups[index].push(pattern, cells.lookups.len());
        true
    }

    pub fn cost(&self) -> f64 {
        let of_group = |group: &Group| {
            let pair = cost::PATTERN_PAIR + 2.0 * cost::JOIN * group.joined as f64;
            cost::COUNT + cost::DIGIT * f64::from(group.digits()) + pair * group.pairs.len() as f64
        };
        cost::WORD * self.wanted.count() as f64 + self.groups.iter().map(of_group).sum::<f64>()
    }

    /// For the mover.
    #[inline(always)]
    pub fn total<L: Lanes>(&self, slots: &Slots, armies: &Armies<L>, words: &mut Words) -> L {
        self.wanted.fill(words, slots, armies);
        let mut total = L::splat(0);
        let mut by_lane = [0; MOST_LANES];
        let enemies = armies.enemy.marbles.words();
        for group in &self.groups {
            let digits = group.digits_of::<L>(words);
            if L::IS_GOOD_AT_NUMBERS {
                total = total.add(group.count(digits, armies).times(group.factor));
                continue;
            }
            for lane in 0..L::WIDTH {
                let count = |digit: &L| {
                    (digit.words()[lane] ^ enemies[lane]).count_ones() as i64 - enemies[lane].count_ones() as i64
                };
                let count = digits.iter().rev().fold(0, |sum, digit| 2 * sum + count(digit));
                by_lane[lane] += count * group.factor;
            }
        }
        total.add(L::from_words(&by_lane.map(|points| points as u64)))
    }
}
