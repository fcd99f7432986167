//! Lists of positions: one a line, alone or as a column of a table.

use crate::games::{GameKind, Position};
use crate::records::{POSITION_COLUMNS, is_pos_ref};
use crate::text::is_near;

const LINES_SAMPLED: usize = 20;

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t', '|']).map(|cell| cell.trim().trim_matches('"').trim())
}

/// A position with a slip in it must not pass for a title.
fn may_be_position(game: GameKind, cell: &str) -> bool {
    cell.matches('/').count() > 3
        || is_pos_ref(cell)
        || cell.parse::<u32>().is_ok()
        || game.info().layouts.iter().any(|layout| is_near(cell, layout))
}

/// A list's title may begin with a move, and still make no game of it.
pub fn is_list(game: GameKind, text: &str) -> bool {
    let mut head = text.lines().take(LINES_SAMPLED).take_while(|line| !line.contains(['[', '{']));
    head.any(|line| game.parse_position(line.trim()).is_ok())
}

fn starts_in(game: GameKind, line: &str, cell: &str) -> Result<Vec<Position>, String> {
    // EPD's operations follow the position, with the same marks between them as between cells.
    let with_operations = line[line.find(cell).unwrap_or(0)..].trim();
    match game.parse_position(with_operations) {
        Ok(start) if !cell.is_empty() => Ok(vec![start]),
        _ => game.starts_of(cell),
    }
}

/// Gives each start to `take`, and returns the lines that were titles. Without a header that names
/// another column, a line's position is its first cell.
pub fn read(game: GameKind, text: &str, mut take: impl FnMut(Position)) -> Result<Vec<u64>, String> {
    let mut titles = Vec::new();
    let mut column = None;
    let mut has_begun = false;
    for (line, number) in text.lines().zip(1..) {
        let Some(first) = cells(line).find(|cell| !cell.is_empty()).filter(|first| !first.starts_with('#')) else {
            continue;
        };
        let is_name = |cell: &str| POSITION_COLUMNS.iter().any(|name| cell.eq_ignore_ascii_case(name));
        if !has_begun
            && let Some(named) = cells(line).position(is_name)
            && game.starts_of(first).is_err()
        {
            column = Some(named);
            continue;
        }
        let cell = column.map_or(first, |column| cells(line).nth(column).unwrap_or_default());
        match starts_in(game, line, cell) {
            Ok(starts) => {
                has_begun = true;
                for start in starts {
                    take(start);
                }
            }
            Err(_) if !has_begun && column.is_none() && !cells(line).any(|cell| may_be_position(game, cell)) => {
                titles.push(number)
            }
            Err(cause) => return Err(format!("line {number}: {cause}")),
        }
    }
    Ok(titles)
}
