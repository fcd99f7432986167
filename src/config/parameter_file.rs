//! Lists of parameters to tune: Fishtest's and OpenBench's lines, and weather-factory's JSON.

use crate::error::bad;
use crate::text::{
    Decimals, SETTINGS_LIMIT, excerpt, note_passed_over, parse_number, read_text, refuse_ambiguous, rows,
};
use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;
use std::path::Path;

const EXPECTED: &str = "expected name,start,min,max,c_end,r_end, perhaps with int or float after the name";
/// The rate that Stockfish prints for its parameters, for a list that gives none.
const R_END: f64 = 0.002;

/// What a header may call each column, with all but its letters left out. An earlier name wins: OpenBench's
/// table of a running tune has the present `C` and `R` beside `C_end` and `R_end`.
const NAME: &[&str] = &["name", "parameter", "param", "option"];
const KIND: &[&str] = &["type", "kind"];
const NUMBERS: [&[&str]; 5] = [
    &["start", "value", "default", "initial", "current", "startvalue"],
    &["min", "minimum", "minvalue", "lower", "low"],
    &["max", "maximum", "maxvalue", "upper", "high"],
    &["cend", "c", "step"],
    &["rend", "r", "rate", "lr", "learningrate"],
];

#[derive(Debug, PartialEq)]
pub struct ParameterLine {
    pub name: String,
    pub integer: Option<bool>,
    /// Start, min, max, c_end and r_end.
    pub numbers: [f64; 5],
}

impl ParameterLine {
    /// It only sets a value.
    pub fn is_held(&self) -> bool {
        let [_, min, max, c_end, r_end] = self.numbers;
        min == max || c_end == 0.0 || r_end == 0.0
    }

    fn checked(self) -> Result<ParameterLine, String> {
        let [start, min, max, c_end, r_end] = self.numbers;
        let has_gains = (0.0..=max - min).contains(&c_end) && (0.0..1e3).contains(&r_end);
        if (min..=max).contains(&start) && (has_gains || min == max) {
            return Ok(self);
        }
        Err("expected min and max with start between them, c_end from 0 to the range's width, and r_end from 0".into())
    }
}

pub fn read(path: &Path) -> Result<Vec<ParameterLine>> {
    let (lines, titles) =
        parse(&read_text(path, SETTINGS_LIMIT)?).map_err(|cause| bad!("{}: {cause}", path.display()))?;
    note_passed_over(path.display(), &titles);
    Ok(lines)
}

/// The parameters, and the lines that were titles.
pub fn parse(text: &str) -> Result<(Vec<ParameterLine>, Vec<u64>), String> {
    let parsed = if text.trim_start().starts_with('{') { (parse_json(text)?, Vec::new()) } else { parse_table(text)? };
    if parsed.0.is_empty() { Err(format!("no parameter lines; {EXPECTED}")) } else { Ok(parsed) }
}

fn parse_json(text: &str) -> Result<Vec<ParameterLine>, String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Entry {
        value: f64,
        min_value: f64,
        max_value: f64,
        step: f64,
    }
    let entries: IndexMap<String, Entry> = crate::text::parse_json(text)
        .map_err(|cause| format!("expected names with value, min_value, max_value and step: {}", excerpt(&cause)))?;
    if text.matches("\"min_value\"").count() > entries.len() {
        return Err("a parameter is given twice; name it once".into());
    }
    let line = |(name, entry): (String, Entry)| {
        let numbers = [entry.value, entry.min_value, entry.max_value, entry.step, R_END];
        ParameterLine { name: name.clone(), integer: None, numbers }
            .checked()
            .map_err(|cause| format!("{name}: {cause}"))
    };
    entries.into_iter().map(line).collect()
}

/// Where a header puts each column. Only `r_end` may be missing.
struct Columns {
    name: usize,
    kind: Option<usize>,
    numbers: Vec<usize>,
}

