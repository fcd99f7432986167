//! What is shown of each of a champion's new criteria, and the matches that say what they are worth.

use super::setup_for;
use crate::arena::real_positions;
use crate::config::{Setup, Studied};
use crate::criteria::Criterion;
use crate::discover::{ChangedMove, Picture, abalone_positions, changed_move, picture};
use crate::plan::meter::Allowance;
use crate::plan::study::twin;
use crate::plan::{Phase, Question, Role};
use crate::player::Player;
use serde::{Deserialize, Serialize};

/// The champion's own games, from which pictures and examples are taken.
const GAMES: u64 = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exhibit {
    pub name: String,
    /// In the order of the champion's weights: those of its twin, whose other terms make up for this one as far as they can.
    pub twin_weights: Vec<f64>,
    pub picture: Option<Picture>,
    pub changed_move: Option<ChangedMove>,
}

/// One for each of the champion's criteria that the start lacks.
pub fn of(setup: &Setup, champion: &Player) -> Vec<Exhibit> {
    let is_new = |criterion: &&Criterion| !setup.players[0].criteria().any(|old| old == *criterion);
    let new: Vec<&Criterion> = champion.criteria().filter(is_new).collect();
    let Some(own) = champion.as_built_in().filter(|_| !new.is_empty()) else { return Vec::new() };
    let Ok(mut surveyed) = setup_for(setup, champion) else { return Vec::new() };
    let positions = abalone_positions(&real_positions(setup.settings.game, &own.evaluation, GAMES));
    let exhibit = |criterion: &Criterion| {
        let name = criterion.name.clone();
        surveyed.studied = vec![Studied { name: name.clone(), speed_cost: None, copy_of: None }];
        let twin = twin(&surveyed, champion, &name);
        Exhibit {
            twin_weights: own.evaluation.weights().names().map(|name| twin.value(name).unwrap_or_default()).collect(),
            picture: picture(criterion, &positions),
            changed_move: twin
                .as_built_in()
                .and_then(|twin| changed_move(&own.evaluation, &twin.evaluation, &positions)),
            name,
        }
    };
    new.into_iter().map(exhibit).collect()
}

impl Exhibit {
    /// In full games.
    pub(super) fn against_twin(&self, setup: &Setup, champion: &Player) -> Phase {
        let mut twin = champion.named(format!("its twin without {}", self.name));
        for ((name, _), &weight) in champion.values([]).iter().zip(&self.twin_weights) {
            twin.set_value(name, weight);
        }
        let mut matchup = setup.matchup(champion.clone(), twin.trimmed());
        matchup.ending = matchup.ending.for_measuring();
        Phase { question: Some(Question::Control(self.name.clone())), ..Phase::new(Role::Match, matchup) }
    }
}

/// The champion against the first opponent of its measurements, in full games.
pub fn at_equal_time(setup: &Setup, champion: &Player, allowance: Allowance) -> Phase {
    let first = setup.settings.measure.opponents.first();
    let opponent = setup.players[1..].iter().find(|player| Some(&player.name) == first).unwrap_or(&setup.players[1]);
    let mut matchup = setup.matchup(champion.clone(), opponent.clone());
    matchup.ending = matchup.ending.for_measuring();
    let phase = Phase::at_equal_time(matchup, setup.settings.discover.movetime, allowance);
    Phase { question: Some(Question::TimeChampion), ..phase }
}
