//! The pools of a batch of nodes, for a network that sees shapes.
//!
//! A *base* position keeps each cell's keys and each piece's activation. A node differs from it by a move or two, so
//! only the pieces that see a changed cell are worked out again.

use super::Inputs;
use super::shaped::{RowsByKey, ShapeTables};
use super::sight::{Keys, MOST_CELL_WORDS, Pieces, Sight, padded, split, stepped};
use super::sums::majority_of;
use crate::eval::Leaf;
use crate::lanes::{Kernel, Lanes, Pool, Pools};
use std::marker::PhantomData;

/// So many nodes get their pools before any gets its score. The scores then need no branch, and overlap.
const GROUP: usize = 16;
/// A node that needs more `Steps` than this becomes the base.
const MOST_STEPS: usize = 4;

#[derive(Clone)]
#[repr(C, align(64))]
pub struct ShapeBase {
    /// By side and cell.
    keys: [[Keys; 64 * MOST_CELL_WORDS]; 2],
    /// By side and `padded` cell. They are zero where that side has no piece.
    activations: [[Pool; 65 * MOST_CELL_WORDS]; 2],
    pools: [Pool; 2],
    /// Room for the pools of a group.
    group: [[Pool; 2]; GROUP],
    pieces: Pieces,
    sight: &'static Sight,
}

/// What raises the first side's keys of all cells, and what lowers them. A piece that moves does both.
type Steps<'a, const CELLS: usize> = [&'a [Keys; CELLS]; 2];

/// The tables that a pass reads, cut to a board of `CELLS`.
#[derive(Clone, Copy)]
struct Tables<'a, const CELLS: usize> {
    rows: RowsByKey<'a>,
    steps: &'a [[Keys; CELLS]],
    seen_from: &'a [[u64; MOST_CELL_WORDS]],
    square_shift: u32,
}

impl<'a, const CELLS: usize> Tables<'a, CELLS> {
    const WORDS: usize = CELLS / 64;

    #[inline(always)]
    fn new(sight: &'a Sight, rows: RowsByKey<'a>, square_shift: u32) -> Self {
        Tables {
            rows,
            steps: &sight.steps.as_chunks().0[..65 * Self::WORDS],
            seen_from: &sight.seen_from[..65 * Self::WORDS],
            square_shift,
        }
    }

    #[inline(always)]
    fn activation<P: Pools>(self, keys: Keys) -> P {
        let [first, second, third, fourth] = split(keys);
        let rows = [self.rows.row(first), self.rows.row(second), self.rows.row(third), self.rows.row(fourth)];
        P::activation(rows, self.square_shift)
    }

    /// Takes the next piece that came and the next that went, and notes who saw either. Also returns where that one went from.
    #[inline(always)]
    fn next_steps(
        self,
        (side, word): (usize, usize),
        [added, removed]: &mut [u64; 2],
        touched: &mut [u64; MOST_CELL_WORDS],
    ) -> (Steps<'a, CELLS>, usize) {
        let came = padded(word, added.trailing_zeros());
        let went = padded(word, removed.trailing_zeros());
        *added &= added.wrapping_sub(1);
        *removed &= removed.wrapping_sub(1);
        for (word, touched) in touched.iter_mut().enumerate().take(Self::WORDS) {
            *touched |= self.seen_from[came][word] | self.seen_from[went][word];
        }
        let steps =
            if side == 0 { [&self.steps[came], &self.steps[went]] } else { [&self.steps[went], &self.steps[came]] };
        (steps, went)
    }
}

impl ShapeBase {
    pub fn empty(sight: &'static Sight) -> ShapeBase {
        let nothing = Pool::default();
        ShapeBase {
            keys: sight.empty,
            activations: [[nothing; _]; 2],
            pools: [nothing; 2],
            group: [[nothing; 2]; _],
            pieces: Pieces::default(),
            sight,
        }
    }

    /// The cells that a side has gained, and those that it has left.
    #[inline(always)]
    fn changes(&self, pieces: &Pieces, side: usize, word: usize) -> [u64; 2] {
        let (from, to) = (self.pieces[side][word], pieces[side][word]);
        [to & !from, from & !to]
    }

    /// It reads eight cells before it writes any, or the compiler would not dare to use vectors.
    #[inline(always)]
    fn step_keys<const CELLS: usize>(&mut self, raised: &[Keys; CELLS], lowered: &[Keys; CELLS]) {
        for first in (0..CELLS).step_by(8) {
            let steps: [Keys; 8] = std::array::from_fn(|cell| raised[first + cell].wrapping_sub(lowered[first + cell]));
            for (side, keys) in self.keys.iter_mut().enumerate() {
                for (keys, step) in keys[first..].iter_mut().zip(steps) {
                    *keys = stepped(*keys, side, step);
                }
            }
        }
    }

    #[inline(always)]
    fn move_to<P: Pools, const CELLS: usize>(&mut self, tables: Tables<CELLS>, pieces: &Pieces) {
        let mut touched = [0; MOST_CELL_WORDS];
        let mut pools = [P::read(&self.pools[0]), P::read(&self.pools[1])];
        for (side, pool) in pools.iter_mut().enumerate() {
            for word in 0..CELLS / 64 {
                let mut changes = self.changes(pieces, side, word);
                while changes[0] | changes[1] != 0 {
                    let ([raised, lowered], went) = tables.next_steps((side, word), &mut changes, &mut touched);
                    self.step_keys(raised, lowered);
                    *pool = pool.minus(P::read(&std::mem::take(&mut self.activations[side][went])));
                }
            }
        }
        for (side, mut pool) in pools.into_iter().enumerate() {
            for (word, touched) in touched.into_iter().enumerate().take(CELLS / 64) {
                let mut rest = touched & pieces[side][word];
                while rest != 0 {
                    let bit = rest.trailing_zeros();
                    rest &= rest - 1;
                    let cell = 64 * word + bit as usize;
                    let activation: P = tables.activation(self.keys[side][cell]);
                    let kept = &mut self.activations[side][padded(word, bit)];
                    pool = pool.plus(activation.minus(P::read(kept)));
                    *kept = activation.pool();
                }
            }
            self.pools[side] = pool.pool();
        }
        self.pieces = *pieces;
    }

