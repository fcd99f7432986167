//! The part of a network that sees shapes. A sum over single cells must learn a shape once for each place where it can
//! stand. Here each marble adds up a row of 32 numbers for each of its shapes, and clips and squares that sum. Only
//! then are the marbles of each side *pooled*, and a head weighs the two pools.
//!
//! A move changes what few marbles see, so only those are worked out again. The loops are over whole blocks, which the
//! compiler puts in the vectors of each code path.

use super::Inputs;
use super::sums::majority;
use crate::eval::{Leaf, Score};
use crate::hex::cell::{CELLS, CellSet};
use crate::hex::surroundings::{Lines, NUMBERING, Numbering, SEEN_FROM, SHAPES, SHAPES_A_MARBLE};
use crate::lanes::{BLOCK_UNITS, Block, Kernel, Lanes};
use std::marker::PhantomData;

/// The sum at which a marble's unit is fully on. Four rows within that cannot wrap.
pub const FULL_SHAPE: i16 = 8192;
/// A pool counts for this share, so that its weights are about as large as those of the hidden layer.
pub const POOL_SHARE: f32 = 0.25;
/// A unit that is fully on gives 2¹⁰, a weight of 1 is 2¹⁴, that share is 2⁻², and a logit is 2²¹.
const OUTPUT_SHIFT: u32 = 5;
/// A power of two, so that a lookup needs no check.
const ROOM_FOR_SHAPES: usize = SHAPES.next_power_of_two();

/// As files and training give them.
#[derive(Clone, Default)]
pub struct ShapeLayers {
    /// A row for each shape.
    pub rows: Vec<i16>,
    /// For each head, the weights of the mover's pool and then those of the waiting side's.
    pub heads: Vec<i16>,
}

pub struct ShapeTables {
    rows: Box<[Block; ROOM_FOR_SHAPES]>,
    heads: Vec<[Block; 2]>,
}

impl ShapeTables {
    /// None if the layers have the wrong size.
    pub fn new(layers: &ShapeLayers, heads: usize) -> Option<ShapeTables> {
        if layers.rows.len() != SHAPES * BLOCK_UNITS || layers.heads.len() != heads * 2 * BLOCK_UNITS {
            return None;
        }
        let mut rows = super::blocks(&layers.rows);
        rows.resize(ROOM_FOR_SHAPES, Block::default());
        Some(ShapeTables { rows: rows.try_into().ok()?, heads: super::blocks(&layers.heads).as_chunks().0.into() })
    }

    pub fn layers(&self) -> ShapeLayers {
        ShapeLayers { rows: super::numbers(&self.rows[..SHAPES]), heads: super::numbers(self.heads.as_flattened()) }
    }

    /// A marble's units, clipped and squared (SCReLU).
    #[inline(always)]
    fn activation(&self, shapes: [u16; SHAPES_A_MARBLE]) -> Block {
        let row = |index: usize| &self.rows[usize::from(shapes[index]) % ROOM_FOR_SHAPES].0;
        let (first, second, third, flower) = (row(0), row(1), row(2), row(3));
        let mut squares = Block::default();
        for unit in 0..BLOCK_UNITS {
            let sum = first[unit].wrapping_add(second[unit]).wrapping_add(third[unit]).wrapping_add(flower[unit]);
            let active = i32::from(sum.clamp(0, FULL_SHAPE));
            squares.0[unit] = ((active * active) >> 16) as i16;
        }
        squares
    }

    #[inline(always)]
    fn score(&self, pools: &[Block; 2], head: usize) -> Score {
        let weights = &self.heads[head];
        let mut total = 0i32;
        for side in 0..2 {
            for unit in 0..BLOCK_UNITS {
                total = total.wrapping_add(i32::from(pools[side].0[unit]) * i32::from(weights[side].0[unit]));
            }
        }
        Score::from(total >> OUTPUT_SHIFT)
    }
}

/// A position with each marble's activation, kept from one batch to the next.
#[derive(Clone)]
pub struct ShapeBase {
    marbles: [u64; 2],
    lines: Lines,
    /// By side and cell. They are zero where that side has no marble.
    activations: [[Block; CELLS.next_power_of_two()]; 2],
    pools: [Block; 2],
}

#[inline(always)]
fn replace(pool: &mut Block, old: &Block, new: &Block) {
    for unit in 0..BLOCK_UNITS {
        pool.0[unit] = pool.0[unit].wrapping_add(new.0[unit]).wrapping_sub(old.0[unit]);
    }
}

impl ShapeBase {
    pub fn empty() -> ShapeBase {
        let nothing = Block::default();
        ShapeBase { marbles: [0; 2], lines: Lines::EMPTY, activations: [[nothing; _]; 2], pools: [nothing; 2] }
    }

    /// The pools of another position. With `MOVES`, that one becomes the base.
    #[inline(always)]
    fn pools_of<const MOVES: bool>(
        &mut self,
        tables: &ShapeTables,
        numbering: &Numbering,
        marbles: [u64; 2],
    ) -> [Block; 2] {
        let mut lines = self.lines;
        let mut pools = self.pools;
        let mut touched = 0;
        for side in 0..2 {
            let mut pool = pools[side];
            for cell in CellSet::from_word(self.marbles[side] ^ marbles[side]).cells() {
                lines.toggle(side, cell);
                touched |= SEEN_FROM[cell.index()];
                let kept = &mut self.activations[side][cell.index()];
                replace(&mut pool, kept, &Block::default());
                if MOVES {
                    *kept = Block::default();
                }
            }
            pools[side] = pool;
        }
        for side in 0..2 {
            let mut pool = pools[side];
            for cell in CellSet::from_word(touched & marbles[side]).cells() {
                let activation = tables.activation(lines.shapes(numbering, cell));
                let kept = &mut self.activations[side][cell.index()];
                replace(&mut pool, kept, &activation);
                if MOVES {
                    *kept = activation;
                }
            }
            pools[side] = pool;
        }
        if MOVES {
            (self.marbles, self.lines, self.pools) = (marbles, lines, pools);
        }
        pools
    }
}

pub struct ShapePass<'a, G> {
    pub tables: &'a ShapeTables,
    pub base: &'a mut ShapeBase,
    pub game: PhantomData<G>,
}

impl<G: Inputs<Node>, Node> Kernel<&[Node], &mut [Leaf]> for ShapePass<'_, G> {
    #[inline(always)]
    fn run<L: Lanes>(self, nodes: &[Node], leaves: &mut [Leaf]) {
        let ShapePass { tables, base, .. } = self;
        let numbering: &Numbering = &NUMBERING;
        let shared = majority::<G, _>(nodes);
        base.pools_of::<true>(tables, numbering, [shared[0], shared[1]]);
        for (node, leaf) in nodes.iter().zip(leaves) {
            let inputs = G::inputs(node);
            let pools = base.pools_of::<false>(tables, numbering, [inputs[0], inputs[1]]);
            *leaf = leaf.plus(tables.score(&pools, G::head(node)));
        }
    }
}
