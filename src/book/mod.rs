//! Opening books: trees of moves with their results, in a SQLite file.

mod build;
mod move_base;
mod openings;
mod positions;

pub use build::{BuildOptions, build};
pub use openings::load_openings;

use crate::error::{bad, require};
use crate::games::{GameKind, Move, Position};
use crate::text::{GAMES_LIMIT, read_bytes};
use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags};
use std::io::{Read, Write};
use std::path::Path;
use tempfile::NamedTempFile;

const FORMAT_VERSION: i64 = 2;
/// "PLBK".
const APPLICATION_ID: i64 = 0x504c_424b;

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
}

pub struct Book {
    connection: Connection,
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

impl Book {
    pub fn open(path: &Path) -> Result<Book> {
        if is_database(path) {
            Book::connect(path, None)
        } else {
            Book::unpacked(path, &read_bytes(path, GAMES_LIMIT)?)
        }
    }

    fn unpacked(path: &Path, bytes: &[u8]) -> Result<Book> {
        let copy = NamedTempFile::new().and_then(|mut copy| copy.write_all(bytes).map(|()| copy));
        Book::connect(path, Some(copy.with_context(|| format!("cannot unpack {}", path.display()))?))
    }

    fn connect(path: &Path, unpacked: Option<NamedTempFile>) -> Result<Book> {
        let name = path.display();
        let path = unpacked.as_ref().map_or(path, NamedTempFile::path);
        let not_a_book = || bad!("{name} is not a book; expected a file that `pentalab book build` wrote");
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
        Ok(Book { connection, game, by_colour, _unpacked: unpacked })
    }

    /// The moves of a position in its own orientation, most played first.
    pub fn probe(&self, position: &Position) -> Result<Vec<BookMove>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT move, wins, losses, draws, unknown FROM moves WHERE position = ?")?;
        let mut entries: Vec<BookMove> = Vec::new();
        // Trying each orientation makes a book independent of which one its builder chose.
        for symmetry in 0..position.game().info().symmetries {
            let image = position.mirror(symmetry);
            for row in query.query_map([image.book_key()], |row| <(u16, i64, i64, i64, i64)>::try_from(row))? {
                let (code, wins, losses, draws, unknown) = row.context("the book is damaged")?;
                let [wins, losses, draws, unknown] =
                    [wins, losses, draws, unknown].map(|count| count.clamp(0, 1 << 56) as u64);
                let played = position
                    .legal_moves()
                    .into_iter()
                    .find(|&legal| position.game().mirror_move(legal, symmetry) == Move(code));
                let mut twins = twins(position, played.context("the book is damaged: it holds an illegal move")?);
                twins.sort_by_key(|&twin| position.format_move(twin, crate::games::Notation::Standard));
                let played = twins.remove(0);
                let counts = MoveResults { wins, losses, draws, unknown };
                match entries.iter_mut().find(|entry| entry.played == played) {
                    Some(entry) => entry.counts.add(counts),
                    None => entries.push(BookMove { played, twins, counts }),
                }
            }
            if !entries.is_empty() {
                break;
            }
        }
        entries.sort_by_key(|entry| (std::cmp::Reverse(entry.counts.games()), entry.played));
        Ok(entries)
    }

    /// The positions from which the book's games began.
    fn starts(&self) -> Result<Vec<String>> {
        Ok(self
            .connection
            .prepare("SELECT position FROM starts ORDER BY position")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }
}

/// A move's images under the symmetries that leave the position as it is, itself among them.
fn twins(position: &Position, played: Move) -> Vec<Move> {
    let keeps = |&symmetry: &usize| position.mirror(symmetry).key() == position.key();
    let mut twins: Vec<Move> = (0..position.game().info().symmetries)
        .filter(keeps)
        .map(|symmetry| position.game().mirror_move(played, symmetry))
        .collect();
    twins.sort();
    twins.dedup();
    twins
}
