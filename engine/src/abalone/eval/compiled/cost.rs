//! What criteria cost, by a model that reads no clock, so that a choice made by it repeats.
//!
//! Each figure is in units of work. They are fitted to what `pentalab criteria NAME` times with AVX-512.

use super::compile::Compiler;
use super::program::{Conjunction, Operation, Program};
use super::scoring::Scoring;
use crate::abalone::criteria::Criterion;
use crate::abalone::criteria::tree::Fact;

/// The units that a search with only the 16 terms takes for a node.
const NODE: f64 = 180.0;
const ANY_CRITERIA: f64 = 8.0;
const PUSHES_BY_KIND: f64 = 3.0;
const VICTIMS: f64 = 5.0;
/// Counting a set that holds both sides.
pub const COUNT: f64 = 1.5;
/// In `patterns`: making a word, joining one, adding two patterns, and counting a digit.
pub const WORD: f64 = 1.5;
pub const JOIN: f64 = 0.1;
pub const PATTERN_PAIR: f64 = 0.4;
pub const DIGIT: f64 = 0.5;
const LOOKUP: f64 = 1.2;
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

fn of_program(program: &Program) -> f64 {
    let given = [(true, ANY_CRITERIA), (program.reads_kinds, PUSHES_BY_KIND), (program.reads_victims, VICTIMS)];
    let given: f64 = given.iter().filter(|(is_read, _)| *is_read).map(|(_, cost)| cost).sum();
    given + program.operations.iter().map(|(operation, _)| of_operation(operation)).sum::<f64>()
}

/// The time that a node takes with some criteria, where the 16 terms alone take 1.
#[derive(Clone)]
pub struct TimeModel {
    compiler: Compiler,
    scoring: Scoring,
    criteria: u32,
}

impl TimeModel {
    pub fn of<'a>(criteria: impl IntoIterator<Item = &'a Criterion>) -> TimeModel {
        let mut model = TimeModel { compiler: Compiler::new(), scoring: Scoring::default(), criteria: 0 };
        for criterion in criteria {
            model.add(criterion);
        }
        model
    }

    fn add(&mut self, criterion: &Criterion) {
        // Each gets a weight of its own, as counts of one weight would be merged.
        self.criteria += 1;
        self.scoring.add(&mut self.compiler, criterion, f64::from(self.criteria) * criterion.divisor as f64);
    }

    pub fn time(&self) -> f64 {
        if self.criteria == 0 { 1.0 } else { self.time_with_any() }
    }

    /// The same, but with what any first criterion costs, even if there is none yet.
    pub fn time_with_any(&self) -> f64 {
        1.0 + (of_program(self.compiler.program()) + self.scoring.cost()) / NODE
    }

    pub fn time_with(&self, criterion: &Criterion) -> f64 {
        let mut larger = self.clone();
        larger.add(criterion);
        larger.time()
    }
}
