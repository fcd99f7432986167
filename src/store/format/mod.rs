//! The format of a run, and the upgrades from earlier ones.
//!
//! A JSON document is the serde form of a working type, so the names of those types' fields are released
//! keys. A new field needs a default. Any other change needs a new format, with an upgrade like that in `v2`.
//! `tests` fails if a key of a released run is no longer read.

pub mod game;
#[cfg(test)]
mod tests;
pub mod training;
mod v1;
mod v2;
mod v3;

use serde_json::Value;
use v1::Format1;
use v2::Format2;

pub const FORMAT_VERSION: i64 = 5;

/// Why a record cannot be read.
#[derive(Debug)]
pub struct Misread(pub String);

impl std::fmt::Display for Misread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Misread {}

/// The JSON documents of a store that differ between formats.
#[derive(Clone, Copy)]
pub enum Document {
    Header,
    Plan,
    State,
    Phase,
}

/// Brings the documents of one run up to the present format. It works on JSON alone, so no later change
/// to the program's types can alter what an old run means.
pub struct Upgrade {
    from_1: Option<Format1>,
    from_2: Option<Format2>,
    from_3: bool,
}

impl Upgrade {
    /// None for a run of the present format.
    pub fn of(version: i64, mut header: Value) -> Option<Upgrade> {
        let from_1 = (version == 1).then(|| Format1::of(&header));
        if let Some(old) = &from_1 {
            old.upgrade(Document::Header, &mut header);
        }
        let from_2 = (version <= 2).then(|| Format2::of(&header));
        (version < FORMAT_VERSION).then_some(Upgrade { from_1, from_2, from_3: version <= 3 })
    }

    pub fn apply(&self, document: Document, record: &mut Value) {
        if let Some(old) = &self.from_1 {
            old.upgrade(document, record);
        }
        if let Some(old) = &self.from_2 {
            old.upgrade(document, record);
        }
        if self.from_3 {
            v3::upgrade(record);
        }
    }
}

/// Null if the key is missing, which reading the record then reports.
fn take(record: &mut Value, key: &str) -> Value {
    record.as_object_mut().and_then(|entries| entries.shift_remove(key)).unwrap_or_default()
}

fn put(record: &mut Value, key: &str, value: Value) {
    if let Some(entries) = record.as_object_mut() {
        entries.insert(key.into(), value);
    }
}
