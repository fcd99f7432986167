//! Keeps the families that a run has scored, and ends each round of teaching with a step.

use super::regression::{Rows, best_step};
use crate::arena::{Analysis, Family};
use crate::config::{Parameter, Setup};
use crate::event::EventKind;
use crate::plan::{Output, Plan, Role};
use crate::player::Player;
use crate::run::{Helpers, LocalWork};
use crate::store::{ScoredBatch, Snapshot, Store};
use crate::text::count_of;
use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Duration;

/// Each later round makes an earlier one count this much less, as it was scored with other values.
const FADING: f64 = 0.5;
const KEPT_ROUNDS: usize = 4;
/// In probes. Terms say little about values that are further away.
const LONGEST_STEP: f64 = 4.0;
const LONGEST_FIT: Duration = Duration::from_secs(600);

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

fn probe_of(parameter: &Parameter) -> f64 {
    if parameter.integer { parameter.c_end.max(1.0) } else { parameter.c_end }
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

    fn rows(&self, values: &[f64], probes: &[f64]) -> Vec<Rows> {
        let mut rows = Vec::new();
        let mut weight = 1.0;
        for round in self.rounds.values().rev().take(KEPT_ROUNDS) {
            let moved: Vec<f64> = values.iter().zip(&round.values).map(|(now, then)| now - then).collect();
            rows.extend(round.families.iter().map(|family| Rows::of(family, &moved, probes, weight)));
            weight *= FADING;
        }
        rows
    }

    /// What the user should know once the first round is in.
    fn first_warning(&self, setup: &Setup, round: &Round) -> Option<String> {
        let siblings: Vec<_> = round.families.iter().flatten().collect();
        let positions = count_of(siblings.len() as u64, "position");
        let mut idle = Vec::new();
        for (option, name) in setup.tuned_names().enumerate() {
            if siblings.iter().all(|sibling| sibling.terms[option] == 0.0) {
                idle.push(name);
            }
        }
        if idle.len() == setup.parameters.len() && siblings.iter().all(|sibling| sibling.engine == siblings[0].engine) {
            return Some(format!(
                "the engine has given no scores that differ, in {positions}; unless it does, only SPSA can tune it"
            ));
        }
        (!idle.is_empty()).then(|| {
            format!("no score of {positions} changed with {}; unless one does, that is left to SPSA", idle.join(", "))
        })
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

    fn follows(&self) -> Option<(Role, Duration)> {
        Some((Role::Teaching, LONGEST_FIT))
    }

    fn work(&mut self, setup: &Setup, plan: &mut Plan, _helpers: &Helpers) {
        let (Some(phase), Some(champion)) = (plan.waiting(Role::Teaching), plan.champion()) else {
            return plan.end_phase(setup);
        };
        let epoch = phase.epoch;
        let mut pupil = Player { limit: champion.limit, ..phase.matchup.players[0].clone() };
        let values = values_of(setup, &pupil);
        self.rounds.entry(epoch).or_default().values = values.clone();
        let probes: Vec<f64> = setup.parameters.iter().map(probe_of).collect();
        let rows = self.rows(&values, &probes);

        let mut room = Vec::new();
        let mut to_champion = Vec::new();
        for (option, parameter) in setup.parameters.iter().enumerate() {
            let steps_to = |value: f64| (value - values[option]) / probes[option];
            room.push((
                steps_to(parameter.limits.0).max(-LONGEST_STEP),
                steps_to(parameter.limits.1).min(LONGEST_STEP),
            ));
            to_champion.push(steps_to(champion.value(&parameter.name).unwrap_or_default()));
        }
        let mut mended = 0.0;
        if let Some(step) = best_step(&rows, &room) {
            let champions_loss: f64 = rows.iter().map(|family| family.loss(&to_champion)).sum();
            mended = (1.0 - step.loss / champions_loss).max(0.0);
            for (option, parameter) in setup.parameters.iter().enumerate() {
                pupil.set_value(
                    &parameter.name,
                    parameter.nearest(values[option] + step.steps[option] * probes[option]),
                );
            }
        }
        if self.rounds.len() == 1
            && let Some(text) = self.first_warning(setup, &self.rounds[&epoch])
        {
            plan.outbox.push(Output::Note { kind: EventKind::Warning, text });
        }
        plan.take_taught(setup, pupil, mended);
    }
}
