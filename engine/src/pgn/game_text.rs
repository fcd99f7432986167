//! A game as any format gives it, before its moves are played.

use super::result_text::{WHITE_FIRST_TAG, has_black_first, parse_result};
use super::tokens::{Token, Tokens};
use crate::game::{AnyGame, History, Notation, Outcome, Position};
use crate::text::excerpt;

/// What files put in a tag whose value they lack.
const UNKNOWN: [&str; 3] = ["", "?", "-"];

#[derive(Default)]
pub struct GameText<'a> {
    pub first_line: usize,
    pub last_line: usize,
    pub tags: Vec<(&'a str, String)>,
    /// Each with its line.
    pub moves: Vec<(usize, &'a str)>,
    /// What follows the moves. Some(None) for `*`.
    pub result: Option<Option<Outcome>>,
    /// Why the moves go no further.
    pub fault: Option<String>,
}

impl<'a> GameText<'a> {
    pub fn at(line: usize) -> Self {
        GameText { first_line: line, last_line: line, ..GameText::default() }
    }

    pub fn tag(&self, name: &str) -> Option<String> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.clone())
    }

    /// Takes the moves of a field. None if it holds more than moves and their numbers.
    pub fn add_moves(&mut self, field: &'a str) -> Option<()> {
        for placed in Tokens::new(field, self.first_line) {
            match placed.token {
                Token::Move(word) => self.moves.push((self.first_line, word)),
                Token::Number(_) => {}
                _ => return None,
            }
        }
        Some(())
    }

    /// How many of the moves can be played from `start`.
    pub fn legal_plies(&self, start: &Position, notation: Notation) -> usize {
        let mut position = start.clone();
        for (ply, (_, word)) in self.moves.iter().enumerate() {
            let Some(next) = position.parse_move(word, notation) else { return ply };
            position = position.play(next);
        }
        self.moves.len()
    }

    /// Turns a result as this text spells it into the game's own, and back.
    fn oriented(&self, game: &dyn AnyGame, outcome: Outcome) -> Outcome {
        let (name, value) = WHITE_FIRST_TAG;
        let is_white_first = self.tag(name).is_some_and(|order| order.eq_ignore_ascii_case(value));
        if is_white_first && has_black_first(game) { outcome.reversed() } else { outcome }
    }

    pub fn outcome(&self, game: &dyn AnyGame) -> Option<Outcome> {
        let spelt = self.result.or_else(|| parse_result(&self.tag("Result")?)).flatten();
        spelt.map(|outcome| self.oriented(game, outcome))
    }

    /// What the game says of its end that cannot be read, or that its moves do not bear out.
    pub fn contradiction(&self, kind: &dyn AnyGame, game: &History) -> Option<String> {
        if let Some(text) = self.tag("Result").filter(|text| !UNKNOWN.contains(&text.as_str())) {
            let says = format!("the Result tag says {}", excerpt(&text));
            let Some(tagged) = parse_result(&text) else {
                return Some(format!("{says}; expected 1-0, 0-1, 1/2-1/2 or *"));
            };
            if self.result.is_some_and(|after_moves| after_moves != tagged) {
                return Some(format!("{says}, but the moves end with another result"));
            }
        }
        let outcome = self.outcome(kind);
        let won = game.position.result().filter(|(forced, _)| forced.winner().is_some());
        if let Some((forced, ending)) = won.filter(|(forced, _)| outcome.is_some_and(|given| given != *forced)) {
            return Some(format!("the result should be {}: {}", self.oriented(kind, forced).text(), ending.meaning()));
        }
        let plies = self.tag("Plies").filter(|plies| plies.parse().is_ok_and(|plies: usize| plies != game.moves.len()));
        plies.map(|plies| format!("the Plies tag says {plies}"))
    }
}
