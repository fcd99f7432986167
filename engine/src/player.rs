//! A built-in player as data: an evaluation, the settings of its search, and perhaps a book.

use crate::eval::{Evaluation, MAX_WEIGHT};
use crate::game::{AnyGame, AnySearcher};
use crate::repertoire::Repertoire;
use crate::search::{Algorithm, Bounds, KNOBS, Knob, Knobs};
use crate::text::{parse_count, parse_number, unknown};
use serde::{Deserialize, Serialize};

/// What a player's changes, its file or the parts of its score call something other than a weight.
const RESERVED_KEYS: [&str; 10] =
    ["depth", "nodes", "movetime", "tc", "search", "label", "command", "criteria", "material", "network"];

/// Whether a player's text or file gives this name a meaning, so that no term or criterion can have it.
pub fn is_setting(name: &str) -> bool {
    Knob::find(name).is_some() || RESERVED_KEYS.iter().any(|key| key.eq_ignore_ascii_case(name))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BuiltIn {
    pub evaluation: Evaluation,
    /// None leaves the choice to the limit.
    pub search: Option<Algorithm>,
    pub knobs: Knobs,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub book: Option<Repertoire>,
}

impl BuiltIn {
    pub fn algorithm(&self, bounds: &Bounds) -> Algorithm {
        let is_depth_alone = bounds.nodes.is_none() && !bounds.is_timed;
        self.search.unwrap_or(if is_depth_alone { Algorithm::Plain } else { Algorithm::Selective })
    }

    /// None in a game without built-in players.
    pub fn searcher(&self, game: &dyn AnyGame, bounds: &Bounds) -> Option<Box<dyn AnySearcher>> {
        let searcher = game.players()?.searcher(&self.evaluation, self.algorithm(bounds), self.knobs, bounds);
        Some(match &self.book {
            Some(book) => book.guiding(searcher),
            None => searcher,
        })
    }

    /// Sets a weight or a setting of the search. `other_keys` are what else the caller would have taken.
    pub fn change(&mut self, key: &str, value: &str, other_keys: &[&str]) -> Result<(), String> {
        let in_key = |cause: String| format!("{key}: {cause}");
        if let Some(weight) = self.evaluation.weights_mut().get_mut(key) {
            let number = parse_number(value).map_err(in_key)?;
            if number.abs() > MAX_WEIGHT {
                return Err(in_key(format!(
                    "{value} would overflow the score; expected -{MAX_WEIGHT} to {MAX_WEIGHT}"
                )));
            }
            *weight = number;
        } else if let Some(knob) = Knob::find(key) {
            self.knobs.set(knob, read_knob(knob, value).map_err(in_key)?);
        } else if key.eq_ignore_ascii_case("search") {
            self.search = match value.to_ascii_lowercase().as_str() {
                "plain" => Some(Algorithm::Plain),
                "selective" => Some(Algorithm::Selective),
                "auto" => None,
                _ => return Err(unknown("search", value, ["plain", "selective", "auto"])),
            };
        } else {
            let names = self.evaluation.weights().names().chain(KNOBS.iter().map(|knob| knob.name));
            return Err(unknown("weight or setting", key, names.chain(["search"]).chain(other_keys.iter().copied())));
        }
        Ok(())
    }
}

fn read_knob(knob: &Knob, value: &str) -> Result<i64, String> {
    let number = match value.to_ascii_lowercase().as_str() {
        "on" | "true" if knob.is_switch() => Some(1),
        "off" | "false" if knob.is_switch() => Some(0),
        _ => parse_count(value).ok().map(|count| count as i64),
    };
    let expected = if knob.is_switch() { "on or off".into() } else { format!("{} to {}", knob.min, knob.max) };
    let number = number.filter(|number| (knob.min..=knob.max).contains(number));
    number.ok_or_else(|| format!("expected {expected}, found \"{value}\""))
}
