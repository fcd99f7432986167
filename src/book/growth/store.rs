//! The record of a growing book: what was asked for, and each search. The tree is worked out from these.

use super::candidates::Candidate;
use super::tree::Searched;
use crate::config::Span;
use crate::error::{bad, require};
use crate::eval::Network;
use crate::games::GameKind;
use crate::player::Player;
use crate::store::{RunFolder, WriterLock};
use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags, params};
use serde::{Deserialize, Serialize};
use std::path::Path;

const FORMAT_VERSION: i64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub game: GameKind,
    pub start: String,
    pub player: Player,
    /// For each position.
    pub nodes: u64,
    pub seed: u64,
    pub created: String,
}

/// What changes as it grows.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Spending {
    /// Zero for no limit.
    pub time: Span,
    pub max_positions: u64,
    pub seconds: f64,
    /// It has reached its budget, or has no position left to search.
    pub is_finished: bool,
}

pub struct Stored {
    pub order: Order,
    pub spending: Spending,
    /// The searches of each round. The last may lack some.
    pub rounds: Vec<Vec<Searched>>,
}

pub fn create(path: &Path, order: &Order, spending: &Spending) -> Result<(RunFolder, WriterLock)> {
    RunFolder::create_growth(path, |draft| {
        let connection = Connection::open(draft)?;
        connection.execute_batch(&format!(
            "PRAGMA journal_mode = OFF; PRAGMA user_version = {FORMAT_VERSION};
             CREATE TABLE growth (ordered TEXT, spending TEXT, network BLOB);
             CREATE TABLE searches (round INTEGER, ply INTEGER, position TEXT, candidates TEXT)"
        ))?;
        let network = order.player.as_built_in().and_then(|own| own.evaluation.network()).map(|own| own.to_file(&[]));
        let row = params![serde_json::to_string(order)?, serde_json::to_string(spending)?, network];
        connection.execute("INSERT INTO growth VALUES (?, ?, ?)", row)?;
        Ok(())
    })
}

/// No connection is kept, as the folder may be moved between two uses.
fn connect(folder: &RunFolder) -> Result<Connection> {
    Ok(Connection::open_with_flags(folder.growth_store()?, OpenFlags::SQLITE_OPEN_READ_WRITE)?)
}

pub fn save(folder: &RunFolder, spending: &Spending, round: usize, searches: &[Searched]) -> Result<()> {
    let write = || {
        let mut connection = connect(folder)?;
        let transaction = connection.transaction()?;
        transaction.execute("UPDATE growth SET spending = ?", [serde_json::to_string(spending)?])?;
        for Searched { position, ply, candidates } in searches {
            let row = params![round as i64, ply, position.text(), serde_json::to_string(candidates)?];
            transaction.prepare_cached("INSERT INTO searches VALUES (?, ?, ?, ?)")?.execute(row)?;
        }
        anyhow::Ok(transaction.commit()?)
    };
    write().with_context(|| format!("cannot write in {}", folder.path().display()))
}

pub fn load(folder: &RunFolder) -> Result<Stored> {
    let name = folder.path();
    let damaged = |cause: anyhow::Error| bad!("{} is damaged: {cause:#}", name.display());
    let connection = connect(folder).map_err(damaged)?;
    let version = connection.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0));
    let version = version.map_err(|cause| damaged(cause.into()))?;
    require!(
        version <= FORMAT_VERSION,
        "{} has format version {version}, and this pentalab reads up to version {FORMAT_VERSION}",
        name.display()
    );
    read(&connection).map_err(damaged)
}

fn read(connection: &Connection) -> Result<Stored> {
    let (order, spending, network): (String, String, Option<Vec<u8>>) =
        connection.query_row("SELECT * FROM growth", [], |row| row.try_into())?;
    // The order names its network by id, and can be read only while that is held.
    let _held = network.map(|file| Network::from_file(&file)).transpose().map_err(anyhow::Error::msg)?;
    let order: Order = serde_json::from_str(&order)?;
    let fits = order.player.as_built_in().is_some_and(|own| order.game.fits(&own.evaluation));
    require!(fits, "its player is not one for {}", order.game);
    // The rows are fetched before they are checked, so that a live run does not wait for that.
    let mut query = connection.prepare("SELECT * FROM searches ORDER BY rowid")?;
    let rows: Vec<(i64, u32, String, String)> = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let searched = |(_, ply, position, candidates): &(i64, u32, String, String)| {
        let position = order.game.parse_position(position).map_err(anyhow::Error::msg)?;
        let candidates: Vec<Candidate> = serde_json::from_str(candidates)?;
        let are_legal = candidates.iter().all(|candidate| position.is_legal(candidate.played));
        require!(are_legal && !candidates.is_empty(), "it holds an illegal move");
        Ok(Searched { position, ply: *ply, candidates })
    };
    let rounds = rows.chunk_by(|one, other| one.0 == other.0).map(|round| round.iter().map(searched).collect());
    let rounds = rounds.collect::<Result<_>>()?;
    Ok(Stored { order, spending: serde_json::from_str(&spending)?, rounds })
}
