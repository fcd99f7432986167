//! The records of a run that learns.

use super::Misread;
use super::stored::record;
use crate::learn::{Checkpoint, Point, TrainingLog};
use crate::plan::parts::Learner;

record!(Learner {
    "student" => student,
    "rounds" => rounds,
    "positions" => positions,
    "positions_a_pair" => positions_a_pair,
    "is_new" => is_new,
    "resumed_at" => resumed_at,
    "visit" => visit,
    "gate_pace" => gate_pace,
    "is_closing" => is_closing,
    "champion_results" => champion_results,
    "student_results" => student_results,
} optional {
    "span" => span,
});

record!(TrainingLog {
    "points" => points,
});

record!(Point {
    "run_pairs" => run_pairs,
    "run_seconds" => run_seconds,
    "games" => games,
    "draws" => draws,
    "positions" => positions,
    "loss" => loss,
});

/// The steps taken, and the numbers in the order of `learn::model::Layout`.
pub fn checkpoint_blob(checkpoint: &Checkpoint) -> postcard::Result<Vec<u8>> {
    postcard::to_stdvec(&(checkpoint.steps, &checkpoint.numbers))
}

pub fn read_checkpoint(blob: &[u8]) -> Result<Checkpoint, Misread> {
    let (steps, numbers) = postcard::from_bytes(blob)?;
    Ok(Checkpoint { steps, numbers })
}
