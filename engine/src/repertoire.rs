//! The moves that a player takes from an opening book, small enough to travel with it.

use crate::eval::Score;
use crate::game::{AnySearcher, Move, Position, Side};
use crate::search::{Bounds, Choice, Past};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;
use std::hash::Hasher;
use std::sync::Arc;

/// An entry is the top 40 bits of a position's hash, and then its move.
const HASH_BITS: u32 = 40;
const MOVE_BITS: u32 = 16;
const ENTRY_DIGITS: usize = (HASH_BITS + MOVE_BITS) as usize / 4;

/// One move for each of some positions. As text, it is its entries in hexadecimal, in rising order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Repertoire(Arc<[u64]>);

/// Players' files hold these, so the function must never change.
fn hash_of(book_key: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(book_key.as_bytes());
    // The last bytes of the text reach only the low bits, until this spreads them.
    hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - HASH_BITS)
}

/// What a book has for a position. `look_up` gives the moves, each with a value, that it stores under a `book_key`.
/// They come back as they are played in the position itself, or as None if they are not legal there.
pub fn find_in_book<T, E>(
    position: &Position,
    mut look_up: impl FnMut(&str) -> Result<Vec<(Move, T)>, E>,
) -> Result<Vec<(Option<Move>, T)>, E> {
    let game = position.game();
    // Trying each orientation makes a book independent of which one its builder chose.
    for symmetry in 0..game.info().symmetries {
        let rows = look_up(&position.mirror(symmetry).book_key())?;
        if !rows.is_empty() {
            let moves = position.legal_moves();
            let as_played = |stored| moves.iter().copied().find(|&legal| game.mirror_move(legal, symmetry) == stored);
            return Ok(rows.into_iter().map(|(stored, value)| (as_played(stored), value)).collect());
        }
    }
    Ok(Vec::new())
}

impl Repertoire {
    /// Each position is given by its `book_key`, in any one orientation.
    pub fn new(moves: &[(String, Move)]) -> Repertoire {
        let entry = |(key, played): &(String, Move)| hash_of(key) << MOVE_BITS | u64::from(played.0);
        let mut entries: Vec<u64> = moves.iter().map(entry).collect();
        entries.sort_unstable();
        Repertoire(entries.into())
    }

    /// A legal move, in the position's own orientation.
    pub fn move_in(&self, position: &Position) -> Option<Move> {
        let Ok(found) = find_in_book::<(), Infallible>(position, |key| {
            let index = self.0.binary_search_by_key(&hash_of(key), |entry| entry >> MOVE_BITS);
            Ok(index.iter().map(|&index| (Move(self.0[index] as u16), ())).collect())
        });
        found.first()?.0
    }

    /// A search that plays these moves where it has one.
    pub fn guiding(&self, searcher: Box<dyn AnySearcher>) -> Box<dyn AnySearcher> {
        Box::new(Guided { repertoire: self.clone(), searcher })
    }
}

impl From<Repertoire> for String {
    fn from(repertoire: Repertoire) -> String {
        repertoire.0.iter().map(|entry| format!("{entry:0ENTRY_DIGITS$x}")).collect()
    }
}

impl TryFrom<String> for Repertoire {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Repertoire, &'static str> {
        let entry = |start: usize| u64::from_str_radix(text.get(start..start + ENTRY_DIGITS)?, 16).ok();
        let entries: Option<Vec<u64>> = (0..text.len()).step_by(ENTRY_DIGITS).map(entry).collect();
        let entries = entries.filter(|entries| entries.is_sorted());
        entries.map(|entries| Repertoire(entries.into())).ok_or("the book's moves are damaged")
    }
}

struct Guided {
    repertoire: Repertoire,
    searcher: Box<dyn AnySearcher>,
}

impl AnySearcher for Guided {
    fn new_game(&mut self) {
        self.searcher.new_game();
    }

    /// A book's move is searched too, so that it has a score and a line like any other.
    fn choose_among(&mut self, allowed: &[Move], position: &Position, past: Past, bounds: &Bounds) -> Option<Choice> {
        if let Some(known) = self.repertoire.move_in(position)
            && (allowed.is_empty() || allowed.contains(&known))
            // A book knows nothing of the game so far, and could lead it round in a circle.
            && !past.keys.contains(&position.play(known).key())
        {
            return self.searcher.choose_among(&[known], position, past, bounds);
        }
        self.searcher.choose_among(allowed, position, past, bounds)
    }

    fn expected_line(&mut self, position: &Position, choice: &Choice, bounds: &Bounds) -> Vec<Move> {
        self.searcher.expected_line(position, choice, bounds)
    }

    fn appraise(&self, position: &Position, side: Side) -> Score {
        self.searcher.appraise(position, side)
    }
}
