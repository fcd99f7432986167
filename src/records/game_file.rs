//! A file of games in any format, replayed and checked. A fault spoils only its own game.

use super::Transcript;
use super::kaah::{self, SavedGame};
use super::pgn_read::{self, Span};
use super::pgn_tokens::parse_result;
use crate::error::require;
use crate::games::{Game, GameKind, History, Outcome, with_game};
use crate::text::{GAMES_LIMIT, excerpt, note_passed_over, read_text};
use anyhow::Result;
use rayon::prelude::*;
use std::path::Path;

const MAX_PLIES: usize = 20_000;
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

/// A game as any format gives it, before its moves are played.
#[derive(Default)]
pub(super) struct GameText<'a> {
    pub first_line: usize,
    pub last_line: usize,
    pub tags: Vec<(&'a str, String)>,
    /// Each with its line.
    pub moves: Vec<(usize, &'a str)>,
    /// What follows the moves. Some(None) for `*`.
    pub result: Option<Option<Outcome>>,
    /// Why the moves go no further.
    pub fault: Option<String>,
}

impl GameText<'_> {
    pub fn at(line: usize) -> Self {
        GameText { first_line: line, last_line: line, ..GameText::default() }
    }

    fn tag(&self, name: &str) -> Option<String> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.clone())
    }

    /// What the game says of its end that its moves do not bear out.
    fn contradiction<G: Game>(&self, game: &History<G>, outcome: Option<Outcome>) -> Option<String> {
        if let Some(text) =
            self.tag("Result").filter(|text| self.result.is_some_and(|_| parse_result(text) != self.result))
        {
            return Some(format!("the Result tag says {}, but the moves end with another result", excerpt(&text)));
        }
        let won = G::result(&game.position).filter(|(forced, _)| forced.winner().is_some());
        if let Some((forced, ending)) = won.filter(|(forced, _)| outcome.is_some_and(|given| given != *forced)) {
            return Some(format!("the result should be {}: {}", forced.text(), ending.meaning()));
        }
        let plies = self.tag("Plies").filter(|plies| plies.parse().is_ok_and(|plies: usize| plies != game.moves.len()));
        plies.map(|plies| format!("the Plies tag says {plies}"))
    }
}

/// As much of a game as could be read.
pub struct ReadGame {
    pub transcript: Transcript,
    /// The rules have ended it.
    pub is_over: bool,
    /// What stopped its moves short.
    pub move_fault: Option<GameFault>,
    pub result_fault: Option<GameFault>,
}

enum Source {
    Pgn(Vec<Span>),
    List(Vec<kaah::Row>),
    Saved(Result<SavedGame, (usize, String)>),
}

pub struct GameFile {
    pub game: GameKind,
    pub text: String,
    source: Source,
    /// The lines that belong to no game.
    titles: Vec<u64>,
}

impl GameFile {
    /// Without `game`, the first game's tags tell which it is.
    pub fn read(path: &Path, game: Option<GameKind>) -> Result<GameFile> {
        let file = GameFile::parse(read_text(path, GAMES_LIMIT)?, game);
        require!(file.len() > 0, "{} holds no game; expected APGN, PGN, or KAAH's list or saved game", path.display());
        file.note_titles(path);
        Ok(file)
    }

    pub fn parse(text: String, game: Option<GameKind>) -> GameFile {
        let (source, titles) = if let Some(saved) = SavedGame::parse(&text) {
            (Source::Saved(saved), Vec::new())
        } else if let Some((games, titles)) = kaah::game_list(&text) {
            (Source::List(games), titles)
        } else {
            let (games, titles) = pgn_read::find_games(&text);
            (Source::Pgn(games), titles)
        };
        let mut file = GameFile { game: GameKind::Abalone, text, source, titles };
        file.game = game.unwrap_or_else(|| file.guess_game());
        file
    }

