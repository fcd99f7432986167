//! A book's file while it is written.

use super::{APPLICATION_ID, FORMAT_VERSION, MoveResults, MoveScore};
use crate::games::{GameKind, Move, Position};
use anyhow::Result;
use rayon::prelude::*;
use rusqlite::{Connection, params};
use std::path::Path;

/// A position's key and a move, in the orientation that `canonical` gives them.
pub type Row<T> = (String, Move, T);

/// One orientation of a position and a move, the same for all their symmetric images.
pub fn canonical<T>(position: &Position, played: Move, value: T) -> Row<T> {
    let keys: Vec<u64> =
        (0..position.game().info().symmetries).map(|symmetry| position.mirror(symmetry).key()).collect();
    let least = (0..keys.len()).filter(|&symmetry| keys.iter().all(|&key| keys[symmetry] <= key));
    let (played, symmetry) =
        least.map(|symmetry| (position.game().mirror_move(played, symmetry), symmetry)).min().unwrap_or((played, 0));
    (position.mirror(symmetry).book_key(), played, value)
}

pub struct Draft(Connection);

impl Draft {
    pub fn create(path: &Path) -> Result<Draft> {
        let connection = Connection::open(path)?;
        connection.execute_batch(&format!(
            "PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000;
             PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};
             BEGIN;
             CREATE TABLE book (game TEXT, by_colour INTEGER);
             CREATE TABLE starts (position TEXT PRIMARY KEY);
             CREATE TABLE moves (position TEXT, move INTEGER, wins INTEGER, losses INTEGER, draws INTEGER, unknown INTEGER,
                                 PRIMARY KEY (position, move)) WITHOUT ROWID;
             CREATE TABLE scores (position TEXT, move INTEGER, score REAL, depth INTEGER, likelihood REAL,
                                  PRIMARY KEY (position, move)) WITHOUT ROWID"
        ))?;
        Ok(Draft(connection))
    }

    pub fn add_start(&self, position: &str) -> Result<()> {
        self.0.prepare_cached("INSERT OR IGNORE INTO starts VALUES (?)")?.execute([position])?;
        Ok(())
    }

    pub fn add_counts(&self, mut rows: Vec<Row<MoveResults>>) -> Result<()> {
        rows.par_sort_unstable_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        let mut add = self.0.prepare_cached(
            "INSERT INTO moves VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT DO UPDATE SET wins = wins + ?3, losses = losses + ?4, draws = draws + ?5, unknown = unknown + ?6",
        )?;
        for (position, played, counts) in rows {
            let [wins, losses, draws, unknown] =
                [counts.wins, counts.losses, counts.draws, counts.unknown].map(|count| count as i64);
            add.execute(params![position, played.0, wins, losses, draws, unknown])?;
        }
        Ok(())
    }

    /// The scores of one position. Two engines' scores cannot be compared, so only the deeper set stays.
    pub fn add_scores(&self, rows: &[Row<MoveScore>]) -> Result<()> {
        let Some((position, _, deepest)) = rows.iter().max_by_key(|row| row.2.depth) else { return Ok(()) };
        let mut known = self.0.prepare_cached("SELECT 1 FROM scores WHERE position = ? AND depth >= ?")?;
        if known.exists(params![position, deepest.depth])? {
            return Ok(());
        }
        self.0.prepare_cached("DELETE FROM scores WHERE position = ?")?.execute([position])?;
        let mut add = self.0.prepare_cached("INSERT OR IGNORE INTO scores VALUES (?, ?, ?, ?, ?)")?;
        for (position, played, scored) in rows {
            add.execute(params![position, played.0, scored.score, scored.depth, scored.likelihood])?;
        }
        Ok(())
    }

    /// Drops the counts of moves in fewer than `min_games`. Returns how many positions and moves are left.
    pub fn finish(self, game: GameKind, by_colour: bool, min_games: u64) -> Result<(i64, i64)> {
        self.0.execute("INSERT INTO book VALUES (?, ?)", params![game.to_string(), by_colour])?;
        let least = min_games.min(1 << 60) as i64;
        let dropped = self.0.execute("DELETE FROM moves WHERE wins + losses + draws + unknown < ?", [least])?;
        self.0.execute_batch(if dropped > 0 { "COMMIT; VACUUM" } else { "COMMIT" })?;
        let sizes = "SELECT count(DISTINCT position), count(*)
                     FROM (SELECT position, move FROM moves UNION SELECT position, move FROM scores ORDER BY 1, 2)";
        Ok(self.0.query_row(sizes, [], |row| row.try_into())?)
    }
}
