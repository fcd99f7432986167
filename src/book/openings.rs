//! A run's openings from a book, a game file or a list of positions.

use super::{Book, DATABASE_MARK, is_book, positions};
use crate::arena::{Opening, OpeningRules};
use crate::error::{bad, require};
use crate::games::{GameKind, Move, Position};
use crate::player::Repertoire;
use crate::records::GameFile;
use crate::text::{GAMES_LIMIT, note, note_passed_over, read_bytes, text_of};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{HashSet, VecDeque};
use std::path::Path;

const MAX_OPENINGS: usize = 5_000_000;
/// Of the positions in a player's book, only so many become openings: the earliest, which leave it most to play.
const MOST_BOOK_POSITIONS: usize = 4000;
const GAMES_SAMPLED: usize = 1000;

/// A start, moves from it, and where they lead.
struct OpeningLine {
    opening: Opening,
    end: Position,
}

impl OpeningLine {
    fn at(start: Position) -> Self {
        OpeningLine { opening: Opening { start: start.text().into(), moves: Vec::new() }, end: start }
    }

    fn followed_by(&self, moves: &[Move]) -> Self {
        let opening = Opening { start: self.opening.start.clone(), moves: [&self.opening.moves, moves].concat() };
        OpeningLine { opening, end: moves.iter().fold(self.end.clone(), |position, &next| position.play(next)) }
    }
}

/// Playable openings, distinct up to symmetry. Empty if the rules name no file.
pub fn load_openings(game: GameKind, rules: &OpeningRules) -> Result<Vec<Opening>> {
    let name = &rules.file;
    if name.is_empty() {
        return Ok(Vec::new());
    }
    let path = Path::new(name);
    let mut list = OpeningList::default();
    let bytes = if is_book(path) { None } else { Some(read_bytes(path, GAMES_LIMIT)?) };
    match bytes {
        None => walk(game, &Book::open(path)?, rules, &mut list)?,
        Some(bytes) if bytes.starts_with(DATABASE_MARK) => {
            walk(game, &Book::unpacked(path, &bytes)?, rules, &mut list)?
        }
        Some(bytes) => {
            let file = GameFile::parse(text_of(path, bytes)?, Some(game));
            if file.len() > 0 && !positions::is_list(game, &file.text) {
                file.note_titles(path);
                take_games(&file, rules, &mut list).map_err(|cause| bad!("{name}: {cause}"))?;
            } else {
                let titles = positions::read(game, &file.text, |start| list.offer(OpeningLine::at(start)));
                note_passed_over(name, &titles.map_err(|cause| bad!("{name}: {cause}"))?);
            }
        }
    }
    let OpeningList { openings, offered, cut, .. } = list;
    require!(openings.len() <= MAX_OPENINGS, "{name} holds more than the limit of {MAX_OPENINGS} openings");
    require!(!openings.is_empty(), "{name} holds no playable opening; expected a book, games, or one position a line");
    note!(
        "{name}: {} distinct openings ({} repeated or finished ones left out)",
        openings.len(),
        offered - openings.len()
    );
    if cut > 0 {
        let why = if rules.cut { "as asked" } else { "as they are of whole games; --opening-plies sets the length" };
        note!("{name}: {cut} of {offered} lines are cut at {} plies, {why}", rules.plies);
    }
    Ok(openings)
}

#[derive(Default)]
struct OpeningList {
    openings: Vec<Opening>,
    seen: HashSet<u64>,
    offered: usize,
    /// Those of them that went on in the file.
    cut: usize,
}

impl OpeningList {
    fn offer(&mut self, line: OpeningLine) {
        self.offered += 1;
        let has_room = self.openings.len() <= MAX_OPENINGS;
        if has_room && line.end.result().is_none() && self.seen.insert(line.end.symmetric_key()) {
            self.openings.push(line.opening);
        }
    }
}

