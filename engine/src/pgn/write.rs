//! Lays a game out as text.

use crate::game::{Move, Notation, Position, Side};
use crate::text::one_line;

const WIDTH: usize = 79;

pub struct Writer {
    text: String,
    line_start: usize,
    position: Position,
    notation: Notation,
    number: u32,
    /// The second side's move needs its number only where no move comes straight before it.
    follows_move: bool,
}

impl Writer {
    /// Tags without a value are left out.
    pub fn new(
        tags: impl IntoIterator<Item = (impl AsRef<str>, String)>,
        start: Position,
        notation: Notation,
    ) -> Writer {
        let mut text = String::with_capacity(1024);
        for (name, value) in tags.into_iter().filter(|(_, value)| !value.is_empty()) {
            let value = one_line(&value).replace('\\', "\\\\").replace('"', "\\\"");
            text += &format!("[{} \"{value}\"]\n", name.as_ref());
        }
        text.push('\n');
        Writer {
            line_start: text.len(),
            text,
            number: start.move_number(),
            position: start,
            notation,
            follows_move: false,
        }
    }

    /// Adds text that stays on one line.
    pub fn add(&mut self, word: &str) {
        // A line that opened with one of these would be read as a tag or a remark.
        if self.text.len() - self.line_start + word.len() >= WIDTH && !word.starts_with(['[', '%', ';']) {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if self.text.len() > self.line_start {
            self.text.push(' ');
        }
        self.text += word;
        self.follows_move = false;
    }

    /// Returns the side that has moved.
    pub fn play(&mut self, legal: Move) -> Side {
        let side = self.position.turn();
        let spelt = self.position.format_move(legal, self.notation);
        match side {
            Side::First => self.add(&format!("{}. {spelt}", self.number)),
            Side::Second if !self.follows_move => self.add(&format!("{}... {spelt}", self.number)),
            Side::Second => self.add(&spelt),
        }
        self.follows_move = true;
        self.number += side as u32;
        self.position = self.position.play(legal);
        side
    }

    pub fn finish(mut self, result: &str) -> String {
        self.add(result);
        self.text + "\n\n"
    }
}
