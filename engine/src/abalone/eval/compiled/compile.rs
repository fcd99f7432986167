//! Compiles sets of cells. An operation that is asked for twice is computed once, whichever criteria ask.

use super::program::{Conjunction, Lookup, Operation, Program, Register, given};
use crate::abalone::criteria::tree::{Cells, PerCell, Tally, Whose};
use crate::hex::cell::{CellSet, DIRECTIONS};
use std::collections::HashMap;

/// A set with more lookups than this is stored before it is looked at from several places.
const MOST_REPEATED_LOOKUPS: usize = 2;

/// The steps that the enclosing `eachDirection`s stand at.
pub type Steps<'a> = &'a [(i32, i32)];

/// The registers of a tally, the lowest digit first.
pub struct Digits(pub Vec<Register>);

impl Digits {
    /// How many values there are. Three digits could hold a seven, which no tally reaches.
    pub fn values(&self) -> usize {
        (1 << self.0.len()).min(7)
    }

    /// The cells whose value has the digits `set` where it is `asked`.
    pub fn matching(&self, asked: usize, set: usize) -> Conjunction {
        let places = (0..self.0.len()).filter(|place| asked >> place & 1 == 1);
        places.fold(Conjunction::fixed(CellSet::ALL), |cells, place| {
            let lookup = Lookup::of(self.0[place]);
            cells.and(&Conjunction::of(if set >> place & 1 == 1 { lookup } else { lookup.negated() }))
        })
    }

    /// One conjunction for the values that pass, if there is one.
    fn as_one_match(&self, passes: impl Fn(usize) -> bool) -> Option<Conjunction> {
        let all = 0..1 << self.0.len();
        let mut patterns = all.clone().flat_map(|asked| all.clone().map(move |set| (asked, set)));
        let fits =
            |&(asked, set): &(usize, usize)| (0..self.values()).all(|value| passes(value) == (value & asked == set));
        let (asked, set) = patterns.find(fits)?;
        Some(if set & !asked == 0 { self.matching(asked, set) } else { Conjunction::fixed(CellSet::EMPTY) })
    }
}

#[derive(Clone)]
pub struct Compiler {
    program: Program,
    known: HashMap<Operation, usize>,
}

pub fn seen_by(whose: Whose, register: Register) -> Register {
    if whose == Whose::Own { register } else { register.swapped() }
}

impl Compiler {
    pub fn new() -> Compiler {
        Compiler { program: Program { slots: given::END, ..Program::default() }, known: HashMap::new() }
    }

    pub fn finish(self) -> Program {
        self.program
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The operation's first register.
    pub fn emit(&mut self, operation: Operation) -> Register {
        let program = &mut self.program;
        Register::pair(*self.known.entry(operation).or_insert_with_key(|operation| {
            let first = program.slots;
            program.slots += 2 * operation.registers_written();
            program.operations.push((operation.clone(), first));
            first
        }))
    }

    pub fn stored(&mut self, cells: Conjunction) -> Lookup {
        match cells.lookups[..] {
            [only] if cells.mask == CellSet::ALL && only.right == 0 => only,
            _ => Lookup::of(self.emit(Operation::Cells(cells))),
        }
    }

    fn not(&mut self, cells: Conjunction) -> Conjunction {
        if cells.lookups.is_empty() {
            return Conjunction::fixed(!cells.mask);
        }
        Conjunction::of(self.stored(cells).negated())
    }

    fn or(&mut self, one: Conjunction, other: Conjunction) -> Conjunction {
        let neither = self.not(one).and(&self.not(other));
        self.not(neither)
    }

    pub fn reusable(&mut self, cells: &Cells, steps: Steps) -> Conjunction {
        let cells = self.cells(cells, steps);
        if cells.lookups.len() > MOST_REPEATED_LOOKUPS { Conjunction::of(self.stored(cells)) } else { cells }
    }

    pub fn cells(&mut self, cells: &Cells, steps: Steps) -> Conjunction {
        let register = |register: Register| Conjunction::of(Lookup::of(register));
        match cells {
            Cells::Fixed(mask) => Conjunction::fixed(*mask),
            Cells::Marbles(whose) => register(seen_by(*whose, Register::OWN)),
            Cells::Empty => Conjunction::of(Lookup::of(Register::shared(given::OCCUPIED)).negated()),
            Cells::Trapped => register(Register::shared(given::TRAPPED)),
            Cells::Exposed => {
                let by_own = self.emit(Operation::Exposing);
                self.or(register(by_own), register(by_own.swapped()))
            }
            Cells::Not(inner) => {
                let inner = self.cells(inner, steps);
                self.not(inner)
            }
            Cells::And(both) => self.cells(&both[0], steps).and(&self.cells(&both[1], steps)),
            Cells::Or(both) => {
                let [one, other] = both.each_ref().map(|cells| self.cells(cells, steps));
                self.or(one, other)
            }
            Cells::Xor(both) => {
                let [one, other] = both.each_ref().map(|cells| self.reusable(cells, steps));
                let not_both = self.not(one.clone().and(&other));
                self.or(one, other).and(&not_both)
            }
            Cells::Step(inner, direction, count) => {
                let (rows, diagonals) = steps[*direction];
                self.cells(inner, steps).seen_from((-count * rows, -count * diagonals))
            }
            Cells::Where(numbers) => self.not_zero(numbers, steps),
        }
    }

    fn not_zero(&mut self, numbers: &PerCell, steps: Steps) -> Conjunction {
        let digits = self.digits(&numbers.tally, steps);
        let is_any = (0..digits.values()).all(|value| (numbers.values[value] != 0) == (value != 0));
        if is_any && matches!(numbers.tally, Tally::Pushable | Tally::Ejectable) {
            let Register([lowest_digit, _]) = digits.0[0];
            return Conjunction::of(Lookup::of(Register::shared(lowest_digit + 2)));
        }
        if let Some(cells) = digits.as_one_match(|value| numbers.values[value] != 0) {
            return cells;
        }
        if let Some(others) = digits.as_one_match(|value| numbers.values[value] == 0) {
            return self.not(others);
        }
        let zeros = (0..digits.values()).filter(|&value| numbers.values[value] == 0);
        zeros.fold(Conjunction::fixed(CellSet::ALL), |cells, value| cells.and(&self.not(digits.matching(!0, value))))
    }

    pub fn digits(&mut self, tally: &Tally, steps: Steps) -> Digits {
        let given = |first: usize, count: usize| Digits((first..first + count).map(Register::shared).collect());
        self.program.reads_kinds |= matches!(tally, Tally::Pushers(Some(_)));
        self.program.reads_victims |= matches!(tally, Tally::Pushable | Tally::Ejectable);
        let sets = match tally {
            Tally::Allies => return given(given::ALLIES, 3),
            Tally::Pushers(None) => return given(given::PUSHERS, 2),
            Tally::Pushers(Some(kind)) => return given(given::PUSHERS_BY_KIND + 2 * *kind as usize, 2),
            Tally::Pushable => return given(given::PUSHABLE, 2),
            Tally::Ejectable => return given(given::EJECTABLE, 2),
            Tally::Neighbours(cells) => {
                let cells = self.reusable(cells, steps);
                DIRECTIONS.map(|step| cells.seen_from(step))
            }
            Tally::EachDirection(cells) => DIRECTIONS.map(|step| self.cells(cells, &[steps, &[step]].concat())),
        };
        let Register([first, _]) = self.emit(Operation::Tally(Box::new(sets)));
        Digits((0..3).map(|place| Register::pair(first + 2 * place)).collect())
    }
}
