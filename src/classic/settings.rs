//! Which keys of a stack of settings hold under the ending rule that it chooses.

use crate::config::{Assignment, Layers, Settings};

/// The rule's name, and that of the section of a config that holds only under it.
const NAME: &str = "classic";
const RULE_KEY: &str = "ending.adjudicate";
/// The settings outside `ending` that no other rule reads.
const SCREEN_KEYS: [&str; 2] = ["ladder.screen_plies", "ladder.screen_margin"];

pub fn choose(layers: &mut Layers) {
    layers.flag(RULE_KEY, NAME);
}

/// Why a setting of this rule is idle, if another is chosen.
pub fn unless_chosen(settings: &Settings) -> Option<&'static str> {
    settings.ending.is_real_game().then_some("it belongs to --adjudicate classic; add that, or leave it out")
}

pub fn unless_counted(settings: &Settings) -> Option<&'static str> {
    (!settings.game.info().has_lead).then_some("this game is not won by counting")
}

/// The key without the section that holds only under the classic rule, if it is in that.
pub fn within_section(entry: &Assignment) -> Option<&[String]> {
    match &entry.key[..] {
        [first, rest @ ..] if first.eq_ignore_ascii_case(NAME) && !rest.is_empty() => Some(rest),
        _ => None,
    }
}

/// Whether the last of these entries to choose a rule chooses this one.
fn is_chosen<'a>(mut entries: impl DoubleEndedIterator<Item = &'a Assignment>) -> bool {
    let rule = entries.rfind(|entry| entry.dotted() == RULE_KEY).and_then(|entry| entry.value.as_str());
    rule.is_some_and(|rule| rule.trim().eq_ignore_ascii_case(NAME))
}

/// Leaves the entries that hold.
pub fn settle(entries: Vec<Assignment>) -> Vec<Assignment> {
    let is_classic = is_chosen(entries.iter());
    let mut kept = Vec::new();
    for entry in &entries {
        if let Some(inner) = within_section(entry) {
            if is_classic {
                kept.push(Assignment { key: inner.to_vec(), ..entry.clone() });
            }
            continue;
        }
        // A later layer that asks for full games wants them whole, not cut at an earlier layer's classic limit.
        let key = entry.dotted();
        let is_about_endings = key.starts_with("ending.") || SCREEN_KEYS.contains(&key.as_str());
        let of_its_layer = entries.iter().filter(|other| other.source == entry.source);
        if is_classic || !is_about_endings || !is_chosen(of_its_layer) {
            kept.push(entry.clone());
        }
    }
    kept
}
