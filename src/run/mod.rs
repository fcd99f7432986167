//! Running a plan: its jobs go to a pool, and its results to the store.

mod dealing;
mod derived;
mod gauge;
mod helpers;
mod local;
mod progress;
mod record;
mod repeats;
mod reread;
mod room;
mod runner;
mod scheduler;
mod signature;
mod supervisor;
#[cfg(test)]
mod tests;
mod training;

pub use gauge::Gauge;
pub use helpers::Helpers;
pub use local::LocalWork;
pub use record::Record;
pub use reread::reread;
pub use runner::Runner;
pub use signature::{full_signature, is_same_signature};
pub use supervisor::supervise;
pub use training::Training;
