//! Opening books: trees of moves with their results or the engine's scores, in a SQLite file.

mod build;
mod draft;
mod move_base;
mod openings;
mod positions;

pub use build::{BuildOptions, build};
pub use draft::{Draft, canonical};
pub use openings::{load_openings, openings_within};

use crate::config::Scope;
use crate::error::{bad, require};
use crate::games::{GameKind, Move, Position};
use crate::player::Repertoire;
use crate::store::RunFolder;
use crate::text::{GAMES_LIMIT, read_bytes};
use anyhow::{Context, Result};
use pentalab_engine::repertoire::find_in_book;
use rusqlite::{Connection, OpenFlags};
use std::io::{Read, Write};
use std::path::Path;
use tempfile::NamedTempFile;

const FORMAT_VERSION: i64 = 3;
/// "PLBK".
const APPLICATION_ID: i64 = 0x504c_424b;

/// A player takes the likeliest positions of a larger book, at 14 bytes each.
const MOST_PLAYED_POSITIONS: i64 = 20_000;

/// What the engine found for a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveScore {
    /// In points for the mover, backed up from the end of its line.
    pub score: f64,
    /// The plies of that line, and the depth of the search at its end.
    pub depth: u32,
    /// How likely a game is to reach the position and have this move.
    pub likelihood: f64,
}

/// The games in which a move was played.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoveResults {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub unknown: u64,
}

impl MoveResults {
    pub fn games(&self) -> u64 {
        self.wins + self.losses + self.draws + self.unknown
    }

    fn add(&mut self, other: MoveResults) {
        self.wins += other.wins;
        self.losses += other.losses;
        self.draws += other.draws;
        self.unknown += other.unknown;
    }

    /// The share of wins among the games with a known result.
    pub fn win_rate(&self) -> Option<f64> {
        (self.games() > self.unknown).then(|| self.wins as f64 / (self.games() - self.unknown) as f64)
    }
}

/// A book's move, with the others that give the same position up to symmetry.
pub struct BookMove {
    pub played: Move,
    pub twins: Vec<Move>,
    pub counts: MoveResults,
    pub scored: Option<MoveScore>,
}

pub struct Book {
    connection: Connection,
    name: String,
    pub game: GameKind,
    /// Wins and losses are Black's and White's wins, as a KAA move base gives them, and not the mover's.
    pub by_colour: bool,
    /// Where a packed book lies while it is open.
    _unpacked: Option<NamedTempFile>,
}

const DATABASE_MARK: &[u8] = b"SQLite format 3\0";

fn is_database(path: &Path) -> bool {
    let mut magic = [0; 16];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == DATABASE_MARK
}

/// A book's file, or a run that has no games and so can only be meant as a book.
fn is_book(path: &Path) -> bool {
    let run = RunFolder::existing(path).and_then(|folder| folder.read());
    is_database(path) || run.is_ok_and(|(_, snapshot)| !snapshot.header.setup.uses(Scope::Games))
}

impl Book {
    /// The folder in which a book was grown stands for that book.
    pub fn open(path: &Path) -> Result<Book> {
        if let Ok(folder) = RunFolder::existing(path) {
            let (store, snapshot) = folder.read()?;
            let kind = snapshot.header.setup.kind;
            kind.book(&folder, &store, &snapshot)?
                .ok_or_else(|| bad!("{} is a run of `{kind}`, and not a book", path.display()))
        } else if is_database(path) {
            Book::connect(path, None)
        } else {
            Book::unpacked(path, &read_bytes(path, GAMES_LIMIT)?)
        }
    }

    fn unpacked(path: &Path, bytes: &[u8]) -> Result<Book> {
        let copy = NamedTempFile::new().and_then(|mut copy| copy.write_all(bytes).map(|()| copy));
        Book::connect(path, Some(copy.with_context(|| format!("cannot unpack {}", path.display()))?))
    }

    /// The positions that have scores.
    pub fn searched_positions(&self) -> Result<u64> {
        Ok(self.connection.query_row("SELECT count(DISTINCT position) FROM scores", [], |row| row.get::<_, i64>(0))?
            as u64)
    }

