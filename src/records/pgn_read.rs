//! Reads APGN and PGN. A fault spoils only its own game.

use super::Transcript;
use crate::error::require;
use crate::games::{Game, GameKind, History, Outcome, with_game};
use crate::text::{GAMES_LIMIT, excerpt, read_text};
use anyhow::Result;
use rayon::prelude::*;
use std::path::Path;

const MAX_PLIES: usize = 20_000;
const MAX_TAGS: usize = 200;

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

pub struct GameFile {
    pub game: GameKind,
    text: String,
    /// Where each game starts: its byte and its line.
    starts: Vec<(usize, usize)>,
}

/// A line that opens with a bracket, a name and a quote.
fn is_tag_line(line: &str) -> bool {
    let inside = line.trim_start().strip_prefix('[').unwrap_or_default().trim_start();
    let rest = inside.trim_start_matches(|symbol: char| symbol.is_alphanumeric() || symbol == '_');
    rest.len() < inside.len() && rest.trim_start().starts_with(['"', '“'])
}

/// The tags of one line, of which there may be several.
fn read_tags(mut line: &str, tags: &mut Vec<(String, String)>) -> Option<()> {
    while is_tag_line(line) && tags.len() < MAX_TAGS {
        let (name, rest) = line.trim_start()[1..].split_once(['"', '“'])?;
        let mut value = String::new();
        let mut symbols = rest.chars();
        line = loop {
            match symbols.next()? {
                '\\' if symbols.as_str().starts_with(['"', '\\']) => value.push(symbols.next()?),
                '"' | '”' if symbols.as_str().trim_start().starts_with(']') => {
                    break &symbols.as_str().trim_start()[1..];
                }
                symbol => value.push(symbol),
            }
        };
        tags.push((name.trim().into(), value.trim().into()));
    }
    (line.trim().is_empty() || line.trim_start().starts_with(';')).then_some(())
}

/// The words of the move text with their lines, without comments, variations and move numbers.
fn words<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Vec<(usize, &'a str)> {
    let mut found = Vec::new();
    let mut in_comment = false;
    let mut variations = 0usize;
    for (number, line) in lines.filter(|(_, line)| !line.starts_with('%')) {
        for piece in line.split_inclusive(|symbol: char| symbol.is_whitespace() || "{}();".contains(symbol)) {
            let word = piece.trim_end_matches(|symbol: char| symbol.is_whitespace() || "{}();".contains(symbol));
            let bare = word.rsplit(['.', '…']).next().unwrap_or(word).trim_end_matches(['!', '?']);
            if !in_comment && variations == 0 && !bare.is_empty() && !bare.starts_with('$') {
                found.push((number, bare));
            }
            match (&piece[word.len()..], in_comment) {
                ("}", true) | ("{", false) => in_comment = !in_comment,
                ("(", false) => variations += 1,
                (")", false) => variations = variations.saturating_sub(1),
                (";", false) => break,
                _ => {}
            }
        }
    }
    found
}

/// Some(None) for `*`.
fn parse_result(text: &str) -> Option<Option<Outcome>> {
    if text == "*" { Some(None) } else { Outcome::parse(&text.replace('½', "1/2").replace('–', "-")).map(Some) }
}

impl GameFile {
    /// Without `game`, the first game's tags tell which it is.
    pub fn read(path: &Path, game: Option<GameKind>) -> Result<GameFile> {
        let file = GameFile::parse(read_text(path, GAMES_LIMIT)?, game);
        require!(
            file.len() > 0,
            "{} holds no game; expected APGN or PGN, with tags such as [Event \"…\"]",
            path.display()
        );
        Ok(file)
    }

    pub fn parse(text: String, game: Option<GameKind>) -> GameFile {
        let mut starts = Vec::new();
        let mut offset = 0;
        let mut in_tags = false;
        for (index, line) in text.split_inclusive('\n').enumerate() {
            if !line.trim().is_empty() && !line.starts_with(['%', ';']) {
                let is_tag = is_tag_line(line);
                starts.extend((is_tag && !in_tags).then_some((offset, index + 1)));
                in_tags = is_tag;
            }
            offset += line.len();
        }
        let mut file = GameFile { game: GameKind::Abalone, text, starts };
        file.game = game.unwrap_or_else(|| file.guess_game());
        file
    }

