//! Reading a run's state. Nothing here takes longer as the games grow in number.

use super::format::Document;
use super::format::game::read_openings;
use super::{Folded, Header, RunState, Status, Store};
use crate::arena::Opening;
use crate::event::EventKind;
use crate::learn::TrainingLog;
use crate::plan::{Decision, PathPoint, Phase, Plan, Role, Tally};
use crate::player::{Player, PlayerId, SearchId};
use crate::stats::Verdict;
use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeMap;

const RECENT_EVENTS: i64 = 100;

#[derive(Clone)]
pub struct Event {
    pub pairs: u64,
    pub kind: EventKind,
    pub text: String,
}

/// All of a run but its games.
pub struct Snapshot {
    pub header: Header,
    pub plan: Plan,
    pub state: RunState,
    /// In the order in which they began, without those that are folded.
    pub phases: Vec<Phase>,
    pub folded: Folded,
    pub path: Vec<PathPoint>,
    pub training: TrainingLog,
    /// The latest of each kind.
    pub events: Vec<Event>,
    pub event_counts: BTreeMap<EventKind, u64>,
    /// The store was copied from a live run without its write-ahead log.
    pub lacks_log: bool,
}

impl Snapshot {
    /// Between them they count every game of the run.
    pub fn tallies(&self) -> impl DoubleEndedIterator<Item = &Tally> {
        std::iter::once(&self.folded.tally).chain(self.phases.iter().map(|phase| &phase.tally))
    }

    pub fn counted(&self, role: Role) -> impl DoubleEndedIterator<Item = &Phase> {
        self.phases.iter().filter(move |phase| phase.role == role && phase.counts())
    }

    /// A player's id under the search that played the run's latest games.
    pub fn id_of(&self, player: &Player) -> PlayerId {
        let latest = self.phases.iter().rfind(|phase| !phase.is_requested());
        let search = latest.map_or_else(SearchId::present, |phase| phase.search.clone());
        player.id_under(&search, self.header.setup.settings.limit)
    }

    pub fn adoptions(&self) -> u64 {
        self.counted(Role::Check).filter(|check| check.verdict() == Some(Verdict::Accepted)).count() as u64
    }

    /// For a run that nobody is playing, whatever its last commit said.
    pub fn mark_unattended(&mut self) {
        if matches!(self.state.status, Status::Running | Status::Interrupted) {
            // A measurement on request ends with its command.
            self.plan.requested.clear();
            self.state.status = if self.plan.phase().is_none() { Status::Finished } else { Status::Interrupted };
        }
    }
}

pub(super) fn unreadable(column: usize, error: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Blob, Box::new(error))
}

pub(super) fn json(row: &Row, column: usize) -> rusqlite::Result<Value> {
    serde_json::from_slice(row.get_ref(column)?.as_bytes()?).map_err(|error| unreadable(column, error))
}

pub(super) fn restored<T: DeserializeOwned>(record: &Value) -> rusqlite::Result<T> {
    T::deserialize(record).map_err(|error| unreadable(0, error))
}

fn event_kind(row: &Row, column: usize) -> rusqlite::Result<EventKind> {
    restored(&Value::String(row.get(column)?))
}

pub(super) fn count(row: &Row, column: usize) -> rusqlite::Result<u64> {
    row.get::<_, i64>(column).map(|value| value as u64)
}

pub(super) fn optional_meta<T>(
    connection: &Connection,
    key: &str,
    read: impl FnOnce(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Option<T>> {
    connection.query_row("SELECT value FROM meta WHERE key = ?", [key], read).optional()
}

impl Store {
    pub(super) fn rows<T, All: FromIterator<T>>(
        &self,
        sql: &str,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<All> {
        self.attempt(|connection| connection.prepare(sql)?.query_map([], read)?.collect())
    }

    pub(super) fn meta<T>(&self, key: &str, read: impl FnOnce(&Row) -> rusqlite::Result<T>) -> Result<T> {
        self.attempt(|connection| connection.query_row("SELECT value FROM meta WHERE key = ?", [key], read))
    }

    /// From a row's first column, in any format.
    pub(super) fn document<T: DeserializeOwned>(&self, document: Document, row: &Row) -> rusqlite::Result<T> {
        let mut record = json(row, 0)?;
        if let Some(upgrade) = &self.upgrade {
            upgrade.apply(document, &mut record);
        }
        restored(&record)
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let _networks = self.load_networks()?;
        let plan = self.meta("plan", |row| self.document(Document::Plan, row))?;
        let (folded, phases) = self.phases(&plan)?;
        let recent = format!(
            "SELECT pairs, kind, text FROM (SELECT *, row_number() OVER (PARTITION BY kind ORDER BY id DESC) AS age FROM events)
             WHERE age <= {RECENT_EVENTS} ORDER BY id"
        );
        let snapshot = Snapshot {
            header: self.meta("header", |row| self.document(Document::Header, row))?,
            plan,
            state: self.meta("state", |row| self.document(Document::State, row))?,
            phases,
            folded,
            lacks_log: false,
            path: self.rows("SELECT * FROM path ORDER BY step", |row| {
                let values = postcard::from_bytes(row.get_ref(2)?.as_bytes()?).map_err(|error| unreadable(2, error))?;
                Ok(PathPoint { step: count(row, 0)?, pairs: count(row, 1)?, values })
            })?,
            training: self.training_history()?,
            events: self.rows(&recent, |row| {
                Ok(Event { pairs: count(row, 0)?, kind: event_kind(row, 1)?, text: row.get(2)? })
            })?,
            event_counts: self.rows("SELECT kind, count(*) FROM events GROUP BY kind", |row| {
                Ok((event_kind(row, 0)?, count(row, 1)?))
            })?,
        };
        let last_ids = "SELECT coalesce(max(id), 0) * 2 FROM pairs UNION ALL SELECT coalesce(max(id), 0) FROM games";
        let mut totals: Vec<u64> = self.rows(last_ids, |row| count(row, 0))?;
        let dropped = self.attempt(super::training::dropped_pairs)?;
        totals.push(2 * (dropped + snapshot.tallies().map(|tally| tally.penta.pairs()).sum::<u64>()));
        if totals != [2 * snapshot.plan.all_pairs; 3] {
            return Err(self.damaged("its games and its counts disagree"));
        }
        Ok(snapshot)
    }

    /// The list that the run draws its openings from, if it has one.
    pub fn openings(&self) -> Result<Vec<Opening>> {
        self.meta("openings", |row| read_openings(row.get_ref(0)?.as_bytes()?).map_err(|error| unreadable(0, error)))
    }

    pub fn decisions(&self) -> Result<Vec<(u64, Decision)>> {
        self.rows("SELECT pairs, json FROM decisions ORDER BY id", |row| {
            Ok((count(row, 0)?, restored(&json(row, 1)?)?))
        })
    }

    /// Reads every page, so it takes as long as the file is large.
    pub fn check_integrity(&self) -> Result<()> {
        let findings: Vec<String> = self.rows("PRAGMA quick_check(1)", |row| row.get(0))?;
        if findings == ["ok"] { Ok(()) } else { Err(self.damaged(crate::text::one_line(&findings.join(" ")))) }
    }
}
