//! A run's openings from a book, a game file or a list of positions.

use super::{Book, is_database};
use crate::arena::{Opening, OpeningRules, starts_of};
use crate::error::{bad, require};
use crate::games::{Game, GameKind, Move, symmetric_key, with_game};
use crate::records::GameFile;
use crate::text::{GAMES_LIMIT, note, read_text};
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

const MAX_OPENINGS: usize = 5_000_000;

/// A start, moves from it, and where they lead.
struct OpeningLine<G: Game> {
    opening: Opening,
    end: G::Position,
}

impl<G: Game> OpeningLine<G> {
    fn at(start: G::Position) -> Self {
        OpeningLine { opening: Opening { start: G::format_position(&start).into(), moves: Vec::new() }, end: start }
    }

    fn then(&self, moves: &[Move]) -> Self {
        let opening = Opening { start: self.opening.start.clone(), moves: [&self.opening.moves, moves].concat() };
        OpeningLine { opening, end: moves.iter().fold(self.end.clone(), |position, &next| G::play(&position, next)) }
    }
}

/// Playable openings, distinct up to symmetry. Empty if the rules name no file.
pub fn load_openings(game: GameKind, rules: &OpeningRules) -> Result<Vec<Opening>> {
    if rules.file.is_empty() { Ok(Vec::new()) } else { with_game!(game, G => load::<G>(game, rules)) }
}

fn load<G: Game>(game: GameKind, rules: &OpeningRules) -> Result<Vec<Opening>> {
    let name = &rules.file;
    let path = Path::new(&rules.file);
    let mut openings = Vec::new();
    let mut seen = HashSet::new();
    let mut offered = 0;
    let mut offer = |line: OpeningLine<G>| {
        offered += 1;
        if G::result(&line.end).is_none() && seen.insert(symmetric_key::<G>(&line.end)) {
            openings.push(line.opening);
        }
        require!(openings.len() <= MAX_OPENINGS, "{name} holds more than the limit of {MAX_OPENINGS} openings");
        Ok(())
    };
    if is_database(path) {
        let book = Book::open(path)?;
        require!(book.game == game, "{name} is a book of {}, not of {game}", book.game);
        walk::<G>(&book, rules, &mut offer)?;
    } else {
        let text = read_text(path, GAMES_LIMIT)?;
        if text.lines().any(|line| line.trim_start().starts_with('[')) {
            for transcript in GameFile::parse(text, Some(game)).transcripts() {
                let transcript = transcript.map_err(|fault| bad!("{name}: {fault}"))?;
                let start = G::parse_position(&transcript.start).map_err(anyhow::Error::msg)?;
                offer(
                    OpeningLine::at(start).then(&transcript.moves[..transcript.moves.len().min(rules.plies as usize)]),
                )?;
            }
        } else {
            positions::<G>(&text)
                .try_for_each(|start| offer(OpeningLine::at(start.map_err(|cause| bad!("{name}: {cause}"))?)))?;
        }
    }
    require!(!openings.is_empty(), "{name} holds no playable opening; expected a book, games, or one position a line");
    note!(
        "{name}: {} distinct openings ({} repeated or finished ones left out)",
        openings.len(),
        offered - openings.len()
    );
    Ok(openings)
}

/// One position a line, in the first column if there are several. Titles may stand above them.
fn positions<G: Game>(text: &str) -> impl Iterator<Item = Result<G::Position, String>> {
    let cells = text.lines().zip(1..).filter_map(|(line, number)| {
        let cell = line
            .split([',', ';', '\t'])
            .map(|cell| cell.trim().trim_matches('"').trim())
            .find(|cell| !cell.is_empty())?;
        (!cell.starts_with('#')).then_some((number, cell))
    });
    let looks_like_one = |cell: &str| {
        cell.matches('/').count() > 3
            || (cell.contains('_') && cell.starts_with(|symbol: char| symbol.is_ascii_digit()))
    };
    let is_title = move |&(_, cell): &(usize, &str)| !looks_like_one(cell) && starts_of::<G>(cell).is_err();
    cells.skip_while(is_title).flat_map(|(number, cell)| match starts_of::<G>(cell) {
        Ok(starts) => starts.into_iter().map(Ok).collect(),
        Err(cause) => vec![Err(format!("line {number}: {cause}"))],
    })
}

/// Offers every line of the book that is `plies` long or ends sooner.
fn walk<G: Game>(book: &Book, rules: &OpeningRules, offer: &mut dyn FnMut(OpeningLine<G>) -> Result<()>) -> Result<()> {
    let stored = book.starts()?;
    let mut level = Vec::new();
    for start in if stored.is_empty() { &rules.layouts } else { &stored } {
        level.extend(starts_of::<G>(start).map_err(anyhow::Error::msg)?.into_iter().map(OpeningLine::<G>::at));
    }
    let mut seen = HashSet::new();
    for ply in 0..rules.plies {
        for line in std::mem::take(&mut level) {
            let entries = book.probe::<G>(&line.end)?;
            level.extend(
                entries
                    .iter()
                    .map(|entry| line.then(&[entry.played]))
                    .filter(|next| seen.insert(symmetric_key::<G>(&next.end))),
            );
            if entries.is_empty() && ply > 0 {
                offer(line)?;
            }
        }
    }
    level.into_iter().try_for_each(offer)
}
