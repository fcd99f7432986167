//! A file of games in any format, replayed and checked. A fault spoils only its own game.

use super::Transcript;
use super::abalassembly;
use super::kaah::{self, SavedGame};
use super::line_table::LineTable;
use super::variations::{ReadVariation, play_variations};
use crate::error::require;
use crate::games::{GameKind, History};
use crate::pgn::GameText;
use crate::pgn::{self, Span};
use crate::pgn::{Starts, is_untagged};
use crate::text::{GAMES_LIMIT, excerpt, note_passed_over, read_text};
use anyhow::Result;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::path::Path;
use std::sync::OnceLock;

/// Games are read this many at a time, so that memory stays flat.
const CHUNK: usize = 2048;
const MAX_PLIES: usize = 20_000;
const GAMES_SAMPLED: usize = 20;
/// In plies. What is longer is taken for a whole game.
const LONGEST_LINE: usize = 60;
const LONGEST_LINE_WITH_RESULT: usize = 40;
const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];

#[derive(Debug)]
pub struct GameFault {
    pub game: usize,
    pub line: usize,
    pub cause: String,
}

impl std::fmt::Display for GameFault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "game {}, line {}, {}", self.game, self.line, self.cause)
    }
}

/// As much of a game as could be read.
pub struct ReadGame {
    pub transcript: Transcript,
    /// The rules have ended it.
    is_over: bool,
    /// Those of a line. In a whole game they are only commentary, and are left out.
    pub variations: Vec<ReadVariation>,
    /// What stopped its moves short.
    pub move_fault: Option<GameFault>,
    pub result_fault: Option<GameFault>,
}

enum Contents {
    Pgn(Vec<Span>),
    List(Vec<kaah::ListRow>),
    Scanned(Vec<abalassembly::ScannedEntry>),
    Saved(Result<SavedGame, (usize, String)>),
    Table(LineTable),
}

pub struct GameFile {
    pub game: GameKind,
    pub text: String,
    contents: Contents,
    /// The lines that belong to no game.
    titles: Vec<u64>,
    /// For games that name none.
    starts: OnceLock<Starts>,
}

impl GameFile {
    /// Without `game`, the first game's tags tell which it is, or else the moves do.
    pub fn read(path: &Path, game: Option<GameKind>) -> Result<GameFile> {
        let file = GameFile::parse(read_text(path, GAMES_LIMIT)?, game);
        require!(
            file.len() > 0,
            "{} holds no game; expected APGN, PGN, or a game file of KAAH or Abalassembly",
            path.display()
        );
        file.note_titles(path);
        Ok(file)
    }

    pub fn parse(text: String, game: Option<GameKind>) -> GameFile {
        let (contents, titles) = if let Some(saved) = SavedGame::parse(&text) {
            (Contents::Saved(saved), Vec::new())
        } else if let Some(games) = abalassembly::scanned_games(&text) {
            (Contents::Scanned(games), Vec::new())
        } else if let Some((games, titles)) = kaah::game_list(&text) {
            (Contents::List(games), titles)
        } else if let Some((table, titles)) = LineTable::parse(&text) {
            (Contents::Table(table), titles)
        } else {
            let (games, titles) = pgn::find_games(&text);
            (Contents::Pgn(games), titles)
        };
        let mut file = GameFile { game: GameKind::default(), text, contents, titles, starts: OnceLock::new() };
        file.game = game.unwrap_or_else(|| file.guess_game());
        file.join_replies();
        file
    }

    pub fn note_titles(&self, path: &Path) {
        note_passed_over(path.display(), &self.titles);
    }

