//! The 16 terms by their definitions, slow and obvious, to test the fused form against.

use crate::abalone::oracle::{Coordinates, Oracle, along, distance, ring};
use crate::hex::cell::DIRECTIONS;
use std::collections::BTreeSet;

impl Oracle {
    fn counts(&self) -> [f64; 16] {
        let sum = |value: &dyn Fn(Coordinates) -> i32| f64::from(self.own.iter().map(|&cell| value(cell)).sum::<i32>());
        let around = |cell: Coordinates, test: &dyn Fn(Coordinates) -> bool| {
            DIRECTIONS.iter().filter(|&&step| test(along(cell, step, 1))).count() as i32
        };
        let allies = |cell: Coordinates| around(cell, &|next| self.own.contains(&next));
        let shifts = self.shifts();
        let pushes: BTreeSet<(Coordinates, Coordinates, bool)> = shifts
            .iter()
            .filter_map(|shift| {
                Some((*shift.pushed.first()?, shift.step, ring(along(*shift.pushed.last()?, shift.step, 1)) > 4))
            })
            .collect();
        let can_retreat = |cell: Coordinates| {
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
        let own = self.counts();
        let enemy = self.swapped().counts();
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
