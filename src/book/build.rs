//! Builds a book from game files, runs or KAA move bases.

use super::{APPLICATION_ID, FORMAT_VERSION, MoveResults, move_base};
use crate::error::{bad, require};
use crate::games::{GameKind, History, Move, Position};
use crate::records::{GameFile, Transcript};
use crate::store::{GameFilter, RunFolder};
use crate::text::{GAMES_LIMIT, note, read_text};
use anyhow::{Context, Result};
use rayon::prelude::*;
use rusqlite::{Connection, params};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// Games are turned into rows this many at a time, so that memory stays flat.
const CHUNK: usize = 2048;

pub struct BuildOptions {
    pub game: Option<GameKind>,
    pub min_games: u64,
    pub plies: usize,
}

#[derive(Default, serde::Serialize)]
pub struct BuildSummary {
    /// Games, or rows of move bases.
    pub games: u64,
    pub skipped: u64,
    pub positions: i64,
    pub moves: i64,
}

pub(super) type Row = (String, Move, MoveResults);

struct Builder<'a> {
    connection: Connection,
    options: &'a BuildOptions,
    /// The game, and whether results are by colour, once a source has settled them.
    kind: Option<(GameKind, bool)>,
    waiting: Vec<Transcript>,
    summary: BuildSummary,
}

/// The book appears whole or not at all, and never replaces a file.
pub fn build(sources: &[PathBuf], out: &Path, options: &BuildOptions) -> Result<BuildSummary> {
    require!(!out.exists(), "{} exists already; choose another --out", out.display());
    RunFolder::refuse_own_file(out)?;
    let folder = out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let scratch =
        tempfile::tempdir_in(folder).map_err(|cause| bad!("cannot write in {}: {}", folder.display(), cause.kind()))?;
    let draft = scratch.path().join("book");
    let mut builder = Builder {
        connection: Connection::open(&draft)?,
        options,
        kind: None,
        waiting: Vec::new(),
        summary: BuildSummary::default(),
    };
    builder.connection.execute_batch(&format!(
        "PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};
         BEGIN; CREATE TABLE book (game TEXT, by_colour INTEGER); CREATE TABLE starts (position TEXT PRIMARY KEY);
         CREATE TABLE moves (position TEXT, move INTEGER, wins INTEGER, losses INTEGER, draws INTEGER, unknown INTEGER,
                             PRIMARY KEY (position, move)) WITHOUT ROWID"
    ))?;
    sources.iter().try_for_each(|source| builder.add_source(source))?;
    let summary = builder.finish()?;
    std::fs::rename(draft, out).with_context(|| format!("cannot write {}", out.display()))?;
    Ok(summary)
}

