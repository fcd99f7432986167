//! SPSA as a proposer: rounds that each start from the champion, and pause for checks. With a teacher, a fit
//! comes first, and takes the place of SPSA where the budget cannot feed that.

use super::gate::{CLOSING_SHARE, Gate, MOST_NEEDED_SHARE, measuring_pairs};
use super::program::Proposer;
use super::spsa::{Goal, Tuning};
use super::teaching::Teaching;
use super::{Context, Meter, Phase, Role};
use crate::config::Setup;
use crate::event::EventKind;
use crate::player::Player;
use serde::{Deserialize, Serialize};

/// Less than this is not worth another round.
const LEAST_ROUND_SHARE: f64 = 0.05;
const LEAST_ROUND_PAIRS: u64 = 5000;
/// With less of its time left, a run fits no more.
const LEAST_FIT_ROOM: f64 = 0.15;
/// A fit leaves time for so many. Its test needs fewer, but the pace is an estimate, and pairs under way at the end are lost.
const PAIRS_AFTER_A_FIT: u64 = 40;
/// The part of a timed run's first round after which its length stands.
const SETTLING_SHARE: f64 = 0.2;
/// A check waits until this many pairs have been tuned for each that its measurements would take.
const TUNED_PER_MEASURED: u64 = 9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rounds {
    pub tuning: Option<Tuning>,
    pub begun: u64,
    /// The step of the weights' path at which the next round starts.
    pub steps: u64,
    /// A larger budget has come after a round, and buys at least one round.
    pub reopened: bool,
    /// The fit that is under way, or whose candidate is the latest.
    #[serde(default)]
    pub teaching: Option<Teaching>,
}

/// How many of `wanted` rounds fit in a share of the budget, if each is to learn something.
fn affordable(wanted: u64, room: f64, meter: &Meter) -> u64 {
    wanted.min((room / meter.cost(LEAST_ROUND_PAIRS)) as u64)
}

impl Rounds {
    fn is_between_rounds(&self) -> bool {
        self.tuning.as_ref().is_none_or(Tuning::is_finished)
    }

    /// The last fit found something, and the time that is left is too little for SPSA.
    fn prefers_fitting(&self, meter: &Meter, room: f64) -> bool {
        let has_helped = self.teaching.as_ref().is_some_and(|teaching| teaching.fit.mended > 0.0);
        has_helped && meter.is_timed() && affordable(1, room, meter) == 0
    }

    /// The next round of a fit, if one is under way or wanted.
    fn teach(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        setup.teacher.as_ref()?;
        let room = gate.work_end - meter.share();
        let is_first = self.teaching.is_none() && self.begun == 0;
        let has_ended = self.teaching.as_ref().is_some_and(Teaching::is_finished);
        if is_first || (has_ended && room >= LEAST_FIT_ROOM && self.prefers_fitting(meter, room)) {
            self.teaching = Some(Teaching::new(context, gate.champion, gate.work_end, PAIRS_AFTER_A_FIT));
        }
        self.teaching.as_mut()?.next_round(context)
    }

    /// A new round, if one is wanted and there is room for it.
    fn begin(&mut self, context: &mut Context, gate: &Gate) -> Option<Tuning> {
        let Context { setup, meter, .. } = *context;
        let settings = &setup.settings.tune;
        let room = gate.work_end - meter.share();
        let may_add = meter.is_limited() && meter.budget.iterations == 0 && room >= LEAST_ROUND_SHARE;
        let wanted = settings.rounds.saturating_sub(self.begun).max(may_add.into());
        let is_owed = std::mem::take(&mut self.reopened) || self.begun == 0;
        let planned = affordable(wanted, room, meter).max(is_owed.into());
        if !gate.is_open || room <= 0.0 || planned == 0 || self.prefers_fitting(meter, room) {
            return None;
        }
        self.teaching = None;
        let span = room / planned as f64;
        let goal = Goal {
            end: meter.share() + span,
            most_reserved: span * CLOSING_SHARE,
            reserved_pairs: 0,
            needed_pairs: gate.needed_pairs,
            most_needed: span * MOST_NEEDED_SHARE,
            iterations: meter.budget.iterations.div_ceil(settings.rounds),
            checks: settings.checks,
            check_every: settings.check_every,
            least_between_checks: TUNED_PER_MEASURED * measuring_pairs(setup),
        };
        self.begun += 1;
        let all_parameters = (0..setup.parameters.len()).collect();
        Some(Tuning::new(context, gate.champion, all_parameters, goal, Some(self.steps)))
    }
}

impl Proposer for Rounds {
    fn new(_setup: &Setup) -> Rounds {
        Rounds::default()
    }

    fn next(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase> {
        if let Some(round) = self.teach(context, gate) {
            return Some(round);
        }
        if self.is_between_rounds() {
            self.tuning = self.begin(context, gate);
        }
        let tuning = self.tuning.as_mut()?;
        tuning.goal.reserved_pairs = gate.closing_pairs;
        Some(tuning.resume(context, gate.champion, format!("SPSA round {}", self.begun)))
    }

    fn conclude(&mut self, context: &mut Context, champion: &Player, closed: &Phase) -> Option<Player> {
        if closed.role == Role::Teaching {
            let teaching = self.teaching.as_ref()?;
            if teaching.is_finished() && teaching.fit.mended <= 0.0 {
                let text = "a fit to the teacher chose no better moves than the champion, so it was not tested";
                context.note(EventKind::Warning, text.into());
                return None;
            }
            return teaching.is_finished().then(|| teaching.fit.pupil.clone());
        }
        let tuning = self.tuning.as_mut()?;
        let candidate = tuning.pause(context, champion).named("candidate");
        self.steps = tuning.step();
        Some(candidate)
    }

    fn check_end(&self, meter: &Meter) -> Option<f64> {
        let tuning = self.tuning.as_ref()?;
        if tuning.is_finished() {
            return Some(tuning.goal.end);
        }
        Some(meter.share() + tuning.reserve(meter).min(tuning.goal.most_reserved / 2.0))
    }

    fn teaching(&mut self) -> Option<&mut Teaching> {
        self.teaching.as_mut()
    }

    fn size_check(&self, setup: &Setup, check: &mut Phase) {
        if let Some(teaching) = &self.teaching {
            teaching.size_check(setup, check);
        }
    }

    fn tuning(&mut self) -> Option<&mut Tuning> {
        self.tuning.as_mut()
    }

    /// A timed run's first round began without knowing the pace, so its length is settled as that shows.
    fn hear_clock(&mut self, setup: &Setup, meter: &Meter, work_end: f64) {
        let span = work_end / affordable(setup.settings.tune.rounds, work_end, meter).max(1) as f64;
        let is_settling = self.begun == 1 && meter.share() < span * SETTLING_SHARE;
        if is_settling && let Some(tuning) = &mut self.tuning {
            tuning.goal.end = span;
            tuning.goal.most_reserved = span * CLOSING_SHARE;
            tuning.goal.most_needed = span * MOST_NEEDED_SHARE;
        }
    }

    fn stop(&mut self) {
        self.tuning = None;
    }

    fn rebudget(&mut self, _old: &Meter, _new: &Meter) {
        self.reopened = self.is_between_rounds();
    }
}
