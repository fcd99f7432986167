//! Picking some of a batch's nodes.
//!
//! Whether a node passes a test is a coin toss to the processor, so a loop that branches on it is slow.
//! Setting a bit for each node needs no branch, and measured faster than writing a list.

use crate::moves::BATCH;

const WORD: usize = u64::BITS as usize;

/// A set of indices into a batch.
#[derive(Clone, Copy)]
pub(super) struct Picks {
    words: [u64; BATCH.div_ceil(WORD)],
    /// The words from here on are empty.
    used: usize,
}

impl Picks {
    /// The indices of the items that pass a test.
    #[inline(always)]
    pub fn of<T>(items: &[T], mut test: impl FnMut(&T) -> bool) -> Picks {
        let mut picks = Picks { words: Default::default(), used: items.len().div_ceil(WORD) };
        for (word, chunk) in picks.words.iter_mut().zip(items.chunks(WORD)) {
            *word = chunk.iter().rev().fold(0, |later, item| later << 1 | u64::from(test(item)));
        }
        picks
    }

    /// The indices below `len`.
    #[inline(always)]
    pub fn all(len: usize) -> Picks {
        let below = |count: usize| if count < WORD { (1 << count) - 1 } else { u64::MAX };
        Picks { words: std::array::from_fn(|word| below(len.saturating_sub(WORD * word))), used: len.div_ceil(WORD) }
    }

    /// Those of these that pass a test.
    #[inline(always)]
    pub fn such_that(mut self, mut test: impl FnMut(usize) -> bool) -> Picks {
        for (number, word) in self.words[..self.used].iter_mut().enumerate() {
            let mut passed = 0;
            for bit in bits(*word) {
                passed |= u64::from(test(WORD * number + bit)) << bit;
            }
            *word = passed;
        }
        self
    }

    /// Visits them in rising order.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize)) {
        for (number, &word) in self.words[..self.used].iter().enumerate() {
            for bit in bits(word) {
                visit(WORD * number + bit);
            }
        }
    }

    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        let number = self.words[..self.used].iter().position(|&word| word != 0)?;
        Some(WORD * number + self.words[number].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.first().is_none()
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.words[index / WORD] &= !(1 << (index % WORD));
    }
}

#[inline(always)]
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}
