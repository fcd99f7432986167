//! Least squares in which columns come and go, by the sweep operator (Goodnight, 1979).

use super::moments::Products;

/// The column that is fitted.
pub const TARGET: usize = 0;
/// A column with less than this share of its variance to itself repeats those in the fit.
const REPEATS: f64 = 1e-3;

#[derive(Clone)]
pub struct Regression {
    /// The columns' products, swept on each column that is in the fit.
    swept: Vec<Vec<f64>>,
    /// Each column's product with itself.
    squares: Vec<f64>,
    is_in: Vec<bool>,
    /// What a column that is still to come has on its product with itself, beyond what its rows give.
    pub ridge: f64,
}

impl Regression {
    pub fn new(gram: Vec<Vec<f64>>) -> Regression {
        let squares = (0..gram.len()).map(|column| gram[column][column]).collect();
        Regression { is_in: vec![false; gram.len()], squares, swept: gram, ridge: 0.0 }
    }

    /// The sum of the squared errors.
    pub fn error(&self) -> f64 {
        self.swept[TARGET][TARGET].max(0.0)
    }

    /// That of a fit with no columns.
    pub fn total(&self) -> f64 {
        self.squares[TARGET]
    }

    /// None unless the column is in the fit.
    pub fn coefficient(&self, column: usize) -> Option<f64> {
        self.is_in[column].then(|| self.swept[column][TARGET])
    }

    /// The coefficients of the columns that are in the fit, if another column's is fixed at `value`.
    pub fn coefficients_given(&self, fixed: usize, value: f64) -> Vec<Option<f64>> {
        let shifted = |column: usize| Some(self.coefficient(column)? - value * self.swept[column][fixed]);
        (0..self.is_in.len()).map(shifted).collect()
    }

    /// Whether a column has enough of its square to itself. A mere copy has up to two ridges, its own and its original's.
    fn is_enough(&self, own: f64, square: f64) -> bool {
        own > REPEATS * square + 2.0 * self.ridge
    }

    /// What adding a column would take off the error. None if it adds nothing new.
    pub fn gain(&self, column: usize) -> Option<f64> {
        let own = self.swept[column][column];
        let is_new = !self.is_in[column] && self.is_enough(own, self.squares[column]);
        is_new.then(|| self.swept[column][TARGET].powi(2) / own)
    }

    /// Whether a column that is not in the fit would get a coefficient above zero.
    pub fn would_be_positive(&self, column: usize) -> bool {
        self.swept[column][TARGET] > 0.0
    }

    /// What `gain` is for a column that is not among its own.
    pub fn gain_of(&self, products: &Products) -> Option<f64> {
        let fitted = || (0..self.is_in.len()).filter(|&column| self.is_in[column]);
        let with = &products.with_model;
        let mut own = products.with_itself;
        let mut with_target = with[TARGET];
        for row in fitted() {
            own += with[row] * fitted().map(|column| self.swept[row][column] * with[column]).sum::<f64>();
            with_target -= with[row] * self.swept[row][TARGET];
        }
        self.is_enough(own, products.with_itself).then(|| with_target.powi(2) / own)
    }

    /// Tells whether the column adds anything, and so is now in the fit.
    pub fn add(&mut self, column: usize) -> bool {
        let is_new = self.gain(column).is_some();
        if is_new {
            self.sweep(column);
        }
        is_new
    }

    pub fn remove(&mut self, column: usize) {
        if self.is_in[column] {
            self.sweep(column);
        }
    }

    /// Takes a column into the fit, or out of it. Those that are in hold the negated inverse of their products.
    fn sweep(&mut self, column: usize) {
        let along = self.swept[column].clone();
        let pivot = along[column];
        let sign = if self.is_in[column] { -1.0 } else { 1.0 };
        for (row, entries) in self.swept.iter_mut().enumerate() {
            let factor = along[row] / pivot;
            for (entry, other) in entries.iter_mut().zip(&along) {
                *entry -= factor * other;
            }
            entries[column] = sign * factor;
        }
        self.swept[column] = along.iter().map(|entry| sign * entry / pivot).collect();
        self.swept[column][column] = -1.0 / pivot;
        self.is_in[column] ^= true;
    }
}
