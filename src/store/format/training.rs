//! The blob of a run's checkpoint.

use super::Misread;
use crate::learn::Checkpoint;

/// The steps taken, and the numbers in the order of `learn::model::Layout`.
pub fn checkpoint_blob(checkpoint: &Checkpoint) -> postcard::Result<Vec<u8>> {
    postcard::to_stdvec(&(checkpoint.steps, &checkpoint.numbers))
}

pub fn read_checkpoint(blob: &[u8]) -> Result<Checkpoint, Misread> {
    let (steps, numbers) = postcard::from_bytes(blob)?;
    Ok(Checkpoint { steps, numbers })
}