    fn guess_game(&self) -> GameKind {
        let mut tags = Vec::new();
        if self.len() > 0 {
            for (_, line) in self.lines(0) {
                read_tags(line, &mut tags);
            }
        }
        let value =
            |name: &str| tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.to_lowercase());
        match value("Variant") {
            Some(variant) if variant == "tablut" => GameKind::Tablut,
            _ if value("Notation").is_some() => GameKind::Abalone,
            Some(variant)
                if !["chess", "fischer", "standard", "from position"].iter().any(|name| variant.contains(name)) =>
            {
                GameKind::Abalone
            }
            _ => GameKind::Chess960,
        }
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    fn lines(&self, index: usize) -> impl Iterator<Item = (usize, &str)> {
        let (start, line) = self.starts[index];
        let end = self.starts.get(index + 1).map_or(self.text.len(), |next| next.0);
        (line..).zip(self.text[start..end].lines())
    }

    /// The game at an index from 0, replayed and checked.
    pub fn transcript(&self, index: usize) -> Result<Transcript, GameFault> {
        with_game!(self.game, G => self.replay::<G>(index)).map_err(|(line, cause)| GameFault {
            game: index + 1,
            line,
            cause,
        })
    }

    /// All the games in order, read on several threads.
    pub fn transcripts(&self) -> impl Iterator<Item = Result<Transcript, GameFault>> {
        const CHUNK: usize = 2048;
        let chunk = |first: usize| {
            (first..self.len().min(first + CHUNK))
                .into_par_iter()
                .map(|index| self.transcript(index))
                .collect::<Vec<_>>()
        };
        (0..self.len()).step_by(CHUNK).flat_map(chunk)
    }

    fn replay<G: Game>(&self, index: usize) -> Result<Transcript, (usize, String)> {
        let first_line = self.starts[index].1;
        let mut tags = Vec::new();
        for (number, line) in self.lines(index).filter(|(_, line)| is_tag_line(line)) {
            read_tags(line, &mut tags)
                .ok_or_else(|| (number, format!("tags: expected at most {MAX_TAGS} lines of [Name \"value\"]")))?;
        }
        let tag = |name: &str| tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.clone());
        let (start, notation) = G::read_tags(&tag).map_err(|cause| (first_line, format!("tags: {cause}")))?;
        let mut game = History::<G>::new(start);
        let mut result = None;
        let mut last_line = first_line;
        for (line, word) in words(self.lines(index).filter(|(_, line)| !is_tag_line(line))) {
            let fault = |cause: &str| (line, format!("ply {}: \"{}\" {cause}", game.moves.len() + 1, excerpt(word)));
            if result.is_some() {
                return Err(fault("stands after the result"));
            }
            result = parse_result(word);
            last_line = line;
            if result.is_none() {
                let next = G::parse_move(&game.position, word, notation).ok_or_else(|| fault("is not a legal move"))?;
                if game.moves.len() == MAX_PLIES {
                    return Err(fault("is past the limit of a game's length"));
                }
                game.play(next);
            }
        }
        let at_end = |cause: String| (last_line, format!("ply {}: {cause}", game.moves.len()));
        let outcome =
            result.ok_or_else(|| at_end("the moves end without a result; expected 1-0, 0-1, 1/2-1/2 or *".into()))?;
        if let Some(text) = tag("Result").filter(|text| parse_result(text) != result) {
            return Err(at_end(format!(
                "the Result tag says {}, but the moves end with another result",
                excerpt(&text)
            )));
        }
        if let Some((forced, ending)) = G::result(&game.position)
            .filter(|(forced, _)| forced.winner().is_some() && outcome.is_some_and(|given| given != *forced))
        {
            return Err(at_end(format!("the result should be {}: {}", forced.text(), ending.meaning())));
        }
        if let Some(plies) =
            tag("Plies").filter(|plies| plies.parse().is_ok_and(|plies: usize| plies != game.moves.len()))
        {
            return Err(at_end(format!("the Plies tag says {plies}")));
        }
        let or_unknown = |name: &str| tag(name).unwrap_or("?".into());
        Ok(Transcript {
            game: self.game,
            event: or_unknown("Event"),
            date: or_unknown("Date"),
            players: G::INFO.sides.map(or_unknown),
            start: G::format_position(&game.start),
            moves: game.moves,
            outcome,
            termination: tag("Termination").unwrap_or_default(),
            lab: None,
        })
    }
}
