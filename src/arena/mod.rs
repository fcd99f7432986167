//! Playing and judging one pair of games.

mod check;
mod consensus;
mod effort;
mod explorer;
pub mod forecast;
mod job;
mod openings;
mod overlap;
mod play;
mod referee;
mod signature;
mod survey;
#[cfg(test)]
mod tests;

pub use check::{check_oversight, check_pair};
pub use consensus::{Consensus, Oversight, Ruling};
pub use effort::{Effort, Means, MoveNote};
pub use job::{Exploration, FaultPolicy, GameRecord, Job, Matchup, PairResult, Stream, Trace, stream};
pub use openings::{Dealer, Opening, OpeningRules, opening_key, starts_of};
pub use overlap::Overlap;
pub use play::{Arena, mover};
pub use referee::{Adjudication, EndingRules};
pub use signature::signature;
pub use survey::{Survey, survey};
