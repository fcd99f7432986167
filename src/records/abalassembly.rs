//! Abalassembly's files of games that were scanned from a real board.

use crate::abalone::Abalone;
use crate::games::Side;
use crate::pgn::GameText;
use crate::text::excerpt;
use serde::Deserialize;
use serde_json::Value;

/// How the `format` of one scanned game, and of a list of them, begins.
const SCANNED_FORMAT: &str = "abalassembly-scanned-game";

#[derive(Deserialize)]
struct ScannedFile {
    /// Each is read by itself, so that a fault spoils no other.
    #[serde(default)]
    games: Vec<Value>,
    game: Option<Value>,
}

/// Its `plies` is left unread, since real files have counts that their moves do not bear out.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScannedGame {
    date: Option<String>,
    black: Option<String>,
    white: Option<String>,
    variant: Option<String>,
    /// Black's half of a posRef, a comma, and White's.
    start: Option<String>,
    start_color: Option<String>,
    seq: String,
}

/// A game's line in the file, and the game or why it cannot be read.
pub type ScannedEntry = (usize, Result<ScannedGame, String>);

/// None if the text is not meant as a file of scanned games.
pub fn scanned_games(text: &str) -> Option<Vec<ScannedEntry>> {
    if !text.trim_start().starts_with('{') || !text.contains(SCANNED_FORMAT) {
        return None;
    }
    let explain = |cause: serde_json::Error| format!("not a scanned game: {}", excerpt(&cause.to_string()));
    let file: ScannedFile = match serde_json::from_str(text) {
        Ok(file) => file,
        Err(cause) => return Some(vec![(cause.line(), Err(explain(cause)))]),
    };
    let mut lines = text.lines().zip(1..).flat_map(|(line, number)| line.matches("\"seq\"").map(move |_| number));
    let read = |game: Value| {
        let line = if game.get("seq").is_some() { lines.next().unwrap_or(1) } else { 1 };
        (line, serde_json::from_value(game).map_err(explain))
    };
    Some(file.games.into_iter().chain(file.game).map(read).collect())
}

pub fn scanned_text((line, scanned): &ScannedEntry) -> Result<GameText<'_>, (usize, String)> {
    let at_line = |cause: String| (*line, cause);
    let scanned = scanned.as_ref().map_err(|cause| at_line(cause.clone()))?;
    let turn = match scanned.start_color.as_deref().map(str::to_ascii_lowercase).as_deref() {
        None | Some("black") => Side::First,
        Some("white") => Side::Second,
        Some(other) => return Err(at_line(format!("startColor is \"{}\"; expected black or white", excerpt(other)))),
    };
    let start = scanned.start.as_ref().map(|start| Abalone::start_for(turn, &start.replace(',', "_")));
    let start = start.transpose().map_err(|cause| at_line(format!("the start: {cause}")))?;
    let tags = [
        ("Date", scanned.date.as_ref().map(|date| date.replace('-', "."))),
        ("Black", scanned.black.clone()),
        ("White", scanned.white.clone()),
        ("Variant", scanned.variant.clone()),
        ("Position", start),
        ("Notation", Some("Aba-Pro".into())),
    ];
    let mut game = GameText::at(*line);
    game.tags.extend(tags.into_iter().filter_map(|(name, value)| Some((name, value?))));
    game.add_moves(&scanned.seq).ok_or_else(|| at_line("expected only moves in seq".into()))?;
    Ok(game)
}
