//! What becomes of a player when Abalassembly loads it.

use super::Player;
use crate::games::GameKind;
use crate::search::{Algorithm, Knobs};
use crate::text::short_number;

const GAME: GameKind = GameKind::ABALONE;

/// Each negative weight, with the default that takes its place.
fn replacements(player: &Player) -> Vec<(&'static str, f64)> {
    let defaults = GAME.catalogue().terms.iter().map(|term| (term.name, term.weight));
    defaults.filter(|(name, _)| player.value(name).is_some_and(|weight| weight < 0.0)).collect()
}

pub fn loaded(player: &Player) -> Player {
    let mut loaded = player.clone();
    for (name, default) in replacements(player) {
        loaded.set_value(name, default);
    }
    loaded
}

/// A warning, if a built-in Abalone player would not play there as it does here.
pub fn warning(player: &Player, game: GameKind) -> Option<String> {
    if game != GAME {
        return None;
    }
    let own = player.as_built_in()?;
    let mut changes = Vec::new();
    let replaced: Vec<String> =
        replacements(player).iter().map(|(name, default)| format!("{name} by {}", short_number(*default))).collect();
    if !replaced.is_empty() {
        changes.push(format!("replaces each negative weight by its default ({})", replaced.join(", ")));
    }
    let criteria = own.evaluation.weights().in_use().criteria.len();
    if criteria > 0 {
        changes.push(format!("has none of its further criteria ({criteria}), which `--format engine` takes along"));
    }
    if own.evaluation.network().is_some() {
        changes.push("lacks its network, which `--format engine` takes along".into());
    }
    if own.book.is_some() {
        changes.push("lacks its book, which `--format engine` takes along".into());
    }
    if own.search == Some(Algorithm::Selective) || own.knobs != Knobs::default() {
        changes.push("ignores the settings of the search".into());
    }
    if changes.is_empty() {
        return None;
    }
    Some(format!(
        "Abalassembly would change this player on loading: it {}. `pentalab tune --target abalassembly` gives one that loads as it is.",
        changes.join(", and ")
    ))
}
