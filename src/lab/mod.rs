//! What can be done with a run: start, resume, measure, audit, review and verify it. Nothing here knows
//! the command line.

mod audit;
mod books;
mod discover;
mod fit;
mod learn;
mod measure;
mod prepare;
pub mod profile;
mod rate;
mod reservoir;
mod resume;
mod review;
mod run_player;
mod session;
mod start;
mod study;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod verify;

pub use audit::{AuditRequest, PLAY_ON_PLIES, RuleAudit, audit, play_on};
pub use fit::{GameSample, fit};
pub use measure::{MeasureRequest, measure};
pub use prepare::{prepare, roster};
pub use resume::{ResumeRequest, resume};
pub use review::{Habit, Review, ReviewedMove, habits, review};
pub use run_player::game_of_run;
pub use session::{Ended, Session};
pub use start::{Origin, new_folder, repeat, start};
pub use verify::{verify_file, verify_run};
