//! Finds the games in APGN or PGN, and takes each apart.

use super::game_text::GameText;
use super::heading::read_heading;
use super::tokens::{Placed, Token, Tokens, unescape};
use crate::text::excerpt;
use std::ops::Range;

const MAX_TAGS: usize = 200;
const LONGEST_MOVE: usize = 10;

/// Where a game stands in its file.
#[derive(Clone)]
pub struct Span {
    pub bytes: Range<usize>,
    pub line: usize,
    /// It opens with `1.` after a game of one ply, so it may be the reply in that game.
    pub may_be_reply: bool,
}

enum State<'a> {
    BetweenGames,
    /// With the name of the game's first tag. If that comes again, another game has begun.
    InTags(&'a str),
    /// A game with neither tags nor a first number takes one line.
    InMoves {
        is_bare: bool,
    },
    /// With the result's line.
    AfterResult(usize),
}

/// Whether a line outside any game is the moves of one without tags.
fn opens_with_a_move(text: &str) -> bool {
    let word = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || ". ".contains(symbol));
    let word = word.split(|symbol: char| symbol.is_whitespace() || "{($".contains(symbol)).next().unwrap_or_default();
    let is_square = |pair: &[u8]| matches!(pair, [b'a'..=b'i', b'1'..=b'9']);
    let is_move = word.len() <= LONGEST_MOVE && !word.contains(['_', '/']) && word.as_bytes().windows(2).any(is_square);
    let is_in_capitals = [4, 6].contains(&word.len()) && word.to_ascii_lowercase().as_bytes().chunks(2).all(is_square);
    is_move || is_in_capitals || text.starts_with("1. ")
}

/// The games, and the lines between them that belong to none.
pub fn find_games(text: &str) -> (Vec<Span>, Vec<u64>) {
    let mut games: Vec<Span> = Vec::new();
    let mut titles = Vec::new();
    let mut state = State::BetweenGames;
    let mut tokens = Tokens::new(text, 1);
    let mut last_line = 0;
    let mut plies = 0;
    while let Some(Placed { token, offset, line }) = tokens.next() {
        let opens_line = std::mem::replace(&mut last_line, line) != line;
        let is_outside = match state {
            State::BetweenGames => true,
            State::AfterResult(result_line) => line > result_line || token == Token::Number(true),
            _ => false,
        };
        let is_new_game = match (&token, &state) {
            (Token::Tag(name, _), State::InTags(first)) => name == first,
            (Token::BrokenTag, State::InTags(_)) => false,
            (Token::Tag(..) | Token::BrokenTag, _) => true,
            (Token::Number(true), State::InMoves { .. }) => opens_line,
            (Token::Move(_), State::InMoves { is_bare: true }) => opens_line,
            _ => is_outside && opens_with_a_move(&text[offset..]),
        };
        if (is_new_game || is_outside)
            && let Some(last) = games.last_mut()
        {
            last.bytes.end = last.bytes.end.min(offset);
        }
        if is_new_game {
            let may_be_reply = plies == 1 && token == Token::Number(true) && matches!(state, State::InMoves { .. });
            games.push(Span { bytes: offset..text.len(), line, may_be_reply });
            plies = 0;
        }
        plies += usize::from(matches!(token, Token::Move(_)));
        state = match (token, state) {
            (Token::Tag(name, _), _) if is_new_game => State::InTags(name),
            (Token::BrokenTag, _) if is_new_game => State::InTags(""),
            (first, _) if is_new_game => State::InMoves { is_bare: matches!(first, Token::Move(_)) },
            _ if is_outside => {
                titles.push(line as u64);
                tokens.skip_line();
                State::BetweenGames
            }
            (Token::Result(_), _) => State::AfterResult(line),
            (Token::Number(_) | Token::Move(_) | Token::Unclosed(_), State::InTags(_)) => {
                State::InMoves { is_bare: false }
            }
            (_, same) => same,
        };
    }
    (games, titles)
}

/// The first fault ends the moves.
pub fn game_text<'a>(file: &'a str, span: &Span) -> Result<GameText<'a>, (usize, String)> {
    let mut game = GameText::at(span.line);
    for Placed { token, line, .. } in Tokens::new(&file[span.bytes.clone()], span.line) {
        let fault = match token {
            Token::Tag(name, value) if game.tags.len() < MAX_TAGS => {
                game.tags.push((name, unescape(value)));
                continue;
            }
            Token::Tag(..) | Token::BrokenTag => {
                return Err((line, format!("tags: expected at most {MAX_TAGS} lines of [Name \"value\"]")));
            }
            Token::Number(_) | Token::Open | Token::Close => continue,
            Token::Unclosed(what) => Some(format!("a {what} is not closed")),
            Token::Move(word) if game.result.is_some() => {
                Some(format!("\"{}\" stands after the result", excerpt(word)))
            }
            Token::Result(result) if game.result.is_some_and(|first| first != result) => {
                Some("there are two results".into())
            }
            Token::Result(result) => {
                game.result = Some(result);
                None
            }
            Token::Move(word) => {
                game.moves.push((line, word));
                None
            }
        };
        game.last_line = line;
        game.fault = fault;
        if game.fault.is_some() {
            break;
        }
    }
    if game.tags.is_empty() {
        read_heading(&file[..span.bytes.start], &mut game);
    }
    Ok(game)
}
