//! Sums of products of centred columns, which is all that least squares needs of the rows.
//!
//! Rows are taken a block at a time, so no criterion's column is ever held whole. Every sum is
//! added up in a fixed order, so threads and code paths change no bit.

use super::siblings::{GROUP, Siblings};
use crate::abalone::TermCounter;
use crate::abalone::node::Node;
use crate::criteria::Criterion;
use crate::lanes::CHOSEN;
use rayon::prelude::*;

/// In rows. A block of a few hundred columns stays in the cache.
const BLOCK: usize = 256;
const SHARDS: usize = 16;
/// How many candidates are compiled into one program.
const CHUNK: usize = 64;

type Column = [f32; BLOCK];

/// The columns that every fit has, the teacher's score among them.
pub struct Rows {
    nodes: Vec<Node>,
    /// By block, and then by column.
    fixed: Vec<Vec<Column>>,
}

fn centre(column: &mut Column) {
    for group in column.as_chunks_mut::<GROUP>().0 {
        let mean = group.iter().sum::<f32>() / GROUP as f32;
        group.iter_mut().for_each(|value| *value -= mean);
    }
}

fn dot(one: &Column, other: &Column) -> f64 {
    let mut sums = [0.0; 16];
    for (one, other) in one.as_chunks::<16>().0.iter().zip(other.as_chunks::<16>().0) {
        (0..16).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    sums.iter().sum::<f32>().into()
}

/// One candidate's products with the columns of a model, and with itself.
#[derive(Clone)]
pub struct Products {
    pub with_model: Vec<f64>,
    pub with_itself: f64,
}

impl Rows {
    /// `fixed` gives the fixed columns of a node with its score. Rows that fill no block are left out.
    pub fn new(siblings: &Siblings, fixed: impl Fn(&Node, f32) -> Vec<f64> + Sync) -> Rows {
        let block = |(nodes, scores): (&[Node], &[f32])| {
            let rows: Vec<Vec<f64>> = nodes.iter().zip(scores).map(|(node, &score)| fixed(node, score)).collect();
            let column = |index: usize| std::array::from_fn(|row| rows[row][index] as f32);
            let mut columns: Vec<Column> = (0..rows[0].len()).map(column).collect();
            columns.iter_mut().for_each(centre);
            columns
        };
        let blocks = siblings.nodes.par_chunks_exact(BLOCK).zip(siblings.scores.par_chunks_exact(BLOCK));
        Rows { nodes: siblings.nodes.clone(), fixed: blocks.map(block).collect() }
    }

    pub fn blocks(&self) -> usize {
        self.fixed.len()
    }

    pub fn groups(&self) -> usize {
        self.blocks() * BLOCK / GROUP
    }

    fn counted(&self, counter: &TermCounter, block: usize) -> Vec<Column> {
        let mut columns = counter.columns(*CHOSEN, &self.nodes.as_chunks().0[block]);
        columns.iter_mut().for_each(centre);
        columns
    }

    fn columns(&self, counter: &TermCounter, block: usize) -> Vec<Column> {
        [self.fixed[block].clone(), self.counted(counter, block)].concat()
    }

    /// The products of all pairs among the fixed columns and then the criteria, over the first `blocks`.
    pub fn gram(&self, criteria: &[Criterion], blocks: usize) -> Vec<Vec<f64>> {
        let size = self.fixed[0].len() + criteria.len();
        let shard = |first: usize| {
            let counter = TermCounter::new(criteria);
            let mut sums: Vec<Vec<f64>> = (1..=size).map(|length| vec![0.0; length]).collect();
            for block in (first..blocks).step_by(SHARDS) {
                let columns = self.columns(&counter, block);
                for (own, sums) in columns.iter().zip(&mut sums) {
                    sums.iter_mut().zip(&columns).for_each(|(sum, other)| *sum += dot(own, other));
                }
            }
            sums
        };
        let shards: Vec<Vec<Vec<f64>>> = (0..SHARDS).into_par_iter().map(shard).collect();
        let total = |one: usize, other: usize| shards.iter().map(|sums| sums[one.max(other)][one.min(other)]).sum();
        (0..size).map(|row| (0..size).map(|column| total(row, column)).collect()).collect()
    }

    /// Each candidate's products with the fixed columns and the `model`, over the first `blocks`.
    pub fn products(&self, model: &[Criterion], candidates: &[Criterion], blocks: usize) -> Vec<Products> {
        let counter = TermCounter::new(model);
        let known: Vec<Vec<Column>> = (0..blocks).map(|block| self.columns(&counter, block)).collect();
        let chunk = |candidates: &[Criterion]| {
            let counter = TermCounter::new(candidates);
            let mut all = vec![Products { with_model: vec![0.0; known[0].len()], with_itself: 0.0 }; candidates.len()];
            for (block, known) in known.iter().enumerate() {
                for (own, products) in self.counted(&counter, block).iter().zip(&mut all) {
                    products.with_itself += dot(own, own);
                    products.with_model.iter_mut().zip(known).for_each(|(sum, other)| *sum += dot(own, other));
                }
            }
            all
        };
        candidates.par_chunks(CHUNK).flat_map_iter(chunk).collect()
    }
}