    /// Chess is read as Chess960, whose rules take in all of its games.
    fn guess_game(&self) -> GameKind {
        if let [only] = GameKind::all() {
            return *only;
        }
        if !matches!(self.contents, Contents::Pgn(_) | Contents::Table(_)) {
            return GameKind::ABALONE;
        }
        let sample = self.sample();
        let Some(first) = sample.first() else { return GameKind::CHESS_960 };
        let is_chess = |variant: &str| {
            ["chess", "fischer", "standard", "normal", "from position"].iter().any(|name| variant.contains(name))
        };
        match first.tag("Variant").map(|variant| variant.to_lowercase()) {
            Some(variant)
                if !is_chess(&variant)
                    && let Ok(named) = GameKind::named(&variant) =>
            {
                named
            }
            _ if first.tag("Notation").is_some() => GameKind::ABALONE,
            Some(variant) if !is_chess(&variant) => GameKind::ABALONE,
            Some(_) => GameKind::CHESS_960,
            None => {
                let plies = |game: GameKind| self.sample().into_iter().map(|text| self.legal_plies(game, text)).sum();
                // The first of equals is taken.
                let games = [GameKind::CHESS_960].into_iter().chain(GameKind::all().iter().copied());
                games.min_by_key(|&game| Reverse::<usize>(plies(game))).unwrap_or(GameKind::CHESS_960)
            }
        }
    }

