//! The write-ahead log, which lets readers work beside the writer. No reader may make it grow
//! without bound, or keep a run that has ended from being one file.

use super::folder::UNFINISHED;
use super::{BUSY_PATIENCE, Store, connect};
use anyhow::Result;
use rusqlite::{Connection, ErrorCode, MAIN_DB};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Four times what the log reaches when nobody is in its way.
pub(super) const LOG_LIMIT: u64 = 32 << 20;
/// The lab's own readers are gone well within this.
const READER_PATIENCE: Duration = Duration::from_secs(1);

/// SQLite does not wait for readers here, so this does. False if they stay.
fn set_journal(connection: &Connection, mode: &str) -> rusqlite::Result<bool> {
    let began = Instant::now();
    connection.busy_timeout(Duration::ZERO)?;
    let is_set = loop {
        match connection.execute_batch(&format!("PRAGMA journal_mode = {mode}")) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {}
            done => break done.map(|()| true),
        }
        if began.elapsed() > READER_PATIENCE {
            break Ok(false);
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    connection.busy_timeout(BUSY_PATIENCE).and(is_set)
}

impl Store {
    fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    /// Commits then outlast a killed process at once, and a power cut from the next checkpoint on.
    pub(super) fn start_writing(&mut self) -> Result<()> {
        if !self.attempt(|connection| set_journal(connection, "WAL"))? {
            self.leave_readers_behind()?;
        }
        let pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 16000000";
        self.attempt(|connection| connection.execute_batch(pragmas))
    }

    /// Leaves one plain file, which can be copied, or read from a read-only place.
    pub fn finish_writing(mut self) -> Result<()> {
        let is_plain = self.attempt(|connection| set_journal(connection, "DELETE"))?;
        if is_plain { Ok(()) } else { self.leave_readers_behind() }
    }

    /// Follows each commit.
    pub(super) fn bound_log(&mut self) -> Result<()> {
        let size = fs::metadata(self.beside("-wal")).map_or(0, |log| log.len());
        if size < self.log_limit {
            return Ok(());
        }
        let is_held = self.attempt(|connection| {
            connection.busy_timeout(READER_PATIENCE)?;
            let is_held = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
            connection.busy_timeout(BUSY_PATIENCE).and(is_held)
        })?;
        if is_held {
            // Without room for a copy, the run can still go on.
            self.log_limit = if self.leave_readers_behind().is_ok() { LOG_LIMIT } else { 2 * size };
            self.start_writing()?;
        }
        Ok(())
    }

    /// Goes on in a plain copy that takes the file's name, while its readers keep the old one. The copy
    /// is page for page, so if a kill leaves the old log beside it, playing that log changes nothing.
    fn leave_readers_behind(&mut self) -> Result<()> {
        let draft = self.beside(UNFINISHED);
        let copied = self.attempt(|connection| {
            connection.backup(MAIN_DB, &draft, None::<fn(_)>)?;
            connect(&draft, true)?.execute_batch("PRAGMA journal_mode = DELETE")
        });
        copied.and_then(|()| Ok(fs::rename(&draft, &self.path)?)).inspect_err(|_| drop(fs::remove_file(&draft)))?;
        for suffix in ["-wal", "-shm"] {
            let _ = fs::remove_file(self.beside(suffix));
        }
        self.connection = None;
        self.connection = Some(connect(&self.path, true)?);
        Ok(())
    }
}
