//! What the search needs from the rules of a game that has built-in players.

use super::{Game, Move};

/// Room for the moves of any position, and for the `SLACK`.
pub const BATCH: usize = 288;

/// How far vector code may read and write past the last node that it scores.
pub const SLACK: usize = 8;

#[derive(Clone)]
pub struct MoveList {
    pub(super) slots: [Move; BATCH],
    pub(super) len: usize,
}

impl Default for MoveList {
    fn default() -> MoveList {
        MoveList { slots: [Move(0); BATCH], len: 0 }
    }
}

impl MoveList {
    pub(super) fn push(&mut self, next: Move) {
        self.slots[self.len] = next;
        self.len += 1;
    }

    pub fn remove(&mut self, index: usize) -> Move {
        self.slots[index..self.len].rotate_left(1);
        self.len -= 1;
        self.slots[self.len]
    }
}

impl std::ops::Deref for MoveList {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.slots[..self.len]
    }
}

pub trait Searchable: Game {
    /// A position as the search keeps it.
    type Node: Copy + Default + PartialEq + Send + Sync;

    fn node(position: &Self::Position) -> Self::Node;
    /// Equal to `Game::key` of the node's position.
    fn hash(node: &Self::Node) -> u64;
    fn is_lost(node: &Self::Node) -> bool;
    /// Replaces `list` by the moves of a node that is not lost, in an order that never varies.
    fn moves(node: &Self::Node, list: &mut MoveList);
    /// The same for the moves that are searched past the horizon.
    fn captures(node: &Self::Node, list: &mut MoveList);
    /// Whether a move that is legal somewhere is legal in a node that is not lost.
    fn allows(node: &Self::Node, candidate: Move) -> bool;
    fn child(node: &Self::Node, legal: Move) -> Self::Node;
    fn pass(node: &Self::Node) -> Self::Node;
}
