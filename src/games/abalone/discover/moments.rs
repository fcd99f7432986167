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
/// For each row.
const RIDGE: f64 = 0.005;
const SHARDS: usize = 16;
/// How many candidates are compiled into one program.
const CHUNK: usize = 64;

type Column = [f32; BLOCK];
type Scales = [f32; BLOCK / GROUP];

/// The columns that every fit has, the teacher's score among them.
pub struct Rows {
    nodes: Vec<Node>,
    /// By block, and then by column.
    fixed: Vec<Vec<Column>>,
    /// By block, what each group's rows are multiplied by.
    scales: Vec<Scales>,
}

fn centre(column: &mut Column, scales: &Scales) {
    for (group, scale) in column.as_chunks_mut::<GROUP>().0.iter_mut().zip(scales) {
        let mean = group.iter().sum::<f32>() / GROUP as f32;
        for value in group {
            *value = (*value - mean) * scale;
        }
    }
}

/// A few groups in which the scores lie far apart would decide a plain fit, though their choice is easy.
fn scales(scores: &[f32]) -> Vec<f32> {
    let spread = |group: &[f32; GROUP]| {
        let mean = group.iter().sum::<f32>() / GROUP as f32;
        group.iter().map(|score| (score - mean).powi(2)).sum::<f32>()
    };
    let spreads: Vec<f32> = scores.as_chunks().0.iter().map(spread).collect();
    let mut sorted = spreads.clone();
    sorted.sort_by(f32::total_cmp);
    let usual = sorted.get(sorted.len() / 2).map_or(1.0, |median| median.max(1.0));
    spreads.iter().map(|spread| (usual / (usual + spread)).sqrt()).collect()
}

/// What is added to a criterion's product with itself. A squared error makes too much of a criterion that seldom
/// counts, or of two that nearly cancel, as either needs a huge weight.
pub fn ridge(blocks: usize) -> f64 {
    RIDGE * (blocks * BLOCK) as f64
}

fn dot(one: &Column, other: &Column) -> f64 {
    let mut sums = [0.0; 16];
    for (one, other) in one.as_chunks::<16>().0.iter().zip(other.as_chunks::<16>().0) {
        for lane in 0..16 {
            sums[lane] += one[lane] * other[lane];
        }
    }
    sums.iter().sum::<f32>().into()
}

/// Adds a column's product with each of the `others` to its sum.
fn add_products(sums: &mut [f64], column: &Column, others: &[Column]) {
    for (sum, other) in sums.iter_mut().zip(others) {
        *sum += dot(column, other);
    }
}

fn centred(mut columns: Vec<Column>, scales: &Scales) -> Vec<Column> {
    for column in &mut columns {
        centre(column, scales);
    }
    columns
}

/// One candidate's products with the columns of a model, and with itself.
#[derive(Clone)]
pub struct Products {
    pub with_model: Vec<f64>,
    pub with_itself: f64,
}

impl Rows {
    /// `fixed` gives the fixed columns of a node with its score, in which the student has a share.
    /// Rows that fill no block are left out.
    pub fn new(siblings: &Siblings, student_share: f32, fixed: impl Fn(&Node, f32) -> Vec<f64> + Sync) -> Rows {
        let blend = |&[teacher, student]: &[f32; 2]| teacher + student_share * (student - teacher);
        let scores: Vec<f32> = siblings.scores.iter().map(blend).collect();
        let scales = scales(&scores).as_chunks().0.to_vec();
        let block = |((nodes, scores), scales): ((&[Node], &[f32]), &Scales)| {
            let rows: Vec<Vec<f64>> = nodes.iter().zip(scores).map(|(node, &score)| fixed(node, score)).collect();
            let column = |index: usize| std::array::from_fn(|row| rows[row][index] as f32);
            centred((0..rows[0].len()).map(column).collect(), scales)
        };
        let blocks = siblings.nodes.par_chunks_exact(BLOCK).zip(scores.par_chunks_exact(BLOCK));
        Rows { nodes: siblings.nodes.clone(), fixed: blocks.zip(&scales).map(block).collect(), scales }
    }

    pub fn blocks(&self) -> usize {
        self.fixed.len()
    }

    pub fn groups(&self) -> usize {
        self.blocks() * BLOCK / GROUP
    }

    fn counted(&self, counter: &TermCounter, block: usize) -> Vec<Column> {
        centred(counter.columns(*CHOSEN, &self.nodes.as_chunks().0[block]), &self.scales[block])
    }

    fn columns(&self, counter: &TermCounter, block: usize) -> Vec<Column> {
        [self.fixed[block].clone(), self.counted(counter, block)].concat()
    }

    /// The products of all pairs among the fixed columns and then the criteria, over the first `blocks`.
    pub fn gram(&self, criteria: &[Criterion], blocks: usize) -> Vec<Vec<f64>> {
        let size = self.fixed[0].len() + criteria.len();
        let shards: Vec<_> =
            (0..SHARDS).into_par_iter().map(|shard| self.shard_gram(criteria, shard, blocks)).collect();
        let total = |one: usize, other: usize| shards.iter().map(|sums| sums[one.max(other)][one.min(other)]).sum();
        let mut gram: Vec<Vec<f64>> =
            (0..size).map(|row| (0..size).map(|column| total(row, column)).collect()).collect();
        for (index, row) in gram.iter_mut().enumerate().skip(self.fixed[0].len()) {
            row[index] += ridge(blocks);
        }
        gram
    }

    /// The lower triangle of `gram`, over one shard's blocks.
    fn shard_gram(&self, criteria: &[Criterion], shard: usize, blocks: usize) -> Vec<Vec<f64>> {
        let counter = TermCounter::new(criteria);
        let size = self.fixed[0].len() + criteria.len();
        let mut triangle: Vec<Vec<f64>> = (1..=size).map(|length| vec![0.0; length]).collect();
        for block in (shard..blocks).step_by(SHARDS) {
            let columns = self.columns(&counter, block);
            for (column, sums) in columns.iter().zip(&mut triangle) {
                add_products(sums, column, &columns);
            }
        }
        triangle
    }

    /// Each candidate's products with the fixed columns and the `model`, over the first `blocks`.
    pub fn products(&self, model: &[Criterion], candidates: &[Criterion], blocks: usize) -> Vec<Products> {
        let known: Vec<Vec<Column>> = (0..blocks)
            .into_par_iter()
            .map_init(|| TermCounter::new(model), |counter, block| self.columns(counter, block))
            .collect();
        candidates.par_chunks(CHUNK).flat_map_iter(|chunk| self.chunk_products(&known, chunk)).collect()
    }

    /// `known` has the model's columns, by block.
    fn chunk_products(&self, known: &[Vec<Column>], candidates: &[Criterion]) -> Vec<Products> {
        let counter = TermCounter::new(candidates);
        let empty = Products { with_model: vec![0.0; known[0].len()], with_itself: ridge(known.len()) };
        let mut all = vec![empty; candidates.len()];
        for (block, known) in known.iter().enumerate() {
            for (column, products) in self.counted(&counter, block).iter().zip(&mut all) {
                products.with_itself += dot(column, column);
                add_products(&mut products.with_model, column, known);
            }
        }
        all
    }
}
