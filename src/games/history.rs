//! A game so far.

use super::{Game, Move, Side};

pub struct History<G: Game> {
    pub start: G::Position,
    pub position: G::Position,
    pub moves: Vec<Move>,
    /// The key of every position, the present one last.
    pub keys: Vec<u64>,
}

impl<G: Game> Clone for History<G> {
    fn clone(&self) -> Self {
        let History { start, position, moves, keys } = self;
        History { start: start.clone(), position: position.clone(), moves: moves.clone(), keys: keys.clone() }
    }
}

impl<G: Game> History<G> {
    pub fn new(start: G::Position) -> Self {
        let mut keys = Vec::with_capacity(128);
        keys.push(G::key(&start));
        History { position: start.clone(), start, moves: Vec::with_capacity(128), keys }
    }

    pub fn play(&mut self, legal: Move) {
        self.position = G::play(&self.position, legal);
        self.moves.push(legal);
        self.keys.push(G::key(&self.position));
    }

    /// Plays moves from outside, or names the first illegal one.
    pub fn try_play(&mut self, moves: &[Move]) -> Result<(), String> {
        for &next in moves {
            if !G::is_legal(&self.position, next) {
                return Err(format!("ply {}: illegal move (code {})", self.moves.len() + 1, next.0));
            }
            self.play(next);
        }
        Ok(())
    }

    pub fn turn(&self) -> Side {
        G::turn(&self.position)
    }

    /// How often the present position has stood on the board, this time included.
    pub fn occurrences(&self) -> usize {
        self.keys.iter().rev().step_by(2).filter(|&key| Some(key) == self.keys.last()).count()
    }
}
