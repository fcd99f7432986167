//! Which keys of a stack of settings hold under the ending rule that it chooses.

use super::assignment::Assignment;
use crate::arena::classic;
use crate::error::bad;
use anyhow::Result;

pub const RULE_KEY: &str = "ending.adjudicate";

/// The key without the section that holds only under the classic rule, if it is in that.
pub fn within_section(entry: &Assignment) -> Option<&[String]> {
    entry
        .key
        .split_first()
        .filter(|(first, rest)| first.eq_ignore_ascii_case(classic::NAME) && !rest.is_empty())
        .map(|(_, rest)| rest)
}

/// Leaves the entries that hold. `is_default` says whether one only repeats the default of its key.
pub fn settle(entries: Vec<Assignment>, is_default: impl Fn(&Assignment) -> bool) -> Result<Vec<Assignment>> {
    let choices = || entries.iter().filter(|entry| entry.dotted() == RULE_KEY);
    let chooses_classic =
        |entry: &Assignment| entry.value.as_str().is_some_and(|rule| rule.trim().eq_ignore_ascii_case(classic::NAME));
    let is_classic = choices().next_back().is_some_and(chooses_classic);
    let mut kept = Vec::new();
    for entry in &entries {
        let key = entry.dotted();
        let is_own_key = classic::OWN_KEYS.contains(&key.as_str());
        // A later layer that asks for full games wants them whole, not cut at an earlier layer's classic limit.
        let is_overruled =
            choices().rfind(|choice| choice.source == entry.source).is_some_and(chooses_classic) && !is_classic;
        if let Some(inner) = within_section(entry) {
            kept.extend(is_classic.then(|| Assignment { key: inner.to_vec(), ..entry.clone() }));
        } else if is_overruled && (is_own_key || key.starts_with("ending.")) {
            continue;
        } else if is_own_key && !is_classic && !(key.starts_with("ladder.") && is_default(entry)) {
            return Err(bad!(
                "{}: {key} has no effect, as it belongs to --adjudicate classic; add that, or leave it out",
                entry.source
            ));
        } else {
            kept.push(entry.clone());
        }
    }
    Ok(kept)
}
