//! Opening a run of an earlier format. A reader upgrades its records in memory; only a writer changes the file.

use super::format::Document;
use super::read::json;
use super::{FORMAT_VERSION, Store};
use anyhow::Result;
use rusqlite::params;
use serde_json::Value;

impl Store {
    /// All in one transaction, so a kill leaves the run whole in one format or the other. The
    /// games are alike in both, and are not touched.
    pub(super) fn migrate(&mut self) -> Result<()> {
        let Some(old) = self.upgrade.take() else { return Ok(()) };
        let phases: Vec<(i64, Value)> =
            self.rows("SELECT epoch, json FROM phases", |row| Ok((row.get(0)?, json(row, 1)?)))?;
        let upgraded = |document: Document, mut record: Value| {
            old.apply(document, &mut record);
            record.to_string()
        };
        self.attempt(|connection| {
            let transaction = connection.unchecked_transaction()?;
            for (key, document) in [("header", Document::Header), ("plan", Document::Plan), ("state", Document::State)]
            {
                let record = connection.query_row("SELECT value FROM meta WHERE key = ?", [key], |row| json(row, 0))?;
                connection
                    .execute("UPDATE meta SET value = ? WHERE key = ?", params![upgraded(document, record), key])?;
            }
            for (epoch, record) in phases {
                connection.execute(
                    "UPDATE phases SET json = ? WHERE epoch = ?",
                    params![upgraded(Document::Phase, record), epoch],
                )?;
            }
            connection.execute_batch(super::scores::TABLE)?;
            connection.pragma_update(None, "user_version", FORMAT_VERSION)?;
            transaction.commit()
        })
    }
}
