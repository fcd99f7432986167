//! Doing one job: playing and judging a pair of games, or scoring positions.

mod candidates;
mod check;
mod consensus;
mod effort;
mod explorer;
mod families;
pub mod forecast;
mod job;
mod openings;
mod overlap;
mod play;
mod referee;
mod scoring;
mod self_play;
mod sequel;
mod signature;
mod survey;
#[cfg(test)]
mod tests;

pub use candidates::Candidate;
pub use check::{check_pair, check_result};
pub use consensus::{Consensus, Oversight, Ruling};
pub use effort::{Effort, Means, MoveNote};
#[cfg(test)]
pub use families::Sibling;
pub use families::{FAMILIES_A_GAME, FAMILY_SIZE, Family};
pub use forecast::Forecasts;
pub use job::{
    Exploration, FaultPolicy, GameRecord, Job, JobResult, Matchup, PairResult, Stream, Trace, limits_text, stream,
};
pub use openings::{Dealer, Opening, OpeningRules, opening_key};
pub use overlap::Overlap;
pub use play::{Arena, Seat, mover};
pub use referee::{Adjudication, Call, EndingRules};
pub use scoring::{Analysis, Appraisal, Ask, DECIDED, Query};
pub use self_play::{real_games, real_positions};
pub use sequel::play_on;
pub use signature::signature;
pub use survey::{Survey, survey};
