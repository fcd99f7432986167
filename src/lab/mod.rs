//! What can be done with a run: start, resume, measure and verify it. Nothing here knows the command line.

mod books;
mod fit;
mod measure;
mod one_game;
mod players;
mod prepare;
pub mod profile;
mod reservoir;
mod resume;
mod run_player;
mod session;
mod start;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod trial;
mod verify;
mod waiting;

pub use fit::{GameSample, fit};
pub use measure::{MeasureRequest, measure};
pub use one_game::{GameChoice, other_game_line};
pub use players::{add_contestants, add_parameters, checked_player, named_start, roster, start_player, with_opponents};
pub use prepare::prepare;
pub use reservoir::Reservoir;
pub use resume::{ResumeRequest, resume};
pub use run_player::{champion_of, game_of_run};
pub use session::{Ended, Session};
pub use start::{Origin, repeat, start};
pub use trial::Need;
pub use verify::{verify_file, verify_run};
pub use waiting::with_waiting_page;
