//! Text on its way in from users' files, and on its way out to terminals and spreadsheets.

mod document;
mod end_mark;
mod file;
mod number;
mod table;
#[cfg(test)]
mod tests;

pub use document::{decimals_of, parse_document};
pub use end_mark::with_end_mark;
pub use file::{GAMES_LIMIT, SETTINGS_LIMIT, read_bytes, read_text, text_of};
pub use number::{Decimals, may_be_thousands, parse_count, parse_number, refuse_ambiguous};
pub use table::{csv_text, note_passed_over, rows};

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

/// Says that `name` is no known `kind` of thing, with the nearest name or else all of them.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let name = excerpt(name);
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if known.len() == 1 || likeness(nearest) > 0.8 => {
            format!("unknown {kind} \"{name}\"; did you mean \"{nearest}\"?")
        }
        Some(_) => format!("unknown {kind} \"{name}\"; expected one of: {}", known.join(", ")),
        None => format!("unknown {kind} \"{name}\""),
    }
}

/// Whether a word may be a slip for `name`.
pub fn is_near(word: &str, name: &str) -> bool {
    word.len() < 2 * name.len() && strsim::damerau_levenshtein(&word.to_lowercase(), name) <= name.len().div_ceil(4)
}

/// Text that is safe on one line of a terminal or a game file.
pub fn one_line(text: &str) -> String {
    text.chars().map(|symbol| if symbol.is_control() { ' ' } else { symbol }).collect()
}

/// The start of a text that may be long, for a message.
pub fn excerpt(text: &str) -> String {
    excerpt_of(text, 120)
}

pub fn excerpt_of(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => one_line(&text[..end]) + "…",
        None => one_line(text),
    }
}

/// A cell that a spreadsheet will not run as a formula.
pub fn inert_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.into() }
}

/// One word of a shell command.
pub fn shell_word(text: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(text).unwrap_or_default().into()
}

/// A path as a word that cannot be taken for a flag.
pub fn shell_path(path: &std::path::Path) -> String {
    let text = path.to_string_lossy();
    shell_word(&format!("{}{text}", if text.starts_with('-') { "./" } else { "" }))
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