    /// The first games that can be taken apart.
    fn sample(&self) -> Vec<GameText<'_>> {
        (0..self.len()).filter_map(|index| self.game_text(index).ok()).take(GAMES_SAMPLED).collect()
    }

    /// Some writers number the first reply `1.` too. Only the rules tell that from another game's first move.
    fn join_replies(&mut self) {
        let Contents::Pgn(spans) = &self.contents else { return };
        let mut joined: Vec<Span> = Vec::with_capacity(spans.len());
        let mut last_has_reply = false;
        for span in spans {
            let may_be_reply = !std::mem::take(&mut last_has_reply) && span.may_be_reply;
            if may_be_reply && let Some(last) = joined.last_mut() {
                let both = Span { bytes: last.bytes.start..span.bytes.end, ..*last };
                if pgn::game_text(&self.text, &both).is_ok_and(|text| self.legal_plies(self.game, text) > 1) {
                    *last = both;
                    last_has_reply = true;
                    continue;
                }
            }
            joined.push(span.clone());
        }
        self.contents = Contents::Pgn(joined);
    }

    /// How many of the moves can be played in `game`.
    fn legal_plies(&self, game: GameKind, mut text: GameText) -> usize {
        self.complete_tags(game, &mut text);
        game.read_tags(&|name| text.tag(name)).map_or(0, |(start, notation)| text.legal_plies(&start, notation))
    }

    /// Only Abalone has no start that goes without saying.
    fn complete_tags(&self, game: GameKind, text: &mut GameText) {
        if game == GameKind::ABALONE && is_untagged(text) {
            self.starts.get_or_init(|| Starts::ranked(&self.sample())).add_tags(text);
        }
    }

    pub fn len(&self) -> usize {
        match &self.contents {
            Contents::Pgn(games) => games.len(),
            Contents::List(games) => games.len(),
            Contents::Scanned(games) => games.len(),
            Contents::Saved(_) => 1,
            Contents::Table(table) => table.rows.len(),
        }
    }

    fn game_text(&self, index: usize) -> Result<GameText<'_>, (usize, String)> {
        match &self.contents {
            Contents::Pgn(games) => pgn::game_text(&self.text, &games[index]),
            Contents::Table(table) => table.game_text(index),
            _ if self.game != GameKind::ABALONE => {
                Err((1, format!("this file's games are of abalone, not of {}", self.game)))
            }
            Contents::List(games) => kaah::listed_game(&games[index]),
            Contents::Scanned(games) => abalassembly::scanned_text(&games[index]),
            Contents::Saved(saved) => saved.as_ref().map_err(Clone::clone)?.text(),
        }
    }

    /// The game at an index from 0, if it has no fault.
    pub fn transcript(&self, index: usize) -> Result<Transcript, GameFault> {
        self.read_game(index).and_then(ReadGame::faultless)
    }

    pub fn transcripts(&self) -> impl Iterator<Item = Result<Transcript, GameFault>> {
        self.games().map(|game| game.and_then(ReadGame::faultless))
    }

    /// All the games in order, read on several threads. An error is for one without a start.
    pub fn games(&self) -> impl Iterator<Item = Result<ReadGame, GameFault>> {
        (0..self.len()).step_by(CHUNK).flat_map(|first| self.read_chunk(first))
    }

    fn read_chunk(&self, first: usize) -> Vec<Result<ReadGame, GameFault>> {
        let end = self.len().min(first + CHUNK);
        (first..end).into_par_iter().map(|index| self.read_game(index)).collect()
    }

    fn read_game(&self, index: usize) -> Result<ReadGame, GameFault> {
        let read = self.game_text(index).and_then(|mut text| {
            self.complete_tags(self.game, &mut text);
            self.replay(index + 1, &text)
        });
        read.map_err(|(line, cause)| GameFault { game: index + 1, line, cause })
    }

    fn replay(&self, number: usize, text: &GameText) -> Result<ReadGame, (usize, String)> {
        let tag = |name: &str| text.tag(name);
        let (start, notation) =
            self.game.read_tags(&tag).map_err(|cause| (text.first_line, format!("tags: {cause}")))?;
        let fault = |line: usize, ply: usize, cause: String| GameFault {
            game: number,
            line,
            cause: format!("ply {ply}: {cause}"),
        };
        let mut game = History::new(start);
        let mut move_fault = text.fault.clone().map(|cause| fault(text.last_line, text.moves.len(), cause));
        for &(line, word) in &text.moves {
            let cause = match game.position.parse_move(word, notation) {
                _ if game.moves.len() == MAX_PLIES => "is past the limit of a game's length",
                Some(next) => {
                    game.play(next);
                    continue;
                }
                None if NULL_MOVES.contains(&word) => "is a null move, which is not a legal move",
                None => "is not a legal move",
            };
            move_fault = Some(fault(line, game.moves.len() + 1, format!("\"{}\" {cause}", excerpt(word))));
            break;
        }
        let result_fault =
            text.contradiction(*self.game, &game).map(|cause| fault(text.last_line, game.moves.len(), cause));
        let is_over = game.position.result().is_some();
        let or_unknown = |name: &str| tag(name).unwrap_or("?".into());
        let opening_plies = tag("OpeningPlies").and_then(|plies| plies.parse().ok()).unwrap_or(0);
        let transcript = Transcript {
            game: self.game,
            event: or_unknown("Event"),
            date: or_unknown("Date"),
            players: self.game.info().sides.map(or_unknown),
            start: game.start.text(),
            opening_plies: game.moves.len().min(opening_plies),
            moves: game.moves,
            outcome: text.outcome(*self.game),
            termination: tag("Ending").or(tag("Termination")).unwrap_or_default(),
            lab: None,
        };
        let mut read = ReadGame { transcript, is_over, variations: Vec::new(), move_fault, result_fault };
        if let Contents::Pgn(spans) = &self.contents
            && !read.is_whole()
        {
            let span = &spans[number - 1];
            let tree = pgn::move_tree(&self.text[span.bytes.clone()], span.line);
            read.variations = play_variations(&tree, &game.start, notation);
        }
        Ok(read)
    }
}

impl ReadGame {
    /// A game that was played out, whose end is no place to start from. Published lines often carry a result too.
    pub fn is_whole(&self) -> bool {
        let Transcript { moves, outcome, termination, .. } = &self.transcript;
        let longest = if outcome.is_some() { LONGEST_LINE_WITH_RESULT } else { LONGEST_LINE };
        self.is_over || moves.len() > longest || !["", "unterminated"].contains(&termination.to_lowercase().as_str())
    }

    pub fn faultless(self) -> Result<Transcript, GameFault> {
        self.move_fault.or(self.result_fault).map_or(Ok(self.transcript), Err)
    }
}
