//! Every geometrically possible move, with what it needs and what it changes.
//!
//! A move's code is (10·direction + kind)·64 + anchor cell. In line, the anchor is the own front
//! marble; sideways, it is the end from which the group runs one or two sixths of a turn past
//! the direction. Stored games depend on these codes.

use super::board::Board;
use super::geometry::{CELLS, IMAGES, mirror_cells, step};
use super::node::Node;
use crate::games::Move;

pub const KINDS: usize = 10;
const CODES: usize = 4096;

/// By kind: own marbles, pushed marbles, and sixths of a turn from the direction to the group.
const GROUPS: [(i32, i32, usize); KINDS] =
    [(1, 0, 3), (2, 0, 3), (3, 0, 3), (2, 1, 3), (3, 1, 3), (3, 2, 3), (2, 0, 1), (2, 0, 2), (3, 0, 1), (3, 0, 2)];

pub const fn code(direction: usize, kind: usize) -> u16 {
    ((direction * KINDS + kind) * 64) as u16
}

/// The cells that must hold own marbles, hold enemy marbles and be empty.
#[derive(Clone, Copy)]
pub struct Needs {
    pub own: u64,
    pub enemy: u64,
    pub empty: u64,
}

/// What no board satisfies.
const IMPOSSIBLE: Needs = Needs { own: u64::MAX, enemy: 0, empty: u64::MAX };

const fn build(code: usize) -> Option<(Needs, Node)> {
    let shape = Shape::of(Move(code as u16));
    if shape.direction >= 6 || shape.anchor >= CELLS {
        return None;
    }
    let (mut own, mut landed, mut enemy, mut shoved) = (0u64, 0u64, 0u64, 0u64);
    let mut index = 0;
    while index < shape.length {
        let Some(cell) = step(shape.anchor, shape.along, index) else { return None };
        let Some(target) = step(cell, shape.direction, 1) else { return None };
        (own, landed) = (own | 1 << cell, landed | 1 << target);
        index += 1;
    }
    let mut ejected = 0;
    index = 1;
    while index <= shape.pushed {
        let Some(cell) = step(shape.anchor, shape.direction, index) else { return None };
        enemy |= 1 << cell;
        match step(cell, shape.direction, 1) {
            Some(target) => shoved |= 1 << target,
            None => ejected = 1 << CELLS,
        }
        index += 1;
    }
    let needs = Needs { own, enemy, empty: (landed | shoved) & !(own | enemy) };
    let (before, after) = (Board { mover: own, waiter: enemy }, Board { mover: landed, waiter: shoved + ejected });
    Some((needs, Node::of(after).minus(&Node::of(before)).swapped()))
}

/// The needs of each code, and what it adds to a node whose sides have been swapped.
static TABLES: ([Needs; CODES], [Node; CODES]) = {
    let mut tables = ([IMPOSSIBLE; CODES], [Node::EMPTY; CODES]);
    let mut code = 0;
    while code < CODES {
        if let Some(entry) = build(code) {
            (tables.0[code], tables.1[code]) = entry;
        }
        code += 1;
    }
    tables
};

#[inline(always)]
pub fn needs(candidate: Move) -> &'static Needs {
    &TABLES.0[usize::from(candidate.0) % CODES]
}

#[inline(always)]
pub fn allows(board: &Board, candidate: Move) -> bool {
    let needs = needs(candidate);
    (needs.own & !board.mover) | (needs.enemy & !board.waiter) | (needs.empty & (board.mover | board.waiter)) == 0
}

pub fn is_code(candidate: Move) -> bool {
    usize::from(candidate.0) < CODES
}

#[inline(always)]
pub fn play(board: &Board, legal: Move) -> Board {
    board.swapped().plus(TABLES.1[usize::from(legal.0) % CODES].board)
}

#[inline(always)]
pub fn child(node: &Node, legal: Move) -> Node {
    node.swapped().plus(&TABLES.1[usize::from(legal.0) % CODES])
}

/// A code taken apart.
pub struct Shape {
    pub anchor: usize,
    pub direction: usize,
    /// The direction in which the group runs from its anchor.
    pub along: usize,
    pub length: i32,
    pub pushed: i32,
}

impl Shape {
    pub const fn of(candidate: Move) -> Shape {
        let group = candidate.0 as usize / 64;
        let (length, pushed, turn) = GROUPS[group % KINDS];
        let direction = group / KINDS;
        Shape { anchor: candidate.0 as usize % 64, direction, along: (direction + turn) % 6, length, pushed }
    }

    pub fn is_in_line(&self) -> bool {
        self.along == (self.direction + 3) % 6
    }

    /// The group's other end.
    pub fn tail(&self) -> usize {
        step(self.anchor, self.along, self.length - 1).expect("a move's marbles are on the board")
    }

    pub fn ahead(&self, cell: usize) -> usize {
        step(cell, self.direction, 1).expect("own marbles stay on the board")
    }
}

pub fn mirror(original: Move, symmetry: usize) -> Move {
    let shape = Shape::of(original);
    let image = |cell: usize| usize::from(IMAGES[symmetry][cell]);
    let target = Some(image(shape.ahead(shape.anchor)));
    let direction = (0..6).find(|&turned| step(image(shape.anchor), turned, 1) == target);
    let direction = direction.expect("a symmetry keeps neighbours");
    let cells = [needs(original).own, needs(original).enemy].map(|cells| mirror_cells(cells, symmetry));
    (0..KINDS)
        .flat_map(|kind| [shape.anchor, shape.tail()].map(|end| Move(code(direction, kind) + image(end) as u16)))
        .find(|&candidate| [needs(candidate).own, needs(candidate).enemy] == cells)
        .expect("a move's image is a move")
}
