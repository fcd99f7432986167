//! From scored families to one step for all the options: the teacher's score is regressed on the engine's and on its terms.

use crate::arena::Family;
use nalgebra::{DMatrix, DVector};

/// Of each family's mean, the share that is taken off. Within a family lies what decides a move, but only the
/// differences between families show what material is worth, and so hold the scale.
const MEAN_SHARES: [f64; 4] = [0.65, 0.9, 0.3, 0.0];
/// A better fit must lose this much less, as held-out losses differ by some percent by chance.
pub const CLEARLY_LESS: f64 = 0.96;
/// A step of an option is believed to be about so many of its probes. It keeps rare terms, and those that repeat
/// one another, near where they are.
const PRIOR_PROBES: f64 = 2.0;
/// In standard deviations. An error beyond this counts as if it were linear, as the teacher sees tactics that no term does.
const OUTLIER: f64 = 1.5;
const REWEIGHTINGS: usize = 2;
const FOLDS: usize = 5;
const LEAST_FAMILIES: usize = 2 * FOLDS;

/// A family, with the engine's scores as they would be at the present values.
pub struct Rows {
    /// A row for each sibling: the engine's score, and then what one probe of each option adds to it.
    pub columns: DMatrix<f64>,
    /// The part of the engine's score that is in no term.
    pub rest: DVector<f64>,
    pub teacher: DVector<f64>,
    pub weight: f64,
}

impl Rows {
    /// The options had the values `then` when it was scored.
    pub fn of(family: &Family, then: &[f64], now: &[f64], probes: &[f64], weight: f64) -> Rows {
        let mut rest = DVector::zeros(family.len());
        let mut columns = DMatrix::zeros(family.len(), 1 + probes.len());
        for (row, sibling) in family.iter().enumerate() {
            columns[(row, 0)] = sibling.engine.into();
            rest[row] = sibling.engine.into();
            for (option, &term) in sibling.terms.iter().enumerate() {
                rest[row] -= f64::from(term) * then[option];
                columns[(row, 0)] += f64::from(term) * (now[option] - then[option]);
                columns[(row, 1 + option)] = f64::from(term) * probes[option];
            }
        }
        let teacher = DVector::from_iterator(family.len(), family.iter().map(|sibling| sibling.teacher.into()));
        Rows { columns, rest, teacher, weight }
    }

    /// What is regressed. A last column has how the rest differs between the siblings. Much of that is tactics which a
    /// short search gets wrong, and without a factor of its own it would shrink the scale, and so inflate every option.
    fn centred(&self, share: f64) -> Rows {
        let width = self.columns.ncols();
        let mut columns = self.columns.clone().insert_column(width, 0.0);
        for mut column in columns.column_iter_mut() {
            column.add_scalar_mut(-share * column.mean());
        }
        columns.set_column(width, &self.rest.add_scalar(-self.rest.mean()));
        let teacher = self.teacher.add_scalar(-share * self.teacher.mean());
        Rows { columns, rest: self.rest.clone(), teacher, weight: self.weight }
    }

    /// What the teacher loses if the engine chooses after these steps. Scores are the opponent's, so the least is best.
    pub fn loss(&self, steps: &[f64]) -> f64 {
        let factors = DVector::from_iterator(1 + steps.len(), [1.0].iter().chain(steps).copied());
        self.weight * (self.teacher[(&self.columns * factors).imin()] - self.teacher.min())
    }
}

/// The least and the most that each option may move, in probes.
pub type Room = [(f64, f64)];

pub struct Step {
    /// For each option, in probes.
    pub steps: Vec<f64>,
    /// What the teacher loses through such a fit's choices, in families that it has not seen.
    pub loss: f64,
}

/// None if the families are too few, or the engine's scores have nothing in common with the teacher's.
pub fn best_step(families: &[Rows], room: &Room) -> Option<Step> {
    if families.len() < LEAST_FAMILIES {
        return None;
    }
    let mut best: Option<Step> = None;
    for share in MEAN_SHARES {
        let Some(step) = step_at(families, share, room) else { continue };
        if best.as_ref().is_none_or(|best| step.loss < CLEARLY_LESS * best.loss) {
            best = Some(step);
        }
    }
    best
}

