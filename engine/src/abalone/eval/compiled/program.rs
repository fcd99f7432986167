//! Compiled criteria. A *slot* holds one word for each board of a vector. A *register* names two
//! slots, a value as the mover and as the waiting side see it, so the enemy's view of a value is the
//! same two slots swapped, and costs nothing.

use crate::abalone::criteria::tree::{Fact, MAX_TABLE};
use crate::hex::cell::{CELLS, CellSet};
use crate::hex::geometry::rotation_by;

/// The slots that the machine fills before a program runs. A tally has one for each binary digit.
pub mod given {
    pub const MARBLES: usize = 0;
    pub const LOST: usize = 2;
    pub const OCCUPIED: usize = 4;
    pub const TRAPPED: usize = 5;
    pub const ALLIES: usize = 6;
    pub const PUSHERS: usize = 9;
    /// Two for each `PushKind`.
    pub const PUSHERS_BY_KIND: usize = 11;
    /// These two have a third slot, for where they are not zero.
    pub const PUSHABLE: usize = 17;
    pub const EJECTABLE: usize = 20;
    pub const END: usize = 23;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(pub [usize; 2]);

impl Register {
    pub const OWN: Register = Register::pair(given::MARBLES);

    pub const fn pair(first: usize) -> Register {
        Register([first, first + 1])
    }

    /// A value that is the same for both sides.
    pub const fn shared(slot: usize) -> Register {
        Register([slot; 2])
    }

    pub fn swapped(self) -> Register {
        Register([self.0[1], self.0[0]])
    }
}

/// For each cell, whether the one at a fixed offset is in a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lookup {
    /// All ones to ask whether it is not in the set.
    pub flip: u64,
    pub set: Register,
    /// The two shifts that make the offset's rotation.
    pub right: u64,
    pub left: u64,
}

impl Lookup {
    pub fn of(set: Register) -> Lookup {
        Lookup { set, right: 0, left: CELLS as u64, flip: 0 }
    }

    pub fn negated(self) -> Lookup {
        Lookup { flip: !self.flip, ..self }
    }
}

/// The cells of a mask that pass every lookup. All work on sets comes to this one form, which the
/// machine keeps in a processor register from start to end. The mask leaves out each cell for
/// which a lookup would fall off the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Conjunction {
    pub mask: CellSet,
    /// Sorted, so that equal sets compare equal.
    pub lookups: Vec<Lookup>,
}

impl Conjunction {
    pub fn fixed(mask: CellSet) -> Conjunction {
        Conjunction { mask, lookups: Vec::new() }
    }

    pub fn of(lookup: Lookup) -> Conjunction {
        Conjunction { mask: CellSet::ALL, lookups: vec![lookup] }
    }

    pub fn and(mut self, other: &Conjunction) -> Conjunction {
        self.mask = self.mask & other.mask;
        self.lookups.extend(&other.lookups);
        self.lookups.sort();
        self.lookups.dedup();
        self
    }

    /// The cells from which so many rows and diagonals lead into this set.
    pub fn seen_from(&self, offset: (i32, i32)) -> Conjunction {
        let moved = |lookup: &Lookup| {
            let right = (lookup.right + u64::from(rotation_by(offset))) % CELLS as u64;
            Lookup { right, left: CELLS as u64 - right, ..*lookup }
        };
        let lookups = self.lookups.iter().map(moved).collect();
        Conjunction::fixed(self.mask.seen_from(offset)).and(&Conjunction { mask: CellSet::ALL, lookups })
    }

    /// If it asks for the side's own marbles, the rest of what it asks.
    pub fn beyond_own(&self) -> Option<Conjunction> {
        let mut rest = self.clone();
        rest.lookups.remove(self.lookups.iter().position(|&lookup| lookup == Lookup::of(Register::OWN))?);
        Some(rest)
    }
}

/// A constant, plus multiples of the sizes of sets and of numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub constant: i64,
    pub sizes: Vec<(Conjunction, i64)>,
    pub numbers: Vec<(Register, i64)>,
}

impl Sum {
    pub fn constant(constant: i64) -> Sum {
        Sum { constant, ..Sum::default() }
    }

    pub fn of(number: Register) -> Sum {
        Sum { numbers: vec![(number, 1)], ..Sum::default() }
    }

    pub fn size(cells: Conjunction) -> Sum {
        Sum { sizes: vec![(cells, 1)], ..Sum::default() }
    }

    pub fn plus(mut self, factor: i64, other: Sum) -> Sum {
        if factor != 0 {
            self.constant += factor * other.constant;
            self.sizes.extend(other.sizes.into_iter().map(|(cells, times)| (cells, factor * times)));
            self.numbers.extend(other.numbers.into_iter().map(|(number, times)| (number, factor * times)));
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Cells(Conjunction),
    /// For each cell, how many of six sets hold it: three registers, the lowest digit first.
    Tally(Box<[Conjunction; 6]>),
    Sum(Sum),
    Product(Register, Register),
    /// The number where it is negative, and otherwise zero.
    NegativePart(Register),
    IsNegative(Register),
    IsNotZero(Register),
    Entry(Register, Box<[i32; MAX_TABLE]>),
    /// Two registers: how many groups there are, and the size of the largest.
    Groups,
    Territory,
    /// A fact that needs each push played.
    LookAhead(Fact),
    /// The enemy marbles that a side's pushes expose.
    Exposing,
}

impl Operation {
    pub fn registers_written(&self) -> usize {
        match self {
            Operation::Tally(_) => 3,
            Operation::Groups => 2,
            _ => 1,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Each with the first slot that it writes.
    pub operations: Vec<(Operation, usize)>,
    pub slots: usize,
    /// Which of the given slots are read, beyond those that are always filled.
    pub reads_kinds: bool,
    pub reads_victims: bool,
}
