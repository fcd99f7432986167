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
        group.iter_mut().for_each(|value| *value = (*value - mean) * scale);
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
    /// `fixed` gives the fixed columns of a node with its score, in which the student has a share.
    /// Rows that fill no block are left out.
    pub fn new(siblings: &Siblings, student_share: f32, fixed: impl Fn(&Node, f32) -> Vec<f64> + Sync) -> Rows {
        let blend = |&[teacher, student]: &[f32; 2]| teacher + student_share * (student - teacher);
        let scores: Vec<f32> = siblings.scores.iter().map(blend).collect();
        let scales = scales(&scores).as_chunks().0.to_vec();
        let block = |((nodes, scores), scales): ((&[Node], &[f32]), &Scales)| {
            let rows: Vec<Vec<f64>> = nodes.iter().zip(scores).map(|(node, &score)| fixed(node, score)).collect();
            let column = |index: usize| std::array::from_fn(|row| rows[row][index] as f32);
            let mut columns: Vec<Column> = (0..rows[0].len()).map(column).collect();
            columns.iter_mut().for_each(|column| centre(column, scales));
            columns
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
        let mut columns = counter.columns(*CHOSEN, &self.nodes.as_chunks().0[block]);
        columns.iter_mut().for_each(|column| centre(column, &self.scales[block]));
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
        let mut gram: Vec<Vec<f64>> =
            (0..size).map(|row| (0..size).map(|column| total(row, column)).collect()).collect();
        (self.fixed[0].len()..size).for_each(|criterion| gram[criterion][criterion] += ridge(blocks));
        gram
    }

    /// Each candidate's products with the fixed columns and the `model`, over the first `blocks`.
    pub fn products(&self, model: &[Criterion], candidates: &[Criterion], blocks: usize) -> Vec<Products> {
        let known: Vec<Vec<Column>> = (0..blocks)
            .into_par_iter()
            .map_init(|| TermCounter::new(model), |counter, block| self.columns(counter, block))
            .collect();
        let chunk = |candidates: &[Criterion]| {
            let counter = TermCounter::new(candidates);
            let mut all =
                vec![Products { with_model: vec![0.0; known[0].len()], with_itself: ridge(blocks) }; candidates.len()];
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
