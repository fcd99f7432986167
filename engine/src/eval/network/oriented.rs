//! The two things that a network for the hexagonal board has beside its units. Both let it hold more, for little time.
//!
//! - **It turns the board** so that the marbles' centre always lies in the same twelfth. Otherwise each
//!   thing that it knows would take twelve units, one for each symmetry.
//! - **It scores each line by a table** of its patterns. A push is a matter of exact cells along a line,
//!   which a sum over cells tells apart badly.

use super::sums::{Base, Rows, Table, majority, shifted};
use super::{InputWords, Inputs, Network, ROWS_PER_WORD};
use crate::eval::{Leaf, POINT, Score};
use crate::hex::cell::{CELLS, Cell, CellSet};
use crate::hex::geometry::{SYMMETRIES, mirror_cell, mirror_cells};
use crate::hex::outline::{LINES, Outline, PATTERN_OF, PATTERNS, SHARES};
use crate::lanes::{Block, Kernel, Lanes, Units};
use std::marker::PhantomData;

/// Turns the inputs as the units see them, and returns the pattern of each line.
pub fn orient(inputs: &mut InputWords) -> [u16; LINES] {
    let outline = Outline::of([inputs[0], inputs[1]]);
    for word in &mut inputs[..2] {
        *word = mirror_cells(CellSet::from_word(*word), outline.orientation()).bits();
    }
    outline.arrangements().map(|number| PATTERN_OF[usize::from(number)])
}

pub struct LineScores {
    pub by_pattern: Vec<i16>,
    /// It has room for any 16-bit number, so that a lookup needs no check.
    by_arrangement: Box<[i16; 1 << 16]>,
}

impl LineScores {
    /// None unless there is a score for each pattern.
    pub fn new(by_pattern: &[i16]) -> Option<LineScores> {
        if by_pattern.len() != PATTERNS {
            return None;
        }
        let mut by_arrangement: Vec<i16> = PATTERN_OF.iter().map(|&pattern| by_pattern[usize::from(pattern)]).collect();
        by_arrangement.resize(1 << 16, 0);
        Some(LineScores { by_pattern: by_pattern.into(), by_arrangement: by_arrangement.try_into().ok()? })
    }

    #[inline(always)]
    fn score(&self, outline: &Outline) -> Score {
        let mut points = 0;
        for number in outline.arrangements() {
            points += Score::from(self.by_arrangement[usize::from(number)]);
        }
        points * POINT
    }
}

/// For each symmetry, the row of each bit.
static IMAGES: [[u8; ROWS_PER_WORD]; SYMMETRIES] = {
    let mut table = [[64; ROWS_PER_WORD]; SYMMETRIES];
    let mut both = 0;
    while both < SYMMETRIES * CELLS {
        table[both / CELLS][both % CELLS] = mirror_cell(Cell::from_index(both % CELLS), both / CELLS).index() as u8;
        both += 1;
    }
    table
};

/// The rows of a board that has been turned. Only the few bits that change are ever turned.
#[derive(Clone, Copy)]
struct Turned<'a, const BLOCKS: usize> {
    table: Table<'a, BLOCKS>,
    images: &'static [u8; ROWS_PER_WORD],
}

impl<'a, const BLOCKS: usize> Rows<'a, BLOCKS> for Turned<'a, BLOCKS> {
    #[inline(always)]
    fn words(self) -> usize {
        self.table.words()
    }

    #[inline(always)]
    fn row(self, word: usize, bit: u32) -> &'a [Block; BLOCKS] {
        self.table.row(word, self.images[bit as usize].into())
    }
}

/// The nodes of one batch may have several orientations, so each has its own base.
#[derive(Clone)]
pub struct OrientedBases {
    outline: Base,
    units: [Base; SYMMETRIES],
}

impl OrientedBases {
    pub fn new(empty: &Base) -> OrientedBases {
        OrientedBases { outline: Base::empty(vec![Outline::EMPTY.0]), units: std::array::from_fn(|_| empty.clone()) }
    }
}

pub struct OrientedPass<'a, G, const BLOCKS: usize> {
    pub network: &'a Network,
    pub lines: &'a LineScores,
    pub bases: &'a mut OrientedBases,
    pub game: PhantomData<G>,
}

impl<G: Inputs<Node>, Node, const BLOCKS: usize> Kernel<&[Node], &mut [Leaf]> for OrientedPass<'_, G, BLOCKS> {
    #[inline(always)]
    fn run<L: Lanes>(self, nodes: &[Node], leaves: &mut [Leaf]) {
        let OrientedPass { network, lines, bases, .. } = self;
        let table = network.table::<G, _, BLOCKS>();
        let shared = majority::<G, _>(nodes);
        let shared_outline: [L::Units; 1] = bases.outline.move_to(&SHARES[..], &shared);
        for (node, leaf) in nodes.iter().zip(leaves) {
            let inputs = G::inputs(node);
            let outline = Outline(shifted(shared_outline, &SHARES[..], &shared, &inputs)[0].block());
            // Its numbers are to be read from memory. Left in registers, they are taken apart and joined again one by one.
            let outline = std::hint::black_box(&outline);
            let orientation = outline.orientation();
            let rows = Turned { table, images: &IMAGES[orientation] };
            let base = &mut bases.units[orientation];
            if base.inputs[0] != shared[0] || base.inputs[1] != shared[1] {
                base.move_to::<L::Units, _>(rows, &shared);
            }
            let by_units = network.score_of_units::<L::Units, _>(rows, base, &inputs, G::head(node));
            *leaf = leaf.plus(by_units + lines.score(outline));
        }
    }
}
