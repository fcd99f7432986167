//! A game so far.

use super::{Ending, Move, Notation, Outcome, Position, Side};
use crate::search::Past;
use crate::text::excerpt;

/// Where the rules are silent, a full game is drawn by this occurrence of a position.
pub const FULL_GAME_REPETITION: usize = 3;

#[derive(Clone)]
pub struct History {
    pub start: Position,
    pub position: Position,
    pub moves: Vec<Move>,
    /// The key of every position, the present one last.
    pub keys: Vec<u64>,
    /// Which occurrence of a position the referee calls a draw, if any.
    pub drawn_at: Option<usize>,
}

impl History {
    pub fn new(start: Position) -> Self {
        let mut keys = Vec::with_capacity(128);
        keys.push(start.key());
        let drawn_at = Some(start.game().info().drawing_repetition.unwrap_or(FULL_GAME_REPETITION));
        History { position: start.clone(), start, moves: Vec::with_capacity(128), keys, drawn_at }
    }

    pub fn past(&self) -> Past<'_> {
        Past { keys: &self.keys, drawn_at: self.drawn_at }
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

    /// Plays moves as engines write them, or names the first illegal one.
    pub fn play_words<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
        for word in words {
            let illegal = || format!("illegal move {} at ply {}", excerpt(word), self.moves.len() + 1);
            self.play(self.position.parse_move(word, Notation::Protocol).ok_or_else(illegal)?);
        }
        Ok(())
    }

    /// By the game's own rules, including any on repetition.
    pub fn result(&self) -> Option<(Outcome, Ending)> {
        let is_drawn = self.position.game().info().drawing_repetition.is_some_and(|limit| self.occurrences() >= limit);
        self.position.result().or(is_drawn.then_some((Outcome::Draw, Ending::Repetition)))
    }

    /// None once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.result().is_some() { Vec::new() } else { self.position.legal_moves() }
    }

    pub fn turn(&self) -> Side {
        self.position.turn()
    }

    /// How often the present position has stood on the board, this time included.
    pub fn occurrences(&self) -> usize {
        let Some((present, earlier)) = self.keys.split_last() else { return 0 };
        1 + earlier.rchunks_exact(2).filter(|plies| plies[0] == *present).count()
    }
}
