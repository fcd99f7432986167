//! Rewrites the documents of format 3 as those of format 4, where a player holds only the settings of the
//! search that its user changed.

use crate::player::RETIRED_SETTINGS;
use serde_json::Value;

/// Format 3 and those before it wrote these into every player.
const DEFAULTS: [(&str, i64); 10] = [
    ("repetition", 140),
    ("table", 1),
    ("pvs", 1),
    ("killers", 1),
    ("reductions", 1),
    ("reduction_scale", 50),
    ("futility", 1),
    ("futility_margin", 25),
    ("late_pruning", 1),
    ("late_moves", 4),
];

/// Wherever a player stands.
pub fn upgrade(record: &mut Value) {
    if let Some(Value::Object(knobs)) = record.pointer_mut("/built-in/knobs") {
        knobs.retain(|name, value| !DEFAULTS.iter().any(|(known, default)| known == name && value == default));
        knobs.retain(|name, _| !RETIRED_SETTINGS.contains(&name.as_str()));
    }
    match record {
        Value::Array(items) => {
            for item in items {
                upgrade(item);
            }
        }
        Value::Object(entries) => {
            for item in entries.values_mut() {
                upgrade(item);
            }
        }
        _ => {}
    }
}
