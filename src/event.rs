//! The kinds of thing that a run notes beside its games.

use serde::{Deserialize, Serialize};

/// JSON lists them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    /// The audit tightened a rule.
    Adjudication,
    /// What the budget buys, by the pace of external engines.
    Budget,
    /// A remote worker or the server failed.
    Cluster,
    /// A search for criteria ended.
    Discovery,
    /// An external engine failed.
    Engine,
    /// A tuned value ended at a bound.
    Limit,
    Pause,
    /// A term repeats others, and is not tuned.
    Redundancy,
    /// A resume changed a setting.
    Setting,
    Warning,
    /// A worker thread was replaced.
    Watchdog,
}

impl std::fmt::Display for EventKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&crate::text::variant_name(self))
    }
}
