//! TOML and JSON documents, read into one form.

use super::{Decimals, may_be_thousands};
use toml::Table;

/// JSON if the text opens with a brace, and TOML otherwise. Both parsers limit nesting.
pub fn parse_document(text: &str) -> Result<Table, String> {
    if text.trim_start().starts_with('{') {
        return parse_json(text).map_err(|cause| format!("not valid JSON: {cause}"));
    }
    let text = mend_lines(&mend_lines(text, keep_backslashes), quote_thousands);
    let first_error = match text.parse::<Table>() {
        Ok(table) => return Ok(table),
        Err(error) => error,
    };
    let repaired = mend_lines(&text, as_toml);
    repaired.parse().map_err(|_| {
        let start = first_error.span().map_or(0, |span| span.start);
        let line = text.as_bytes()[..start.min(text.len())].iter().filter(|&&byte| byte == b'\n').count();
        let content = super::excerpt(text.lines().nth(line).unwrap_or_default());
        format!("line {}: {} in: {content}", line + 1, first_error.message().trim())
    })
}

/// JSON as people edit it, with comments and trailing commas.
pub fn parse_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut text = text.to_owned();
    json_strip_comments::strip(&mut text).map_err(|cause| cause.to_string())?;
    serde_json::from_str(&text).map_err(|cause| cause.to_string())
}

/// Each line, and whether it goes on with a string of several lines.
fn lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut open: Option<&str> = None;
    text.lines().map(move |line| {
        let is_quoted = open.is_some();
        open = match open {
            Some(quotes) => Some(quotes).filter(|quotes| !line.contains(quotes)),
            None => ["'''", "\"\"\""].into_iter().find(|quotes| {
                assignment(line).is_some_and(|(_, value)| value.starts_with(quotes))
                    && line.matches(quotes).count() == 1
            }),
        };
        (line, is_quoted)
    })
}

fn mend_lines(text: &str, mend: fn(&str) -> String) -> String {
    lines(text).map(|(line, is_quoted)| if is_quoted { line.into() } else { mend(line) } + "\n").collect()
}

/// Mends what editors and habits do to a line: curly quotes, capitals in true and false, and
/// decimal commas, which become text for the reader of numbers to judge.
fn as_toml(line: &str) -> String {
    let line = line.replace(['“', '”'], "\"");
    let Some((key, value)) = assignment(&line) else { return line };
    let is_number =
        value.contains([',', '−']) && value.chars().all(|symbol| symbol.is_ascii_digit() || ",.-−".contains(symbol));
    match value.to_ascii_lowercase().as_str() {
        flag @ ("true" | "false") => format!("{key}= {flag}"),
        _ if is_number && !value.ends_with(',') => format!("{key}= \"{value}\""),
        _ => line,
    }
}

/// Within double quotes, TOML takes a backslash for an escape. In a path of Windows it is meant as it stands.
fn keep_backslashes(line: &str) -> String {
    let mut parts: Vec<String> = line.split('"').map(String::from).collect();
    // Single quotes keep backslashes, and double quotes within them are text.
    if parts[0].contains('\'') || parts.len().is_multiple_of(2) {
        return line.into();
    }
    for text in parts.iter_mut().skip(1).step_by(2) {
        let is_path = text.get(1..3) == Some(":\\") || text.starts_with(".\\") || text.starts_with("..\\");
        let is_no_string = text.contains('\\') && format!("key = \"{text}\"").parse::<Table>().is_err();
        let is_escaped = text.contains(r"\\") || (text.ends_with('\\') && !is_path);
        if (is_path || is_no_string) && !is_escaped {
            *text = text.replace('\\', r"\\");
        }
    }
    parts.join("\"")
}

/// How a document's numbers mark their decimals.
pub fn decimals_of(text: &str) -> Decimals {
    let unquoted = lines(text).filter(|(_, is_quoted)| !is_quoted);
    Decimals::of(unquoted.filter_map(|(line, _)| assignment(line)).map(|(_, value)| value.trim_matches('"')))
}

/// Keeps a number like 28.000 as text, for the key that takes it to judge.
fn quote_thousands(line: &str) -> String {
    match assignment(line) {
        Some((key, value)) if may_be_thousands(value) => format!("{key}= \"{value}\""),
        _ => line.into(),
    }
}

/// A line's key, and its value without any comment.
fn assignment(line: &str) -> Option<(&str, &str)> {
    line.split_once('=').map(|(key, value)| (key, value.split('#').next().unwrap_or_default().trim()))
}
