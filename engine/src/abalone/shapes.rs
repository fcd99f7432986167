//! Every geometrically possible move, with what it needs and what it changes.
//!
//! A move's code is (10·direction + kind)·64 + anchor cell. In line, the anchor is the own front
//! marble; sideways, it is the end from which the group runs one or two sixths of a turn past
//! the direction. Stored games depend on these codes.

use super::board::{Board, Words, word};
use super::node::Node;
use crate::game::Move;
use crate::hex::cell::{CELLS, Cell, CellSet};
use crate::hex::geometry::{mirror_cell, mirror_cells};

const CODES: usize = 4096;

/// How many marbles move, and how. The order is part of a move's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    One,
    TwoInLine,
    ThreeInLine,
    TwoPushOne,
    ThreePushOne,
    ThreePushTwo,
    /// Sideways, with the group running one sixth of a turn past the direction.
    TwoLeft,
    /// The same at two sixths.
    TwoRight,
    ThreeLeft,
    ThreeRight,
}

impl MoveKind {
    const ALL: [MoveKind; 10] = {
        use MoveKind::*;
        [One, TwoInLine, ThreeInLine, TwoPushOne, ThreePushOne, ThreePushTwo, TwoLeft, TwoRight, ThreeLeft, ThreeRight]
    };

    /// The code of such a move, less its anchor.
    pub const fn code(self, direction: usize) -> u16 {
        ((direction * MoveKind::ALL.len() + self as usize) * 64) as u16
    }

    pub const fn at(self, direction: usize, anchor: Cell) -> Move {
        Move(self.code(direction) + anchor.index() as u16)
    }

    const fn own_marbles(self) -> i32 {
        match self {
            MoveKind::One => 1,
            MoveKind::TwoInLine | MoveKind::TwoPushOne | MoveKind::TwoLeft | MoveKind::TwoRight => 2,
            _ => 3,
        }
    }

    const fn pushed_marbles(self) -> i32 {
        match self {
            MoveKind::TwoPushOne | MoveKind::ThreePushOne => 1,
            MoveKind::ThreePushTwo => 2,
            _ => 0,
        }
    }

    /// Sixths of a turn from the direction to the way in which the group runs from its anchor.
    const fn turn(self) -> usize {
        match self {
            MoveKind::TwoLeft | MoveKind::ThreeLeft => 1,
            MoveKind::TwoRight | MoveKind::ThreeRight => 2,
            _ => 3,
        }
    }
}

/// The cells that must hold own marbles, hold enemy marbles and be empty.
#[derive(Clone, Copy)]
pub struct Needs {
    pub own: CellSet,
    pub enemy: CellSet,
    pub empty: CellSet,
}

/// What no board satisfies.
const IMPOSSIBLE: Needs = Needs { own: CellSet::ALL, enemy: CellSet::EMPTY, empty: CellSet::ALL };

const fn build(code: usize) -> Option<(Needs, Node)> {
    if code % 64 >= CELLS || code >= MoveKind::One.code(6) as usize {
        return None;
    }
    let shape = Shape::of(Move(code as u16));
    let [mut own, mut landed, mut enemy, mut shoved] = [CellSet::EMPTY; 4];
    let mut index = 0;
    while index < shape.length {
        let Some(cell) = shape.anchor.step(shape.along, index) else { return None };
        let Some(target) = cell.step(shape.direction, 1) else { return None };
        own = own.with(cell);
        landed = landed.with(target);
        index += 1;
    }
    let mut ejected = 0;
    index = 1;
    while index <= shape.pushed {
        let Some(cell) = shape.anchor.step(shape.direction, index) else { return None };
        enemy = enemy.with(cell);
        match cell.step(shape.direction, 1) {
            Some(target) => shoved = shoved.with(target),
            None => ejected = 1,
        }
        index += 1;
    }
    let needs = Needs { own, enemy, empty: landed.union(shoved).without(own.union(enemy)) };
    let before = Board::new(word(own, 0), word(enemy, 0));
    let after = Board::new(word(landed, 0), word(shoved, ejected));
    Some((needs, Node::of(after).minus(&Node::of(before)).swapped()))
}

