//! Builds a book from game files, runs, KAA move bases or other books.

use super::draft::{Draft, Row, canonical};
use super::{Book, MoveResults, ReadRow, counts_in, is_book, move_base, score_in};
use crate::error::{bad, require};
use crate::games::{GameKind, History, Move};
use crate::records::{GameFile, ReadGame, Transcript};
use crate::store::{GameFilter, RunFolder};
use crate::text::{GAMES_LIMIT, note, read_text};
use anyhow::{Context, Result};
use rayon::prelude::*;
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

struct Builder<'a> {
    draft: Draft,
    options: &'a BuildOptions,
    /// These two are None until a source has settled them.
    game: Option<GameKind>,
    by_colour: Option<bool>,
    has_book: bool,
    training_games: u64,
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
        draft: Draft::create(&draft)?,
        options,
        game: options.game,
        by_colour: None,
        has_book: false,
        training_games: 0,
        waiting: Vec::new(),
        summary: BuildSummary::default(),
    };
    for source in sources {
        builder.add_source(source)?;
    }
    let summary = builder.finish()?;
    std::fs::rename(draft, out).with_context(|| format!("cannot write {}", out.display()))?;
    Ok(summary)
}

impl Builder<'_> {
    /// `by_colour` is None for a source without results.
    fn settle(&mut self, source: &Path, theirs: GameKind, by_colour: Option<bool>) -> Result<()> {
        let mut game = self.game.unwrap_or(theirs);
        // A book of chess takes in Chess960 by becoming one of that.
        if self.options.game.is_none() && game.is_chess() && theirs == GameKind::CHESS_960 {
            game = theirs;
        }
        self.game = Some(game);
        let fits = game == theirs || (game, theirs) == (GameKind::CHESS_960, GameKind::CHESS);
        require!(fits, "{} holds games of {theirs}, but this book is of {game}", source.display());
        self.by_colour = self.by_colour.or(by_colour);
        require!(
            by_colour.is_none() || by_colour == self.by_colour,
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
        if is_book(source) {
            return self.add_book(source);
        }
        if source.is_dir() {
            let (store, snapshot) = RunFolder::existing(source)?.read()?;
            self.settle(source, snapshot.header.setup.settings.game, Some(false))?;
            return store.each_pair(&snapshot, 1, &GameFilter::default(), |pair| {
                for game in 0..2 {
                    self.add_game(Transcript::of(&pair, game, ""))?;
                }
                Ok(ControlFlow::Continue(()))
            });
        }
        let text = read_text(source, GAMES_LIMIT)?;
        if move_base::is_move_base(&text) {
            let game = self.options.game.unwrap_or_default();
            self.settle(source, game, Some(true))?;
            let base = move_base::read(game, source, &text)?;
            for fault in &base.faults {
                self.skip(source, fault);
            }
            self.summary.games += base.lines;
            return self.draft.add_counts(base.rows);
        }
        let file = GameFile::parse(text, self.options.game);
        require!(
            file.len() > 0,
            "{} holds no game; expected APGN, PGN, a game file of KAAH or Abalassembly, or a KAA move base with the columns {}",
            source.display(),
            move_base::COLUMNS.join(",")
        );
        file.note_titles(source);
        self.settle(source, file.game, Some(false))?;
        for game in file.games() {
            match game {
                Ok(game) => self.add_with_variations(source, game)?,
                Err(fault) => self.skip(source, fault),
            }
        }
        Ok(())
    }

    /// Nobody won or lost a variation, so it counts as a game of unknown result.
    fn add_with_variations(&mut self, source: &Path, mut game: ReadGame) -> Result<()> {
        let variations = std::mem::take(&mut game.variations);
        let main = match game.faultless() {
            Ok(main) => main,
            Err(fault) => {
                self.skip(source, fault);
                return Ok(());
            }
        };
        for variation in variations {
            match variation.fault {
                Some((line, cause)) => self.skip(source, format!("line {line}, {cause}")),
                None => self.add_game(Transcript {
                    event: main.event.clone(),
                    date: main.date.clone(),
                    players: main.players.clone(),
                    start: main.start.clone(),
                    opening_plies: main.opening_plies.min(variation.moves.len()),
                    moves: variation.moves,
                    outcome: None,
                    termination: String::new(),
                    lab: None,
                    game: main.game,
                })?,
            }
        }
        self.add_game(main)
    }

    fn add_book(&mut self, source: &Path) -> Result<()> {
        let book = Book::open(source)?;
        let counts = every_row(&book, "SELECT move, wins, losses, draws, unknown, position FROM moves", counts_in)?;
        let scores = every_row(&book, "SELECT move, score, depth, likelihood, position FROM scores", score_in)?;
        self.settle(source, book.game, (!counts.is_empty()).then_some(book.by_colour))?;
        self.has_book = true;
        for start in book.starts()? {
            self.draft.add_start(&start)?;
        }
        self.draft.add_counts(counts)?;
        for of_position in scores.chunk_by(|one, other| one.0 == other.0) {
            self.draft.add_scores(of_position)?;
        }
        Ok(())
    }

    fn add_game(&mut self, transcript: Transcript) -> Result<()> {
        if transcript.has_random_moves() {
            self.training_games += 1;
            return Ok(());
        }
        self.summary.games += 1;
        self.waiting.push(transcript);
        if self.waiting.len() == CHUNK { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let plies = self.options.plies;
        let games = waiting.par_iter().map(|transcript| rows_of(transcript, plies));
        let (starts, rows): (Vec<String>, Vec<Vec<_>>) =
            games.collect::<Result<_, String>>().map_err(anyhow::Error::msg).context("a stored game is damaged")?;
        for start in &starts {
            self.draft.add_start(start)?;
        }
        self.draft.add_counts(rows.into_iter().flatten().collect())
    }

    fn finish(mut self) -> Result<BuildSummary> {
        self.flush()?;
        if self.training_games > 0 {
            note!("note: {} games for training are left out, as they have random moves", self.training_games);
        }
        require!(self.summary.games > 0 || self.has_book, "the sources hold no good game, so no book was written");
        let game = self.game.context("no source has named the game")?;
        let (positions, moves) = self.draft.finish(game, self.by_colour == Some(true), self.options.min_games)?;
        Ok(BuildSummary { positions, moves, ..self.summary })
    }
}

/// A table of a book, in the orientation of a new one.
fn every_row<T>(book: &Book, query: &str, read: ReadRow<T>) -> Result<Vec<Row<T>>> {
    let mut query = book.connection.prepare(query)?;
    let mut rows = Vec::new();
    for row in query.query_map([], |row| Ok((row.get::<_, String>("position")?, Move(row.get(0)?), read(row)?)))? {
        let (key, played, value) = row.with_context(|| format!("{} is damaged", book.name))?;
        let position = book.game.parse_position(&key).ok().filter(|position| position.is_legal(played));
        let position = position.ok_or_else(|| bad!("{} is damaged: it holds an illegal move", book.name))?;
        // The upgrade of an old book gives a row again under its present key.
        if position.book_key() == key {
            rows.push(canonical(&position, played, value));
        }
    }
    Ok(rows)
}

/// Where the players began to choose, and their moves. A game counts once for a move, however often it comes back to it.
fn rows_of(transcript: &Transcript, plies: usize) -> Result<(String, Vec<Row<MoveResults>>), String> {
    let mut game = History::new(transcript.game.parse_position(&transcript.start)?);
    let (dealt, chosen) = transcript.moves.split_at(transcript.opening_plies);
    game.try_play(dealt)?;
    let start = game.position.text();
    let mut rows = Vec::new();
    for &played in chosen.iter().take(plies) {
        let before = game.position.clone();
        let points = transcript.outcome.map(|outcome| outcome.half_points(game.turn()));
        game.try_play(&[played])?;
        let [losses, draws, wins, unknown] = [Some(0), Some(1), Some(2), None].map(|case| u64::from(points == case));
        rows.push(canonical(&before, played, MoveResults { wins, losses, draws, unknown }));
    }
    rows.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
    rows.dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1));
    Ok((start, rows))
}
