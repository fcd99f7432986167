//! Sums of rows, one for each input that is on, and how they change from one node to a like one.
//!
//! Sums wrap, so a result never depends on the way by which it was reached.

use super::{InputWords, Inputs, Network, ROWS_PER_WORD, SCORE_PER_OUTPUT};
use crate::eval::Score;
use crate::lanes::{Block, Units};

/// The size is a constant, so that the sums stay in registers.
pub trait Rows<'a, const BLOCKS: usize>: Copy {
    fn words(self) -> usize;
    /// Bit 64, which a word with no bit left selects, has a row of zeros.
    fn row(self, word: usize, bit: u32) -> &'a [Block; BLOCKS];
}

/// For each word, its rows.
pub type Table<'a, const BLOCKS: usize> = &'a [[[Block; BLOCKS]; ROWS_PER_WORD]];

impl<'a, const BLOCKS: usize> Rows<'a, BLOCKS> for Table<'a, BLOCKS> {
    #[inline(always)]
    fn words(self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn row(self, word: usize, bit: u32) -> &'a [Block; BLOCKS] {
        &self[word][bit as usize]
    }
}

/// The sums for some inputs, kept from one batch to the next.
#[derive(Clone)]
pub struct Base {
    pub inputs: InputWords,
    pub sums: Vec<Block>,
}

impl Base {
    pub fn empty(sums: Vec<Block>) -> Base {
        Base { inputs: InputWords::default(), sums }
    }

    #[inline(always)]
    pub fn read<U: Units, const BLOCKS: usize>(&self) -> [U; BLOCKS] {
        let mut sums = [U::read(&Block::default()); BLOCKS];
        for (sums, kept) in sums.iter_mut().zip(&self.sums[..BLOCKS]) {
            *sums = U::read(kept);
        }
        sums
    }

    /// Returns the new sums.
    #[inline(always)]
    pub fn move_to<'a, U: Units, const BLOCKS: usize>(
        &mut self,
        rows: impl Rows<'a, BLOCKS>,
        inputs: &InputWords,
    ) -> [U; BLOCKS] {
        let sums: [U; BLOCKS] = shifted(self.read(), rows, &self.inputs, inputs);
        self.inputs = *inputs;
        for (kept, sums) in self.sums[..BLOCKS].iter_mut().zip(sums) {
            *kept = sums.block();
        }
        sums
    }

    /// The output for the inputs `to`, without ever holding all sums. None if many inputs differ.
    #[inline(always)]
    fn stream<'a, U: Units, const BLOCKS: usize>(
        &self,
        rows: impl Rows<'a, BLOCKS>,
        to: &InputWords,
        weights: &[Block; BLOCKS],
    ) -> Option<i32> {
        let mut changes = [[rows.row(0, 64); 2]; 4];
        let mut count = 0;
        for (word, (from, to)) in self.inputs.iter().zip(to).enumerate().take(rows.words()) {
            let mut added = to & !from;
            let mut removed = from & !to;
            while added | removed != 0 {
                *changes.get_mut(count)? = [added, removed].map(|bits| rows.row(word, bits.trailing_zeros()));
                count += 1;
                added &= added.wrapping_sub(1);
                removed &= removed.wrapping_sub(1);
            }
        }
        let base = self.sums.first_chunk()?;
        let [first, second, third, _] = changes;
        Some(match count {
            ..=1 => U::shifted_output(base, [first], weights),
            2 => U::shifted_output(base, [first, second], weights),
            3 => U::shifted_output(base, [first, second, third], weights),
            _ => U::shifted_output(base, changes, weights),
        })
    }
}

/// The inputs that most of three nodes have. Among a node's children, they are nearly always its own.
#[inline(always)]
pub fn majority<G: Inputs<Node>, Node>(nodes: &[Node]) -> InputWords {
    let first = G::inputs(&nodes[0]);
    let middle = G::inputs(&nodes[nodes.len() / 2]);
    let last = G::inputs(&nodes[nodes.len() - 1]);
    majority_of(first, middle, last)
}

#[inline(always)]
pub fn majority_of<const WORDS: usize>(first: [u64; WORDS], middle: [u64; WORDS], last: [u64; WORDS]) -> [u64; WORDS] {
    std::array::from_fn(|word| (first[word] & middle[word]) | (last[word] & (first[word] | middle[word])))
}

/// A move takes about as many inputs off as it puts on, so one loop does both.
#[inline(always)]
pub fn shifted<'a, U: Units, const BLOCKS: usize>(
    mut sums: [U; BLOCKS],
    rows: impl Rows<'a, BLOCKS>,
    from: &InputWords,
    to: &InputWords,
) -> [U; BLOCKS] {
    for word in 0..rows.words() {
        let mut added = to[word] & !from[word];
        let mut removed = from[word] & !to[word];
        while added | removed != 0 {
            let added_row = rows.row(word, added.trailing_zeros());
            let removed_row = rows.row(word, removed.trailing_zeros());
            for block in 0..BLOCKS {
                sums[block] = sums[block].shifted(&added_row[block], &removed_row[block]);
            }
            added &= added.wrapping_sub(1);
            removed &= removed.wrapping_sub(1);
        }
    }
    sums
}

impl Network {
    #[inline(always)]
    pub(super) fn table<G: Inputs<Node>, Node, const BLOCKS: usize>(&self) -> Table<'_, BLOCKS> {
        let words = self.inputs.as_chunks::<BLOCKS>().0.as_chunks::<ROWS_PER_WORD>().0;
        &words[..G::WORDS.unwrap_or(words.len())]
    }

    /// What the units give for a node, whose inputs are near those of `base`.
    #[inline(always)]
    pub(super) fn score_of_units<'a, U: Units, const BLOCKS: usize>(
        &self,
        rows: impl Rows<'a, BLOCKS>,
        base: &Base,
        inputs: &InputWords,
        head: usize,
    ) -> Score {
        let weights = &self.heads.as_chunks::<BLOCKS>().0[head];
        let streamed = if U::STREAMS { base.stream::<U, _>(rows, inputs, weights) } else { None };
        let output = match streamed {
            Some(output) => output,
            None => U::output(&shifted(base.read(), rows, &base.inputs, inputs), weights),
        };
        Score::from(output) * SCORE_PER_OUTPUT + Score::from(self.head_biases[head])
    }
}