/// The needs of each code, and what it adds to a node whose sides have been swapped.
type Tables = ([Needs; CODES], [Node; CODES]);

#[cfg(not(target_family = "wasm"))]
static TABLES: Tables = tables();
/// A browser works them out faster than it downloads them.
#[cfg(target_family = "wasm")]
static TABLES: std::sync::LazyLock<Box<Tables>> = std::sync::LazyLock::new(|| Box::new(tables()));

const fn tables() -> Tables {
    let mut tables = ([IMPOSSIBLE; CODES], [Node::EMPTY; CODES]);
    let mut code = 0;
    while code < CODES {
        if let Some(entry) = build(code) {
            (tables.0[code], tables.1[code]) = entry;
        }
        code += 1;
    }
    tables
}

#[inline(always)]
pub fn needs(candidate: Move) -> &'static Needs {
    &TABLES.0[usize::from(candidate.0) % CODES]
}

#[inline(always)]
pub fn allows(board: &Board, candidate: Move) -> bool {
    let needs = needs(candidate);
    let Words { mover, waiter } = board.0;
    (needs.own.bits() & !mover) | (needs.enemy.bits() & !waiter) | (needs.empty.bits() & (mover | waiter)) == 0
}

#[inline(always)]
pub fn is_push(legal: Move) -> bool {
    /// A bit for each direction and kind that pushes.
    const PUSHES: u64 = {
        let mut groups = 0;
        let mut group = 0;
        while group < 6 * MoveKind::ALL.len() {
            groups |= ((MoveKind::ALL[group % MoveKind::ALL.len()].pushed_marbles() > 0) as u64) << group;
            group += 1;
        }
        groups
    };
    PUSHES >> (legal.0 / 64 % 64) & 1 != 0
}

pub fn is_code(candidate: Move) -> bool {
    usize::from(candidate.0) < CODES
}

#[inline(always)]
pub fn play(board: &Board, legal: Move) -> Board {
    Board(board.0.swapped().plus(TABLES.1[usize::from(legal.0) % CODES].board.0))
}

#[inline(always)]
pub fn child(node: &Node, legal: Move) -> Node {
    node.swapped().plus(&TABLES.1[usize::from(legal.0) % CODES])
}

/// A code taken apart.
pub struct Shape {
    pub anchor: Cell,
    pub direction: usize,
    /// The direction in which the group runs from its anchor.
    pub along: usize,
    pub length: i32,
    pub pushed: i32,
}

impl Shape {
    pub const fn of(candidate: Move) -> Shape {
        let group = candidate.0 as usize / 64;
        let kind = MoveKind::ALL[group % MoveKind::ALL.len()];
        let direction = group / MoveKind::ALL.len();
        Shape {
            anchor: Cell::from_index(candidate.0 as usize % 64),
            direction,
            along: (direction + kind.turn()) % 6,
            length: kind.own_marbles(),
            pushed: kind.pushed_marbles(),
        }
    }

    pub fn is_in_line(&self) -> bool {
        self.along == (self.direction + 3) % 6
    }

    /// The group's other end.
    pub fn tail(&self) -> Cell {
        self.anchor.step(self.along, self.length - 1).expect("a move's marbles are on the board")
    }

    pub fn ahead(&self, cell: Cell) -> Cell {
        cell.step(self.direction, 1).expect("own marbles stay on the board")
    }
}

pub fn mirror(original: Move, symmetry: usize) -> Move {
    let shape = Shape::of(original);
    let image = |cell: Cell| mirror_cell(cell, symmetry);
    let target = Some(image(shape.ahead(shape.anchor)));
    let direction = (0..6).find(|&turned| image(shape.anchor).step(turned, 1) == target);
    let direction = direction.expect("a symmetry keeps neighbours");
    let cells = [needs(original).own, needs(original).enemy].map(|cells| mirror_cells(cells, symmetry));
    MoveKind::ALL
        .into_iter()
        .flat_map(|kind| [shape.anchor, shape.tail()].map(|end| kind.at(direction, image(end))))
        .find(|&candidate| [needs(candidate).own, needs(candidate).enemy] == cells)
        .expect("a move's image is a move")
}
