//! What an engine says of itself, and checking options against it. Engines ignore unknown names
//! and values out of range without a word, so the lab must not send them.

use crate::player::Options;
use crate::text::{excerpt, unknown};

#[derive(Clone, Debug, PartialEq)]
pub enum OptionKind {
    Spin(i64, i64),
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

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub name: String,
    pub options: Vec<EngineOption>,
    /// The engine answers `eval`.
    pub evaluates: bool,
}

impl Profile {
    pub(super) fn declare(&mut self, line: &str) {
        let words: Vec<&str> = line.split_whitespace().collect();
        self.evaluates |= words == ["feature", "eval"];
        if let ["id", "name", name @ ..] = &words[..] {
            self.name = excerpt(&name.join(" "));
        }
        let Some(type_at) =
            words.iter().position(|&word| word == "type").filter(|_| words.starts_with(&["option", "name"]))
        else {
            return;
        };
        let rest = &words[type_at..];
        let fields = |key: &'static str| {
            let starts = (0..rest.len()).filter(move |&index| rest[index] == key);
            let is_value = |word: &&&str| !["default", "min", "max", "var"].contains(word);
            starts
                .map(move |start| rest[start + 1..].iter().take_while(is_value).copied().collect::<Vec<_>>().join(" "))
        };
        let number = |key: &'static str| fields(key).next().and_then(|text| text.parse().ok());
        let kind = match rest.get(1).copied() {
            Some("spin") => OptionKind::Spin(number("min").unwrap_or(i64::MIN), number("max").unwrap_or(i64::MAX)),
            Some("check") => OptionKind::Choice(vec!["true".into(), "false".into()]),
            Some("combo") => OptionKind::Choice(fields("var").collect()),
            Some("button") => OptionKind::Button,
            _ => OptionKind::Text,
        };
        let default = fields("default").next().unwrap_or_default();
        self.options.push(EngineOption { name: words[2..type_at].join(" "), kind, default });
    }

    pub fn option(&self, name: &str) -> Result<&EngineOption, String> {
        let found = self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| unknown("option", name, self.options.iter().map(|option| option.name.as_str())))
    }

    pub fn offers_variant(&self, game: &str) -> bool {
        let variants = self.option("UCI_Variant").map(|option| &option.kind);
        matches!(variants, Ok(OptionKind::Choice(names)) if names.iter().any(|name| name == game))
    }

    /// The options, spelt as the engine spells them.
    pub fn check(&self, options: &Options) -> Result<Options, String> {
        let checked = options.iter().map(|(name, value)| {
            let option = self.option(name)?;
            let value = match &option.kind {
                OptionKind::Spin(min, max) => {
                    let number = value.parse().ok().filter(|number| (min..=max).contains(&number));
                    let expected =
                        || format!("option {name} is {value}; the engine expects a whole number from {min} to {max}");
                    number.ok_or_else(expected)?.to_string()
                }
                OptionKind::Choice(choices) => {
                    let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                    choice
                        .ok_or_else(|| unknown(&format!("value of {name}"), value, choices.iter().map(String::as_str)))?
                        .clone()
                }
                OptionKind::Text => value.clone(),
                OptionKind::Button => return Err(format!("option {name} is a button, and takes no value")),
            };
            Ok((option.name.clone(), value))
        });
        checked.collect()
    }
}