    /// None if the position is too unlike the base.
    #[inline(always)]
    fn pools_of<P: Pools, const CELLS: usize>(&self, tables: Tables<CELLS>, pieces: &Pieces) -> Option<[Pool; 2]> {
        let mut touched = [0; MOST_CELL_WORDS];
        let mut pools = [P::read(&self.pools[0]), P::read(&self.pools[1])];
        let mut steps = [[&tables.steps[64]; 2]; MOST_STEPS];
        let mut count = 0;
        for (side, pool) in pools.iter_mut().enumerate() {
            for word in 0..CELLS / 64 {
                let mut changes = self.changes(pieces, side, word);
                while changes[0] | changes[1] != 0 {
                    let (next, went) = tables.next_steps((side, word), &mut changes, &mut touched);
                    *steps.get_mut(count)? = next;
                    count += 1;
                    *pool = pool.minus(P::read(&self.activations[side][went]));
                }
            }
        }
        let [first, second, third, _] = steps;
        Some(match count {
            ..=1 => self.renewed(tables, pools, [first], pieces, touched),
            2 => self.renewed(tables, pools, [first, second], pieces, touched),
            3 => self.renewed(tables, pools, [first, second, third], pieces, touched),
            _ => self.renewed(tables, pools, steps, pieces, touched),
        })
    }

    /// The pools, once the pieces on the `touched` cells have been worked out again.
    #[inline(always)]
    fn renewed<P: Pools, const CELLS: usize, const COUNT: usize>(
        &self,
        tables: Tables<CELLS>,
        pools: [P; 2],
        steps: [Steps<CELLS>; COUNT],
        pieces: &Pieces,
        touched: [u64; MOST_CELL_WORDS],
    ) -> [Pool; 2] {
        let mut renewed = [Pool::default(); 2];
        for (side, mut pool) in pools.into_iter().enumerate() {
            for (word, touched) in touched.into_iter().enumerate().take(CELLS / 64) {
                let mut rest = touched & pieces[side][word];
                while rest != 0 {
                    let bit = rest.trailing_zeros();
                    rest &= rest - 1;
                    let cell = 64 * word + bit as usize;
                    let mut keys = self.keys[side][cell];
                    // By reference, as an array's own iterator would test each pointer for null.
                    for [raised, lowered] in &steps {
                        keys = stepped(keys, side, raised[cell].wrapping_sub(lowered[cell]));
                    }
                    let activation: P = tables.activation(keys);
                    pool = pool.plus(activation.minus(P::read(&self.activations[side][padded(word, bit)])));
                }
            }
            renewed[side] = pool.pool();
        }
        renewed
    }
}

pub struct ShapePass<'a, G> {
    pub tables: &'a ShapeTables,
    pub base: &'a mut ShapeBase,
    pub game: PhantomData<G>,
}

impl<G> ShapePass<'_, G> {
    #[inline(always)]
    fn run_on<P: Pools, Node, const CELLS: usize>(self, nodes: &[Node], leaves: &mut [Leaf])
    where
        G: Inputs<Node>,
    {
        let ShapePass { tables: network, base, .. } = self;
        let tables = Tables::<CELLS>::new(base.sight, network.rows(base.sight), G::SQUARE_SHIFT);
        let [first, middle, last] = [0, nodes.len() / 2, nodes.len() - 1].map(|index| G::piece_cells(&nodes[index]));
        base.move_to::<P, _>(tables, &[0, 1].map(|side| majority_of(first[side], middle[side], last[side])));
        if let ([node], [leaf, ..]) = (nodes, &mut *leaves) {
            *leaf = leaf.plus(network.score::<P>(&base.pools, G::head(node)));
            return;
        }
        for (nodes, leaves) in nodes.chunks(GROUP).zip(leaves.chunks_mut(GROUP)) {
            for (index, node) in nodes.iter().enumerate() {
                let pieces = G::piece_cells(node);
                base.group[index] = match base.pools_of::<P, _>(tables, &pieces) {
                    Some(pools) => pools,
                    None => {
                        base.move_to::<P, _>(tables, &pieces);
                        base.pools
                    }
                };
            }
            for ((node, leaf), pools) in nodes.iter().zip(leaves).zip(&base.group) {
                *leaf = leaf.plus(network.score::<P>(pools, G::head(node)));
            }
        }
    }
}

impl<G: Inputs<Node>, Node> Kernel<&[Node], &mut [Leaf]> for ShapePass<'_, G> {
    #[inline(always)]
    fn run<L: Lanes>(self, nodes: &[Node], leaves: &mut [Leaf]) {
        if G::IS_HEX || self.base.sight.words == 1 {
            self.run_on::<L::Pools, _, 64>(nodes, leaves);
        } else {
            self.run_on::<L::Pools, _, 128>(nodes, leaves);
        }
    }
}
