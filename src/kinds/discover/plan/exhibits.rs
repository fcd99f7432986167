//! What is shown of each of a champion's new criteria.

use super::new_criteria;
use crate::criteria::Criterion;
use crate::discover::{Lesson, MOST_GAMES, Showroom};
use crate::plan::Context;
use crate::player::Player;
use crate::stats::Penta;
use serde::{Deserialize, Serialize};

/// The lessons come from games that no worker helps with: one for so many pairs of the run so far.
const PAIRS_A_GAME: u64 = 100;
const LEAST_GAMES: u64 = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exhibit {
    pub name: String,
    /// Of the matches against its twin that proved it. Runs of format 2 played those after the adoption instead.
    #[serde(default)]
    pub worth: Option<Penta>,
    #[serde(flatten)]
    pub lesson: Lesson,
}

/// One for each of the champion's criteria that the start lacks.
pub fn of(context: &Context, champion: &Player, worth_of: impl Fn(&str) -> Option<Penta>) -> Vec<Exhibit> {
    let new = new_criteria(context.setup, champion);
    if new.is_empty() {
        return Vec::new();
    }
    let Some(own) = champion.as_built_in() else { return Vec::new() };
    let showroom = Showroom::new(&own.evaluation, (context.meter.pairs / PAIRS_A_GAME).clamp(LEAST_GAMES, MOST_GAMES));
    let exhibit = |criterion: &Criterion| Exhibit {
        name: criterion.name.clone(),
        worth: worth_of(&criterion.name),
        lesson: showroom.lesson(criterion),
    };
    new.into_iter().map(exhibit).collect()
}
