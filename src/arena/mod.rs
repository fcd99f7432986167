//! Playing and judging one pair of games.

mod check;
mod job;
mod openings;
mod play;
mod referee;
mod signature;
mod survey;
#[cfg(test)]
mod tests;

pub use check::check_pair;
pub use job::{Effort, FaultPolicy, GameRecord, Job, Matchup, PairResult, Stream, stream};
pub use openings::{Dealer, Opening, OpeningRules, starts_of};
pub use play::Arena;
pub use referee::EndingRules;
pub use signature::signature;
pub use survey::term_covariance;
