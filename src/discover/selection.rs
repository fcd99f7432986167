//! Chooses the set of criteria that imitates the teacher best for the time that it takes.

use super::regression::Regression;
use super::terms::FIXED;
use crate::abalone::TimeModel;
use crate::criteria::Criterion;

/// Rounding leaves about this share of the variance in a perfect fit, and nothing is gained below it.
const ERROR_FLOOR: f64 = 1e-3;
/// Beside paying for its time, a criterion must take this share off the error.
const LEAST_GAIN: f64 = 0.001;
/// The best of thousands gains about this much by chance, divided by the number of groups of rows.
const CHANCE_GAIN: f64 = 8.0;
const MOST_SWEEPS: usize = 4;

/// How much better a fit becomes by `gain`, as the logarithm of the ratio of the errors.
pub fn improvement(fit: &Regression, gain: f64) -> f64 {
    let floor = ERROR_FLOOR * fit.total();
    libm::log((fit.error() + floor) / ((fit.error() - gain).max(0.0) + floor))
}

/// Of criteria with their improvements, the `wanted` that gain most beyond the price of the time that
/// they add to a model. Each comes with its index and that gain.
pub fn best_buys(
    model: &TimeModel,
    mut offers: Vec<(usize, &Criterion, f64)>,
    price: f64,
    wanted: usize,
) -> Vec<(usize, f64)> {
    offers.sort_by(|one, other| other.2.total_cmp(&one.2));
    let time = model.time_with_any();
    let mut best: Vec<(usize, f64)> = Vec::new();
    for (index, criterion, improvement) in offers {
        // Modelling takes a while, and no later offer could win even if it were free.
        if best.get(wanted - 1).is_some_and(|&(_, net)| improvement <= net) {
            break;
        }
        let net = improvement - price * libm::log(model.time_with(criterion) / time);
        best.insert(best.partition_point(|&(_, other)| other >= net), (index, net));
        best.truncate(wanted);
    }
    best
}

pub struct Selection<'a> {
    /// Their columns follow the fixed ones in the fit.
    pool: &'a [Criterion],
    pub fit: Regression,
    /// Indices into the pool.
    pub chosen: Vec<usize>,
    least_gain: f64,
}

impl<'a> Selection<'a> {
    /// Begins with the first `held` of the pool. `fit` is over so many `groups` of rows.
    pub fn new(pool: &'a [Criterion], mut fit: Regression, held: usize, groups: usize) -> Selection<'a> {
        let chosen = (0..held).filter(|index| fit.add(FIXED + index)).collect();
        Selection { pool, fit, chosen, least_gain: LEAST_GAIN + CHANCE_GAIN / groups as f64 }
    }

    /// Of the criteria that are not chosen.
    pub fn best_buys(&self, price: f64, wanted: usize) -> Vec<(usize, f64)> {
        let model = TimeModel::of(self.chosen.iter().map(|&index| &self.pool[index]));
        let offer =
            |(index, criterion)| Some((index, criterion, improvement(&self.fit, self.fit.gain(FIXED + index)?)));
        best_buys(&model, self.pool.iter().enumerate().filter_map(offer).collect(), price, wanted)
    }

    /// Adds the criterion that gains most beyond its price, if any gains enough.
    fn add_best(&mut self, price: f64) -> bool {
        let best = self.best_buys(price, 1).pop().filter(|&(_, net)| net > self.least_gain);
        self.chosen.extend(best.map(|(index, _)| index));
        best.is_some_and(|(index, _)| self.fit.add(FIXED + index))
    }

    fn remove(&mut self, index: usize) {
        self.chosen.retain(|&other| other != index);
        self.fit.remove(FIXED + index);
    }

    /// Fills the set up to `most`, and then lets each member in turn give way to a better one, or to none.
    pub fn improve(&mut self, most: usize, price: f64) {
        for _ in 0..MOST_SWEEPS {
            let mut before = self.chosen.clone();
            while self.chosen.len() < most && self.add_best(price) {}
            for index in self.chosen.clone() {
                self.remove(index);
                if self.chosen.len() < most {
                    self.add_best(price);
                }
            }
            before.retain(|index| self.chosen.contains(index));
            if before.len() == self.chosen.len() {
                break;
            }
        }
    }
}
