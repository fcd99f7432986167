//! Criteria in the vector lanes. `compile` turns their trees into a `program`, which `machine` runs
//! on a vector of boards at a time, for both sides at once.

mod compile;
mod cost;
mod flood;
mod look_ahead;
mod machine;
mod numbers;
mod patterns;
mod program;
mod scoring;
mod slots;
#[cfg(test)]
mod tests;
mod words;

pub use cost::TimeModel;
pub use machine::{Counter, Machine};