    pub fn note_titles(&self, path: &Path) {
        note_passed_over(path.display(), &self.titles);
    }

    /// Chess is read as Chess960, whose rules take in all of its games.
    fn guess_game(&self) -> GameKind {
        if !matches!(self.source, Source::Pgn(_)) {
            return GameKind::Abalone;
        }
        let first = (0..self.len()).find_map(|index| self.game_text(index).ok()).unwrap_or_default();
        let is_chess = |variant: &str| {
            ["chess", "fischer", "standard", "normal", "from position"].iter().any(|name| variant.contains(name))
        };
        match first.tag("Variant").map(|variant| variant.to_lowercase()) {
            Some(variant) if variant == "tablut" => GameKind::Tablut,
            _ if first.tag("Notation").is_some() => GameKind::Abalone,
            Some(variant) if !is_chess(&variant) => GameKind::Abalone,
            _ => GameKind::Chess960,
        }
    }

    pub fn len(&self) -> usize {
        match &self.source {
            Source::Pgn(games) => games.len(),
            Source::List(games) => games.len(),
            Source::Saved(_) => 1,
        }
    }

    fn game_text(&self, index: usize) -> Result<GameText<'_>, (usize, String)> {
        match &self.source {
            Source::Pgn(games) => pgn_read::game_text(&self.text, &games[index]),
            _ if self.game != GameKind::Abalone => {
                Err((1, format!("KAAH's games are of abalone, not of {}", self.game)))
            }
            Source::List(games) => kaah::listed_game(&games[index]),
            Source::Saved(saved) => saved.as_ref().map_err(Clone::clone)?.text(),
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
        const CHUNK: usize = 2048;
        let chunk = |first: usize| {
            (first..self.len().min(first + CHUNK))
                .into_par_iter()
                .map(|index| self.read_game(index))
                .collect::<Vec<_>>()
        };
        (0..self.len()).step_by(CHUNK).flat_map(chunk)
    }

    fn read_game(&self, index: usize) -> Result<ReadGame, GameFault> {
        let read =
            self.game_text(index).and_then(|text| with_game!(self.game, G => self.replay::<G>(index + 1, &text)));
        read.map_err(|(line, cause)| GameFault { game: index + 1, line, cause })
    }

    fn replay<G: Game>(&self, number: usize, text: &GameText) -> Result<ReadGame, (usize, String)> {
        let tag = |name: &str| text.tag(name);
        let (start, notation) = G::read_tags(&tag).map_err(|cause| (text.first_line, format!("tags: {cause}")))?;
        let fault = |line: usize, ply: usize, cause: String| GameFault {
            game: number,
            line,
            cause: format!("ply {ply}: {cause}"),
        };
        let mut game = History::<G>::new(start);
        let mut move_fault = text.fault.clone().map(|cause| fault(text.last_line, text.moves.len(), cause));
        for &(line, word) in &text.moves {
            let cause = match G::parse_move(&game.position, word, notation) {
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
        let outcome = text.result.or_else(|| parse_result(&tag("Result")?)).flatten();
        let result_fault =
            text.contradiction(&game, outcome).map(|cause| fault(text.last_line, game.moves.len(), cause));
        let is_over = G::result(&game.position).is_some();
        let or_unknown = |name: &str| tag(name).unwrap_or("?".into());
        let transcript = Transcript {
            game: self.game,
            event: or_unknown("Event"),
            date: or_unknown("Date"),
            players: G::INFO.sides.map(or_unknown),
            start: G::format_position(&game.start),
            moves: game.moves,
            outcome,
            termination: tag("Ending").or(tag("Termination")).unwrap_or_default(),
            lab: None,
        };
        Ok(ReadGame { transcript, is_over, move_fault, result_fault })
    }
}

impl ReadGame {
    fn faultless(self) -> Result<Transcript, GameFault> {
        self.move_fault.or(self.result_fault).map_or(Ok(self.transcript), Err)
    }
}
