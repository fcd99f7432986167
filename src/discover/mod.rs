//! Finding criteria that imitate a teacher. `docs/discovery.md` has the method.

mod abalone;
mod candidates;
mod moments;
mod motif;
mod regression;
mod search;
mod selection;
mod showcase;
mod siblings;
mod terms;
#[cfg(test)]
mod tests;
mod wording;

pub use abalone::abalone_positions;
pub use motif::Motif;
pub use search::{Fitted, Idea, Search};
pub use showcase::{ChangedMove, Picture, changed_move, picture};
