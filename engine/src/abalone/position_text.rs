//! Positions as text: KAA's posRef and APGN's rows.

use super::board::{LOSING_COUNT, MAX_MARBLES, Position, lost, word};
use crate::game::Side;
use crate::hex::cell::{Cell, CellSet};

/// A posRef does not name colours, so its first half is Black's.
pub fn parse(text: &str) -> Result<Position, String> {
    let text = text.trim().to_ascii_lowercase();
    let position = match text.split_once('_') {
        Some((mover, waiter)) => Position::from_words([parse_half(mover)?, parse_half(waiter)?], Side::First),
        None => parse_rows(&text)?,
    };
    let [black, white] = position.words();
    if let Some(cell) = CellSet::from_word(black & white).cells().next() {
        return Err(format!("both sides stand on {cell}"));
    }
    for side in [black, white] {
        let marbles = CellSet::from_word(side).count();
        if !(1..=MAX_MARBLES).contains(&marbles) {
            return Err(format!("a side has {marbles} marbles; expected 1 to {MAX_MARBLES}"));
        }
    }
    if lost(black) == LOSING_COUNT && lost(white) == LOSING_COUNT {
        return Err("both sides have lost six marbles".into());
    }
    Ok(position)
}

fn parse_losses(text: &str) -> Result<u32, String> {
    let count = text.parse().ok().filter(|&count| count <= LOSING_COUNT);
    count.ok_or_else(|| format!("expected 0 to {LOSING_COUNT} lost marbles, found \"{text}\""))
}

fn parse_half(half: &str) -> Result<u64, String> {
    let half = half.trim();
    let (losses, cells) = half.split_at(half.find(|c: char| !c.is_ascii_digit()).unwrap_or(half.len()));
    let mut marbles = CellSet::EMPTY;
    let mut row = b'?';
    for symbol in cells.chars() {
        match symbol {
            'a'..='i' => row = symbol as u8,
            '0'..='9' => {
                let cell = Cell::parse(row, symbol as u8);
                let cell = cell.ok_or_else(|| format!("{}{symbol} is not a cell", char::from(row)))?;
                if marbles.contains(cell) {
                    return Err(format!("{cell} is named twice"));
                }
                marbles = marbles.with(cell);
            }
            _ => return Err(format!("expected a row from a to i or a digit, found \"{symbol}\"")),
        }
    }
    Ok(word(marbles, parse_losses(losses)?))
}

fn parse_rows(text: &str) -> Result<Position, String> {
    let (board, turn) = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [board, "b"] => (board, Side::First),
        [board, "w"] => (board, Side::Second),
        _ => return Err("expected a posRef (two halves joined by _), or nine rows joined by / and then b or w".into()),
    };
    let (rows, losses) = board.split_once('-').unwrap_or((board, "0b0w"));
    let losses = losses.strip_suffix('w').and_then(|losses| losses.split_once('b'));
    let (black_lost, white_lost) = losses.ok_or("expected lost marbles in the form -5b4w")?;
    let rows: Vec<&str> = rows.split('/').collect();
    if rows.len() != 9 {
        return Err(format!("expected nine rows, found {}", rows.len()));
    }
    let losses = [parse_losses(black_lost)?, parse_losses(white_lost)?];
    let mut marbles = [CellSet::EMPTY; 2];
    for (row, text) in (0..9).rev().zip(rows) {
        let cells: Vec<Cell> = Cell::in_row(row).collect();
        let misfit = || format!("expected {} cells of b, w or digits in the row \"{text}\"", cells.len());
        let mut filled = 0;
        for symbol in text.chars() {
            filled += match symbol {
                'b' | 'w' => {
                    let side = &mut marbles[usize::from(symbol == 'w')];
                    *side = side.with(*cells.get(filled).ok_or_else(misfit)?);
                    1
                }
                _ => symbol.to_digit(10).ok_or_else(misfit)? as usize,
            };
        }
        if filled != cells.len() {
            return Err(misfit());
        }
    }
    Ok(Position::from_words([0, 1].map(|side| word(marbles[side], losses[side])), turn))
}

pub fn pos_ref(position: &Position) -> String {
    let mut text = String::with_capacity(48);
    for side in [position.board, position.board.swapped()] {
        if !text.is_empty() {
            text.push('_');
        }
        text.push(char::from(b'0' + side.lost() as u8));
        for row in 0..9 {
            for (index, cell) in Cell::in_row(row).filter(|&cell| side.own().contains(cell)).enumerate() {
                if index == 0 {
                    text.push(char::from(b'a' + row as u8));
                }
                text.push(char::from(b'1' + cell.coordinates().1 as u8));
            }
        }
    }
    text
}

pub fn letter(position: &Position, cell: Cell) -> char {
    match position.words().map(|side| CellSet::from_word(side).contains(cell)) {
        [true, _] => 'b',
        [_, true] => 'w',
        _ => '.',
    }
}

/// A run of empty cells is written as its length.
fn row_text(position: &Position, row: i32) -> String {
    let mut text = Vec::new();
    for cell in Cell::in_row(row) {
        match (letter(position, cell), text.last_mut()) {
            ('.', Some(run @ b'1'..=b'8')) => *run += 1,
            ('.', _) => text.push(b'1'),
            (marble, _) => text.push(marble as u8),
        }
    }
    text.into_iter().map(char::from).collect()
}

pub fn rows(position: &Position) -> String {
    let rows: Vec<String> = (0..9).rev().map(|row| row_text(position, row)).collect();
    let losses = match position.words().map(lost) {
        [0, 0] => String::new(),
        [black, white] => format!("-{black}b{white}w"),
    };
    format!("{}{losses} {}", rows.join("/"), ["b", "w"][position.turn as usize])
}