fn step_at(families: &[Rows], share: f64, room: &Room) -> Option<Step> {
    let centred: Vec<Rows> = families.iter().map(|family| family.centred(share)).collect();
    let mut fit = None;
    let mut folds = Vec::new();
    for _ in 0..=REWEIGHTINGS {
        folds = sums_by_fold(&centred, fit.as_ref());
        fit = Some(Sums::of(folds.iter()).solve(room)?);
    }
    let mut loss = 0.0;
    for (fold, held_out) in families.chunks(fold_size(families)).enumerate() {
        let others = Sums::of(folds[..fold].iter().chain(&folds[fold + 1..]));
        let steps = others.solve(room)?.steps();
        loss += held_out.iter().map(|family| family.loss(&steps)).sum::<f64>();
    }
    Some(Step { steps: fit?.steps(), loss })
}

/// Neighbours come from one game, so a fold is a stretch of them.
fn fold_size(families: &[Rows]) -> usize {
    families.len().div_ceil(FOLDS)
}

struct Solution {
    /// Of the engine's score, which is the scale, then of each term, and last of the rest.
    factors: DVector<f64>,
    deviation: f64,
}

impl Solution {
    fn steps(&self) -> Vec<f64> {
        (1..self.factors.len() - 1).map(|term| self.factors[term] / self.factors[0]).collect()
    }
}

/// All that least squares needs of some rows.
#[derive(Clone)]
struct Sums {
    products: DMatrix<f64>,
    with_teacher: DVector<f64>,
    teacher_square: f64,
    rows: f64,
}

fn sums_by_fold(families: &[Rows], earlier: Option<&Solution>) -> Vec<Sums> {
    let width = families[0].columns.ncols();
    let mut folds = Vec::new();
    for fold in families.chunks(fold_size(families)) {
        let mut sums = Sums {
            products: DMatrix::zeros(width, width),
            with_teacher: DVector::zeros(width),
            teacher_square: 0.0,
            rows: 0.0,
        };
        for family in fold {
            for (row, &teacher) in family.columns.row_iter().zip(&family.teacher) {
                let row = row.transpose();
                let trust =
                    earlier.map_or(1.0, |fit| OUTLIER * fit.deviation / (teacher - row.dot(&fit.factors)).abs());
                let weight = family.weight * trust.min(1.0);
                sums.products.ger(weight, &row, &row, 1.0);
                sums.with_teacher.axpy(weight * teacher, &row, 1.0);
                sums.teacher_square += weight * teacher * teacher;
                sums.rows += weight;
            }
        }
        folds.push(sums);
    }
    folds
}

