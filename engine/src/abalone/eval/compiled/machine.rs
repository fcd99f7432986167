//! Scores batches with the 16 terms and criteria together, so that criteria can use what the terms
//! have found out.

use super::compile::Compiler;
use super::program::{Program, Register};
use super::scoring::Scoring;
use super::slots::Memory;
use super::words::Words;
use crate::abalone::criteria::Criterion;
use crate::abalone::eval::armies::Armies;
use crate::abalone::eval::contacts::contacts;
use crate::abalone::eval::fused::Factors;
use crate::abalone::node::Node;
use crate::eval::{Leaf, Score};
use crate::lanes::{CodePath, Kernel, Lanes, MOST_LANES};
use std::cell::RefCell;

pub struct Machine {
    program: Program,
    scoring: Scoring,
    memory: RefCell<Memory>,
    words: RefCell<Box<Words>>,
}

impl Machine {
    /// None if no criterion has a weight.
    pub fn new(criteria: &[(Criterion, f64)]) -> Option<Machine> {
        let mut compiler = Compiler::new();
        let mut scoring = Scoring::default();
        for (criterion, weight) in criteria {
            scoring.add(&mut compiler, criterion, *weight);
        }
        (!scoring.is_empty()).then(|| Machine::of(compiler.finish(), scoring))
    }

    fn of(program: Program, scoring: Scoring) -> Machine {
        let words = Words::new().into();
        Machine { memory: Memory::new(&program).into(), words, program, scoring }
    }

    #[cfg(test)]
    pub fn operations(&self) -> usize {
        self.program.operations.len()
    }

    /// The nodes and their leaves are both padded to a multiple of `MOST_LANES`.
    #[inline(never)]
    pub fn evaluate(
        &self,
        path: CodePath,
        factors: &Factors,
        searcher_moves: bool,
        batch: (&[Node], usize),
        leaves: &mut [Leaf],
    ) {
        path.run(&Pass { machine: self, factors, searcher_moves }, batch, leaves);
    }
}

struct Pass<'a> {
    machine: &'a Machine,
    factors: &'a Factors,
    searcher_moves: bool,
}

impl Kernel<(&[Node], usize), &mut [Leaf]> for &Pass<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, (nodes, count): (&[Node], usize), leaves: &mut [Leaf]) {
        let Machine { program, scoring, memory, words } = self.machine;
        let mut words = words.borrow_mut();
        let mut memory = memory.borrow_mut();
        let mut slots = memory.slots();
        let mut done = 0;
        while done < count {
            let armies = Armies::<L>::of(&nodes[done..done + L::WIDTH]);
            let contacts = contacts(armies.own.marbles, armies.enemy.marbles);
            slots.fill_given(program, &armies, &contacts, count - done);
            // Storing this now frees the processor's registers for the criteria.
            self.factors.store_leaves::<L, true>(&nodes[done..], &armies, &contacts, &mut leaves[done..]);
            for (operation, first) in &program.operations {
                slots.run::<L>(operation, *first);
            }
            let added = scoring.total(&slots, &armies, &mut words, self.searcher_moves);
            for (leaf, added) in leaves[done..done + L::WIDTH].iter_mut().zip(added.words()) {
                *leaf = leaf.plus(added as Score);
            }
            done += L::WIDTH;
        }
    }
}

/// Gives the counts of criteria, by the code that scores them.
pub struct Counter {
    machine: Machine,
    counts: Vec<(Register, Criterion)>,
}

impl Counter {
    pub fn new(criteria: &[Criterion]) -> Counter {
        let mut compiler = Compiler::new();
        let compile = |criterion: &Criterion| {
            let count = compiler.number(&criterion.count, &[]);
            (compiler.register(count), criterion.clone())
        };
        let counts = criteria.iter().map(compile).collect();
        Counter { machine: Machine::of(compiler.finish(), Scoring::default()), counts }
    }

    /// For the mover, and for the waiting side.
    pub fn counts(&self, path: CodePath, node: &Node) -> Vec<[f64; 2]> {
        let mut leaves = [Leaf::default(); MOST_LANES];
        self.machine.evaluate(path, &Factors::default(), true, (&[*node; MOST_LANES], 1), &mut leaves);
        let mut memory = self.machine.memory.borrow_mut();
        let slots = memory.slots();
        let read = |(register, criterion): &(Register, Criterion)| {
            slots.read::<u64>(*register).map(|count| count as i64 as f64 / criterion.divisor as f64)
        };
        self.counts.iter().map(read).collect()
    }

    /// Each criterion's term for the mover of each node. `ROWS` is a multiple of `MOST_LANES`.
    pub fn columns<const ROWS: usize>(&self, path: CodePath, nodes: &[Node; ROWS]) -> Vec<[f32; ROWS]> {
        let width = path.width();
        let factors = Factors::default();
        let mut leaves = [Leaf::default(); MOST_LANES];
        let mut columns = vec![[0.0; ROWS]; self.counts.len()];
        for first in (0..ROWS).step_by(width) {
            self.machine.evaluate(path, &factors, true, (&nodes[first..], width), &mut leaves);
            let mut memory = self.machine.memory.borrow_mut();
            let slots = memory.slots();
            for (column, (register, criterion)) in columns.iter_mut().zip(&self.counts) {
                let [own, enemy] = register.0.map(|slot| slots.words(slot));
                let [own_part, enemy_part] = criterion.sides.signs().map(|sign| sign as f32 / criterion.divisor as f32);
                for ((term, &own), &enemy) in column[first..first + width].iter_mut().zip(own).zip(enemy) {
                    *term = own as i32 as f32 * own_part + enemy as i32 as f32 * enemy_part;
                }
            }
        }
        columns
    }
}
