//! Keeps the families that a run has scored, and ends each round of teaching with a step.

use super::regression::{CLEARLY_LESS, Rows, best_step};
use crate::arena::{Analysis, Family};
use crate::config::Setup;
use crate::plan::teaching::Fit;
use crate::plan::{Plan, Role};
use crate::player::Player;
use crate::run::{Helpers, LocalWork};
use crate::store::{ScoredBatch, Snapshot, Store};
use anyhow::Result;
use std::collections::BTreeMap;

/// In probes, as a root mean square. A round that was scored so far from the present values counts half.
const HALF_WEIGHT_DISTANCE: f64 = 0.7;
const LEAST_WEIGHT: f64 = 0.05;
/// In probes. Terms say little about values that are further away.
const LONGEST_STEP: f64 = 4.0;

#[derive(Default)]
struct Round {
    /// Those of the engine that scored it.
    values: Vec<f64>,
    families: Vec<Family>,
}

#[derive(Default)]
pub struct Fitter {
    /// By epoch.
    rounds: BTreeMap<u64, Round>,
}

fn values_of(setup: &Setup, player: &Player) -> Vec<f64> {
    setup.tuned_names().map(|name| player.value(name).unwrap_or_default()).collect()
}

/// The families as they would be scored at the pupil's values, which steps start from.
struct Problem<'a> {
    setup: &'a Setup,
    pupil: Player,
    values: Vec<f64>,
    probes: Vec<f64>,
    rows: Vec<Rows>,
}

impl Problem<'_> {
    fn steps_to(&self, option: usize, value: f64) -> f64 {
        (value - self.values[option]) / self.probes[option]
    }

    fn room(&self, longest: f64) -> Vec<(f64, f64)> {
        let mut room = Vec::new();
        for (option, parameter) in self.setup.parameters.iter().enumerate() {
            let (least, most) = parameter.limits;
            room.push((self.steps_to(option, least).max(-longest), self.steps_to(option, most).min(longest)));
        }
        room
    }

    fn player_after(&self, steps: &[f64]) -> Player {
        let mut player = self.pupil.clone();
        for (option, parameter) in self.setup.parameters.iter().enumerate() {
            let value = self.values[option] + steps[option] * self.probes[option];
            player.set_value(&parameter.name, parameter.nearest(value));
        }
        player
    }

    /// What the teacher loses through that player's choices.
    fn loss_of(&self, player: &Player) -> f64 {
        let values = values_of(self.setup, player).into_iter().enumerate();
        let steps: Vec<f64> = values.map(|(option, value)| self.steps_to(option, value)).collect();
        self.rows.iter().map(|family| family.loss(&steps)).sum()
    }

    /// The best player that has no studied criterion but those `kept`.
    fn variant(&self, kept: &[&str]) -> Player {
        let is_left_out = |name: &str| self.setup.is_studied(name) && !kept.contains(&name);
        let mut room = self.room(f64::INFINITY);
        for (option, name) in self.setup.tuned_names().enumerate() {
            if is_left_out(name) {
                room[option] = (self.steps_to(option, 0.0), self.steps_to(option, 0.0));
            }
        }
        let mut player = best_step(&self.rows, &room).map_or(self.pupil.clone(), |step| self.player_after(&step.steps));
        for name in self.setup.tuned_names().filter(|name| is_left_out(name)) {
            player.set_value(name, 0.0);
        }
        player
    }

    fn fit(&self, champion: &Player) -> Fit {
        let mut fit = Fit { pupil: self.pupil.clone(), mended: 0.0, is_travelling: true, variants: Vec::new() };
        if let Some(step) = best_step(&self.rows, &self.room(LONGEST_STEP)) {
            let is_long = step.steps.iter().any(|step| step.abs() > LONGEST_STEP / 2.0);
            fit.is_travelling = is_long || step.loss < CLEARLY_LESS * self.loss_of(&self.pupil);
            fit.mended = (1.0 - step.loss / self.loss_of(champion)).max(0.0);
            fit.pupil = self.player_after(&step.steps);
        }
        if !self.setup.studied.is_empty() {
            fit.variants.push(self.variant(&[]));
            fit.variants.extend(self.setup.leading_subjects().map(|name| self.variant(&self.setup.with_mirror(name))));
        }
        fit
    }
}

impl Fitter {
    pub fn open(setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Fitter> {
        let mut fitter = Fitter::default();
        for phase in snapshot.phases.iter().filter(|phase| phase.role == Role::Teaching) {
            fitter.rounds.entry(phase.epoch).or_default().values = values_of(setup, &phase.matchup.players[0]);
        }
        for batch in store.scored(snapshot.plan.batches)? {
            fitter.take_scored(&batch);
        }
        let mut siblings = fitter.rounds.values().flat_map(|round| round.families.iter().flatten());
        let is_whole = siblings.all(|sibling| sibling.terms.len() == setup.parameters.len());
        anyhow::ensure!(is_whole, "the run's store is damaged: its scores do not fit its parameters");
        Ok(fitter)
    }

    fn problem<'a>(&self, setup: &'a Setup, pupil: Player) -> Problem<'a> {
        let values = values_of(setup, &pupil);
        let probes: Vec<f64> =
            setup.parameters.iter().zip(&values).map(|(parameter, &value)| parameter.step_at(value)).collect();
        let mut rows = Vec::new();
        for round in self.rounds.values().rev() {
            let moved = values.iter().zip(&round.values).map(|(now, then)| now - then);
            let squares: f64 = moved.zip(&probes).map(|(moved, probe)| (moved / probe).powi(2)).sum();
            let weight = 1.0 / (1.0 + squares / probes.len() as f64 / HALF_WEIGHT_DISTANCE.powi(2));
            if weight >= LEAST_WEIGHT {
                rows.extend(
                    round.families.iter().map(|family| Rows::of(family, &round.values, &values, &probes, weight)),
                );
            }
        }
        Problem { setup, pupil, values, probes, rows }
    }
}

impl LocalWork for Fitter {
    fn take_scored(&mut self, batch: &ScoredBatch) {
        for (_, analysis) in &batch.answers {
            if let Analysis::Families(families) = analysis {
                self.rounds.entry(batch.epoch).or_default().families.extend_from_slice(families);
            }
        }
    }

    fn follows(&self) -> Option<Role> {
        Some(Role::Teaching)
    }

    fn work(&mut self, setup: &Setup, plan: &mut Plan, _helpers: &Helpers) {
        let (Some(phase), Some(champion)) = (plan.waiting(Role::Teaching), plan.champion()) else {
            return plan.end_phase(setup);
        };
        let pupil = Player { limit: champion.limit, ..phase.matchup.players[0].clone() };
        self.rounds.entry(phase.epoch).or_default().values = values_of(setup, &pupil);
        let fit = self.problem(setup, pupil).fit(champion);
        let siblings = self.rounds.values().flat_map(|round| round.families.iter().flatten());
        plan.scores_asked = siblings.map(|sibling| 1 + sibling.terms.len() as u64).sum();
        plan.take_fit(setup, fit);
    }
}
