//! Text on its way in from users' files, and on its way out to terminals and spreadsheets.

mod document;
mod end_mark;
mod file;
mod table;
#[cfg(test)]
mod tests;

pub use document::{decimals_of, parse_document, parse_json};
pub use end_mark::with_end_mark;
pub use file::{GAMES_LIMIT, SETTINGS_LIMIT, read_bytes, read_text, text_of};
pub use pentalab_engine::text::*;
pub use table::{csv_text, note_passed_over, rows};

static PROGRAM: std::sync::OnceLock<String> = std::sync::OnceLock::new();

/// For a program that is built on the lab.
pub fn name_program(name: String) {
    let _ = PROGRAM.set(name);
}

/// The first word of the commands that messages suggest.
pub fn program() -> &'static str {
    PROGRAM.get().map_or("pentalab", String::as_str)
}

/// The name by which settings and JSON know a variant of an enum.
pub fn variant_name(variant: &impl serde::Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(String::from)).unwrap_or_default()
}

/// A JSON object whose keys are data, in the order given.
pub struct ByName<T>(pub Vec<(String, T)>);

impl<T: serde::Serialize> serde::Serialize for ByName<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A cell that a spreadsheet will not run as a formula.
pub fn inert_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.into() }
}

/// One word of a shell command.
pub fn shell_word(text: &str) -> String {
    crate::system::Shell::of_user().quote(text)
}

pub fn shell_line(words: &[String]) -> String {
    let quoted: Vec<String> = words.iter().map(|word| shell_word(word)).collect();
    quoted.join(" ")
}

/// A path as a word that cannot be taken for a flag, a preset or an engine.
pub fn shell_path(path: &std::path::Path) -> String {
    let text = path.to_string_lossy();
    let first_part = text.split([',', '/', std::path::MAIN_SEPARATOR]).next().unwrap_or_default();
    let is_preset = crate::games::GameKind::all().iter().any(|game| game.catalogue().preset(text.trim()).is_some());
    let is_ambiguous = is_preset || first_part.starts_with(['-', ' ']) || first_part.contains(':');
    let prefix = if is_ambiguous && path.is_relative() { "./" } else { "" };
    // A player's text is trimmed.
    let suffix = if text.ends_with(' ') && path.is_dir() { "/" } else { "" };
    shell_word(&format!("{prefix}{text}{suffix}"))
}

/// A number to four significant digits, or to the nearest whole one if it is larger.
pub fn short_number(value: f64) -> String {
    let decimals = if value == 0.0 { 0 } else { (3 - value.abs().log10().floor() as i32).clamp(0, 12) as usize };
    let text = format!("{:.decimals$}", value + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A count with its noun: `1 pair`, `2 pairs`.
pub fn count_of(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rows in columns, each as wide as its longest cell.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String =
            row.iter().zip(&widths).map(|(cell, width)| format!("{:width$}  ", one_line(cell))).collect();
        cells.trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A row of cells from values of any printable types.
macro_rules! row {
    ($($cell:expr),* $(,)?) => {
        vec![$($cell.to_string()),*]
    };
}

/// Writes a line to standard error, which may be closed.
macro_rules! note {
    ($($message:tt)*) => {{
        use std::io::Write as _;
        // The test harness captures only `eprintln`, which panics on a closed pipe.
        if cfg!(test) {
            eprintln!($($message)*);
        } else {
            let _ = writeln!(std::io::stderr(), $($message)*);
        }
    }};
}

pub(crate) use {note, row};
