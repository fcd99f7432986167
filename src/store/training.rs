//! The state of training, and the clearing away of games that have been learnt from.

use super::Store;
use super::format::training::{checkpoint_blob, read_checkpoint};
use super::read::{count, json, optional_meta, restored, unreadable};
use super::write::{put, put_record, unwritable};
use crate::learn::{Checkpoint, TrainingLog};
use anyhow::Result;
use rusqlite::{Connection, Row};

/// Training as it stood after a round.
pub struct TrainingRecord {
    /// That round's phase. Earlier rounds are dropped, with their games.
    pub epoch: u64,
    pub checkpoint: Checkpoint,
    pub history: TrainingLog,
}

pub(super) fn dropped_pairs(connection: &Connection) -> rusqlite::Result<u64> {
    Ok(optional_meta(connection, "dropped pairs", |row| count(row, 0))?.unwrap_or_default())
}

/// The phases and the plan have been written.
pub(super) fn write(connection: &Connection, record: &TrainingRecord) -> rusqlite::Result<()> {
    put(connection, "checkpoint", checkpoint_blob(&record.checkpoint).map_err(unwritable)?)?;
    put_record(connection, "training", &record.history)?;

    let sql = "DELETE FROM phases WHERE epoch < ? AND json ->> 'role' = 'training'
               RETURNING epoch, json ->> '$.tally.first_pair'";
    let mut statement = connection.prepare_cached(sql)?;
    let rounds = statement.query_map([record.epoch as i64], |row| Ok([row.get(0)?, row.get(1)?]))?;
    let mut dropped = dropped_pairs(connection)?;
    for round in rounds.collect::<rusqlite::Result<Vec<[i64; 2]>>>()? {
        let pairs = "FROM pairs WHERE epoch = ?1 AND id >= ?2";
        let games = format!("SELECT 2 * id {pairs} UNION ALL SELECT 2 * id - 1 {pairs}");
        connection.execute(&format!("DELETE FROM games WHERE id IN ({games})"), round)?;
        dropped += connection.execute(&format!("DELETE {pairs}"), round)? as u64;
    }
    put(connection, "dropped pairs", dropped as i64)?;
    super::networks::drop_unnamed(connection)
}

impl Store {
    /// None before the first round of training.
    pub fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        let read = |row: &Row| read_checkpoint(row.get_ref(0)?.as_bytes()?).map_err(|error| unreadable(0, error));
        self.attempt(|connection| optional_meta(connection, "checkpoint", read))
    }

    pub(super) fn training_history(&self) -> Result<TrainingLog> {
        let read = |row: &Row| restored(&json(row, 0)?);
        Ok(self.attempt(|connection| optional_meta(connection, "training", read))?.unwrap_or_default())
    }
}
