//! Tablut's terms on a grid of letters, slow and obvious, to test the bitboards against.

use crate::game::Game;
use crate::tablut::Tablut;
use crate::tablut::position::{Position, decode};
use std::collections::BTreeSet;

type Cell = (i32, i32);

const CAMPS: [&str; 16] =
    ["d1", "e1", "f1", "e2", "a4", "a5", "a6", "b5", "i4", "i5", "i6", "h5", "d9", "e9", "f9", "e8"];
const ZONE: [&str; 7] = ["b1", "c1", "a2", "b2", "c2", "a3", "b3"];
const CROSS: [&str; 4] = ["c5", "d5", "e3", "e4"];
const CASTLE: Cell = (4, 4);

fn cell(name: &str) -> Cell {
    (i32::from(name.as_bytes()[1] - b'1'), i32::from(name.as_bytes()[0] - b'a'))
}

fn holding(position: &Position, letter: char) -> BTreeSet<Cell> {
    Tablut::pieces(position)
        .chars()
        .zip(0..)
        .filter(|found| found.0 == letter)
        .map(|(_, index)| (index / 9, index % 9))
        .collect()
}

fn touches(a: Cell, b: Cell) -> bool {
    (a.0 - b.0).abs() + (a.1 - b.1).abs() == 1
}

pub fn terms(position: &Position) -> [i64; 14] {
    let black = holding(position, 'b');
    let white = holding(position, 'w');
    let king = *holding(position, 'k').first().unwrap();
    let camps: BTreeSet<Cell> = CAMPS.into_iter().map(cell).collect();
    let children = |black_moves: bool| {
        let position = Position { black_moves, ..*position };
        Tablut::legal_moves(&position).into_iter().map(move |legal| (decode(legal), position.play(legal)))
    };
    let takeable = |by_black: bool, victims: &BTreeSet<Cell>, letter: char| {
        let taken = children(by_black).flat_map(|(_, child)| victims - &holding(&child, letter));
        taken.collect::<BTreeSet<Cell>>().len() as i64
    };
    let region = |names: &[&str], all: bool| {
        let mut cells = BTreeSet::new();
        for (low_rows, low_columns) in [(true, true), (true, false), (false, true), (false, false)] {
            let flip = |low: bool, line: i32| if low { line } else { 8 - line };
            if all || (flip(low_rows, king.0) <= 4 && flip(low_columns, king.1) <= 4) {
                cells.extend(names.iter().map(|name| (flip(low_rows, cell(name).0), flip(low_columns, cell(name).1))));
            }
        }
        cells
    };
    let near_obstacles = |pawns: &BTreeSet<Cell>| {
        let obstacles = |pawn: Cell| camps.iter().chain([&CASTLE]).filter(|&&obstacle| touches(pawn, obstacle)).count();
        pawns.difference(&camps).map(|&pawn| obstacles(pawn)).sum::<usize>() as i64
    };
    let black_where = |test: &dyn Fn(Cell) -> bool| black.iter().filter(|&&pawn| test(pawn)).count() as i64;
    let around = black_where(&|pawn| touches(pawn, king));
    let blocking = if king == CASTLE { 0 } else { (&black & &region(&ZONE, false)).len() as i64 };
    let in_row = [cell("e3"), cell("e7")].contains(&king);
    let in_column = [cell("c5"), cell("g5")].contains(&king);
    [
        16 - black.len() as i64,
        white.len() as i64 - 8,
        children(false).filter(|(_, child)| child.king_escaped()).count() as i64,
        -(children(true).filter(|(_, child)| child.king_captured).count() as i64),
        takeable(false, &black, 'b') - takeable(true, &white, 'w'),
        near_obstacles(&black) - near_obstacles(&white),
        -blocking,
        if blocking == 0 { 0 } else { -i64::from((king.0 - 4).abs().max((king.1 - 4).abs())) },
        -black_where(&|pawn| (in_row && pawn.0 == king.0) || (in_column && pawn.1 == king.1)),
        if king != CASTLE {
            0
        } else if around >= 2 {
            -2 * around
        } else {
            -around
        },
        -((&black & &region(&ZONE, true)).len() as i64),
        if king == CASTLE { 0 } else { -around },
        if king == CASTLE { 0 } else { (&white & &region(&CROSS, false)).len() as i64 },
        i64::from(in_row || in_column),
    ]
}
