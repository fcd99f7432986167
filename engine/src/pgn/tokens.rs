//! The tokens of PGN's import format. Comments and annotations are left out, and so are variations unless they are asked for.

use super::result_text::{leading_result, parse_result};
use crate::game::Outcome;

const QUOTES: [char; 2] = ['"', '“'];
/// Alone or after a move, these only assess it.
const ASSESSMENTS: &str = "!?+-=/#,±∓⩲⩱∞□−";

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    /// A name, and a value with its escapes still in it.
    Tag(&'a str, &'a str),
    /// It opens like a tag, and does not close on its line.
    BrokenTag,
    /// A move's number. True for the `1.` with which a game opens.
    Number(bool),
    Move(&'a str),
    /// None for `*`.
    Result(Option<Outcome>),
    /// What was opened and never closed.
    Unclosed(&'static str),
    /// The brackets round a variation.
    Open,
    Close,
}

pub struct Placed<'a> {
    pub token: Token<'a>,
    pub offset: usize,
    pub line: usize,
}

pub struct Tokens<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    /// How many are open.
    variations: usize,
    keeps_variations: bool,
}

pub fn unescape(value: &str) -> String {
    let parts: Vec<String> = value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
    parts.join("\\").trim().into()
}

/// The name of the tag with which `text` opens, and what follows its opening quote.
fn tag_opening(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let length = inside.find(|symbol: char| !symbol.is_alphanumeric() && !matches!(symbol, '_' | '-'))?;
    let rest = inside[length..].trim_start().strip_prefix(QUOTES)?;
    (length > 0).then_some((&inside[..length], rest))
}

/// A tag's value, and what follows its bracket. People leave quotes in a value unescaped.
fn tag_closing(text: &str) -> Option<(&str, &str)> {
    let mut symbols = text.char_indices().take_while(|&(_, symbol)| symbol != '\n').peekable();
    while let Some((index, symbol)) = symbols.next() {
        if symbol == '\\' {
            symbols.next_if(|&(_, next)| next == '"' || next == '\\');
        } else if (symbol == '"' || symbol == '”')
            && let Some(rest) = text[index + symbol.len_utf8()..].trim_start().strip_prefix(']')
        {
            return Some((&text[..index], rest));
        }
    }
    None
}

/// The length of the comment with which `text` opens, and whether it is closed. One that runs over
/// the next game's tags, and then meets another `{` or the end, was never closed.
fn comment_length(text: &str) -> (usize, bool) {
    let mut first_tag = None;
    for (index, mark) in text.match_indices(['}', '{', '\n']).skip(1) {
        match (mark, first_tag) {
            ("}", _) => return (index + 1, true),
            ("{", Some(tag)) => return (tag, false),
            ("\n", None) => first_tag = tag_opening(text[index + 1..].trim_start_matches(' ')).map(|_| index),
            _ => {}
        }
    }
    (first_tag.unwrap_or(text.len()), false)
}

/// A word ends at a space, at punctuation, or where a result or a number follows a check without a space.
fn word_length(text: &str) -> usize {
    let mut previous = ' ';
    let is_end = |&(index, symbol): &(usize, char)| {
        let follows_check = matches!(std::mem::replace(&mut previous, symbol), '+' | '#') && symbol.is_ascii_digit();
        index > 0
            && (symbol.is_whitespace()
                || matches!(symbol, '{' | '}' | '(' | ')' | ';' | '$' | '[' | '<' | '*')
                || follows_check)
    };
    text.char_indices().find(is_end).map_or(text.len(), |(index, _)| index)
}

impl<'a> Tokens<'a> {
    /// `text` begins on line `line`.
    pub fn new(text: &'a str, line: usize) -> Tokens<'a> {
        Tokens { text, offset: 0, line, variations: 0, keeps_variations: false }
    }

    pub fn with_variations(self) -> Tokens<'a> {
        Tokens { keeps_variations: true, ..self }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        self.line += self.rest()[..length].bytes().filter(|&byte| byte == b'\n').count();
        self.offset += length;
    }

    fn advance_to(&mut self, rest: &str) {
        self.advance(self.rest().len() - rest.len());
    }

