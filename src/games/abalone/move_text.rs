//! Moves as text: Aba-Pro and Nacre.

use super::geometry::{COORDINATES, cell_name, parse_cell};
use super::shapes::{self, Shape};
use crate::games::{Move, Notation};

/// Two or three cells.
type Spelling = (usize, usize, Option<usize>);

/// The spelling that is written, and another that is read too.
fn spellings(legal: Move, notation: Notation) -> [Spelling; 2] {
    let shape = Shape::of(legal);
    let (head, tail) = (shape.anchor, shape.tail());
    if shape.is_in_line() {
        let leader = if notation == Notation::Nacre { head } else { tail };
        return [(tail, shape.ahead(leader), None); 2];
    }
    if notation == Notation::Nacre {
        // The ends are farther apart from the one that the move leads away from.
        let leans_to_tail = shape.along == (shape.direction + 1) % 6;
        let (from, other) = if leans_to_tail { (head, tail) } else { (tail, head) };
        return [(from, shape.ahead(other), None); 2];
    }
    let (low, high) = if COORDINATES[head] < COORDINATES[tail] { (head, tail) } else { (tail, head) };
    [(low, high, Some(shape.ahead(low))), (high, low, Some(shape.ahead(high)))]
}

pub fn format(legal: Move, notation: Notation) -> String {
    let (first, second, third) = spellings(legal, notation)[0];
    [Some(first), Some(second), third].into_iter().flatten().map(cell_name).collect()
}

pub fn first_cell(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [letter, digit, ..] => parse_cell(*letter, *digit),
        _ => None,
    }
}

pub fn parse(legal_moves: &[Move], text: &str, notation: Notation) -> Option<Move> {
    let spelling = match *text.as_bytes() {
        [a, b, c, d] => (parse_cell(a, b)?, parse_cell(c, d)?, None),
        [a, b, c, d, e, f] => (parse_cell(a, b)?, parse_cell(c, d)?, Some(parse_cell(e, f)?)),
        _ => return None,
    };
    let mut from_first_cell = legal_moves.iter().filter(|&&legal| shapes::needs(legal).own & 1 << spelling.0 != 0);
    from_first_cell.find(|&&legal| spellings(legal, notation).contains(&spelling)).copied()
}
