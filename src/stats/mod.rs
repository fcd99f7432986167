//! Statistics of paired games, following Fishtest's definitions.

mod elo;
mod logistic;
mod penta;
mod rating;
mod sprt;
#[cfg(test)]
mod tests;

pub use elo::{Bound, Elo, KnownElo, LEAST_PAIRS, NormalEstimate, expected_score, wilson_interval, z_for};
pub use logistic::{Observation, fit_logistic, log_loss};
pub use penta::Penta;
pub use rating::{Pairing, Rating, gap, rate};
pub use sprt::{Model, Sprt, Verdict};