impl Sums {
    fn of<'a>(mut parts: impl Iterator<Item = &'a Sums>) -> Sums {
        let mut all = parts.next().expect("there are several folds").clone();
        for part in parts {
            all.products += &part.products;
            all.with_teacher += &part.with_teacher;
            all.teacher_square += part.teacher_square;
            all.rows += part.rows;
        }
        // An engine that calls every position level shows no scale, and is given the teacher's.
        if all.products[(0, 0)] == 0.0 {
            all.products[(0, 0)] = all.teacher_square;
            all.with_teacher[0] = all.teacher_square;
            all.teacher_square *= 2.0;
        }
        all
    }

    /// An option that would leave its range is held at the end of it, and the others are fitted again.
    fn solve(&self, room: &Room) -> Option<Solution> {
        let mut held: Vec<Option<f64>> = vec![None; room.len()];
        loop {
            let solution = self.solve_holding(&held)?;
            let mut worst: Option<(usize, f64, f64)> = None;
            for (option, step) in solution.steps().into_iter().enumerate() {
                let allowed = step.clamp(room[option].0, room[option].1);
                let excess = (step - allowed).abs();
                if held[option].is_none() && excess > worst.map_or(0.0, |worst| worst.2) {
                    worst = Some((option, allowed, excess));
                }
            }
            let Some((option, allowed, _)) = worst else { return Some(solution) };
            held[option] = Some(allowed);
        }
    }

    fn solve_holding(&self, held: &[Option<f64>]) -> Option<Solution> {
        // A held step is part of the engine's score, and leaves its own column empty.
        let mut basis = DMatrix::identity(self.products.nrows(), self.products.ncols());
        for (option, step) in held.iter().enumerate() {
            if let Some(step) = step {
                basis[(1 + option, 1 + option)] = 0.0;
                basis[(1 + option, 0)] = *step;
            }
        }
        let mut products = basis.tr_mul(&self.products) * &basis;
        let with_teacher = basis.tr_mul(&self.with_teacher);
        // The spread of the engine's scores stands for the noise, so no unit matters.
        let ridge = self.products[(0, 0)] / self.rows / PRIOR_PROBES.powi(2);
        for option in 1..products.nrows() {
            products[(option, option)] += ridge;
        }
        let factors = basis * products.cholesky()?.solve(&with_teacher);
        let error =
            self.teacher_square - 2.0 * factors.dot(&self.with_teacher) + factors.dot(&(&self.products * &factors));
        let deviation = (error / self.rows).max(f64::MIN_POSITIVE).sqrt();
        (factors[0] > 0.0).then_some(Solution { factors, deviation })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::{Sibling, Stream, stream};
    use rand::RngExt;

    /// The engine lacks `wanted` of each of two terms. Its third option repeats the first, and its fourth does nothing.
    fn families(seed: u64, wanted: [f32; 2], scale: f32) -> Vec<Rows> {
        let mut rng = stream(seed, 0, 0, Stream::Exploration);
        let mut families = Vec::new();
        for _ in 0..600 {
            let material = rng.random_range(-500.0..500.0);
            let mut family = Vec::new();
            for _ in 0..6 {
                let [held, one, other, noise] = [(); 4].map(|()| rng.random_range(-50.0f32..50.0));
                let teacher = scale * (material + held + wanted[0] * one + wanted[1] * other + noise);
                family.push(Sibling { teacher, engine: material + held, terms: vec![one, other, one, 0.0] });
            }
            families.push(Rows::of(&family, &[0.0; 4], &[0.0; 4], &[1.0; 4], 1.0));
        }
        families
    }

    #[test]
    fn planted_steps_are_found_in_any_units_and_kept_within_their_room() {
        for seed in 0..8 {
            let families = families(seed, [2.0, -1.0], 0.01 * 4f32.powi(seed as i32));
            let steps = best_step(&families, &[(-4.0, 4.0); 4]).unwrap().steps;
            for (step, wanted) in steps.iter().zip([1.0, -1.0, 1.0, 0.0]) {
                assert!((step - wanted).abs() < 0.1, "{steps:?}");
            }
            let steps = best_step(&families, &[(-4.0, 0.5), (0.0, 4.0), (-4.0, 4.0), (-4.0, 4.0)]).unwrap().steps;
            assert!((steps[0] - 0.5).abs() + steps[1].abs() < 1e-9 && (steps[2] - 1.5).abs() < 0.15, "{steps:?}");
        }
    }

    #[test]
    fn what_no_term_explains_does_not_inflate_the_steps() {
        let mut rng = stream(2, 0, 0, Stream::Exploration);
        let mut families = families(1, [2.0, -1.0], 1.0);
        for family in &mut families {
            let errors = DVector::from_fn(family.rest.len(), |_, _| rng.random_range(-200.0..200.0));
            family.rest += &errors;
            family.columns.set_column(0, &family.rest);
        }
        let steps = best_step(&families, &[(-4.0, 4.0); 4]).unwrap().steps;
        assert!((steps[1] + 1.0).abs() < 0.15, "{steps:?}");
    }

    #[test]
    fn an_engine_that_scores_nothing_yet_gets_steps_in_the_teachers_units() {
        let mut families = families(1, [2.0, -1.0], 1.0);
        for family in &mut families {
            family.teacher -= family.columns.column(0);
            family.columns.column_mut(0).fill(0.0);
            family.rest.fill(0.0);
        }
        let steps = best_step(&families, &[(-4.0, 4.0); 4]).unwrap().steps;
        assert!((steps[1] + 1.0).abs() < 0.1, "{steps:?}");
    }

    #[test]
    fn an_engine_that_contradicts_its_teacher_gets_no_step() {
        assert!(best_step(&families(1, [0.0; 2], -1.0), &[(-4.0, 4.0); 4]).is_none());
    }
}
