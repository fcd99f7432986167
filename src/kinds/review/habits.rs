//! What the mistakes of several games have in common.

use super::moves::ReviewedMove;
use indexmap::IndexMap;
use serde::Serialize;

/// What two or more mistakes share.
#[derive(Serialize)]
pub struct Habit {
    /// What is lost, or the name of the term that suffers most.
    pub what: String,
    /// For a term, what it counts.
    pub sentence: Option<String>,
    /// The costliest first.
    pub mistakes: Vec<Place>,
}

#[derive(Serialize)]
pub struct Place {
    pub game: u64,
    pub ply: usize,
}

/// The commonest first. Each mistake is given with its game's number.
pub fn habits(mut mistakes: Vec<(u64, ReviewedMove)>) -> Vec<Habit> {
    mistakes.sort_by(|(_, one), (_, other)| other.loss.total_cmp(&one.loss));
    let mut places: IndexMap<(&str, Option<&str>), Vec<Place>> = IndexMap::new();
    for (game, ReviewedMove { ply, cause, .. }) in &mistakes {
        let lost = cause.lost.iter().map(|&words| (words, None));
        // Material says again what is lost.
        let term = cause.criteria.iter().find(|term| term.name != "material");
        for kind in lost.chain(term.map(|term| (term.name.as_str(), Some(term.sentence.as_str())))) {
            places.entry(kind).or_default().push(Place { game: *game, ply: *ply });
        }
    }
    places.retain(|_, mistakes| mistakes.len() > 1);
    places.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    let mut habits = Vec::new();
    for ((what, sentence), mistakes) in places {
        habits.push(Habit { what: what.into(), sentence: sentence.map(String::from), mistakes });
    }
    habits
}
