//! Tables with a column of moves, such as lists of named openings.

use super::kaah::ListRow;
use crate::pgn::GameText;
use crate::text::rows;

/// What a header may call the column. Of several, the first in this list is read.
const COLUMN_NAMES: [&str; 4] = ["pgn", "moves", "line", "uci"];
const LINES_SAMPLED: usize = 20;

pub struct LineTable {
    column: usize,
    pub rows: Vec<ListRow>,
}

impl LineTable {
    /// With the lines of the titles above its header. None if the text is no such table.
    pub fn parse(text: &str) -> Option<(LineTable, Vec<u64>)> {
        let head_length = text.split_inclusive('\n').take(LINES_SAMPLED).map(str::len).sum();
        let mut titles = Vec::new();
        for (line, cells) in rows(&text[..head_length]) {
            // Tags and comments show that it is PGN.
            if cells.iter().any(|cell| cell.starts_with(['[', '{'])) {
                return None;
            }
            if let Some(column) = column_of_moves(&cells) {
                let rows = rows(text).filter(|(other, _)| *other > line).collect();
                return Some((LineTable { column, rows }, titles));
            }
            titles.push(line);
        }
        None
    }

    pub fn game_text(&self, index: usize) -> Result<GameText<'_>, (usize, String)> {
        let (line, cells) = &self.rows[index];
        let mut game = GameText::at(*line as usize);
        let moves = cells.get(self.column).map_or("", String::as_str);
        if game.add_moves(moves).is_none() || game.moves.is_empty() {
            return Err((game.first_line, format!("expected moves in column {}", self.column + 1)));
        }
        Ok(game)
    }
}

/// In a table that has positions too, the moves may follow those and not lead to them.
fn column_of_moves(header: &[String]) -> Option<usize> {
    let named = |name: &str| header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
    if POSITION_COLUMNS.into_iter().any(|name| named(name).is_some()) {
        return None;
    }
    COLUMN_NAMES.into_iter().find_map(named)
}

/// What a header may call a column of positions.
pub const POSITION_COLUMNS: [&str; 7] = ["position", "posref", "full_posref", "fen", "epd", "start", "layout"];
