//! Training a network on self-play games. The plan says when and how fast; this does the arithmetic.
//! The same games give the same network, on any threads and instruction set.

mod gradient;
mod log;
mod model;
mod optimiser;
mod round;
mod samples;
pub mod schedule;
mod shapes;
#[cfg(test)]
mod tests;
mod trainer;

pub use log::{Point, TrainingLog};
pub use model::MOST_WEIGHTS;
pub use round::Round;
pub use trainer::{Checkpoint, Trained, Trainer, TrainingStep};
