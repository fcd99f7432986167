//! KAA move bases: tables of a position, a move and its results by colour.

use super::MoveResults;
use super::draft::{Row, canonical};
use crate::error::require;
use crate::games::GameKind;
use crate::records::is_pos_ref;
use crate::text::{note, note_passed_over, parse_count, rows};
use anyhow::Result;
use std::collections::HashMap;
use std::path::Path;

pub const COLUMNS: [&str; 5] = ["full_posref", "next_move_ref", "nb_w", "nb_l", "nb_d"];

pub fn is_move_base(text: &str) -> bool {
    text.lines().take(100).any(|line| line.to_lowercase().contains(COLUMNS[0]) && !line.starts_with('['))
}

/// In such a base, each of the moves that a position's symmetry makes equivalent carries the sum of them all.
fn has_summed_counts(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split("_fus").skip(1).any(|after| !after.starts_with(char::is_alphabetic))
}

#[derive(Default)]
pub struct MoveBase {
    pub rows: Vec<Row<MoveResults>>,
    /// The good lines, equivalent moves included.
    pub lines: u64,
    pub faults: Vec<String>,
}

pub fn read(game: GameKind, path: &Path, text: &str) -> Result<MoveBase> {
    let name = path.display();
    let is_header = |cells: &[String]| cells.iter().any(|cell| cell.eq_ignore_ascii_case(COLUMNS[0]));
    let mut header = rows(text).map(|(_, cells)| cells).find(|cells| is_header(cells)).unwrap_or_default();
    let mut columns = columns_of(path, &header)?;
    let is_summed = has_summed_counts(path);
    let mut base = MoveBase::default();
    let mut titles = Vec::new();
    let mut is_past_header = false;
    // By the position as written and the move that stands for its equivalents.
    let mut seen = HashMap::new();
    let mut equivalents_agree = None;
    for (line, cells) in rows(text) {
        if is_header(&cells) {
            // Bases that were joined may differ in the order of their columns.
            columns = columns_of(path, &cells)?;
            header = cells;
            is_past_header = true;
            continue;
        } else if !is_past_header && !cells.iter().any(|cell| is_pos_ref(cell)) {
            titles.push(line);
            continue;
        }
        let cell = |index: usize| cells.get(columns[index]).map_or("", String::as_str);
        let count =
            |index: usize| parse_count(cell(index)).map_err(|cause| format!("{}: {cause}", header[columns[index]]));
        let row = game.read_move_base(cell(0), cell(1)).and_then(|(position, played)| {
            let counts = MoveResults { wins: count(2)?, losses: count(3)?, draws: count(4)?, unknown: 0 };
            Ok(canonical(&position, played, counts))
        });
        let row = match row {
            Ok(row) => row,
            Err(cause) => {
                base.faults.push(format!("line {line}: {cause}"));
                continue;
            }
        };
        let (first_line, counts) = *seen.entry((cell(0).to_lowercase(), row.0.clone(), row.1)).or_insert((line, row.2));
        if first_line != line {
            equivalents_agree = Some(equivalents_agree.unwrap_or(true) && counts == row.2);
        }
        if is_summed && counts != row.2 {
            base.faults
                .push(format!("line {line}: its counts differ from those of the equivalent move on line {first_line}"));
            continue;
        }
        base.lines += 1;
        if !is_summed || first_line == line {
            base.rows.push(row);
        }
    }
    note_passed_over(&name, &titles);
    if !is_summed && equivalents_agree == Some(true) {
        note!(
            "note: {name}: equivalent moves are added up, though all have equal counts. If each carries the sum already, end the file's name in _Fus"
        );
    }
    Ok(base)
}

fn columns_of(path: &Path, header: &[String]) -> Result<Vec<usize>> {
    let mut columns = Vec::new();
    for name in COLUMNS {
        let found: Vec<usize> = (0..header.len()).filter(|&column| header[column].eq_ignore_ascii_case(name)).collect();
        require!(found.len() == 1, "{}: expected one column named {name}, found {}", path.display(), found.len());
        columns.push(found[0]);
    }
    Ok(columns)
}
