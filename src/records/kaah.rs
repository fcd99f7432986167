//! KAAH's own files: its lists of games, and its saved games.

use crate::abalone::Abalone;
use crate::games::Outcome;
use crate::pgn::GameText;
use crate::text::{excerpt, rows};
use serde::Deserialize;

/// N and B stand for *noir* and *blanc*.
const RESULTS: [(&str, Option<Outcome>); 4] =
    [("N", Some(Outcome::FirstWins)), ("B", Some(Outcome::SecondWins)), ("=", Some(Outcome::Draw)), ("?", None)];
/// A list is known by a game among its first lines.
const LINES_SAMPLED: usize = 20;
/// A saved game nests each move in the last, and reading it recurses as deeply.
const MOST_BRACKETS: usize = 100_000;
const STACK_SIZE: usize = 256 << 20;

/// A line's number and its cells.
pub type ListRow = (u64, Vec<String>);

pub fn is_pos_ref(cell: &str) -> bool {
    cell.contains('_') && cell.starts_with(|symbol: char| symbol.is_ascii_digit())
}

fn result_named(cell: &str) -> Option<Option<Outcome>> {
    RESULTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(cell)).map(|&(_, result)| result)
}

/// The games of a list, and the lines of its titles. None if the text is no such list.
pub fn game_list(text: &str) -> Option<(Vec<ListRow>, Vec<u64>)> {
    let has = |cells: &[String], test: fn(&str) -> bool| cells.iter().any(|cell| test(cell));
    let head_length = text.split_inclusive('\n').take(LINES_SAMPLED).map(str::len).sum();
    rows(&text[..head_length])
        .find(|(_, cells)| has(cells, is_pos_ref) && has(cells, |cell| result_named(cell).is_some()))?;
    let mut games: Vec<ListRow> = rows(text).collect();
    let may_be_game = |(_, cells): &ListRow| has(cells, is_pos_ref) || has(cells, |cell| result_named(cell).is_some());
    let titles = games.drain(..games.iter().position(may_be_game)?).map(|(line, _)| line).collect();
    Some((games, titles))
}

fn set_start(game: &mut GameText, pos_ref: &str, notation: &str) -> Result<(), (usize, String)> {
    let start = Abalone::start_in_kaah(pos_ref, game.moves.first().map_or("", |first| first.1));
    let start = start.map_err(|cause| (game.first_line, format!("the start: {cause}")))?;
    game.tags.extend([("Position", start), ("Notation", notation.into())]);
    Ok(())
}

/// Each cell is known by what it holds, so the columns may come in any order.
pub fn listed_game((line, cells): &ListRow) -> Result<GameText<'_>, (usize, String)> {
    let line = *line as usize;
    let others = || cells.iter().filter(|cell| !cell.is_empty() && !is_pos_ref(cell) && result_named(cell).is_none());
    let pos_ref = cells.iter().find(|cell| is_pos_ref(cell));
    let result = cells.iter().find_map(|cell| result_named(cell));
    let (Some(pos_ref), Some(_), 0..=1) = (pos_ref, result, others().count()) else {
        return Err((line, "expected three fields: a posRef, then N, B, = or ?, then the moves".into()));
    };
    let mut game = GameText { result, ..GameText::at(line) };
    for moves in others() {
        game.add_moves(moves).ok_or((line, "expected only moves in the last field".into()))?;
    }
    set_start(&mut game, pos_ref, "Aba-Pro").map(|()| game)
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SavedFile {
    event: Option<String>,
    date: Option<String>,
    #[serde(default)]
    players: SavedPlayers,
    winner: Option<String>,
    tree: SavedMove,
}

#[derive(Default, Deserialize)]
struct SavedPlayers {
    #[serde(rename = "P1_black")]
    black: Option<String>,
    #[serde(rename = "P2_white")]
    white: Option<String>,
}

#[derive(Deserialize)]
struct SavedMove {
    #[serde(default)]
    pos: String,
    #[serde(default)]
    nacre: String,
    #[serde(default)]
    is_origin: bool,
    #[serde(default)]
    children: Vec<SavedMove>,
}

/// The game as it was played, without its variations.
pub struct SavedGame {
    tags: Vec<(&'static str, String)>,
    start: String,
    moves: Vec<String>,
    result: Option<Outcome>,
}

impl SavedGame {
    /// None if the text is not meant as one.
    pub fn parse(text: &str) -> Option<Result<SavedGame, (usize, String)>> {
        if !text.trim_start().starts_with('{') || !text.contains("\"Tree\"") {
            return None;
        }
        if text.matches(['{', '[']).count() > MOST_BRACKETS {
            let cause = format!("a saved game may have at most {} moves, variations included", MOST_BRACKETS / 2);
            return Some(Err((1, cause)));
        }
        let read = std::thread::scope(|scope| {
            let reader = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, || Self::read(text));
            reader.ok()?.join().ok()
        });
        Some(read.unwrap_or(Err((1, "there is no room to read it".into()))))
    }

    fn read(text: &str) -> Result<SavedGame, (usize, String)> {
        // Reading from a string would count the lines before a fault again at each level of the tree.
        let mut reader = serde_json::Deserializer::from_reader(text.as_bytes());
        reader.disable_recursion_limit();
        let document = SavedFile::deserialize(&mut reader).and_then(|document| reader.end().map(|()| document));
        let SavedFile { event, date, players, winner, tree } = document
            .map_err(|cause| (cause.line(), format!("not a saved game of KAAH: {}", excerpt(&cause.to_string()))))?;
        if !tree.children.is_empty() && !tree.children.iter().any(|child| child.is_origin) {
            return Err((1, "no first move is marked is_origin, so the game that was played is not known".into()));
        }
        let played = std::iter::successors(Some(&tree), |node| node.children.iter().find(|child| child.is_origin));
        let moves = played.skip(1).map(|node| node.nacre.trim().into()).collect();
        // A name that both players have, or neither, says nothing.
        let result = match [&players.black, &players.white].map(|name| name.is_some() && *name == winner) {
            [true, false] => Some(Outcome::FirstWins),
            [false, true] => Some(Outcome::SecondWins),
            _ => None,
        };
        let tags = [("Event", event), ("Date", date), ("Black", players.black), ("White", players.white)];
        let tags = tags.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        Ok(SavedGame { tags, start: tree.pos.clone(), moves, result })
    }

    pub fn text(&self) -> Result<GameText<'_>, (usize, String)> {
        let moves = self.moves.iter().map(|word| (1, word.as_str())).collect();
        let mut game = GameText { tags: self.tags.clone(), moves, result: Some(self.result), ..GameText::at(1) };
        set_start(&mut game, &self.start, "Nacre").map(|()| game)
    }
}
