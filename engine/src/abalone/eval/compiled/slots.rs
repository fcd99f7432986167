//! The machine's memory, and the operations that a program runs on it. Closures would lose the
//! instruction set, so whatever is done for both sides is a loop or a macro.

use super::flood::{groups, territory};
use super::look_ahead;
use super::program::{Conjunction, Lookup, Operation, Program, Register, Sum, given};
use crate::abalone::eval::armies::Armies;
use crate::abalone::eval::contacts::{Contacts, TwoBits, add_digits};
use crate::lanes::{Lanes, MOST_LANES};

/// An array of a value for each side.
macro_rules! both {
    ($side:ident => $value:expr) => {
        [
            {
                let $side = 0;
                $value
            },
            {
                let $side = 1;
                $value
            },
        ]
    };
}

pub const GIVEN_ROOM: usize = given::END.next_power_of_two();

const LANE_NUMBERS: [u64; MOST_LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Slot([u64; MOST_LANES]);

impl Slot {
    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, value: L) {
        self.0[..L::WIDTH].copy_from_slice(&value.words()[..L::WIDTH]);
    }

    #[inline(always)]
    pub fn lanes<L: Lanes>(&self) -> L {
        L::from_words(&self.0)
    }
}

#[inline(always)]
pub fn rotated<L: Lanes>(cells: L, right: L, left: L) -> L {
    cells.shift_each_right(right).or(cells.shift_each_left(left))
}

#[derive(Clone)]
pub struct Memory(Vec<Slot>);

impl Memory {
    pub fn new(program: &Program) -> Memory {
        Memory(vec![Slot::default(); program.slots.max(GIVEN_ROOM)])
    }

    #[inline(always)]
    pub fn slots(&mut self) -> Slots<'_> {
        Slots(&mut self.0)
    }
}

pub struct Slots<'a>(&'a mut [Slot]);

