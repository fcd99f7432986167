//! A run's one record: a SQLite file, whose `user_version` is the format. `schema.sql` has its tables, and `format` the
//! binary codes and the steps from earlier formats. The JSON is that of the lab's own types, and other blobs are postcard's.
//!
//! Beside what the schema names, `meta` holds each network's file under `network ID`, the sum of a long run's older phases
//! under `folded`, and for a run that trains its `checkpoint`, `training` and `dropped pairs`. `scores` has a row for each
//! batch of positions. In `games`, `outcome` is the first side's half points, and the earlier game of a pair has player A on
//! the first side. Moves are packed lowest bits first. A `probe` is both players' tuned values, as little-endian 32-bit floats.

mod codec;
mod folder;
mod format;
mod games;
mod log;
mod migrate;
mod networks;
mod old_books;
mod old_growth;
mod output;
mod phases;
mod place;
mod read;
mod scores;
mod training;
mod write;

pub use folder::{LIVE_FILE, PAGE_FILE, PLAYERS_FOLDER, RunFolder};
pub use games::{GameFilter, StoredPair};
pub use old_books::upgrade_book;
pub use output::{Existing, write_text, write_whole};
pub use phases::Folded;
pub use read::{Event, Snapshot};
pub use scores::ScoredBatch;
pub use training::TrainingRecord;
pub use write::Changes;

use crate::arena::Job;
use crate::config::Setup;
use crate::error::bad;
use crate::games::GameKind;
use crate::plan::Decision;
use crate::text::excerpt;
use anyhow::{Context, Result};
use folder::STORE;
use format::{FORMAT_VERSION, Upgrade};
use place::Place;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

/// "PLAB".
const APPLICATION_ID: i64 = 0x504c_4142;
const BUSY_PATIENCE: Duration = Duration::from_secs(5);

/// What never changes in a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// Tells runs apart on a cluster.
    pub id: String,
    pub created: String,
    pub version: String,
    pub command: String,
    pub setup: Setup,
}

impl Header {
    pub fn new_id() -> String {
        format!("{:016x}", rand::random::<u64>())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Running,
    Interrupted,
    Paused,
    Finished,
}

/// What the runner keeps beside the plan.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunState {
    pub status: Status,
    pub seconds: f64,
    /// Seconds in which a cluster could play nothing. They use no budget.
    #[serde(default)]
    pub waited: f64,
    pub signature: String,
    /// Earlier signatures, each with the phase that was set aside when it changed.
    #[serde(default)]
    pub set_aside: Vec<(String, u64)>,
    pub pool: PoolRecord,
    /// The job whose failure paused the run.
    pub failed_job: Option<Job>,
    /// In a repeat, the original's decisions that are still to come, each with the pairs before it.
    pub script: std::collections::VecDeque<(u64, Decision)>,
}

/// Who was playing the games at the last commit.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PoolRecord {
    pub threads: usize,
    /// Remote workers by name, with their games a second.
    pub workers: Vec<(String, f64)>,
    pub waiting_for: Option<String>,
}

pub struct Store {
    /// A reader has none between its queries, so that it never holds up a writer.
    connection: Option<Connection>,
    /// None for a store in memory, and for a draft.
    place: Option<Place>,
    /// Present while it writes to a run's folder.
    writing: Option<log::Writing>,
    name: String,
    /// Present while the file is of an earlier format.
    upgrade: Option<Upgrade>,
    /// The last start that was stored, and its row.
    last_start: Option<(std::sync::Arc<str>, i64)>,
}

fn connect(path: &Path, writes: bool) -> rusqlite::Result<Connection> {
    let access = if writes { OpenFlags::SQLITE_OPEN_READ_WRITE } else { OpenFlags::SQLITE_OPEN_READ_ONLY };
    let connection = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_PATIENCE)?;
    // On macOS a plain `fsync` stops at the drive's cache. Other systems ignore this.
    connection.pragma_update(None, "fullfsync", true)?;
    Ok(connection)
}

impl Store {
    fn new(connection: Connection, path: Option<&Path>) -> Store {
        Store {
            connection: Some(connection),
            place: None,
            writing: None,
            name: path.map_or("memory".into(), |path| path.display().to_string()),
            upgrade: None,
            last_start: None,
        }
    }

    /// A reader sees the run as it stood when it was opened, until it lets go of its connection.
    fn open(place: &Place, writes: bool) -> Result<Store> {
        let path = place.file(STORE)?;
        let connection = connect(&path, writes).with_context(|| format!("cannot open {}", path.display()))?;
        let mut store = Store { place: Some(place.clone()), ..Store::new(connection, Some(&path)) };
        let [application, version] = store.attempt(|connection| {
            if !writes {
                connection.execute_batch("BEGIN")?;
            }
            let number = |pragma: &str| connection.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
            Ok([number("application_id")?, number("user_version")?])
        })?;
        if version > FORMAT_VERSION {
            return Err(bad!(
                "{} has format version {version}, and this pentalab reads up to version {FORMAT_VERSION}; use a newer one",
                store.name
            ));
        }
        if application != APPLICATION_ID || version < 1 {
            return Err(store.damaged("it has no run in it"));
        }
        let header: serde_json::Value = store.meta("header", |row| read::json(row, 0))?;
        if let Some(game) = header["setup"]["settings"]["game"].as_str().filter(|game| GameKind::named(game).is_err()) {
            return Err(bad!(
                "{} holds a run of {}; open it with the program that plays that game",
                store.name,
                excerpt(game)
            ));
        }
        store.upgrade = Upgrade::of(version, header);
        Ok(store)
    }

    /// A file of the store's folder, wherever that is now.
    fn file(&self, name: &str) -> Result<std::path::PathBuf> {
        self.place.as_ref().context("this store has no folder")?.file(name)
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow::anyhow!(
            "the store {} is damaged: {cause}. It has been left as it is; restore it from a copy. A copy of a live run needs its {STORE}-wal too",
            self.name
        )
    }

    /// Runs SQL, and puts a failure in the user's terms.
    fn attempt<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let done = match &self.connection {
            Some(connection) => work(connection),
            None => connect(&self.file(STORE)?, false).and_then(|connection| work(&connection)),
        };
        done.map_err(|error| match error.sqlite_error_code() {
            Some(
                ErrorCode::DiskFull
                | ErrorCode::SystemIoFailure
                | ErrorCode::ReadOnly
                | ErrorCode::CannotOpen
                | ErrorCode::PermissionDenied,
            ) => {
                anyhow::anyhow!(
                    "cannot use {}: {error}. Is the disk full, or the folder read-only? What was stored is safe",
                    self.name
                )
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                anyhow::anyhow!("another program is holding {}: {error}", self.name)
            }
            _ => self.damaged(error),
        })
    }
}
