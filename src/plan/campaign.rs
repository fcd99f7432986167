//! A tuning run: a proposer's candidates, the checks that alone can adopt them, the measurements
//! after each adoption, and the closing transfer table.

use super::gate::{Gate, charging_for_time, closing_pairs, measuring_pairs, needed_pairs};
use super::lineage::Lineage;
use super::meter::Meter;
use super::opponents::Opponents;
use super::program::{Learning, Program};
use super::proposers::AnyProposer;
use super::spsa::Tuning;
use super::teaching::Teaching;
use super::{Context, Phase, Question, Role};
use crate::config::Setup;
use crate::player::Player;
use crate::stats::{Sprt, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// Of a room too small for a check and its measurements, the check may take this much.
pub(super) const CHECK_SHARE: f64 = 0.8;
/// The most of a run that the transfer table may take.
const TRANSFER_SHARE: f64 = 0.1;
/// The most of a run that a match with too few pairs may take, whatever its part was.
const MOST_OVERTIME: f64 = 0.05;
/// The match against the champion of half the budget gets this much of a run, and one to five times a measurement's pairs.
const OUTLOOK_SHARE: f64 = 0.02;
const MOST_OUTLOOK_LENGTH: u64 = 5;
const LEAST_ELO_GAP: f64 = 2.0;
/// A pair at the deeper search costs about this many ordinary ones.
const DEEPER_COST: u64 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Campaign {
    pub champion: Player,
    pub proposer: AnyProposer,
    pub generation: u64,
    /// The test of the next check.
    pub sprt: Sprt,
    /// Matches that wait their turn, and the share of the budget by which they must be over.
    pub queue: VecDeque<Phase>,
    pub queue_end: f64,
    pub transferred: bool,
    #[serde(default)]
    pub lineage: Lineage,
    #[serde(default)]
    pub opponents: Opponents,
}

impl Program for Campaign {
    fn new(setup: &Setup) -> Campaign {
        Campaign {
            champion: setup.players[0].clone(),
            proposer: AnyProposer::new(setup.settings.tune.method, setup),
            generation: 0,
            sprt: setup.settings.test,
            queue: VecDeque::new(),
            queue_end: 1.0,
            transferred: false,
            lineage: Lineage::default(),
            opponents: Opponents::default(),
        }
    }

    fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase> {
        let candidate = closed.and_then(|closed| self.conclude(context, closed));
        self.lineage.see_champion(context.meter, self.generation, &self.champion);
        if context.meter.is_spent() {
            self.queue.clear();
            // It gets no pairs now, and is played once there is a larger budget.
            let check = candidate.and_then(|candidate| self.check(context, candidate));
            self.proposer.get_mut().stop();
            return check.map(|check| Phase { generation: self.generation, ..check });
        }
        // The classic ending can get the sign of a match wrong, so it is no ground for an outlook.
        if candidate.is_none() && context.setup.settings.ending.is_real_game() {
            self.queue_outlook(context);
        }
        let next = candidate
            .and_then(|candidate| self.check(context, candidate))
            .or_else(|| self.dequeue(context))
            .or_else(|| self.propose(context))
            .or_else(|| self.transfer(context))?;
        Some(Phase { generation: self.generation, ..next })
    }

    fn tuning(&mut self) -> Option<&mut Tuning> {
        self.proposer.get_mut().tuning()
    }

    fn teaching(&mut self) -> Option<&mut Teaching> {
        self.proposer.get_mut().teaching()
    }

    fn learner(&mut self) -> Option<&mut dyn Learning> {
        self.proposer.get_mut().learner()
    }

    fn champion(&self) -> Option<&Player> {
        Some(&self.champion)
    }

    fn measurement(&self, setup: &Setup, opponent: &Player, pairs: u64) -> Option<Phase> {
        Some(Phase::measurement(setup.matchup(self.champion.clone(), opponent.clone()), self.generation, pairs))
    }

    fn hear_clock(&mut self, setup: &Setup, meter: &Meter) {
        self.proposer.get_mut().hear_clock(setup, meter, work_end(setup, meter));
    }

    fn rebudget(&mut self, old: &Meter, new: &Meter) -> bool {
        self.queue_end = new.carried_over(old, self.queue_end);
        self.transferred = false;
        self.lineage.rebudget(old, new);
        self.proposer.get_mut().rebudget(old, new);
        true
    }

    fn reopen_check(&mut self) -> bool {
        self.queue_end = 1.0;
        true
    }
}

impl Campaign {
    /// Acts on a phase that has ended, and returns the candidate that it yields, if any.
    fn conclude(&mut self, context: &mut Context, closed: &Phase) -> Option<Player> {
        self.lineage.see_closed(context.meter, closed);
        match closed.role {
            _ if closed.is_for_outlook() => None,
            Role::Measure if self.proposer.get().outgrows_opponents() => {
                self.opponents.see(context.setup, closed);
                None
            }
            Role::Measure | Role::Transfer => None,
            Role::Check => {
                self.judge(context, closed);
                None
            }
            _ => self.proposer.get_mut().conclude(context, &self.champion, closed),
        }
    }

    /// The gate: the only place where the champion changes.
    fn judge(&mut self, context: &mut Context, check: &Phase) {
        let setup = context.setup;
        let is_adopted = check.verdict() == Some(Verdict::Accepted);
        if is_adopted {
            self.generation += 1;
            let winner = check.matchup.players[0].named(format!("champion {}", self.generation));
            // A check at a lower limit has taken the players' own from them.
            self.champion = Player { limit: winner.limit.or(self.champion.limit), ..winner };
            let against = |(opponent, pairs)| self.measurement(setup, opponent, pairs);
            self.queue = self.opponents.in_use(setup).into_iter().filter_map(against).collect();
        }
        self.proposer.get_mut().checked(context, is_adopted.then_some(&self.champion));
        self.tighten(setup, check);
    }

    /// Once gains are small, halves the gap between the test's bounds, which takes four times the pairs.
    fn tighten(&mut self, setup: &Setup, check: &Phase) {
        let gap = self.sprt.elo1 - self.sprt.elo0;
        let is_small = !check.elo().too_few_games && check.elo().elo < check.sprt.unwrap_or(self.sprt).elo0 + 2.0 * gap;
        let finer = Sprt { elo1: self.sprt.elo0 + gap / 2.0, max_pairs: 4 * self.sprt.max_pairs, ..self.sprt };
        let is_affordable = self.proposer.get().affords_check(setup, closing_pairs(setup, &finer));
        if is_small && is_affordable && gap / 2.0 >= LEAST_ELO_GAP {
            self.sprt = finer;
        }
    }

    /// Queues the champion's match against the one of half the budget, if that is owed.
    fn queue_outlook(&mut self, context: &Context) {
        let Context { setup, meter, .. } = *context;
        let Some(rival) = self.lineage.take_rival(meter) else { return };
        let usual = setup.settings.measure.pairs;
        let affordable = if meter.is_limited() { (OUTLOOK_SHARE / meter.cost(1)) as u64 } else { 0 };
        let pairs = affordable.clamp(usual, MOST_OUTLOOK_LENGTH * usual);
        let Some(phase) = self.measurement(setup, &rival.player, pairs) else { return };
        if self.queue.is_empty() {
            // No adoption set the time aside: a new budget has moved halfway.
            self.queue_end = (meter.share() + meter.cost(pairs)).min(1.0);
        }
        self.queue.push_back(Phase { role: Role::Match, question: Some(Question::Outlook(rival.generation)), ..phase });
    }

    fn propose(&mut self, context: &mut Context) -> Option<Phase> {
        let gate = Gate {
            champion: &self.champion,
            closing_pairs: closing_pairs(context.setup, &self.sprt),
            needed_pairs: needed_pairs(&self.sprt),
            work_end: work_end(context.setup, context.meter),
            is_open: !self.transferred,
        };
        self.proposer.get_mut().next(context, &gate)
    }

    fn check(&mut self, context: &Context, candidate: Player) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        self.queue_end = self.proposer.get().check_end(meter).unwrap_or(work_end(setup, meter));
        let room = self.queue_end - meter.share();
        let share = (room - meter.cost(measuring_pairs(setup))).max(room * CHECK_SHARE);
        // Without an adoption there is nothing to measure, so a check may take from what follows it.
        let needed = meter.cost(needed_pairs(&self.sprt)).min(CHECK_SHARE * (1.0 - meter.share()));
        if needed > share {
            self.queue_end = self.queue_end.max(meter.share() + needed / CHECK_SHARE);
        }
        let allowance = meter.allow(share.max(needed));
        if candidate.engine == self.champion.engine {
            return None;
        }
        let matchup = setup.matchup(candidate, self.champion.clone());
        let mut sprt = self.sprt;
        if self.proposer.get().pays_for_time() {
            sprt = charging_for_time(sprt, &matchup);
        }
        let mut check = Phase { sprt: Some(sprt), allowance, ..Phase::new(Role::Check, matchup) };
        self.proposer.get().size_check(setup, &mut check);
        Some(check)
    }

    /// The next waiting match, cut to its fair part of what is left for them all.
    fn dequeue(&mut self, context: &Context) -> Option<Phase> {
        while let Some(phase) = self.queue.pop_front() {
            let now = context.meter.share();
            let matches = (self.queue.len() + 1) as f64;
            let mut allowance = context.meter.allow((self.queue_end - now) / matches).at_most(phase.most_pairs());
            // The work that follows an adoption is not on the clock yet, and can take a short match's whole part.
            allowance.overtime_until = context.meter.clock_share() + MOST_OVERTIME.min((1.0 - now) / matches);
            // An external engine may be so slow that only the first match, against the start, can give a figure.
            if context.setup.trial.is_some() && phase.role == Role::Measure {
                allowance.overtime_until = allowance.overtime_until.max(self.queue_end);
            }
            if allowance.pairs != Some(0) {
                return Some(Phase { allowance, ..phase });
            }
        }
        None
    }

    /// Queues the transfer table, once, and returns its first match.
    fn transfer(&mut self, context: &Context) -> Option<Phase> {
        let setup = context.setup;
        let pairs = setup.settings.tune.transfer_pairs;
        if std::mem::replace(&mut self.transferred, true) || pairs == 0 || self.generation == 0 {
            return None;
        }
        let usual = Phase { role: Role::Transfer, ..self.measurement(setup, &setup.players[0], pairs)? };
        let on_layout =
            |layout: &String| Phase { label: format!("on {layout}"), layout: Some(layout.clone()), ..usual.clone() };
        self.queue = transfer_layouts(setup).into_iter().map(on_layout).collect();
        let matchup = (*usual.matchup).clone().at(usual.matchup.limit_of(0).deeper());
        self.queue.push_back(Phase { label: format!("at {}", matchup.limit), matchup: Arc::new(matchup), ..usual });
        self.queue_end = 1.0;
        self.dequeue(context)
    }
}

fn transfer_layouts(setup: &Setup) -> Vec<&String> {
    let own = &setup.settings.opening.layouts;
    let others = setup.settings.tune.transfer_layouts.iter().filter(|extra| !own.contains(extra));
    own.iter().chain(others).collect()
}

/// The share of the budget at which only the transfer table is left.
fn work_end(setup: &Setup, meter: &Meter) -> f64 {
    let matches = transfer_layouts(setup).len() as u64 + DEEPER_COST;
    1.0 - meter.cost(setup.settings.tune.transfer_pairs * matches).min(TRANSFER_SHARE)
}
