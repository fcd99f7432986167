//! Finding criteria that imitate a teacher.
//!
//! Each sampled position gives a group of leaves (`siblings`), and the teacher's scores of them are the target of a linear
//! fit. The candidates are motifs, the library's criteria and the user's own. One is chosen if it takes more off the squared
//! error than it is charged for its time and its length, and if it is good or bad alone as it is beside the others.
//! The 16 built-in terms cost nothing more, and always stay. Games then decide which of the chosen ones are kept.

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
