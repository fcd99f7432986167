//! What a run plays next. A plan is a serialisable state machine with no threads, clock or I/O:
//! it offers jobs, and takes their results in job order.
//!
//! Each module uses only those of earlier lines:
//!
//! 1. `meter`, `question`, `audit_counts`, `phase`, `context`
//! 2. `audit`, `spsa`, `gate`, `lineage`, `opponents`, and the traits in `program`
//! 3. The proposers `rounds`, `ladder` and `learner`; the programs `study` and `tournament`
//! 4. `discovery`, `proposers`, `campaign`, `programs`, `state`, `conduct`

mod audit;
mod audit_counts;
mod campaign;
mod conduct;
mod context;
mod discovery;
mod gate;
mod ladder;
mod learner;
mod lineage;
mod meter;
mod opponents;
mod phase;
mod program;
mod programs;
mod proposers;
mod question;
mod rounds;
mod simulate;
mod spsa;
mod state;
mod study;
#[cfg(test)]
mod tests;
mod tournament;

pub use audit_counts::{AuditCounts, VerdictCounts, VerdictKind};
pub use context::{Output, PathPoint};
pub use discovery::{Exhibit, ROUND_GROWTH, SMALLER_SIZES, TEACHING_SHARE, most_kept_pairs};
pub use lineage::SMALL_GAIN;
pub use meter::{Meter, TELLING_PAIRS};
pub use phase::{Phase, Role, Stop, Tally};
pub use programs::AnyProgram;
pub use question::Question;
pub use simulate::simulate;
pub use state::{Decision, Plan};
pub use study::overlap_with_base;

use context::Context;