impl Slots<'_> {
    #[inline(always)]
    pub fn get<L: Lanes>(&self, slot: usize) -> L {
        self.0[slot].lanes()
    }

    /// One for each lane.
    #[inline(always)]
    pub fn words(&self, slot: usize) -> &[u64; MOST_LANES] {
        &self.0[slot].0
    }

    /// The given slots, as an array that an index need not be checked against.
    #[inline(always)]
    pub fn given(&self) -> &[Slot; GIVEN_ROOM] {
        self.0.first_chunk().expect("a memory has room for the given slots")
    }

    #[inline(always)]
    pub fn read<L: Lanes>(&self, register: Register) -> [L; 2] {
        both!(side => self.get(register.0[side]))
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "an iterator would not be inlined with the instruction set")]
    fn write<L: Lanes, const N: usize>(&mut self, first: usize, values: [L; N]) {
        let slots = &mut self.0[first..first + N];
        for index in 0..N {
            slots[index].store(values[index]);
        }
    }

    #[inline(always)]
    fn write_tally<L: Lanes>(&mut self, first: usize, tally: TwoBits<L>) {
        self.write(first, [tally.ones, tally.twos]);
    }

    /// The cells of each side's set that pass a lookup.
    #[inline(always)]
    pub fn narrow<L: Lanes>(&self, kept: [L; 2], lookup: &Lookup) -> [L; 2] {
        let sets = self.read::<L>(lookup.set);
        let [right, left, flip] = [L::splat(lookup.right), L::splat(lookup.left), L::splat(lookup.flip)];
        let seen = both!(side => rotated(sets[side], right, left));
        both!(side => kept[side].and(seen[side].xor(flip)))
    }

    #[inline(always)]
    fn cells<L: Lanes>(&self, cells: &Conjunction) -> [L; 2] {
        let mut kept = [L::splat(cells.mask.bits()); 2];
        for lookup in &cells.lookups {
            kept = self.narrow(kept, lookup);
        }
        kept
    }

    #[inline(always)]
    fn sum<L: Lanes>(&self, sum: &Sum) -> [L; 2] {
        let mut total = [L::splat(sum.constant as u64); 2];
        for (cells, times) in &sum.sizes {
            let sets = self.cells::<L>(cells);
            total = both!(side => total[side].add(sets[side].tally().total().times(*times)));
        }
        for &(number, times) in &sum.numbers {
            let numbers = self.read::<L>(number);
            total = both!(side => total[side].add(numbers[side].times(times)));
        }
        total
    }

    #[inline(always)]
    fn tally_of_three<L: Lanes>(&self, sets: &[Conjunction]) -> [TwoBits<L>; 2] {
        let [first, second, third] = [self.cells::<L>(&sets[0]), self.cells(&sets[1]), self.cells(&sets[2])];
        both!(side => TwoBits::sum([first[side], second[side], third[side]]))
    }

    /// The lanes past `boards` get no marbles, so that they keep no loop going.
    #[inline(always)]
    pub fn fill_given<L: Lanes>(
        &mut self,
        program: &Program,
        armies: &Armies<L>,
        contacts: &Contacts<L>,
        boards: usize,
    ) {
        let in_use = L::from_words(&LANE_NUMBERS).sub(L::splat(boards as u64)).shift_right(63).times(-1);
        let Armies { own, enemy } = armies;
        let occupied = own.marbles.or(enemy.marbles);
        let [ones, twos, fours] = contacts.allies;
        self.write(given::MARBLES, [own.marbles.and(in_use), enemy.marbles.and(in_use)]);
        self.write(given::LOST, [own.lost, enemy.lost]);
        self.write(given::OCCUPIED, [occupied]);
        self.write(given::TRAPPED, [contacts.trapped]);
        self.write(given::ALLIES, [ones.and(occupied), twos.and(occupied), fours.and(occupied)]);
        self.write_tally(given::PUSHERS, contacts.pushes);
        if program.reads_kinds {
            let [two_on_one, three_on_one, three_on_two] = contacts.pushes_by_kind();
            self.write_tally(given::PUSHERS_BY_KIND, two_on_one);
            self.write_tally(given::PUSHERS_BY_KIND + 2, three_on_one);
            self.write_tally(given::PUSHERS_BY_KIND + 4, three_on_two);
        }
        if program.reads_victims {
            let [moved, ejected] = contacts.victims();
            self.write(given::PUSHABLE, [moved.ones, moved.twos, moved.any()]);
            self.write(given::EJECTABLE, [ejected.ones, ejected.twos, ejected.any()]);
        }
    }

    #[inline(always)]
    pub fn run<L: Lanes>(&mut self, operation: &Operation, first: usize) {
        let result = match operation {
            Operation::Cells(cells) => self.cells::<L>(cells),
            Operation::Sum(sum) => self.sum(sum),
            Operation::Product(left, right) => {
                both!(side => self.get::<L>(left.0[side]).product(self.get(right.0[side])))
            }
            Operation::NegativePart(number) => both!(side => self.get::<L>(number.0[side]).least(L::splat(0))),
            Operation::IsNegative(number) => both!(side => self.get::<L>(number.0[side]).shift_right(63)),
            Operation::IsNotZero(number) => both!(side => self.get::<L>(number.0[side]).at_most_one()),
            Operation::Entry(index, table) => both!(side => self.get::<L>(index.0[side]).look_up(table).times(1)),
            Operation::Tally(sets) => {
                let halves = [self.tally_of_three::<L>(&sets[..3]), self.tally_of_three(&sets[3..])];
                let [own, enemy] = both!(side => add_digits(halves[0][side], halves[1][side]));
                self.write(first + 2, [own[1], enemy[1], own[2], enemy[2]]);
                [own[0], enemy[0]]
            }
            Operation::Groups => {
                let [own, enemy] = both!(side => groups(self.get::<L>(given::MARBLES + side)));
                self.write(first + 2, [own.largest, enemy.largest]);
                [own.count, enemy.count]
            }
            Operation::Territory => territory(self.read(Register::OWN)),
            Operation::LookAhead(_) | Operation::Exposing => {
                let mut found = [L::splat(0); 2];
                // A loop, so that this long code is compiled once for both sides.
                for (side, register) in [Register::OWN, Register::OWN.swapped()].into_iter().enumerate() {
                    found[side] = match operation {
                        Operation::LookAhead(fact) => look_ahead::count(*fact, self.read(register)),
                        _ => look_ahead::exposing(self.read(register)),
                    };
                }
                found
            }
        };
        self.write(first, result);
    }
}
