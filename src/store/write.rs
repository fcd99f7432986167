//! Writing to the store. Games and the plan that counts them commit together.

use super::codec::pack;
use super::format::game::{details_blob, ending_code, openings_blob, outcome_code};
use super::{
    APPLICATION_ID, FORMAT_VERSION, Header, RunState, ScoredBatch, Store, TrainingRecord, networks, scores, training,
};
use crate::arena::{Job, PairResult};
use crate::plan::{Decision, Output, Phase, Plan};
use crate::text::variant_name;
use anyhow::Result;
use rusqlite::{Connection, ToSql, params};
use serde::Serialize;
use std::path::Path;

/// The weights' path keeps about this many points, evenly spaced.
const PATH_POINTS: u64 = 400;

/// What has happened since the last commit.
#[derive(Default)]
pub struct Changes {
    /// Each with its opening's key, if the phase must not repeat that.
    pub pairs: Vec<(Job, Option<u64>, PairResult)>,
    pub scored: Vec<ScoredBatch>,
    /// Each with the run's pairs before it.
    pub outputs: Vec<(u64, Output)>,
    pub decisions: Vec<(u64, Decision)>,
    /// After the latest round, if one has ended.
    pub training: Option<TrainingRecord>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty() && self.scored.is_empty() && self.outputs.is_empty() && self.decisions.is_empty()
    }
}

pub(super) fn unwritable(error: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(Box::new(error))
}

/// The record's text. The networks that it names are stored too.
fn json(connection: &Connection, value: &impl Serialize) -> rusqlite::Result<String> {
    let record = serde_json::to_value(value).map_err(unwritable)?;
    networks::keep_named(connection, &record)?;
    Ok(record.to_string())
}

pub(super) fn put_record(connection: &Connection, key: &str, value: &impl Serialize) -> rusqlite::Result<()> {
    put(connection, key, json(connection, value)?)
}

pub(super) fn put(connection: &Connection, key: &str, value: impl ToSql) -> rusqlite::Result<()> {
    connection.prepare_cached("INSERT OR REPLACE INTO meta VALUES (?, ?)")?.execute(params![key, value]).map(drop)
}

fn put_phase(connection: &Connection, phase: &Phase) -> rusqlite::Result<()> {
    let mut statement = connection.prepare_cached("INSERT OR REPLACE INTO phases VALUES (?, ?)")?;
    statement.execute(params![phase.epoch as i64, json(connection, phase)?]).map(drop)
}

impl Store {
    /// A store with a run that has not begun. Without a path it lives in memory.
    pub fn create(path: Option<&Path>, header: &Header, plan: &Plan, state: &RunState) -> Result<Store> {
        let connection = path.map_or_else(Connection::open_in_memory, Connection::open)?;
        let mut store = Store::new(connection, path);
        store.attempt(|connection| {
            connection.execute_batch(&format!(
                "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
                 PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION}; {}",
                include_str!("schema.sql")
            ))?;
            connection.execute_batch(scores::TABLE)?;
            put_record(connection, "header", header)?;
            put(connection, "openings", openings_blob(&header.setup.openings).map_err(unwritable)?)
        })?;
        let outputs = plan.outbox.iter().map(|output| (0, output.clone())).collect();
        store.commit(&Changes { outputs, ..Changes::default() }, plan, state)?;
        Ok(store)
    }

    pub fn commit(&mut self, changes: &Changes, plan: &Plan, state: &RunState) -> Result<()> {
        self.follow_folder()?;
        let mut last_start = self.last_start.take();
        self.attempt(|connection| {
            let transaction = connection.unchecked_transaction()?;
            let mut add_pair = connection.prepare_cached("INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?, ?)")?;
            let mut add_game = connection.prepare_cached("INSERT INTO games VALUES (?, ?, ?, ?, ?)")?;
            let first_id = (plan.all_pairs - changes.pairs.len() as u64 + 1) as i64;
            for (id, (job, key, result)) in (first_id..).zip(&changes.pairs) {
                let start = match last_start.take().filter(|(text, _)| *text == job.opening.start) {
                    Some(known) => known,
                    None => (job.opening.start.clone(), start_id(connection, &job.opening.start)?),
                };
                let bits = job.matchup.game.info().move_bits;
                let probe: Vec<u8> = job.probe.iter().flat_map(|value| value.to_le_bytes()).collect();
                let key = key.map(|key| key as i64);
                add_pair.execute(params![
                    id,
                    job.epoch as i64,
                    job.number as i64,
                    start.1,
                    pack(&job.opening.moves, bits),
                    key,
                    probe
                ])?;
                for (id, game) in (2 * id - 1..).zip(&result.games) {
                    let details = details_blob(game).map_err(unwritable)?;
                    add_game.execute(params![
                        id,
                        outcome_code(game.outcome),
                        ending_code(game.ending),
                        pack(&game.moves, bits),
                        details
                    ])?;
                }
                last_start = Some(start);
            }
            for batch in &changes.scored {
                batch.write(connection)?;
            }
            write_outputs(connection, &changes.outputs)?;
            for (pairs, decision) in &changes.decisions {
                connection
                    .prepare_cached("INSERT INTO decisions VALUES (NULL, ?, ?)")?
                    .execute(params![*pairs as i64, json(connection, decision)?])?;
            }
            for phase in plan.open_phases() {
                put_phase(connection, phase)?;
            }
            self.store_fold(connection, plan)?;
            put_record(connection, "plan", plan)?;
            put_record(connection, "state", state)?;
            if let Some(record) = &changes.training {
                training::write(connection, record)?;
            }
            transaction.commit()
        })?;
        self.last_start = last_start;
        self.tend_log()
    }
}

fn start_id(connection: &Connection, position: &str) -> rusqlite::Result<i64> {
    connection.prepare_cached("INSERT OR IGNORE INTO starts VALUES (NULL, ?)")?.execute([position])?;
    connection.prepare_cached("SELECT id FROM starts WHERE position = ?")?.query_row([position], |row| row.get(0))
}

fn write_outputs(connection: &Connection, outputs: &[(u64, Output)]) -> rusqlite::Result<()> {
    let mut last_step = None;
    for (pairs, output) in outputs {
        match output {
            Output::Closed(phase) => put_phase(connection, phase)?,
            Output::Note { kind, text } => {
                connection.prepare_cached("INSERT INTO events VALUES (NULL, ?, ?, ?)")?.execute(params![
                    *pairs as i64,
                    variant_name(kind),
                    text
                ])?;
            }
            Output::Path(point) => {
                let mut statement = connection.prepare_cached("INSERT OR REPLACE INTO path VALUES (?, ?, ?)")?;
                statement.execute(params![
                    point.step as i64,
                    point.pairs as i64,
                    postcard::to_stdvec(&point.values).map_err(unwritable)?
                ])?;
                last_step = Some(point.step);
            }
        }
    }
    if let Some(step) = last_step.filter(|&step| step > PATH_POINTS) {
        let spacing = step.div_ceil(PATH_POINTS).next_power_of_two() as i64;
        let thinning =
            "DELETE FROM path WHERE step NOT IN (SELECT min(step) FROM path GROUP BY step / ?1) AND step < ?2";
        connection.prepare_cached(thinning)?.execute([spacing, step as i64])?;
    }
    Ok(())
}
