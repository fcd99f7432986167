//! A game so far.

use super::{Move, Position, Side};

#[derive(Clone)]
pub struct History {
    pub start: Position,
    pub position: Position,
    pub moves: Vec<Move>,
    /// The key of every position, the present one last.
    pub keys: Vec<u64>,
}

impl History {
    pub fn new(start: Position) -> Self {
        let mut keys = Vec::with_capacity(128);
        keys.push(start.key());
        History { position: start.clone(), start, moves: Vec::with_capacity(128), keys }
    }

    pub fn play(&mut self, legal: Move) {
        self.position = self.position.play(legal);
        self.moves.push(legal);
        self.keys.push(self.position.key());
    }

    /// Plays moves from outside, or names the first illegal one.
    pub fn try_play(&mut self, moves: &[Move]) -> Result<(), String> {
        for &next in moves {
            if !self.position.is_legal(next) {
                return Err(format!("ply {}: illegal move (code {})", self.moves.len() + 1, next.0));
            }
            self.play(next);
        }
        Ok(())
    }

    pub fn turn(&self) -> Side {
        self.position.turn()
    }

    /// How often the present position has stood on the board, this time included.
    pub fn occurrences(&self) -> usize {
        self.keys.iter().rev().step_by(2).filter(|&key| Some(key) == self.keys.last()).count()
    }
}
