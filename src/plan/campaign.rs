//! A tuning run: candidates from SPSA or the ladder, the checks that alone can adopt them, the
//! measurements after each adoption, and the closing transfer table.

use super::ladder::Ladder;
use super::meter::{Allowance, Meter};
use super::spsa::{Goal, Tuning};
use super::{Context, Phase, Role};
use crate::config::{Method, Setup};
use crate::player::Player;
use crate::stats::{Sprt, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// The most of a round that its last check and measurements may take.
const CLOSING_SHARE: f64 = 0.25;
/// Of a room too small for a check and its measurements, the check may take this much.
const CHECK_SHARE: f64 = 0.8;
/// The most of a run that the transfer table may take.
const TRANSFER_SHARE: f64 = 0.1;
/// What a check is expected to take if its test has no `max_pairs`.
const USUAL_CHECK: u64 = 4000;
/// Less than this, in share and in pairs, is not worth another round.
const LEAST_ROUND: (f64, u64) = (0.05, 5000);
/// The part of a timed run's first round after which its length stands.
const SETTLING_SHARE: f64 = 0.2;
/// A check waits until this many pairs have been tuned for each that its measurements would take.
const TUNED_PER_MEASURED: u64 = 9;
const LEAST_ELO_GAP: f64 = 2.0;
/// A pair at the deeper search costs about this many ordinary ones.
const DEEPER_COST: u64 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Campaign {
    pub champion: Player,
    pub tuning: Option<Tuning>,
    ladder: Ladder,
    generation: u64,
    /// The test of the next check.
    sprt: Sprt,
    rounds: u64,
    /// The step of the weights' path at which the next round starts.
    steps: u64,
    /// Matches that wait their turn, and the share of the budget by which they must be over.
    queue: VecDeque<Phase>,
    queue_end: f64,
    transferred: bool,
    /// A larger budget has come after a round, and buys at least one round.
    reopened: bool,
}

impl Campaign {
    pub fn new(setup: &Setup) -> Campaign {
        Campaign {
            champion: setup.players[0].clone(),
            tuning: None,
            ladder: Ladder::default(),
            generation: 0,
            sprt: setup.settings.test,
            rounds: 0,
            steps: 0,
            queue: VecDeque::new(),
            queue_end: 1.0,
            transferred: false,
            reopened: false,
        }
    }

    pub fn rebudget(&mut self, old: &Meter, new: &Meter) {
        self.queue_end = new.carried_over(old, self.queue_end);
        (self.transferred, self.reopened) = (false, self.tuning.as_ref().is_none_or(Tuning::is_finished));
    }

    pub(super) fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase> {
        let candidate = closed.and_then(|closed| self.conclude(context, closed));
        if context.meter.is_spent() {
            self.queue.clear();
            self.tuning = None;
            return None;
        }
        let next = candidate.and_then(|candidate| self.check(context, candidate));
        let next = next.or_else(|| self.dequeue(context)).or_else(|| match context.setup.settings.tune.method {
            Method::Spsa => self.tune(context),
            Method::Ladder => self.climb(context),
        });
        let next = next.or_else(|| {
            self.queue_transfers(context.setup);
            self.dequeue(context)
        });
        next.map(|phase| Phase { generation: self.generation, ..phase })
    }

    /// Acts on a phase that has ended, and returns the candidate that it yields, if any.
    fn conclude(&mut self, context: &mut Context, closed: &Phase) -> Option<Player> {
        match closed.role {
            Role::Tuning => {
                let tuning = self.tuning.as_mut()?;
                let candidate = tuning.pause(context, &self.champion).named("candidate");
                self.steps = tuning.step();
                Some(candidate)
            }
            Role::Screen => self.ladder.screened(closed),
            Role::Check => {
                let is_adopted = closed.verdict() == Some(Verdict::Accepted);
                if is_adopted {
                    self.generation += 1;
                    self.champion = closed.matchup.players[0].named(format!("champion {}", self.generation));
                    let pairs = context.setup.settings.measure.pairs;
                    self.queue = context.setup.players[1..]
                        .iter()
                        .map(|opponent| self.measurement(context.setup, opponent, pairs))
                        .collect();
                }
                self.ladder.checked(context, is_adopted.then_some(&self.champion));
                let gap = self.sprt.elo1 - self.sprt.elo0;
                let is_small = closed.elo().elo < self.sprt.elo0 + 2.0 * gap;
                if context.setup.settings.tune.tighten && is_small && gap / 2.0 >= LEAST_ELO_GAP {
                    self.sprt.elo1 = self.sprt.elo0 + gap / 2.0;
                    self.sprt.max_pairs *= 4;
                }
                None
            }
            _ => None,
        }
    }

    fn measuring_pairs(setup: &Setup) -> u64 {
        setup.settings.measure.pairs * (setup.players.len() as u64 - 1)
    }

    fn closing_pairs(&self, setup: &Setup) -> u64 {
        Campaign::measuring_pairs(setup) + if self.sprt.max_pairs > 0 { self.sprt.max_pairs } else { USUAL_CHECK }
    }

    fn check(&mut self, context: &mut Context, candidate: Player) -> Option<Phase> {
        let (setup, meter) = (context.setup, context.meter);
        self.queue_end = match &self.tuning {
            Some(tuning) if !tuning.is_finished() => {
                meter.share() + tuning.reserve(meter).min(tuning.goal.most_reserved / 2.0)
            }
            Some(tuning) => tuning.goal.end,
            None => Campaign::work_end(context.setup, meter),
        };
        let room = self.queue_end - meter.share();
        let allowance = meter.allow((room - meter.cost(Campaign::measuring_pairs(setup))).max(room * CHECK_SHARE));
        (candidate.engine != self.champion.engine && allowance.pairs != Some(0)).then(|| Phase {
            sprt: Some(self.sprt),
            allowance,
            ..Phase::new(Role::Check, setup.matchup(candidate, self.champion.clone()))
        })
    }

    pub(super) fn measurement(&self, setup: &Setup, opponent: &Player, pairs: u64) -> Phase {
        let mut matchup = setup.matchup(self.champion.clone(), opponent.clone());
        matchup.ending = matchup.ending.for_measuring();
        Phase {
            allowance: Allowance::UNLIMITED.at_most(pairs),
            generation: self.generation,
            ..Phase::new(Role::Measure, matchup)
        }
    }

    /// The next waiting match, cut to its fair part of what is left for them all.
    fn dequeue(&mut self, context: &Context) -> Option<Phase> {
        while let Some(phase) = self.queue.pop_front() {
            let room = (self.queue_end - context.meter.share()) / (self.queue.len() + 1) as f64;
            let allowance = context.meter.allow(room).at_most(phase.most_pairs());
            if allowance.pairs != Some(0) {
                return Some(Phase { allowance, ..phase });
            }
        }
        None
    }

    fn transfer_layouts(setup: &Setup) -> Vec<&String> {
        let own = setup.settings.opening.layouts.iter();
        own.clone()
            .chain(setup.settings.tune.transfer_layouts.iter().filter(|extra| !own.as_slice().contains(extra)))
            .collect()
    }

    /// The share of the budget at which only the transfer table is left.
    fn work_end(setup: &Setup, meter: &Meter) -> f64 {
        let matches = Campaign::transfer_layouts(setup).len() as u64 + DEEPER_COST;
        1.0 - meter.cost(setup.settings.tune.transfer_pairs * matches).min(TRANSFER_SHARE)
    }

    /// How many of `wanted` rounds fit in a share of the budget, if each is to learn something.
    fn affordable(wanted: u64, room: f64, meter: &Meter) -> u64 {
        wanted.min((room / meter.cost(LEAST_ROUND.1)) as u64)
    }

    /// A timed run's first round began without knowing the pace, so its length is settled as that shows.
    pub(super) fn hear_clock(&mut self, setup: &Setup, meter: &Meter) {
        let room = Campaign::work_end(setup, meter);
        let span = room / Campaign::affordable(setup.settings.tune.rounds, room, meter).max(1) as f64;
        if let Some(tuning) = self.tuning.as_mut().filter(|_| self.rounds == 1 && meter.share() < span * SETTLING_SHARE)
        {
            (tuning.goal.end, tuning.goal.most_reserved) = (span, span * CLOSING_SHARE);
        }
    }

    fn tune(&mut self, context: &mut Context) -> Option<Phase> {
        let (setup, meter) = (context.setup, context.meter);
        if self.tuning.as_ref().is_none_or(Tuning::is_finished) {
            let room = Campaign::work_end(setup, meter) - meter.share();
            let may_add = meter.is_limited() && meter.budget.iterations == 0 && room >= LEAST_ROUND.0;
            let wanted = setup.settings.tune.rounds.saturating_sub(self.rounds).max(may_add.into());
            let is_owed = std::mem::take(&mut self.reopened) || self.rounds == 0;
            let planned = Campaign::affordable(wanted, room, meter).max(is_owed.into());
            if self.transferred || room <= 0.0 || planned == 0 {
                self.tuning = None;
                return None;
            }
            let span = room / planned as f64;
            let goal = Goal {
                end: meter.share() + span,
                most_reserved: span * CLOSING_SHARE,
                reserved_pairs: 0,
                iterations: meter.budget.iterations.div_ceil(setup.settings.tune.rounds),
                checks: setup.settings.tune.checks,
                check_every: setup.settings.tune.check_every,
                least_between_checks: TUNED_PER_MEASURED * Campaign::measuring_pairs(setup),
            };
            self.tuning = Some(Tuning::new(
                context,
                &self.champion,
                (0..setup.parameters.len()).collect(),
                goal,
                Some(self.steps),
            ));
            self.rounds += 1;
        }
        let closing_pairs = self.closing_pairs(setup);
        let tuning = self.tuning.as_mut()?;
        tuning.goal.reserved_pairs = closing_pairs;
        Some(tuning.resume(context, &self.champion, format!("SPSA round {}", self.rounds)))
    }

    fn climb(&mut self, context: &mut Context) -> Option<Phase> {
        let meter = context.meter;
        let reserve = meter.cost(self.closing_pairs(context.setup)).min(CLOSING_SHARE);
        let has_room = meter.share() + reserve < Campaign::work_end(context.setup, meter) && !self.transferred;
        self.ladder.screen(context, &self.champion, has_room)
    }

    fn queue_transfers(&mut self, setup: &Setup) {
        let pairs = setup.settings.tune.transfer_pairs;
        if std::mem::replace(&mut self.transferred, true) || pairs == 0 || self.generation == 0 {
            return;
        }
        let usual = Phase { role: Role::Transfer, ..self.measurement(setup, &setup.players[0], pairs) };
        let on_layout =
            |layout: &String| Phase { label: format!("on {layout}"), layout: Some(layout.clone()), ..usual.clone() };
        self.queue = Campaign::transfer_layouts(setup).into_iter().map(on_layout).collect();
        let mut matchup = (*usual.matchup).clone();
        matchup.limit = matchup.limit_of(0).deeper();
        matchup.players.iter_mut().for_each(|player| player.limit = None);
        self.queue.push_back(Phase { label: format!("at {}", matchup.limit), matchup: Arc::new(matchup), ..usual });
        self.queue_end = 1.0;
    }
}
