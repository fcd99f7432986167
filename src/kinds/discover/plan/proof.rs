//! Each new criterion of a candidate plays for its place, against the candidate's twin without it.
//! One that stays in doubt gets more games. One that is never proven is dropped, and its twin goes on.

use super::{new_criteria, setup_for, survey_of};
use crate::arena::Survey;
use crate::config::{Setup, Studied};
use crate::event::EventKind;
use crate::kinds::study::plan::{Residual, twin};
use crate::plan::{Context, Phase, Question, Role};
use crate::player::Player;
use crate::stats::{Elo, Penta, z_for};
use crate::text::count_of;
use serde::{Deserialize, Serialize};

/// Each look after the first doubles the pairs. The bar is raised so that all looks together pass a useless criterion one time in 40.
const LOOKS: usize = 3;
/// Of all looks together, in first looks.
pub const MOST_LOOKS_LENGTH: u64 = 1 << (LOOKS - 1);
/// A criterion that cannot be worth this much Elo gets no further look.
const LEAST_WORTH: f64 = 10.0;
/// On average, what a criterion takes in first looks. Full games are longer than others too.
const USUAL_LOOKS: f64 = 1.5;
const FULL_GAME_COST: f64 = 1.7;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proof {
    candidate: Player,
    survey: Survey,
    /// The share of the budget by which it is over.
    pub end: f64,
    proven: Vec<(String, Penta)>,
    /// Of the criterion that is on trial.
    so_far: Penta,
    looks: usize,
}

/// What the proof of a player is likely to take, in ordinary pairs.
pub fn wanted_pairs(setup: &Setup, player: &Player) -> u64 {
    let first_looks = setup.settings.discover.worth_pairs * new_criteria(setup, player).len() as u64;
    (first_looks as f64 * USUAL_LOOKS * FULL_GAME_COST) as u64
}

/// The setup in which one of a player's criteria is told from the rest.
fn studying(setup: &Setup, player: &Player, survey: &Survey, name: &str) -> Option<Setup> {
    let studied = vec![Studied { name: name.into(), ..Studied::default() }];
    Some(Setup { studied, ..setup_for(setup, player, survey.clone()).ok()? })
}

/// The player without a criterion, and as like it as its other terms can make it.
pub fn without(setup: &Setup, player: &Player, survey: &Survey, name: &str) -> Player {
    twin(studying(setup, player, survey, name).as_ref().unwrap_or(setup), player, name)
}

/// Of the player's new criteria that are `eligible`, the one that its other terms come nearest to making up for.
pub fn least_missed(
    setup: &Setup,
    player: &Player,
    survey: &Survey,
    eligible: impl Fn(&str) -> bool,
) -> Option<String> {
    let loss = |name: &str| {
        let deviation = Residual::of(&studying(setup, player, survey, name)?, name)?.deviation();
        Some(deviation * player.value(name)?.abs())
    };
    let names = new_criteria(setup, player).into_iter().map(|criterion| &criterion.name).filter(|name| eligible(name));
    let losses = names.map(|name| (name, loss(name).unwrap_or_default()));
    losses.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(name, _)| name.clone())
}

impl Proof {
    pub fn new(setup: &Setup, candidate: Player, end: f64) -> Proof {
        let has_new = !new_criteria(setup, &candidate).is_empty();
        let survey = if has_new { survey_of(setup, &candidate) } else { Survey::default() };
        Proof { candidate, survey, end, proven: Vec::new(), so_far: Penta::default(), looks: 0 }
    }

    pub fn into_proven(self) -> Vec<(String, Penta)> {
        self.proven
    }

    fn worth_of(&self, name: &str) -> Option<Penta> {
        self.proven.iter().find(|(known, _)| known == name).map(|&(_, penta)| penta)
    }

    /// The weakest go first, so that the others are measured without those that are dropped.
    fn on_trial(&self, setup: &Setup) -> Option<String> {
        least_missed(setup, &self.candidate, &self.survey, |name| self.worth_of(name).is_none())
    }

    /// In full games. None if all are proven, or there is no room.
    pub fn next_match(&self, context: &Context) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let name = self.on_trial(setup)?;
        let others = (new_criteria(setup, &self.candidate).len() - self.proven.len() - 1) as f64;
        let length = f64::from(1 << self.looks.saturating_sub(1));
        let share = (self.end - meter.share()) * length / (length + USUAL_LOOKS * others);
        let allowance = meter.allow(share).at_most(self.so_far.pairs().max(setup.settings.discover.worth_pairs));
        if share <= 0.0 || allowance.pairs == Some(0) {
            return None;
        }
        let twin = without(setup, &self.candidate, &self.survey, &name).named(format!("its twin without {name}"));
        let mut matchup = setup.matchup(self.candidate.clone(), twin);
        matchup.ending = matchup.ending.for_measuring();
        Some(Phase { question: Some(Question::Control(name)), allowance, ..Phase::new(Role::Match, matchup) })
    }

    /// Takes the match that `next_match` gave. Returns the criterion's name if that shows it to be worth little or nothing.
    pub fn count(&mut self, context: &mut Context, closed: &Phase) -> Option<String> {
        let Some(Question::Control(name)) = &closed.question else { return None };
        self.so_far.add(&closed.tally.penta);
        self.looks += 1;
        let strict = Elo::with_z(&self.so_far, z_for(LOOKS));
        let is_refuted = Elo::of(&self.so_far).is_below(LEAST_WORTH);
        if !strict.too_few_games && strict.elo_low > 0.0 {
            self.proven.push((name.clone(), std::mem::take(&mut self.so_far)));
            self.looks = 0;
        } else if self.looks == LOOKS || is_refuted {
            self.reject(context, name);
            return is_refuted.then(|| name.clone());
        }
        None
    }

    fn reject(&mut self, context: &mut Context, name: &str) {
        let penta = std::mem::take(&mut self.so_far);
        self.looks = 0;
        self.candidate = without(context.setup, &self.candidate, &self.survey, name);
        let found = format!("{} over {}", Elo::of(&penta).phrase(), count_of(penta.pairs(), "pair"));
        context.note(EventKind::Discovery, format!("{name} is dropped as unproven: {found}"));
    }

    /// The candidate, once it has only proven criteria. Those for which there is no room are dropped.
    pub fn proven(&mut self, context: &mut Context) -> Option<Player> {
        while let Some(name) = self.on_trial(context.setup) {
            if self.next_match(context).is_some() {
                return None;
            }
            self.reject(context, &name);
        }
        Some(self.candidate.clone())
    }
}
