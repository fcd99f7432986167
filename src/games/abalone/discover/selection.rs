//! Chooses the set of criteria that imitates the teacher best for its time and its length.

use super::idea::Idea;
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

/// What a criterion must take off the logarithm of the error.
#[derive(Clone, Copy)]
pub struct Prices {
    /// For each unit that it adds to the logarithm of the time.
    pub time: f64,
    /// For each unit of its length.
    pub length: f64,
}

/// How much better a fit becomes by `gain`, as the logarithm of the ratio of the errors.
pub fn improvement(fit: &Regression, gain: f64) -> f64 {
    let floor = ERROR_FLOOR * fit.total();
    libm::log((fit.error() + floor) / ((fit.error() - gain).max(0.0) + floor))
}

/// Of ideas with their improvements, the `wanted` that gain most beyond the price of their length and of
/// the time that they add to a model. Each comes with its index and that gain.
pub fn best_buys<'a>(
    model: &TimeModel,
    offers: impl Iterator<Item = (usize, &'a Idea, f64)>,
    prices: Prices,
    wanted: usize,
) -> Vec<(usize, f64)> {
    let mut offers: Vec<(usize, &Criterion, f64)> =
        offers.map(|(index, idea, gain)| (index, &idea.criterion, gain - prices.length * idea.length)).collect();
    offers.sort_by(|one, other| other.2.total_cmp(&one.2));
    let time = model.time_with_any();
    let mut best: Vec<(usize, f64)> = Vec::new();
    for (index, criterion, improvement) in offers {
        // Modelling takes a while, and no later offer could win even if it were free.
        if best.get(wanted - 1).is_some_and(|&(_, net)| improvement <= net) {
            break;
        }
        let net = improvement - prices.time * libm::log(model.time_with(criterion) / time);
        best.insert(best.partition_point(|&(_, other)| other >= net), (index, net));
        best.truncate(wanted);
    }
    best
}

pub struct Selection<'a> {
    /// Their columns follow the fixed ones in the fit.
    pool: &'a [Idea],
    pub fit: Regression,
    /// Indices into the pool.
    pub chosen: Vec<usize>,
    least_gain: f64,
    /// For each of the pool, whether it would be good if it were the only criterion.
    is_good_alone: Vec<bool>,
}

impl<'a> Selection<'a> {
    /// Begins with the first `held` of the pool. `fit` is over so many `groups` of rows.
    pub fn new(pool: &'a [Idea], mut fit: Regression, held: usize, groups: usize) -> Selection<'a> {
        let is_good_alone = (0..pool.len()).map(|index| fit.would_be_positive(FIXED + index)).collect();
        let chosen = (0..held).filter(|index| fit.add(FIXED + index)).collect();
        Selection { pool, fit, chosen, is_good_alone, least_gain: LEAST_GAIN + CHANCE_GAIN / groups as f64 }
    }

    fn time_model(&self) -> TimeModel {
        TimeModel::of(self.chosen.iter().map(|&index| &self.pool[index].criterion))
    }

    /// What the choice makes least: the logarithm of the error, and all that is charged for its criteria.
    pub fn cost(&self, prices: Prices) -> f64 {
        let error = self.fit.error() + ERROR_FLOOR * self.fit.total();
        let tolls = self.chosen.iter().map(|&index| self.least_gain + prices.length * self.pool[index].length);
        libm::log(error) + prices.time * libm::log(self.time_model().time_with_any()) + tolls.sum::<f64>()
    }

    /// Of the criteria that are not chosen. One that is bad alone and good beside the others, or the reverse,
    /// only corrects them, and would teach a reader the opposite of the truth.
    pub fn best_buys(&self, prices: Prices, wanted: usize) -> Vec<(usize, f64)> {
        let offer = |(index, idea)| Some((index, idea, improvement(&self.fit, self.fit.gain(FIXED + index)?)));
        let keeps_sign =
            |&(index, _): &(usize, &Idea)| self.fit.would_be_positive(FIXED + index) == self.is_good_alone[index];
        best_buys(&self.time_model(), self.pool.iter().enumerate().filter(keeps_sign).filter_map(offer), prices, wanted)
    }

    /// Adds the criterion that gains most beyond its price, if any gains enough.
    fn add_best(&mut self, prices: Prices) -> bool {
        match self.best_buys(prices, 1).pop() {
            Some((index, net)) if net > self.least_gain => {
                self.chosen.push(index);
                self.fit.add(FIXED + index)
            }
            _ => false,
        }
    }

    fn remove(&mut self, index: usize) {
        self.chosen.retain(|&other| other != index);
        self.fit.remove(FIXED + index);
    }

    /// Fills the set up to `most`, and then lets each member in turn give way to a better one, or to none.
    pub fn improve(&mut self, most: usize, prices: Prices) {
        for _ in 0..MOST_SWEEPS {
            let mut before = self.chosen.clone();
            while self.chosen.len() < most && self.add_best(prices) {}
            for index in self.chosen.clone() {
                self.remove(index);
                if self.chosen.len() < most {
                    self.add_best(prices);
                }
            }
            before.retain(|index| self.chosen.contains(index));
            if before.len() == self.chosen.len() {
                break;
            }
        }
    }
}
