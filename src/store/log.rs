//! The write-ahead log, which lets readers work beside the writer. No reader may make it grow
//! without bound, or keep a run that has ended from being one file.
//!
//! SQLite finds the log by the path under which it opened the store. So a writer whose folder has
//! moved connects again before it does anything else.

use super::folder::{LOCK, STORE, UNFINISHED};
use super::{BUSY_PATIENCE, Store, connect};
use crate::system::{FileId, REPLACES_OPEN_FILES, file_id};
use anyhow::{Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, MAIN_DB};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub(super) const LOG: &str = "run.sqlite-wal";
const LOG_INDEX: &str = "run.sqlite-shm";
/// Far more than the log reaches when nobody is in its way.
const LOG_LIMIT: u64 = 32 << 20;
/// The lab's own readers are gone well within this.
const READER_PATIENCE: Duration = Duration::from_secs(1);
/// The main file takes in the log this often, so that a copy of it alone is hardly behind.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

/// What a writer knows of its files.
pub(super) struct Writing {
    /// The path under which SQLite knows the store.
    connected_as: PathBuf,
    /// Each must stay the file that it was, or commits would go where nobody finds them.
    files: [(&'static str, Option<FileId>); 3],
    /// The size of the log at which it is next cut back.
    log_limit: u64,
    checkpoint_due: Instant,
}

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
    /// Commits then outlast a killed process at once, and a power cut from the next checkpoint on.
    pub(super) fn start_writing(&mut self) -> Result<()> {
        if !self.attempt(|connection| set_journal(connection, "WAL"))? {
            self.leave_readers_behind()?;
        }
        // The query makes SQLite open the log.
        let pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 16000000;
                       SELECT count(*) FROM meta";
        self.attempt(|connection| connection.execute_batch(pragmas))?;
        let store = self.file(STORE)?;
        self.writing = Some(Writing {
            files: [STORE, LOG, LOCK].map(|name| (name, file_id(&store.with_file_name(name)))),
            connected_as: store.canonicalize()?,
            log_limit: LOG_LIMIT,
            checkpoint_due: Instant::now(),
        });
        Ok(())
    }

    /// Goes on wherever the folder now is. Fails if it is gone, or one of the writer's files is.
    pub fn follow_folder(&mut self) -> Result<()> {
        let Some(writing) = &self.writing else { return Ok(()) };
        let store = self.file(STORE)?;
        let is_lost = |&&(name, id): &&(&str, Option<FileId>)| file_id(&store.with_file_name(name)) != id;
        if let Some((name, _)) = writing.files.iter().find(is_lost) {
            // A log without a name can still be read through this connection.
            let _ = self.copy_log();
            bail!("{} has been deleted or replaced", store.with_file_name(name).display());
        }
        if store.canonicalize()? == writing.connected_as {
            return Ok(());
        }
        // SQLite sees that its file has moved, and closes it without touching the old path.
        self.connection = None;
        self.connection = Some(connect(&store, true)?);
        self.name = store.display().to_string();
        self.start_writing()
    }

    /// Leaves one plain file, which can be copied, or read from a read-only place.
    pub fn finish_writing(mut self) -> Result<()> {
        self.follow_folder()?;
        let is_plain = self.attempt(|connection| set_journal(connection, "DELETE"))?;
        if is_plain {
            return Ok(());
        }
        // Where a reader cannot be left behind, the log stays beside the store until the next writer takes it in.
        if REPLACES_OPEN_FILES { self.leave_readers_behind() } else { self.copy_log() }
    }

    /// Copies the log into the main file, as far as no reader is in the way.
    fn copy_log(&self) -> Result<()> {
        self.attempt(|connection| connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)"))
    }

    /// Follows each commit.
    pub(super) fn tend_log(&mut self) -> Result<()> {
        let Some(writing) = self.writing.as_mut().filter(|writing| Instant::now() >= writing.checkpoint_due) else {
            return Ok(());
        };
        writing.checkpoint_due = Instant::now() + CHECKPOINT_INTERVAL;
        let log_limit = writing.log_limit;
        self.copy_log()?;
        let size = fs::metadata(self.file(LOG)?).map_or(0, |log| log.len());
        if size < log_limit {
            return Ok(());
        }
        let is_held = self.attempt(|connection| {
            connection.busy_timeout(READER_PATIENCE)?;
            let is_held = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
            connection.busy_timeout(BUSY_PATIENCE).and(is_held)
        })?;
        if is_held {
            // Without room for a copy, the run can still go on.
            let log_limit = if self.leave_readers_behind().is_ok() { LOG_LIMIT } else { 2 * size };
            self.start_writing()?;
            if let Some(writing) = &mut self.writing {
                writing.log_limit = log_limit;
            }
        }
        Ok(())
    }

    /// Goes on in a plain copy that takes the file's name, while its readers keep the old one. The copy
    /// is page for page, so if a kill leaves the old log beside it, playing that log changes nothing.
    fn leave_readers_behind(&mut self) -> Result<()> {
        ensure!(REPLACES_OPEN_FILES, "another program is reading {}; close it there", self.name);
        let draft_name = format!("{STORE}.{}{UNFINISHED}", std::process::id());
        let draft = self.file(&draft_name)?;
        let copied = self.attempt(|connection| {
            connection.backup(MAIN_DB, &draft, None::<fn(_)>)?;
            connect(&draft, true)?.execute_batch("PRAGMA journal_mode = DELETE")
        });
        // The copy takes a while, in which the folder may have moved.
        let draft = self.file(&draft_name)?;
        let store = draft.with_file_name(STORE);
        copied.and_then(|()| Ok(fs::rename(&draft, &store)?)).inspect_err(|_| drop(fs::remove_file(&draft)))?;
        for name in [LOG, LOG_INDEX] {
            let _ = fs::remove_file(store.with_file_name(name));
        }
        self.connection = None;
        self.connection = Some(connect(&store, true)?);
        Ok(())
    }
}