    /// With a temporary file, `path` only names the book.
    pub fn connect(path: &Path, unpacked: Option<NamedTempFile>) -> Result<Book> {
        let name = path.display();
        let path = unpacked.as_ref().map_or(path, NamedTempFile::path);
        let not_a_book =
            || bad!("{name} is not a book; expected a file that `pentalab book build` or `book grow` wrote");
        let connection =
            Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(|_| not_a_book())?;
        let number = |pragma: &str| {
            connection.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0)).map_err(|_| not_a_book())
        };
        if number("application_id")? != APPLICATION_ID {
            return Err(not_a_book());
        }
        let version = number("user_version")?;
        require!(
            version <= FORMAT_VERSION,
            "{name} has format version {version}, and this pentalab reads up to version {FORMAT_VERSION}"
        );
        let (game, by_colour): (String, bool) = connection
            .query_row("SELECT game, by_colour FROM book", [], |row| row.try_into())
            .with_context(|| format!("{name} is damaged"))?;
        let game = GameKind::named(&game).map_err(|cause| bad!("{name}: {cause}"))?;
        crate::store::upgrade_book(&connection, version, game).with_context(|| format!("{name} is damaged"))?;
        Ok(Book { connection, name: name.to_string(), game, by_colour, _unpacked: unpacked })
    }

    /// The moves of a position in its own orientation: the engine's best first, and then the most played.
    pub fn probe(&self, position: &Position) -> Result<Vec<BookMove>> {
        let mut entries: Vec<BookMove> = Vec::new();
        let counted = "SELECT move, wins, losses, draws, unknown FROM moves WHERE position = ?";
        for (played, counts) in self.rows_of(position, counted, counts_in)? {
            entry_for(&mut entries, position, played).counts.add(counts);
        }
        let scored = "SELECT move, score, depth, likelihood FROM scores WHERE position = ?";
        for (played, score) in self.rows_of(position, scored, score_in)? {
            entry_for(&mut entries, position, played).scored = Some(score);
        }
        let score = |entry: &BookMove| entry.scored.map_or(f64::MIN, |scored| scored.score);
        entries.sort_by_key(|entry| (std::cmp::Reverse(entry.counts.games()), entry.played));
        entries.sort_by(|one, other| score(other).total_cmp(&score(one)));
        Ok(entries)
    }

    /// The rows that a query finds for a position, each with its move as it is played there.
    fn rows_of<T>(&self, position: &Position, query: &str, read: ReadRow<T>) -> Result<Vec<(Move, T)>> {
        let mut query = self.connection.prepare_cached(query)?;
        let found = find_in_book(position, |key| {
            query.query_map([key], |row| Ok((Move(row.get(0)?), read(row)?)))?.collect::<Result<_, _>>()
        });
        let mut rows = Vec::new();
        for (played, value) in found.context("the book is damaged")? {
            rows.push((played.context("the book is damaged: it holds an illegal move")?, value));
        }
        Ok(rows)
    }

    /// The engine's best move in each position, for a player of `game` to follow.
    pub fn repertoire(&self, game: GameKind) -> Result<Repertoire> {
        let name = &self.name;
        require!(self.game == game, "{name} is a book of {}, not of {game}", self.game);
        // Beside `max`, SQLite gives the other columns of that row.
        let mut query = self.connection.prepare(
            "SELECT position, move, max(score) FROM scores GROUP BY position ORDER BY sum(likelihood) DESC, position LIMIT ?",
        )?;
        let best = query.query_map([MOST_PLAYED_POSITIONS], |row| Ok((row.get(0)?, Move(row.get(1)?))))?;
        let best: Vec<(String, Move)> = best.collect::<Result<_, _>>().with_context(|| format!("{name} is damaged"))?;
        require!(
            !best.is_empty(),
            "{name} has no scores by the engine; expected a book that `pentalab book grow` made"
        );
        Ok(Repertoire::new(&best))
    }

    /// The positions from which the book's games began.
    pub fn starts(&self) -> Result<Vec<String>> {
        Ok(self
            .connection
            .prepare("SELECT position FROM starts ORDER BY position")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }
}

type ReadRow<T> = fn(&rusqlite::Row) -> rusqlite::Result<T>;

/// From the columns after the move.
fn counts_in(row: &rusqlite::Row) -> rusqlite::Result<MoveResults> {
    let count = |column: usize| row.get(column).map(|count: i64| count.clamp(0, 1 << 56) as u64);
    Ok(MoveResults { wins: count(1)?, losses: count(2)?, draws: count(3)?, unknown: count(4)? })
}

fn score_in(row: &rusqlite::Row) -> rusqlite::Result<MoveScore> {
    Ok(MoveScore { score: row.get(1)?, depth: row.get(2)?, likelihood: row.get(3)? })
}

/// The entry of a move and its twins, which is added if it is not there.
fn entry_for<'a>(entries: &'a mut Vec<BookMove>, position: &Position, played: Move) -> &'a mut BookMove {
    let mut twins = twins(position, played);
    twins.sort_by_key(|&twin| position.format_move(twin, crate::games::Notation::Standard));
    let played = twins.remove(0);
    let index = entries.iter().position(|entry| entry.played == played).unwrap_or(entries.len());
    if index == entries.len() {
        entries.push(BookMove { played, twins, counts: MoveResults::default(), scored: None });
    }
    &mut entries[index]
}

/// A move's images under the symmetries that leave the position as it is, itself among them.
pub fn twins(position: &Position, played: Move) -> Vec<Move> {
    let keeps = |&symmetry: &usize| position.mirror(symmetry).key() == position.key();
    let mut twins: Vec<Move> = (0..position.game().info().symmetries)
        .filter(keeps)
        .map(|symmetry| position.game().mirror_move(played, symmetry))
        .collect();
    twins.sort();
    twins.dedup();
    twins
}