    fn opens_line(&self) -> bool {
        self.text[..self.offset].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| last == '\n')
    }

    pub fn skip_line(&mut self) {
        self.advance(self.rest().find('\n').unwrap_or(self.rest().len()));
    }

    fn close_variations(&mut self) -> Option<Token<'a>> {
        (std::mem::take(&mut self.variations) > 0).then_some(Token::Unclosed("variation"))
    }

    fn tag(&mut self, name: &'a str, after_quote: &'a str) -> Token<'a> {
        let Some((value, rest)) = tag_closing(after_quote) else {
            self.advance_to(after_quote);
            self.skip_line();
            return Token::BrokenTag;
        };
        self.advance_to(rest);
        Token::Tag(name, value)
    }

    fn word(&mut self) -> Option<Token<'a>> {
        let rest = self.rest();
        // A result may hold spaces, and so be several words.
        if let Some((outcome, after)) = leading_result(rest) {
            self.advance_to(after.trim_start_matches(['.', ',']));
            return Some(Token::Result(Some(outcome)));
        }
        let word = &rest[..if rest.starts_with('*') { 1 } else { word_length(rest) }];
        let after_digits = word.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        let result = parse_result(word.trim_end_matches(['.', ',']));
        let is_number = after_digits.starts_with(['.', '…']) || (after_digits.is_empty() && !word.starts_with('0'));
        if result.is_none() && is_number {
            let digits = &word[..word.len() - after_digits.len()];
            let after_dots = rest[digits.len()..].trim_start_matches(['.', '…', ' ']);
            let number = &rest[..rest.len() - after_dots.len()];
            self.advance_to(after_dots);
            return Some(Token::Number(number.trim_end() == "1."));
        }
        self.advance(word.len());
        let bare = word.trim_end_matches(|symbol: char| ASSESSMENTS.contains(symbol)).trim_end_matches("e.p.");
        match result {
            Some(result) => Some(Token::Result(result)),
            None if word == "--" => Some(Token::Move(word)),
            // N marks a novelty.
            None => (!bare.is_empty() && bare != "N").then_some(Token::Move(bare)),
        }
    }

    /// Reads one thing, which may be of no interest.
    fn step(&mut self, first: char) -> Option<Token<'a>> {
        let rest = self.rest();
        if let Some((name, after_quote)) = tag_opening(rest) {
            return self.close_variations().or_else(|| Some(self.tag(name, after_quote)));
        }
        match first {
            ';' => self.skip_line(),
            // The standard has only the first, and lists of lines use the second.
            '%' | '#' if self.opens_line() => self.skip_line(),
            '{' => {
                let (length, is_closed) = comment_length(rest);
                self.advance(length);
                return (!is_closed).then_some(Token::Unclosed("comment"));
            }
            // The standard keeps these brackets for later use.
            '<' => {
                let end = rest.find(['>', '\n']).unwrap_or(rest.len());
                let is_closed = rest[end..].starts_with('>');
                self.advance(end + usize::from(is_closed));
                return (!is_closed).then_some(Token::Unclosed("<"));
            }
            '$' => self.advance_to(rest[1..].trim_start_matches(|symbol: char| symbol.is_ascii_digit())),
            '(' => {
                self.variations += 1;
                self.advance(1);
                return self.keeps_variations.then_some(Token::Open);
            }
            ')' if self.variations > 0 => {
                self.variations -= 1;
                self.advance(1);
                return self.keeps_variations.then_some(Token::Close);
            }
            ')' | '}' => self.advance(1),
            _ => {
                let word = self.word();
                if self.variations == 0 || self.keeps_variations {
                    return word;
                }
            }
        }
        None
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Placed<'a>;

    fn next(&mut self) -> Option<Placed<'a>> {
        loop {
            self.advance_to(self.rest().trim_start());
            let Tokens { offset, line, .. } = *self;
            let token = match self.rest().chars().next() {
                Some(first) => self.step(first),
                None => Some(self.close_variations()?),
            };
            if let Some(token) = token {
                return Some(Placed { token, offset, line });
            }
        }
    }
}
