//! One key of a layer of settings, with its value and where it came from.

use toml::Value;

#[derive(Clone)]
pub struct Assignment {
    pub source: String,
    pub key: Vec<String>,
    pub value: Value,
}

impl Assignment {
    /// The key as the manual spells it.
    pub fn dotted(&self) -> String {
        self.key.iter().map(|part| proper_name(part)).collect::<Vec<_>>().join(".")
    }
}

pub(super) fn proper_name(part: &str) -> String {
    part.trim().to_lowercase().replace('-', "_")
}
