//! Abalone on a map of cells, slow and obvious, to test the bitboards against.

use super::board::{Board, lost, word};
use super::geometry::{BOARD, COORDINATES, DIRECTIONS, cell_at, cells_of};
use std::collections::BTreeSet;

type Cell = (i32, i32);

#[derive(Clone)]
pub struct Oracle {
    own: BTreeSet<Cell>,
    enemy: BTreeSet<Cell>,
    suffered: u32,
    made: u32,
}

struct Shift {
    group: Vec<Cell>,
    pushed: Vec<Cell>,
    step: Cell,
    in_line: bool,
}

fn distance(a: Cell, b: Cell) -> i32 {
    let (rows, diagonals) = (a.0 - b.0, a.1 - b.1);
    rows.abs().max(diagonals.abs()).max((rows - diagonals).abs())
}

fn ring(cell: Cell) -> i32 {
    distance(cell, (4, 4))
}

fn along(cell: Cell, step: Cell, count: i32) -> Cell {
    (cell.0 + count * step.0, cell.1 + count * step.1)
}

impl Oracle {
    pub fn of(board: &Board) -> Oracle {
        let cells = |side: u64| cells_of(side & BOARD).map(|cell| COORDINATES[cell]).collect();
        Oracle {
            own: cells(board.mover),
            enemy: cells(board.waiter),
            suffered: lost(board.mover),
            made: lost(board.waiter),
        }
    }

    fn swapped(&self) -> Oracle {
        Oracle { own: self.enemy.clone(), enemy: self.own.clone(), suffered: self.made, made: self.suffered }
    }

    fn is_empty(&self, cell: Cell) -> bool {
        ring(cell) <= 4 && !self.own.contains(&cell) && !self.enemy.contains(&cell)
    }

    fn shifts(&self) -> Vec<Shift> {
        let mut shifts = Vec::new();
        for (&first, axis, length, step) in self.own.iter().flat_map(|first| {
            (0..6).flat_map(move |axis| {
                (1..=3).flat_map(move |length| DIRECTIONS.map(|step| (first, axis, length, step)))
            })
        }) {
            let group: Vec<Cell> = (0..length).map(|index| along(first, DIRECTIONS[axis], index)).collect();
            if !group.iter().all(|cell| self.own.contains(cell)) {
                continue;
            }
            if DIRECTIONS[axis] == step {
                let ahead = (length..).map(|index| along(first, step, index));
                let pushed: Vec<Cell> = ahead.take_while(|cell| self.enemy.contains(cell)).collect();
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
            let moved = |cells: &BTreeSet<Cell>, movers: &[Cell]| {
                let landed = cells.iter().map(|&cell| along(cell, shift.step, i32::from(movers.contains(&cell))));
                landed.filter_map(|(row, diagonal)| cell_at(row, diagonal)).map(|cell| 1u64 << cell).sum::<u64>()
            };
            let enemy = moved(&self.enemy, &shift.pushed);
            let ejected = self.enemy.len() as u32 - enemy.count_ones();
            Board {
                mover: word(enemy, self.made + ejected),
                waiter: word(moved(&self.own, &shift.group), self.suffered),
            }
        };
        self.shifts().iter().map(child).collect()
    }

    fn counts(&self) -> [f64; 16] {
        let sum = |value: &dyn Fn(Cell) -> i32| f64::from(self.own.iter().map(|&cell| value(cell)).sum::<i32>());
        let around = |cell: Cell, test: &dyn Fn(Cell) -> bool| {
            DIRECTIONS.iter().filter(|&&step| test(along(cell, step, 1))).count() as i32
        };
        let allies = |cell: Cell| around(cell, &|next| self.own.contains(&next));
        let shifts = self.shifts();
        let pushes: BTreeSet<(Cell, Cell, bool)> = shifts
            .iter()
            .filter_map(|shift| {
                Some((*shift.pushed.first()?, shift.step, ring(along(*shift.pushed.last()?, shift.step, 1)) > 4))
            })
            .collect();
        let can_retreat = |cell: Cell| {
            shifts.iter().any(|shift| {
                shift.in_line && shift.group.contains(&cell) && ring(along(cell, shift.step, 1)) < ring(cell)
            })
        };
        let marbles = self.own.len() as f64;
        [
            sum(&|cell| 4 - ring(cell)),
            sum(&allies),
            -sum(&|cell| i32::from(ring(cell) == 4)),
            sum(&|cell| around(cell, &|next| self.is_empty(next))),
            -sum(&|cell| i32::from(allies(cell) == 0)),
            -sum(&|cell| i32::from(ring(cell) == 4 && allies(cell) <= 1)),
            sum(&|cell| {
                DIRECTIONS[..3].iter().filter(|&&step| self.own.contains(&along(cell, step, 1))).count() as i32
            }),
            sum(&|cell| i32::from(allies(cell) >= 4)),
            0.0,
            0.0,
            -sum(&|cell| match (ring(cell), around(cell, &|next| ring(next) <= 4)) {
                (3, _) => 5,
                (4, 3) => 12,
                (4, _) => 10,
                _ => 0,
            }),
            -sum(&|cell| self.own.iter().map(|&other| distance(cell, other)).sum())
                / (marbles * (marbles - 1.0)).max(1.0),
            pushes.len() as f64,
            pushes.iter().filter(|push| push.2).count() as f64,
            pushes.len().saturating_sub(1) as f64,
            -sum(&|cell| i32::from(ring(cell) >= 3 && !can_retreat(cell))),
        ]
    }

    pub fn terms(&self) -> [f64; 16] {
        let (own, enemy) = (self.counts(), self.swapped().counts());
        let mut terms: [f64; 16] = std::array::from_fn(|index| own[index] - enemy[index]);
        terms[8] = f64::from(self.made * self.made.saturating_sub(1) / 2);
        terms[9] = -f64::from(self.suffered * self.suffered.saturating_sub(1) / 2);
        terms
    }

    pub fn score(&self, weights: &[f64]) -> f64 {
        let material =
            self.own.len() as f64 - self.enemy.len() as f64 + f64::from(self.made) - f64::from(self.suffered);
        1000.0 * material + self.terms().iter().zip(weights).map(|(term, weight)| term * weight).sum::<f64>()
    }
}
