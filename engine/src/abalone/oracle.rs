//! Abalone on a map of cells, slow and obvious, to test the bitboards against.

use super::board::{Board, word};
use crate::hex::cell::{Cell, CellSet, DIRECTIONS};
use std::collections::BTreeSet;

/// A row and a diagonal, perhaps off the board.
pub type Coordinates = (i32, i32);

#[derive(Clone)]
pub struct Oracle {
    pub own: BTreeSet<Coordinates>,
    pub enemy: BTreeSet<Coordinates>,
    pub suffered: u32,
    pub made: u32,
}

pub struct Shift {
    pub group: Vec<Coordinates>,
    pub pushed: Vec<Coordinates>,
    pub step: Coordinates,
    pub in_line: bool,
}

pub fn distance(a: Coordinates, b: Coordinates) -> i32 {
    let rows = a.0 - b.0;
    let diagonals = a.1 - b.1;
    rows.abs().max(diagonals.abs()).max((rows - diagonals).abs())
}

pub fn ring(cell: Coordinates) -> i32 {
    distance(cell, (4, 4))
}

pub fn along(cell: Coordinates, step: Coordinates, count: i32) -> Coordinates {
    (cell.0 + count * step.0, cell.1 + count * step.1)
}

impl Oracle {
    pub fn of(board: &Board) -> Oracle {
        let cells = |side: CellSet| side.cells().map(Cell::coordinates).collect();
        Oracle { own: cells(board.own()), enemy: cells(board.enemy()), suffered: board.lost(), made: board.made() }
    }

    pub fn swapped(&self) -> Oracle {
        Oracle { own: self.enemy.clone(), enemy: self.own.clone(), suffered: self.made, made: self.suffered }
    }

    pub fn is_empty(&self, cell: Coordinates) -> bool {
        ring(cell) <= 4 && !self.own.contains(&cell) && !self.enemy.contains(&cell)
    }

    pub fn shifts(&self) -> Vec<Shift> {
        let mut shifts = Vec::new();
        for (&first, axis, length, step) in self.own.iter().flat_map(|first| {
            (0..6).flat_map(move |axis| {
                (1..=3).flat_map(move |length| DIRECTIONS.map(|step| (first, axis, length, step)))
            })
        }) {
            let group: Vec<Coordinates> = (0..length).map(|index| along(first, DIRECTIONS[axis], index)).collect();
            if !group.iter().all(|cell| self.own.contains(cell)) {
                continue;
            }
            if DIRECTIONS[axis] == step {
                let ahead = (length..).map(|index| along(first, step, index));
                let pushed: Vec<Coordinates> = ahead.take_while(|cell| self.enemy.contains(cell)).collect();
                let beyond = along(first, step, length + pushed.len() as i32);
                if pushed.len() < group.len() && (self.is_empty(beyond) || (ring(beyond) > 4 && !pushed.is_empty())) {
                    shifts.push(Shift { group, pushed, step, in_line: true });
                }
            } else if axis < 3 && length > 1 && group.iter().all(|&cell| self.is_empty(along(cell, step, 1))) {
                shifts.push(Shift { group, pushed: vec![], step, in_line: false });
            }
        }
        shifts
    }

    pub fn children(&self) -> Vec<Board> {
        let child = |shift: &Shift| {
            let moved = |cells: &BTreeSet<Coordinates>, movers: &[Coordinates]| {
                let landed = cells.iter().map(|&cell| along(cell, shift.step, i32::from(movers.contains(&cell))));
                landed.filter_map(|(row, diagonal)| Cell::at(row, diagonal)).collect::<CellSet>()
            };
            let enemy = moved(&self.enemy, &shift.pushed);
            let ejected = self.enemy.len() as u32 - enemy.count();
            Board::new(word(enemy, self.made + ejected), word(moved(&self.own, &shift.group), self.suffered))
        };
        self.shifts().iter().map(child).collect()
    }
}
