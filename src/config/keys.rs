//! From a key and a value as a user wrote them to those of the settings.

use super::assignment::proper_name;
use super::setting::coerce;
use super::{SETTINGS, Setting, setting};
use crate::text::unknown;
use toml::{Table, Value};

pub struct Key {
    /// In their proper spelling.
    pub parts: Vec<String>,
    pub setting: &'static Setting,
    /// Within `ranges` or `engines`, a value of the type that it takes.
    example: Option<Value>,
}

impl Key {
    pub fn named(written: &[String]) -> Result<Key, String> {
        let mut parts: Vec<String> = written.iter().map(|part| proper_name(part)).collect();
        let dotted = written.join(".");
        // The user's own names keep their spelling.
        let (example, own_names): (Option<Value>, &[usize]) =
            match &parts.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["ranges", _, "min" | "max"] => (Some(0.0.into()), &[1]),
                ["ranges", _, "hard"] | ["engines", _, "unlisted"] => (Some(false.into()), &[1]),
                ["ranges", ..] => {
                    return Err(format!("{dotted}: expected ranges.NAME.min, .max or .hard, or [min, max]"));
                }
                ["engines", _, "command" | "dir"] => (Some("".into()), &[1]),
                ["engines", _, "args"] => (Some(Value::Array(Vec::new())), &[1]),
                ["engines", _, "options", _] => (Some("".into()), &[1, 3]),
                ["engines", ..] => {
                    return Err(format!(
                        "{dotted}: expected engines.NAME.command, .args, .dir, .unlisted or .options.OPTION"
                    ));
                }
                _ => (None, &[]),
            };
        let setting = setting(&parts.join(".")).ok_or_else(|| unknown_key(&dotted, &parts))?;
        for &index in own_names {
            parts[index] = written[index].trim().into();
        }
        Ok(Key { parts, setting, example })
    }

    pub fn dotted(&self) -> String {
        self.parts.join(".")
    }

    pub fn takes_decimals(&self) -> bool {
        self.example.as_ref().unwrap_or(&self.setting.default).is_float()
    }

    pub fn read(&self, value: Value) -> Result<Value, String> {
        let Some(example) = &self.example else { return self.setting.read(value) };
        match coerce(value.clone(), example) {
            // It may also name one bound.
            Err(_) if self.parts[2] == "hard" => Ok(value.as_str().unwrap_or_default().trim().to_lowercase().into()),
            read => read,
        }
    }

    pub fn value_in<'a>(&self, table: &'a Table) -> Option<&'a Value> {
        self.parts[1..].iter().try_fold(table.get(&self.parts[0])?, |value, part| value.get(part))
    }
}

fn unknown_key(dotted: &str, parts: &[String]) -> String {
    let known = SETTINGS.iter().filter(|setting| !setting.default.is_table()).map(|setting| setting.key);
    // The right name in the wrong section is the likeliest slip.
    let name = parts.last().map(String::as_str);
    let same_name: Vec<&str> = known.clone().filter(|key| key.rsplit('.').next() == name).collect();
    unknown("setting", dotted, if same_name.is_empty() { known.collect() } else { same_name })
}

pub fn insert(table: &mut Table, key: &[impl AsRef<str>], value: Value) {
    match key {
        [name] => drop(table.insert(name.as_ref().into(), value)),
        [section, rest @ ..] => {
            if let Value::Table(inner) = table.entry(section.as_ref()).or_insert_with(|| Table::new().into()) {
                insert(inner, rest, value);
            }
        }
        [] => {}
    }
}

/// Every setting, at its declared default.
pub fn defaults() -> Table {
    let mut table = Table::new();
    for setting in SETTINGS.iter() {
        insert(&mut table, &setting.key.split('.').collect::<Vec<_>>(), setting.default.clone());
    }
    table
}
