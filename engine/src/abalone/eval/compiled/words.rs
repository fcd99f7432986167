//! The words that patterns join.
//!
//! No cell holds marbles of both sides, so one word can say for every marble whether a lookup from
//! its own side passes.

use super::program::{Lookup, Register, given};
use super::slots::{Slots, rotated};
use crate::abalone::eval::armies::Armies;
use crate::hex::cell::CELLS;
use crate::lanes::{Lanes, MOST_LANES};

pub const MOST_LOOKUPS: usize = 255;
/// The first word holds all marbles, and one for each lookup may follow. From here on, each rotation has its `sights`.
const FIRST_SIGHT: usize = MOST_LOOKUPS + 1;
const WORD_BYTES: usize = 8 * MOST_LANES;

/// Where a word is, in bytes, so that reading it takes no arithmetic.
#[derive(Clone, Copy)]
pub struct WordOffset(u16);

impl WordOffset {
    pub const ALL_MARBLES: WordOffset = WordOffset(0);

    #[inline(always)]
    fn of(word: usize) -> WordOffset {
        WordOffset((word * WORD_BYTES) as u16)
    }
}

/// It has room for any offset, so none is checked.
#[repr(align(64))]
pub struct Words([u8; u16::MAX as usize + WORD_BYTES]);

impl Words {
    pub fn new() -> Box<Words> {
        Box::new(Words([0; _]))
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, offset: WordOffset) -> L {
        L::from_bytes(self.0[usize::from(offset.0)..].first_chunk().expect("there is room for any offset"))
    }

    #[inline(always)]
    fn set<L: Lanes>(&mut self, offset: WordOffset, value: L) {
        let bytes = value.words().map(u64::to_ne_bytes);
        self.0[usize::from(offset.0)..][..8 * L::WIDTH].copy_from_slice(bytes[..L::WIDTH].as_flattened());
    }
}

/// Most lookups ask what stands on a cell. One rotation of the board answers these four at once.
fn sights() -> [Lookup; 4] {
    let own = Lookup::of(Register::OWN);
    let empty = Lookup::of(Register::shared(given::OCCUPIED)).negated();
    [own, own.negated(), Lookup::of(Register::OWN.swapped()), empty]
}

/// The lookups whose words are wanted.
#[derive(Clone, Default)]
pub struct Wanted {
    known: Vec<(Lookup, WordOffset)>,
    /// Of the `sights` among them.
    rotations: Vec<u8>,
    others: Vec<Lookup>,
}

impl Wanted {
    pub fn count(&self) -> usize {
        self.known.len()
    }

    pub fn add(&mut self, lookup: Lookup) -> WordOffset {
        if let Some(&(_, offset)) = self.known.iter().find(|(known, _)| *known == lookup) {
            return offset;
        }
        let word = match sights().iter().position(|sight| (sight.set, sight.flip) == (lookup.set, lookup.flip)) {
            Some(sight) => {
                let right = lookup.right as u8;
                self.rotations.extend((!self.rotations.contains(&right)).then_some(right));
                FIRST_SIGHT + 4 * usize::from(right) + sight
            }
            None => {
                self.others.push(lookup);
                self.others.len()
            }
        };
        self.known.push((lookup, WordOffset::of(word)));
        WordOffset::of(word)
    }

    #[inline(always)]
    pub fn fill<L: Lanes>(&self, words: &mut Words, slots: &Slots, armies: &Armies<L>) {
        let [own, enemy] = [armies.own.marbles, armies.enemy.marbles];
        let occupied = own.or(enemy);
        words.set(WordOffset::ALL_MARBLES, occupied);
        for &right in &self.rotations {
            let first = FIRST_SIGHT + 4 * usize::from(right % 64);
            let [right, left] = [L::splat(right.into()), L::splat(CELLS as u64 - u64::from(right))];
            let meets = occupied.and(rotated(occupied, right, left));
            let meets_enemy = meets.and(own.xor(rotated(own, right, left)));
            let meets_ally = meets.xor(meets_enemy);
            words.set(WordOffset::of(first), meets_ally);
            words.set(WordOffset::of(first + 1), occupied.xor(meets_ally));
            words.set(WordOffset::of(first + 2), meets_enemy);
            words.set(WordOffset::of(first + 3), occupied.xor(meets));
        }
        for (index, lookup) in self.others.iter().enumerate() {
            let [own, enemy] = slots.narrow([own, enemy], lookup);
            words.set(WordOffset::of(1 + index), own.or(enemy));
        }
    }
}
