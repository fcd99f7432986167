//! What a run does next. A plan is a serialisable state machine with no threads, clock or I/O:
//! it offers jobs, and takes their results in job order. Its `Program` comes from the kind of run.
//!
//! Each module uses only those of earlier lines:
//!
//! 1. `meter`, `question`, `audit_counts`, `phase`, `context`
//! 2. `audit`, `spsa`, `doubling`, `gate`, `lineage`, `opponents`, `teaching`, and the traits in `program`
//! 3. The proposers `rounds`, `ladder` and `learner`
//! 4. `proposers`, `campaign`, `state`, `conduct`

mod audit;
mod audit_counts;
mod campaign;
mod conduct;
mod context;
pub mod doubling;
pub mod gate;
mod ladder;
pub mod learner;
mod lineage;
pub mod meter;
mod opponents;
pub mod phase;
pub mod program;
mod proposers;
mod question;
mod rounds;
mod simulate;
pub mod spsa;
mod state;
pub mod teaching;
#[cfg(test)]
mod tests;

pub use audit_counts::{AuditCounts, VerdictCounts, VerdictKind};
pub use campaign::Campaign;
pub use context::{Context, Output, PathPoint};
pub use lineage::SMALL_GAIN;
pub use meter::{Meter, TELLING_PAIRS};
pub use phase::{Phase, Role, Stop, Tally};
pub use program::Program;
pub(crate) use program::one_of;
pub use proposers::AnyProposer;
pub use question::Question;
pub use simulate::simulate;
pub use state::{Decision, Plan};
