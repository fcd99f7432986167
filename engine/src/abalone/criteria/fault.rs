//! A mistake in a criteria file, and its place.

use crate::text::one_line;

/// A long line is shown this many characters to each side of the place.
const CONTEXT: usize = 60;

#[derive(Debug)]
pub struct Fault {
    /// In bytes from the start of the text.
    at: usize,
    message: String,
}

impl Fault {
    pub(super) fn new(at: usize, message: impl Into<String>) -> Fault {
        Fault { at, message: message.into() }
    }

    /// Three lines: the place and the cause, the line of `text`, and a mark under the place.
    pub fn describe(&self, text: &str) -> String {
        let (before, after) = text.split_at(self.at);
        let line = before.matches('\n').count() + 1;
        let left: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
        let column = left.len() + 1;
        let left = &left[left.len().saturating_sub(CONTEXT)..];
        let right = after.chars().take_while(|&symbol| symbol != '\n').take(CONTEXT);
        let shown = one_line(&left.iter().copied().chain(right).collect::<String>());
        let indent = " ".repeat(left.len());
        format!("line {line}, column {column}: {}\n  {shown}\n  {indent}^", one_line(&self.message))
    }
}
