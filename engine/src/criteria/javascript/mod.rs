//! An Abalone player as one JavaScript function.

mod expression;
#[cfg(test)]
mod tests;

use super::{Criterion, library};
use crate::hex::cell::{Cell, CellSet};
use crate::hex::geometry::images_of;
use std::sync::LazyLock;

/// Every set that is alike under the symmetries is made of these.
static CELL_CLASSES: LazyLock<[(&str, CellSet); 9]> = LazyLock::new(|| {
    ["e5", "d4", "c3", "c4", "b2", "b4", "a1", "a2", "a3"]
        .map(|name| (name, Cell::parse(name.as_bytes()[0], name.as_bytes()[1]).map(images_of).unwrap_or_default()))
});

/// The lab's fixed numbers, in points.
pub struct Scale {
    pub material: i64,
    /// The parts of a point to which weights are rounded.
    pub resolution: i64,
    pub most_criteria_points: i64,
}

/// A string literal that also cannot end a page's script element.
fn quoted(text: &str) -> String {
    serde_json::json!(text)
        .to_string()
        .replace('<', "\\u003c")
        .replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
}

fn indented(text: &str, spaces: usize) -> String {
    let line = |line: &str| if line.is_empty() { "\n".into() } else { format!("{:spaces$}{line}\n", "") };
    text.lines().map(line).collect()
}

/// An entry of the function's tables, and the code in it that may mention helpers.
struct Entry {
    text: String,
    code: String,
}

impl Entry {
    fn new(name: &str, sentence: &str, weight: String, signs: [i64; 2], code: String) -> Entry {
        let count = code.replace('\n', "\n    ");
        let [name, sentence] = [name, sentence].map(quoted);
        let text = format!(
            "{{\n  name: {name}, weight: {weight}, signs: {signs:?},\n  about: {sentence},\n  of: (own, enemy) => {count},\n}},\n"
        );
        Entry { text, code }
    }

    fn of(criterion: &Criterion, weight: f64) -> Entry {
        let weight =
            if criterion.divisor == 1 { weight.to_string() } else { format!("{weight} / {}", criterion.divisor) };
        let code = expression::bare(expression::number(&criterion.count, 0));
        Entry::new(&criterion.name, &criterion.sentence, weight, criterion.sides.signs(), code)
    }

    fn of_term(name: &str, weight: f64) -> Entry {
        match library::TERMS.iter().find(|term| term.name == name) {
            Some(term) => Entry::of(term, weight),
            None => {
                let code = "meanDistance(own.marbles)".into();
                Entry::new(name, "The mean distance between marbles", weight.to_string(), [-1, 1], code)
            }
        }
    }
}

/// The paragraphs that `code` needs, each of which defines one name.
fn helpers_for(code: &str) -> String {
    let mask = |(name, cells): (&str, CellSet)| {
        let row = |row: i32| {
            Cell::in_row(row).filter(|&cell| cells.contains(cell)).map(|cell| 1 << cell.coordinates().1).sum::<u32>()
        };
        let digits: String = (0..9).rev().map(|index| format!("{:05x}", row(index))).collect();
        let remark = if cells.count() > 1 && name != "board" { " // and the cells like it" } else { "" };
        format!("const {name} = 0x{}n;{remark}\n", digits.trim_start_matches('0'))
    };
    let masks = [("board", CellSet::ALL)].into_iter().chain(*CELL_CLASSES).map(mask);
    let is_type = |line: &&str| line.starts_with("/**") || line.starts_with(" *");
    let source: String =
        include_str!("helpers.js").lines().filter(|line| !is_type(line)).map(|line| format!("{line}\n")).collect();
    let paragraphs: Vec<String> =
        masks.chain(source.split("\n\n").map(|text| format!("\n{}\n", text.trim()))).collect();

    fn words(text: &str) -> impl Iterator<Item = &str> {
        let lines = text.lines().filter_map(|line| line.split("//").next());
        lines.flat_map(|line| line.split(|symbol: char| !symbol.is_alphanumeric())).filter(|word| !word.is_empty())
    }
    let mut is_needed = vec![false; paragraphs.len()];
    let mut mentioned: Vec<&str> = words(code).collect();
    while let Some(word) = mentioned.pop() {
        // The name follows `const` or `function`.
        let defining = paragraphs.iter().position(|paragraph| words(paragraph).nth(1) == Some(word));
        if let Some(index) = defining.filter(|&index| !is_needed[index]) {
            is_needed[index] = true;
            mentioned.extend(words(&paragraphs[index]));
        }
    }
    paragraphs.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed).map(|(text, _)| text.as_str()).collect()
}

/// Weights of zero are left out. `network` is the table that the helper `networkPoints` takes.
pub fn function(
    terms: &[(String, f64)],
    criteria: &[(Criterion, f64)],
    network: Option<serde_json::Value>,
    scale: Scale,
) -> String {
    let terms = terms.iter().filter(|term| term.1 != 0.0).map(|(name, weight)| Entry::of_term(name, *weight));
    let criteria =
        criteria.iter().filter(|each| each.1 != 0.0).map(|(criterion, weight)| Entry::of(criterion, *weight));
    let tables: [Vec<Entry>; 2] = [terms.collect(), criteria.collect()];
    let code: String = tables.iter().flatten().map(|entry| format!("{}\n", entry.code)).collect();
    let learned = if network.is_some() { " + networkPoints(network, own, enemy)" } else { "" };
    let network = network.map_or(String::new(), |table| {
        format!("  // It takes the first side to be the one that moves, and is built once.\n  const network = (evaluate.network ??= {table});\n")
    });
    let helpers = indented(&helpers_for(&(code + "readSide count" + learned)), 2);
    let [terms, criteria] =
        tables.map(|table| indented(&table.into_iter().map(|entry| entry.text).collect::<String>(), 4));
    let Scale { material, resolution, most_criteria_points: most } = scale;
    format!(
        r#"function evaluate(position) {{
  // The score in points for the first side of `position`, which is a posRef such as
  // "0a12b123_1g78h789", or [{{ cells: ["a1", "a2"], lost: 0 }}, {{ cells: ["g7"], lost: 1 }}].
{helpers}
  // Each gives one side's count. Its signs are those of the own and the enemy's count in the score.
  const terms = [
{terms}  ];
  const criteria = [
{criteria}  ];
{network}
  const [own, enemy] = (typeof position === "string" ? position.split("_") : position).map(readSide);
  const points = ({{ weight, signs, of }}) =>
    (Math.round({resolution} * weight) / {resolution}) * (signs[0] * of(own, enemy) + (signs[1] && signs[1] * of(enemy, own)));
  const total = (table) => table.map(points).reduce((one, other) => one + other, 0);
  const material = count(own.marbles) - count(enemy.marbles) + enemy.lost - own.lost;
  return {material} * material + total(terms) + Math.max(-{most}, Math.min({most}, total(criteria))){learned};
}}
"#
    )
}