impl Builder<'_> {
    fn settle(&mut self, source: &Path, kind: (GameKind, bool)) -> Result<()> {
        let (game, by_colour) = *self.kind.get_or_insert(kind);
        let game = self.options.game.unwrap_or(game);
        // A book of chess takes in Chess960 by becoming one of that.
        let game =
            if self.options.game.is_none() && game.is_chess() && kind.0 == GameKind::CHESS_960 { kind.0 } else { game };
        self.kind = Some((game, by_colour));
        let fits = game == kind.0 || (game, kind.0) == (GameKind::CHESS_960, GameKind::CHESS);
        require!(fits, "{} holds games of {}, but this book is of {game}", source.display(), kind.0);
        require!(
            by_colour == kind.1,
            "{}: a move base counts wins by colour and games count the mover's, so they need separate books",
            source.display()
        );
        Ok(())
    }

    fn skip(&mut self, source: &Path, fault: impl std::fmt::Display) {
        self.summary.skipped += 1;
        note!("skipped: {}: {fault}", source.display());
    }

    fn add_source(&mut self, source: &Path) -> Result<()> {
        if source.is_dir() {
            let (store, snapshot) = RunFolder::existing(source)?.read()?;
            self.settle(source, (snapshot.header.setup.settings.game, false))?;
            return store.each_pair(&snapshot, 1, &GameFilter::default(), |pair| {
                (0..2).try_for_each(|game| self.add_game(Transcript::of(&pair, game, ""))).map(ControlFlow::Continue)
            });
        }
        let text = read_text(source, GAMES_LIMIT)?;
        if move_base::is_move_base(&text) {
            let game = self.options.game.unwrap_or_default();
            self.settle(source, (game, true))?;
            let base = move_base::read(game, source, &text)?;
            base.faults.iter().for_each(|fault| self.skip(source, fault));
            self.summary.games += base.lines;
            return self.insert(base.rows);
        }
        let file = GameFile::parse(text, self.options.game);
        require!(
            file.len() > 0,
            "{} holds no game; expected APGN, PGN, a game file of KAAH or Abalassembly, or a KAA move base with the columns {}",
            source.display(),
            move_base::COLUMNS.join(",")
        );
        file.note_titles(source);
        self.settle(source, (file.game, false))?;
        for transcript in file.transcripts() {
            match transcript {
                Ok(transcript) => self.add_game(transcript)?,
                Err(fault) => self.skip(source, fault),
            }
        }
        Ok(())
    }

    fn add_game(&mut self, transcript: Transcript) -> Result<()> {
        self.summary.games += 1;
        self.waiting.push(transcript);
        if self.waiting.len() == CHUNK { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let plies = self.options.plies;
        for start in waiting.iter().map(|transcript| &transcript.start).collect::<BTreeSet<_>>() {
            self.connection.execute("INSERT OR IGNORE INTO starts VALUES (?)", [start])?;
        }
        let rows = waiting.par_iter().map(|transcript| rows_of(transcript, plies));
        let rows: Vec<Vec<Row>> =
            rows.collect::<Result<_, String>>().map_err(anyhow::Error::msg).context("a stored game is damaged")?;
        self.insert(rows.concat())
    }

    fn insert(&self, mut rows: Vec<Row>) -> Result<()> {
        rows.par_sort_unstable_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        let mut add = self.connection.prepare_cached(
            "INSERT INTO moves VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT DO UPDATE SET wins = wins + ?3, losses = losses + ?4, draws = draws + ?5, unknown = unknown + ?6",
        )?;
        for (position, played, counts) in rows {
            add.execute(params![
                position,
                played.0,
                counts.wins as i64,
                counts.losses as i64,
                counts.draws as i64,
                counts.unknown as i64
            ])?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<BuildSummary> {
        self.flush()?;
        let (game, by_colour) = self
            .kind
            .filter(|_| self.summary.games > 0)
            .ok_or_else(|| bad!("the sources hold no good game, so no book was written"))?;
        self.connection.execute("INSERT INTO book VALUES (?, ?)", params![game.to_string(), by_colour])?;
        let least = self.options.min_games.min(1 << 60) as i64;
        let dropped =
            self.connection.execute("DELETE FROM moves WHERE wins + losses + draws + unknown < ?", [least])?;
        self.connection.execute_batch(if dropped > 0 { "COMMIT; VACUUM" } else { "COMMIT" })?;
        let (positions, moves) =
            self.connection
                .query_row("SELECT count(DISTINCT position), count(*) FROM moves", [], |row| row.try_into())?;
        Ok(BuildSummary { positions, moves, ..self.summary })
    }
}

/// One orientation of a position and a move, the same for all their symmetric images.
pub(super) fn canonical(position: &Position, played: Move, counts: MoveResults) -> Row {
    let keys: Vec<u64> =
        (0..position.game().info().symmetries).map(|symmetry| position.mirror(symmetry).key()).collect();
    let least = (0..keys.len()).filter(|&symmetry| keys.iter().all(|&key| keys[symmetry] <= key));
    let (played, symmetry) =
        least.map(|symmetry| (position.game().mirror_move(played, symmetry), symmetry)).min().unwrap_or((played, 0));
    (position.mirror(symmetry).book_key(), played, counts)
}

/// A game counts once for a move, however often it comes back to it.
fn rows_of(transcript: &Transcript, plies: usize) -> Result<Vec<Row>, String> {
    let mut game = History::new(transcript.game.parse_position(&transcript.start)?);
    let mut rows = Vec::new();
    for &played in transcript.moves.iter().take(plies) {
        let before = game.position.clone();
        let points = transcript.outcome.map(|outcome| outcome.half_points(game.turn()));
        game.try_play(&[played])?;
        let [losses, draws, wins, unknown] = [Some(0), Some(1), Some(2), None].map(|case| u64::from(points == case));
        rows.push(canonical(&before, played, MoveResults { wins, losses, draws, unknown }));
    }
    rows.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
    rows.dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1));
    Ok(rows)
}
