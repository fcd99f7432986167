//! The batches of positions that a run has scored.

use super::Store;
use super::read::{count, unreadable};
use super::write::unwritable;
use crate::arena::{Analysis, Job, Query};
use anyhow::Result;
use rusqlite::{Connection, params};
use std::sync::Arc;

/// Format 4 and those before it lack the table, and their runs score nothing.
pub(super) const TABLE: &str = "CREATE TABLE IF NOT EXISTS scores (id INTEGER PRIMARY KEY, epoch INTEGER NOT NULL, start TEXT NOT NULL, json TEXT NOT NULL)";

#[derive(Clone)]
pub struct ScoredBatch {
    pub epoch: u64,
    /// Where its line begins.
    pub start: Arc<str>,
    pub answers: Vec<(Query, Analysis)>,
}

impl ScoredBatch {
    pub fn new(job: &Job, analyses: Vec<Analysis>) -> ScoredBatch {
        let answers = job.queries.iter().copied().zip(analyses).collect();
        ScoredBatch { epoch: job.epoch, start: job.opening.start.clone(), answers }
    }

    pub(super) fn write(&self, connection: &Connection) -> rusqlite::Result<()> {
        let answers = serde_json::to_string(&self.answers).map_err(unwritable)?;
        let mut add = connection.prepare_cached("INSERT INTO scores VALUES (NULL, ?, ?, ?)")?;
        add.execute(params![self.epoch as i64, &*self.start, answers]).map(drop)
    }
}

impl Store {
    /// The first so many, in the order of their jobs. A live run may have stored more since its snapshot.
    pub fn scored(&self, batches: u64) -> Result<Vec<ScoredBatch>> {
        let sql = format!("SELECT epoch, start, json FROM scores ORDER BY id LIMIT {batches}");
        let found: Vec<ScoredBatch> = self.rows(&sql, |row| {
            let answers = serde_json::from_slice(row.get_ref(2)?.as_bytes()?).map_err(|error| unreadable(2, error))?;
            Ok(ScoredBatch { epoch: count(row, 0)?, start: row.get_ref(1)?.as_str()?.into(), answers })
        })?;
        if found.len() as u64 != batches {
            return Err(self.damaged("its scores and its counts disagree"));
        }
        Ok(found)
    }
}
