//! What criteria cost, by a model that reads no clock, so that a choice made by it repeats.
//!
//! Each figure is in hundredths of the time that a search with only the 16 terms takes for a node.
//! They are fitted to what `pentalab criteria NAME` times with AVX-512.

use super::program::{Conjunction, Operation, Program};
use crate::criteria::tree::Fact;

const ANY_CRITERIA: f64 = 8.0;
const PUSHES_BY_KIND: f64 = 3.0;
const VICTIMS: f64 = 5.0;
/// Counting a set that holds both sides, and a lookup in own marbles for it.
pub const COUNT: f64 = 1.5;
pub const OWN_LOOKUP: f64 = 1.1;
pub const LOOKUP: f64 = 2.0;
const SIMPLE_OPERATION: f64 = 2.5;

fn of_lookups<'a>(sets: impl Iterator<Item = &'a Conjunction>) -> f64 {
    LOOKUP * sets.map(|cells| cells.lookups.len()).sum::<usize>() as f64
}

fn of_operation(operation: &Operation) -> f64 {
    let work = match operation {
        Operation::Cells(cells) => of_lookups([cells].into_iter()),
        Operation::Tally(sets) => of_lookups(sets.iter()),
        Operation::Sum(sum) => {
            of_lookups(sum.sizes.iter().map(|(cells, _)| cells)) + 2.0 * COUNT * sum.sizes.len() as f64
        }
        Operation::Territory => 28.0,
        Operation::Groups => 50.0,
        Operation::LookAhead(Fact::AnsweredPushes(None)) => 165.0,
        Operation::LookAhead(Fact::SplittingPushes) => 305.0,
        Operation::LookAhead(_) => 80.0,
        Operation::Exposing => 100.0,
        _ => 0.0,
    };
    SIMPLE_OPERATION + work
}

pub fn of_program(program: &Program) -> f64 {
    let given = [(true, ANY_CRITERIA), (program.reads_kinds, PUSHES_BY_KIND), (program.reads_victims, VICTIMS)];
    let given: f64 = given.iter().filter(|(is_read, _)| *is_read).map(|(_, cost)| cost).sum();
    given + program.operations.iter().map(|(operation, _)| of_operation(operation)).sum::<f64>()
}
