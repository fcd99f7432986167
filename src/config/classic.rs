//! Which ending rule a stack of settings asks for, and which keys then hold.
//!
//! Whatever was written before `ending.adjudicate` existed must keep its games. So naming one of
//! the classic rule's keys, and no rule, means that rule.

use super::layers::{Assignment, DEFAULTS};

pub const RULE_KEY: &str = "ending.adjudicate";

fn is_classic_key(key: &str) -> bool {
    let is_old_ending = key.starts_with("ending.") && ![RULE_KEY, "ending.audit"].contains(&key);
    is_old_ending || ["ladder.screen_plies", "ladder.screen_margin"].contains(&key)
}

/// Leaves the entries that hold under the chosen rule, with `classic.` taken off their keys.
pub fn settle(entries: Vec<Assignment>) -> Vec<Assignment> {
    let chooser = entries.iter().rposition(|entry| entry.dotted() == RULE_KEY);
    let implier = entries.iter().find(|entry| entry.source != DEFAULTS && is_classic_key(&entry.dotted()));
    let is_classic = match chooser {
        Some(index) => entries[index].value.as_str().is_some_and(|rule| rule.trim().eq_ignore_ascii_case("classic")),
        None => implier.is_some(),
    };
    let chosen_by = chooser.map(|index| entries[index].source.clone());
    let mut kept = Vec::new();
    if is_classic && chooser.is_none() {
        let key = RULE_KEY.split('.').map(String::from).collect();
        kept.push(Assignment { source: DEFAULTS.into(), key, value: "classic".into() });
    }
    // A later layer that asks for full games wants them whole, not cut at an earlier layer's classic limit.
    let was_classic = |source: &str| {
        let rule = entries.iter().rfind(|entry| entry.source == source && entry.dotted() == RULE_KEY);
        rule.is_none_or(|entry| entry.value.as_str().is_some_and(|rule| rule.eq_ignore_ascii_case("classic")))
    };
    for (index, entry) in entries.iter().enumerate() {
        let is_earlier_layer =
            entry.source != DEFAULTS && Some(index) < chooser && Some(&entry.source) != chosen_by.as_ref();
        if entry.dotted().starts_with("classic.") {
            kept.extend(is_classic.then(|| Assignment { key: entry.key[1..].to_vec(), ..entry.clone() }));
        } else if is_classic || !(is_earlier_layer && is_classic_key(&entry.dotted()) && was_classic(&entry.source)) {
            kept.push(entry.clone());
        }
    }
    kept
}