impl Columns {
    /// None if the cells are no header that moves anything.
    fn of(header: &[String]) -> Result<Option<Columns>, String> {
        let find = |names: &[&str]| {
            let letters = |cell: &str| cell.to_lowercase().replace(|symbol: char| !symbol.is_alphabetic(), "");
            names.iter().find_map(|&name| header.iter().position(|cell| letters(cell) == name))
        };
        let found = NUMBERS.map(find);
        let numbers: Vec<usize> = found.iter().map_while(|column| *column).collect();
        if numbers.len() >= 4 && (numbers.len() == 5 || header.len() == 5 + usize::from(find(KIND).is_some())) {
            let name = find(NAME).or((0..).find(|column| !numbers.contains(column) && Some(*column) != find(KIND)));
            return Ok(Some(Columns { name: name.unwrap_or_default(), kind: find(KIND), numbers }));
        }
        let first = header.len().saturating_sub(NUMBERS.len());
        let is_usual = found.iter().zip(first..).all(|(column, usual)| column.is_none_or(|column| column == usual));
        if is_usual || header.len() < NUMBERS.len() {
            return Ok(None);
        }
        Err("this header has another order than the usual one, and must then name start, min, max, c_end and r_end"
            .into())
    }

    /// The cells in the usual order.
    fn arrange(&self, cells: &[String]) -> Vec<String> {
        let cell = |&column: &usize| cells.get(column).cloned().unwrap_or_default();
        let kind = self.kind.as_ref().map(cell).filter(|kind| !kind.is_empty());
        let r_end = (self.numbers.len() < NUMBERS.len()).then(|| R_END.to_string());
        std::iter::once(cell(&self.name)).chain(kind).chain(self.numbers.iter().map(cell)).chain(r_end).collect()
    }
}

fn is_number(word: &str) -> bool {
    parse_number(word).is_ok() || refuse_ambiguous(word).is_err()
}

fn kind_named(word: &str) -> Option<bool> {
    ["float", "int"].iter().position(|kind| word.eq_ignore_ascii_case(kind)).map(|index| index == 1)
}

/// A line with only spaces between its fields. Its name may have spaces too.
fn split_at_spaces(line: &str) -> Vec<String> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let first_number = words.len().saturating_sub(NUMBERS.len()).max(1);
    let name_end = first_number - usize::from(first_number > 1 && kind_named(words[first_number - 1]).is_some());
    std::iter::once(words[..name_end].join(" ")).chain(words[name_end..].iter().map(|&word| word.into())).collect()
}

fn parse_table(text: &str) -> Result<(Vec<ParameterLine>, Vec<u64>), String> {
    let mut lines = Vec::new();
    let mut titles = Vec::new();
    let mut columns = None;
    let decimals = Decimals::of(rows(text).flat_map(|(_, cells)| cells));
    for (number, cells) in rows(text) {
        let at = |cause: String| format!("line {number}: {cause}");
        let numbers = cells.iter().flat_map(|cell| cell.split_whitespace()).filter(|word| is_number(word)).count();
        // A title may hold a year.
        let is_heading = numbers < 2 && !cells[1..].iter().any(|cell| is_number(cell));
        let mut cells = if cells.len() == 1 { split_at_spaces(&cells[0]) } else { cells };
        if is_heading && lines.is_empty() {
            let header = Columns::of(&cells).map_err(at)?;
            titles.extend(header.is_none().then_some(number));
            columns = header.or(columns);
            continue;
        }
        cells = columns.as_ref().map(|columns: &Columns| columns.arrange(&cells)).unwrap_or(cells);
        let integer = cells.get(1).and_then(|cell| kind_named(cell));
        let values = cells.split_off(1 + usize::from(integer.is_some()));
        if values.len() != NUMBERS.len() || cells[0].is_empty() {
            return Err(at(format!("{EXPECTED}; a remark begins with #")));
        }
        let mut numbers = [0.0; 5];
        for (number, cell) in numbers.iter_mut().zip(&values) {
            *number = decimals.parse(cell).map_err(at)?;
        }
        lines.push(ParameterLine { name: cells.swap_remove(0), integer, numbers }.checked().map_err(at)?);
    }
    Ok((lines, titles))
}
