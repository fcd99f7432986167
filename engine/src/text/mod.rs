//! Users' words and numbers, as the readers of positions and criteria need them.

mod number;

pub use number::{Decimals, may_be_thousands, parse_count, parse_number, refuse_ambiguous};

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
