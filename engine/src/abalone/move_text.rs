//! Moves as text: Aba-Pro and Nacre.

use super::shapes::{self, Shape};
use crate::game::{Move, Notation};
use crate::hex::cell::Cell;

/// Two or three cells.
type Spelling = (Cell, Cell, Option<Cell>);

/// The spelling that is written, and another that is read too.
fn spellings(legal: Move, notation: Notation) -> [Spelling; 2] {
    let shape = Shape::of(legal);
    let head = shape.anchor;
    let tail = shape.tail();
    if shape.is_in_line() {
        if notation != Notation::Nacre {
            return [(tail, shape.ahead(tail), None); 2];
        }
        // PlayStrategy writes a push up to where its last marble lands, or to the edge if that falls off.
        let landing = (1..=shape.pushed + 1).rev().find_map(|steps| head.step(shape.direction, steps));
        return [shape.ahead(head), landing.unwrap_or(head)].map(|end| (tail, end, None));
    }
    if notation == Notation::Nacre {
        // The ends are farther apart from the one that the move leads away from.
        let leans_to_tail = shape.along == (shape.direction + 1) % 6;
        let (from, other) = if leans_to_tail { (head, tail) } else { (tail, head) };
        return [(from, shape.ahead(other), None); 2];
    }
    let (low, high) = if head.coordinates() < tail.coordinates() { (head, tail) } else { (tail, head) };
    [(low, high, Some(shape.ahead(low))), (high, low, Some(shape.ahead(high)))]
}

pub fn format(legal: Move, notation: Notation) -> String {
    let (first, second, third) = spellings(legal, notation)[0];
    [Some(first), Some(second), third].into_iter().flatten().map(|cell| cell.to_string()).collect()
}

pub fn first_cell(text: &str) -> Option<Cell> {
    match text.as_bytes() {
        [letter, digit, ..] => Cell::parse(*letter, *digit),
        _ => None,
    }
}

pub fn parse(legal_moves: &[Move], text: &str, notation: Notation) -> Option<Move> {
    let spelling = match *text.as_bytes() {
        [a, b, c, d] => (Cell::parse(a, b)?, Cell::parse(c, d)?, None),
        [a, b, c, d, e, f] => (Cell::parse(a, b)?, Cell::parse(c, d)?, Some(Cell::parse(e, f)?)),
        _ => return None,
    };
    let mut from_first_cell = legal_moves.iter().filter(|&&legal| shapes::needs(legal).own.contains(spelling.0));
    from_first_cell.find(|&&legal| spellings(legal, notation).contains(&spelling)).copied()
}
