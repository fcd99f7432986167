//! Presets, a config and flags, in the order in which they are laid over one another.

use super::assignment::Assignment;
use crate::error::bad;
use crate::text::{Decimals, SETTINGS_LIMIT, decimals_of, may_be_thousands, parse_document, read_text, unknown};
use anyhow::Result;
use std::path::Path;
use toml::Value;

pub const PRESETS: [(&str, &str); 8] = [
    ("quick", include_str!("../../configs/quick.toml")),
    ("overnight", include_str!("../../configs/overnight.toml")),
    ("labo-v4", include_str!("../../configs/labo-v4.toml")),
    ("tablut", include_str!("../../configs/tablut.toml")),
    ("kaah", include_str!("../../configs/kaah.toml")),
    ("study", include_str!("../../configs/study.toml")),
    ("learn", include_str!("../../configs/learn.toml")),
    ("discover", include_str!("../../configs/discover.toml")),
];

pub(super) const COMMAND_LINE: &str = "the command line";

pub fn preset_text(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|preset| preset.0.eq_ignore_ascii_case(name)).map(|preset| preset.1)
}

/// Settings in the order given. A later one wins.
#[derive(Default)]
pub struct Layers {
    pub(super) entries: Vec<Assignment>,
    /// The config file, and its folder, against which its paths are read.
    pub(super) folder: Option<(String, std::path::PathBuf)>,
    /// The sources that come with the lab.
    pub(super) presets: Vec<String>,
    /// How each config marks its decimals.
    pub(super) decimals: Vec<(String, Decimals)>,
}

impl Layers {
    /// Adds a preset or a TOML file.
    pub fn config(&mut self, name: &str) -> Result<()> {
        let path = Path::new(name);
        if path.is_file() {
            self.folder = path.parent().map(|folder| (name.into(), folder.into()));
        } else if preset_text(name).is_some() {
            return self.preset(name);
        } else if !path.exists() && !name.contains(['.', '/', std::path::MAIN_SEPARATOR]) {
            return Err(bad!("{} (or give a TOML file)", unknown("preset", name, PRESETS.map(|preset| preset.0))));
        }
        let text = read_text(path, SETTINGS_LIMIT)?;
        self.add_text(name, &text)
    }

    /// Adds a command's own preset, whatever files there are of its name.
    pub fn preset(&mut self, name: &str) -> Result<()> {
        self.own_text(name, preset_text(name).unwrap_or_default())
    }

    /// Adds settings that come with the lab.
    pub fn own_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.presets.push(name.into());
        self.add_text(name, text)
    }

    fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.decimals.push((name.into(), decimals_of(text)));
        self.add(name, Vec::new(), Value::Table(parse_document(text).map_err(|cause| bad!("{name}: {cause}"))?));
        Ok(())
    }

    /// Adds a dotted key from the command line.
    pub fn flag(&mut self, key: &str, value: impl Into<Value>) {
        self.add(COMMAND_LINE, key.split('.').map(|part| part.trim().into()).collect(), value.into());
    }

    pub fn optional(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.flag(key, value);
        }
    }

    /// The keys that the command line gives.
    pub fn flagged(&self) -> Vec<String> {
        self.entries.iter().filter(|entry| entry.source == COMMAND_LINE).map(Assignment::dotted).collect()
    }

    /// Whether any layer has this key, or one of this section.
    pub fn gives(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.key.first().is_some_and(|first| first.eq_ignore_ascii_case(name)))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds a `key=value` from the command line.
    pub fn assignment(&mut self, text: &str) -> Result<()> {
        let (key, value) = text.split_once('=').ok_or_else(|| bad!("--set {text}: expected key=value"))?;
        let value = value.trim();
        match value.parse::<Value>() {
            Ok(parsed) if !may_be_thousands(value) => self.flag(key, parsed),
            _ => self.flag(key, value),
        }
        Ok(())
    }

    pub(super) fn add(&mut self, source: &str, key: Vec<String>, value: Value) {
        match value {
            Value::Table(table) => {
                for (name, value) in table {
                    self.add(source, [&key[..], &[name]].concat(), value);
                }
            }
            Value::Array(ends) if key.len() == 2 && key[0].eq_ignore_ascii_case("ranges") && ends.len() == 2 => {
                self.add(source, key, Value::Table(["min".into(), "max".into()].into_iter().zip(ends).collect()));
            }
            value => self.entries.push(Assignment { source: source.into(), key, value }),
        }
    }
}
