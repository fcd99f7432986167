//! Results that are larger than the server's limit for a message travel in pieces.

use super::wire::MAX_DOCUMENT;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// No JSON begins with this.
const MARK: u8 = 0xff;
/// Room for the mark and a piece's head.
const HEAD_ROOM: usize = 32;
/// The pieces of a worker that died wait until this many bytes have come after them.
const MOST_WAITING: usize = 4 * MAX_DOCUMENT;

#[derive(Serialize, Deserialize)]
struct Head {
    document: u64,
    index: u32,
    count: u32,
}

/// Messages of at most `limit` bytes.
pub fn split(document: Vec<u8>, limit: usize) -> Vec<Vec<u8>> {
    if document.len() <= limit {
        return vec![document];
    }
    let chunks = document.chunks(limit.saturating_sub(HEAD_ROOM).max(1));
    let count = chunks.len() as u32;
    let id = rand::random();
    let piece = |(chunk, index): (&[u8], u32)| {
        let head = postcard::to_stdvec(&Head { document: id, index, count }).unwrap_or_default();
        [&[MARK], &head[..], chunk].concat()
    };
    chunks.zip(0..).map(piece).collect()
}

/// Pieces may come in any order, twice, and among those of other documents.
#[derive(Default)]
pub struct Joiner {
    /// The oldest first.
    waiting: IndexMap<u64, BTreeMap<u32, Vec<u8>>>,
    size: usize,
}

fn size_of(piece: &[u8]) -> usize {
    piece.len() + HEAD_ROOM
}

impl Joiner {
    /// A document, once it is whole.
    pub fn take(&mut self, message: Vec<u8>) -> Option<Vec<u8>> {
        let piece = message.strip_prefix(&[MARK]).and_then(|rest| postcard::take_from_bytes::<Head>(rest).ok());
        let Some((head, chunk)) = piece else { return Some(message) };
        while self.size > MOST_WAITING {
            self.remove(*self.waiting.first()?.0);
        }
        let pieces = self.waiting.entry(head.document).or_default();
        self.size += size_of(chunk);
        if let Some(duplicate) = pieces.insert(head.index, chunk.into()) {
            self.size -= size_of(&duplicate);
        }
        (pieces.len() == head.count as usize).then(|| self.remove(head.document))
    }

    fn remove(&mut self, document: u64) -> Vec<u8> {
        let pieces: Vec<Vec<u8>> = self.waiting.shift_remove(&document).unwrap_or_default().into_values().collect();
        self.size -= pieces.iter().map(|piece| size_of(piece)).sum::<usize>();
        pieces.concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand::seq::SliceRandom;

    #[test]
    fn documents_of_any_size_arrive_whole_in_any_order_and_with_a_piece_twice() {
        let documents: Vec<Vec<u8>> =
            [1, 99, 100, 101, 136, 5000].map(|size| (0..size).map(|byte| (byte % 127) as u8).collect()).into();
        let mut messages: Vec<Vec<u8>> = documents.iter().flat_map(|document| split(document.clone(), 100)).collect();
        assert!(messages.iter().all(|message| message.len() <= 100));
        let duplicate = messages[messages.len() - 1].clone();
        messages.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
        let mut joiner = Joiner::default();
        let mut joined: Vec<Vec<u8>> =
            std::iter::once(duplicate).chain(messages).filter_map(|message| joiner.take(message)).collect();
        joined.sort();
        assert_eq!(joined, documents);
    }
}
