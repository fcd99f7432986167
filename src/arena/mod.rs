//! Playing and judging one pair of games.

mod check;
pub mod classic;
mod consensus;
mod effort;
mod explorer;
pub mod forecast;
mod job;
mod openings;
mod overlap;
mod play;
mod referee;
mod self_play;
mod signature;
mod survey;
#[cfg(test)]
mod tests;

pub use check::{check_oversight, check_pair};
pub use consensus::{Consensus, Oversight, Ruling};
pub use effort::{Effort, Means, MoveNote};
pub use job::{Exploration, FaultPolicy, GameRecord, Job, Matchup, PairResult, Stream, Trace, limits_text, stream};
pub use openings::{Dealer, Opening, OpeningRules, opening_key};
pub use overlap::Overlap;
pub use play::{Arena, Seat, mover};
pub use referee::{Adjudication, EndingRules};
pub use self_play::{real_games, real_positions};
pub use signature::signature;
pub use survey::{Survey, survey};
