//! The original lab's protocol: the classic ending, which counts marbles at a ply limit, and the `audit` that checks it.
//!
//! That ending measures another game, and can get the sign of a match wrong. So only `--adjudicate classic` and
//! the preset `labo-v4` choose it, and the rest of the lab only asks whether a run `is_real_game`.

mod audit;
mod command;
mod rule;
mod settings;

#[cfg(test)]
pub use audit::{AuditRequest, audit};
pub use command::Audit;
pub use rule::{CAVEAT, PLAY_ON_PLIES, REFUSED_IN_TRAINING, unaudited};
pub use settings::{choose, settle, unless_chosen, unless_counted, within_section};