/// Positions in which one of the players' books has a move, from the layouts on. Random plies would leave a book at once.
pub fn openings_within(game: GameKind, layouts: &[String], books: &[&Repertoire]) -> Result<Vec<Opening>> {
    let is_known = |position: &Position| books.iter().any(|book| book.move_in(position).is_some());
    let mut waiting = VecDeque::new();
    for layout in layouts {
        waiting.extend(game.starts_of(layout).map_err(|cause| bad!("{cause}"))?.into_iter().map(OpeningLine::at));
    }
    let mut seen = HashSet::new();
    let mut openings = Vec::new();
    waiting.retain(|line| seen.insert(line.end.symmetric_key()) && is_known(&line.end));
    while openings.len() < MOST_BOOK_POSITIONS
        && let Some(line) = waiting.pop_front()
    {
        if openings.len() + waiting.len() < MOST_BOOK_POSITIONS {
            let mut sequels: Vec<Move> = line.end.legal_moves();
            sequels = sequels.into_par_iter().filter(|&next| is_known(&line.end.play(next))).collect();
            let sequels = sequels.into_iter().map(|next| line.followed_by(&[next]));
            waiting.extend(sequels.filter(|sequel| seen.insert(sequel.end.symmetric_key())));
        }
        openings.push(line.opening);
    }
    Ok(openings)
}

/// Neither a game's result nor what follows its cut matters to an opening.
fn take_games(file: &GameFile, rules: &OpeningRules, list: &mut OpeningList) -> Result<(), String> {
    let sample: Vec<bool> = file.games().take(GAMES_SAMPLED).flatten().map(|game| game.is_whole()).collect();
    // Among whole games, a short one is whole too.
    let cuts_all = rules.cut || 2 * sample.iter().filter(|&&is_whole| is_whole).count() > sample.len();
    for (game, number) in file.games().zip(1..) {
        let game = game.map_err(|fault| fault.to_string())?;
        let length = if cuts_all || game.is_whole() { rules.plies as usize } else { usize::MAX };
        let start = OpeningLine::at(file.game.parse_position(&game.transcript.start)?);
        let mut lines = vec![(&game.transcript.moves, game.move_fault.as_ref().map(ToString::to_string))];
        for variation in &game.variations {
            let fault = variation.fault.as_ref().map(|(line, cause)| format!("game {number}, line {line}, {cause}"));
            lines.push((&variation.moves, fault));
        }
        for (moves, fault) in lines {
            if let Some(fault) = fault
                && moves.len() < length
            {
                return Err(format!("{fault}; mend it, or cut the lines before it with --opening-plies"));
            }
            list.cut += usize::from(moves.len() > length);
            list.offer(start.followed_by(&moves[..moves.len().min(length)]));
        }
    }
    Ok(())
}

/// Offers every line of the book that is `plies` long or ends sooner.
fn walk(game: GameKind, book: &Book, rules: &OpeningRules, list: &mut OpeningList) -> Result<()> {
    let name = &rules.file;
    require!(book.game.shares_rules(game), "{name} is a book of {}, not of {game}", book.game);
    let stored = book.starts()?;
    let mut level = Vec::new();
    for start in if stored.is_empty() { &rules.layouts } else { &stored } {
        level.extend(game.starts_of(start).map_err(|cause| bad!("{name}: {cause}"))?.into_iter().map(OpeningLine::at));
    }
    let mut seen = HashSet::new();
    for ply in 0..rules.plies {
        for line in std::mem::take(&mut level) {
            let entries = book.probe(&line.end)?;
            for entry in &entries {
                let next = line.followed_by(&[entry.played]);
                if seen.insert(next.end.symmetric_key()) {
                    level.push(next);
                }
            }
            if entries.is_empty() && ply > 0 {
                list.offer(line);
            }
        }
    }
    for line in level {
        list.cut += usize::from(!book.probe(&line.end)?.is_empty());
        list.offer(line);
    }
    Ok(())
}
