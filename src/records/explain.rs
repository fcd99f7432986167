//! Scores and their parts, in words.

use crate::games::{Move, Notation, Part, Position};
use crate::player::uci::MATE_POINTS;

/// A score in points, as people are shown it. A forced end has a huge one, which is no evaluation.
pub fn points_text(points: Option<f64>) -> String {
    match points {
        None => "none".into(),
        Some(points) if points >= MATE_POINTS as f64 => "a forced win".into(),
        Some(points) if points <= -MATE_POINTS as f64 => "a forced loss".into(),
        Some(points) => format!("{points:+.1}"),
    }
}

/// The moves of a line as they are written.
pub fn spelled(start: &Position, moves: &[Move], notation: Notation) -> Vec<String> {
    let spell = |at: &mut Position, &next| Some(std::mem::replace(at, at.play(next)).format_move(next, notation));
    moves.iter().scan(start.clone(), spell).collect()
}

/// The three parts that changed most, largest first, as `center +12.0`.
pub fn largest_changes(before: &[Part], after: &[Part]) -> Vec<String> {
    let mut changes: Vec<Part> =
        before.iter().zip(after).map(|(before, after)| (after.0.clone(), after.1 - before.1)).collect();
    changes.retain(|change| change.1.abs() >= 0.05);
    changes.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    changes.iter().take(3).map(|(name, change)| format!("{name} {change:+.1}")).collect()
}
