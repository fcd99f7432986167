//! Finding criteria that imitate a teacher. `docs/discovery.md` has the method.

mod candidates;
mod choice;
mod idea;
mod length;
mod lesson;
mod moments;
mod motif;
mod naming;
mod native;
mod regression;
mod search;
mod selection;
mod siblings;
mod terms;
#[cfg(test)]
mod tests;
mod wording;

pub use idea::Idea;
pub use lesson::{
    ChangedMove, Diagram, Lesson, MOST_GAMES, Picture, Reason, Setback, Showroom, Symbol, marble_points, points_a_count,
};
pub use motif::Motif;
pub use native::abalone_positions;
pub use search::{Fitted, Search};
