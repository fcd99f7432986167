//! What an engine says of itself, and checking options against it. Engines ignore unknown names
//! and values out of range without a word, so the lab must not send them.

use crate::player::Options;
use crate::text::{excerpt, unknown};

const TYPES: [&str; 5] = ["spin", "check", "combo", "button", "string"];
const FIELDS: [&str; 4] = ["default", "min", "max", "var"];
/// The value of a button that is to be pressed.
pub const PRESSED: &str = "true";

#[derive(Clone, Debug, PartialEq)]
pub enum OptionKind {
    /// UCI has only whole numbers, but some engines declare decimals.
    Spin {
        min: f64,
        max: f64,
        is_whole: bool,
    },
    /// A check or a combo.
    Choice(Vec<String>),
    Text,
    Button,
}

#[derive(Clone, Debug)]
pub struct EngineOption {
    pub name: String,
    pub kind: OptionKind,
    pub default: String,
}

impl EngineOption {
    /// `words` follow `option name`. UCI reserves no word, so its keywords may be part of a name or a value.
    fn parse(words: &[&str]) -> Option<EngineOption> {
        let mut places = (1..words.len()).filter(|&index| words[index] == "type");
        let ends_name = |&index: &usize| match words[index + 1..] {
            [kind] => TYPES.contains(&kind),
            [kind, field, ..] => TYPES.contains(&kind) && FIELDS.contains(&field),
            [] => false,
        };
        let type_at = places.clone().find(ends_name).or_else(|| places.next_back())?;
        let (&type_name, rest) = words[type_at + 1..].split_first()?;
        let after = |field: &str| rest.iter().position(|&word| word == field).map_or(&[][..], |at| &rest[at + 1..]);
        let number = |field: &str| after(field).first()?.parse::<f64>().ok();
        let first_of_default = after("default").first().copied().unwrap_or_default().to_owned();
        let (kind, default) = match type_name {
            "spin" => {
                let is_whole = rest.iter().all(|word| word.parse::<f64>().is_err() || !word.contains(['.', 'e', 'E']));
                let min = number("min").unwrap_or(f64::NEG_INFINITY);
                let kind = OptionKind::Spin { min, max: number("max").unwrap_or(f64::INFINITY), is_whole };
                (kind, first_of_default)
            }
            "check" => (OptionKind::Choice(vec!["true".into(), "false".into()]), first_of_default),
            "combo" => parse_combo(rest),
            "button" => (OptionKind::Button, String::new()),
            _ => (OptionKind::Text, after("default").join(" ")),
        };
        Some(EngineOption { name: words[..type_at].join(" "), kind, default })
    }
}

/// A combo's choices and its default. `default` is a keyword once, and no word is one straight after `var`.
fn parse_combo(words: &[&str]) -> (OptionKind, String) {
    let mut fields: Vec<(&str, Vec<&str>)> = Vec::new();
    for &word in words {
        let has_default = fields.iter().any(|(keyword, _)| *keyword == "default");
        let awaits_value = fields.last().is_some_and(|(keyword, value)| *keyword == "var" && value.is_empty());
        let is_keyword = word == "var" || (word == "default" && !has_default);
        if is_keyword && !awaits_value {
            fields.push((word, Vec::new()));
        } else if let Some((_, value)) = fields.last_mut() {
            value.push(word);
        }
    }
    let values = |wanted: &'static str| {
        fields.iter().filter(move |(keyword, _)| *keyword == wanted).map(|(_, value)| value.join(" "))
    };
    (OptionKind::Choice(values("var").collect()), values("default").next().unwrap_or_default())
}

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub name: String,
    pub options: Vec<EngineOption>,
    /// The engine answers `eval`.
    pub evaluates: bool,
    /// It is sent the board with each position, and the earlier ones before each search.
    pub wants_board: bool,
    pub wants_history: bool,
    /// The user says that it takes options that it does not list.
    pub takes_unlisted: bool,
}

impl Profile {
    pub(super) fn declare(&mut self, line: &str) {
        let words: Vec<&str> = line.split_whitespace().collect();
        self.evaluates |= words == ["feature", "eval"];
        self.wants_board |= words == ["feature", "board"];
        self.wants_history |= words == ["feature", "history"];
        if let ["id", "name", name @ ..] = &words[..] {
            self.name = excerpt(&name.join(" "));
        }
        if let ["option", "name", declaration @ ..] = &words[..] {
            self.options.extend(EngineOption::parse(declaration));
        }
    }

    pub fn listed(&self, name: &str) -> Option<&EngineOption> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    pub fn lists(&self, name: &str) -> bool {
        self.listed(name).is_some()
    }

    /// One that is taken though not listed is free text, without a default.
    pub fn option(&self, name: &str) -> Result<EngineOption, String> {
        match self.listed(name) {
            Some(option) => Ok(option.clone()),
            None if self.takes_unlisted => {
                Ok(EngineOption { name: name.into(), kind: OptionKind::Text, default: String::new() })
            }
            None => {
                let unknown = unknown("option", name, self.options.iter().map(|option| option.name.as_str()));
                Err(format!("{unknown} (if the engine takes options that it does not list, add unlisted=true to it)"))
            }
        }
    }

    pub fn offers_variant(&self, game: &str) -> bool {
        let variants = self.listed("UCI_Variant").map(|option| &option.kind);
        matches!(variants, Some(OptionKind::Choice(names)) if names.iter().any(|name| name == game))
    }

    /// The options, spelt as the engine spells them.
    pub fn check(&self, options: &Options) -> Result<Options, String> {
        let checked = options.iter().map(|(name, value)| {
            let option = self.option(name)?;
            let value = match &option.kind {
                &OptionKind::Spin { min, max, is_whole } => {
                    let is_readable = !is_whole || value.parse::<i64>().is_ok();
                    if !is_readable || !value.parse().is_ok_and(|number| (min..=max).contains(&number)) {
                        let kind = if is_whole { "a whole number" } else { "a number" };
                        return Err(format!("option {name} is {value}; the engine expects {kind} from {min} to {max}"));
                    }
                    value.parse::<i64>().map_or_else(|_| value.clone(), |whole| whole.to_string())
                }
                OptionKind::Choice(choices) => {
                    let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                    choice
                        .ok_or_else(|| unknown(&format!("value of {name}"), value, choices.iter().map(String::as_str)))?
                        .clone()
                }
                OptionKind::Text => value.clone(),
                OptionKind::Button => match value.to_ascii_lowercase().as_str() {
                    "" | PRESSED => PRESSED.into(),
                    "false" => "false".into(),
                    _ => return Err(format!("option {name} is a button; expected true to press it, found {value}")),
                },
            };
            Ok((option.name.clone(), value))
        });
        checked.collect()
    }
}
