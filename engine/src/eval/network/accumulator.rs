//! Scores batches with a network, incrementally.
//!
//! The nodes of a batch are nearly alike: they differ from a common *base* by a move or two. So the
//! base's sums are brought up to date once, from the last batch's, and each node adds only the rows
//! of the inputs in which it differs. Sums wrap, so the result never depends on the base.

use super::{InputWords, Inputs, Network, ROWS_PER_WORD, SCORE_PER_OUTPUT};
use crate::eval::{Evaluation, Leaf, Score};
use crate::lanes::{Block, CodePath, Kernel, Lanes, Units};
use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::Arc;

#[derive(Clone)]
struct Base {
    inputs: InputWords,
    sums: Vec<Block>,
}

pub struct Accumulator {
    network: Arc<Network>,
    /// Inputs are seen from the mover, so each player's turn has its own.
    bases: RefCell<[Base; 2]>,
}

impl Accumulator {
    pub fn of(evaluation: &Evaluation) -> Option<Box<Accumulator>> {
        let network = Arc::clone(evaluation.network()?);
        let empty = Base { inputs: InputWords::default(), sums: network.biases.clone() };
        Some(Box::new(Accumulator { network, bases: [empty.clone(), empty].into() }))
    }

    /// Adds the network's score to each node's leaf.
    #[inline(never)]
    pub fn add<G: Inputs<Node>, Node>(
        &self,
        path: CodePath,
        searcher_moves: bool,
        nodes: &[Node],
        leaves: &mut [Leaf],
    ) {
        if nodes.is_empty() {
            return;
        }
        let network = &*self.network;
        let base = &mut self.bases.borrow_mut()[usize::from(searcher_moves)];
        match network.biases.len() {
            2 => path.run(Pass::<G, 2> { network, base, game: PhantomData }, nodes, leaves),
            4 => path.run(Pass::<G, 4> { network, base, game: PhantomData }, nodes, leaves),
            8 => path.run(Pass::<G, 8> { network, base, game: PhantomData }, nodes, leaves),
            _ => path.run(Pass::<G, 16> { network, base, game: PhantomData }, nodes, leaves),
        }
    }
}

/// The size is a constant, so that the sums stay in registers.
struct Pass<'a, G, const BLOCKS: usize> {
    network: &'a Network,
    base: &'a mut Base,
    game: PhantomData<G>,
}

/// The inputs that most of three nodes have. Among a node's children, they are nearly always its own.
#[inline(always)]
fn majority<G: Inputs<Node>, Node>(nodes: &[Node]) -> InputWords {
    let first = G::inputs(&nodes[0]);
    let middle = G::inputs(&nodes[nodes.len() / 2]);
    let last = G::inputs(&nodes[nodes.len() - 1]);
    std::array::from_fn(|word| (first[word] & middle[word]) | (last[word] & (first[word] | middle[word])))
}

/// A move takes about as many inputs off as it puts on, so one loop does both.
#[inline(always)]
fn shift<U: Units, const BLOCKS: usize>(
    sums: &mut [U; BLOCKS],
    words: &[[[Block; BLOCKS]; ROWS_PER_WORD]],
    from: &InputWords,
    to: &InputWords,
) {
    for (word, rows) in words.iter().enumerate() {
        let mut added = to[word] & !from[word];
        let mut removed = from[word] & !to[word];
        while added | removed != 0 {
            let added_row = &rows[added.trailing_zeros() as usize];
            let removed_row = &rows[removed.trailing_zeros() as usize];
            for block in 0..BLOCKS {
                sums[block] = sums[block].shifted(&added_row[block], &removed_row[block]);
            }
            added &= added.wrapping_sub(1);
            removed &= removed.wrapping_sub(1);
        }
    }
}

/// The output for the inputs `to`, without ever holding all sums. None if many inputs differ.
#[inline(always)]
fn stream<U: Units, const BLOCKS: usize>(
    base: &[Block],
    words: &[[[Block; BLOCKS]; ROWS_PER_WORD]],
    from: &InputWords,
    to: &InputWords,
    weights: &[Block; BLOCKS],
) -> Option<i32> {
    let zeros = &words[0][ROWS_PER_WORD - 1];
    let mut changes = [[zeros; 2]; 4];
    let mut count = 0;
    for (word, rows) in words.iter().enumerate() {
        let mut added = to[word] & !from[word];
        let mut removed = from[word] & !to[word];
        while added | removed != 0 {
            *changes.get_mut(count)? = [added, removed].map(|bits| &rows[bits.trailing_zeros() as usize]);
            count += 1;
            added &= added.wrapping_sub(1);
            removed &= removed.wrapping_sub(1);
        }
    }
    let base = base.first_chunk()?;
    let [first, second, third, _] = changes;
    Some(match count {
        ..=1 => U::shifted_output(base, [first], weights),
        2 => U::shifted_output(base, [first, second], weights),
        3 => U::shifted_output(base, [first, second, third], weights),
        _ => U::shifted_output(base, changes, weights),
    })
}

impl<G: Inputs<Node>, Node, const BLOCKS: usize> Kernel<&[Node], &mut [Leaf]> for Pass<'_, G, BLOCKS> {
    #[inline(always)]
    fn run<L: Lanes>(self, nodes: &[Node], leaves: &mut [Leaf]) {
        let words = self.network.inputs.as_chunks::<BLOCKS>().0.as_chunks::<ROWS_PER_WORD>().0;
        let words = &words[..G::WORDS.unwrap_or(words.len())];
        let heads = self.network.heads.as_chunks::<BLOCKS>().0;
        let head_biases = &self.network.head_biases[..heads.len()];
        let kept = &mut self.base.sums[..BLOCKS];

        let mut base_sums = [L::Units::read(&Block::default()); BLOCKS];
        for block in 0..BLOCKS {
            base_sums[block] = L::Units::read(&kept[block]);
        }
        let base_inputs = majority::<G, _>(nodes);
        shift(&mut base_sums, words, &self.base.inputs, &base_inputs);
        self.base.inputs = base_inputs;
        for block in 0..BLOCKS {
            kept[block] = base_sums[block].block();
        }

        for (node, leaf) in nodes.iter().zip(leaves) {
            let inputs = G::inputs(node);
            let head = G::head(node);
            let streamed = if L::Units::STREAMS {
                stream::<L::Units, _>(kept, words, &base_inputs, &inputs, &heads[head])
            } else {
                None
            };
            let output = match streamed {
                Some(output) => output,
                None => {
                    let mut sums = base_sums;
                    shift(&mut sums, words, &base_inputs, &inputs);
                    L::Units::output(&sums, &heads[head])
                }
            };
            *leaf = leaf.plus(Score::from(output) * SCORE_PER_OUTPUT + Score::from(head_biases[head]));
        }
    }
}
