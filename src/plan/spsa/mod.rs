//! Asynchronous SPSA. Iteration k plays θ + cΔ against θ − cΔ, with θ as it stood after result
//! k − lag, so the games do not depend on how many are played at once.

pub mod basis;
mod schedule;
mod ties;

use super::meter::Meter;
use super::{Context, Output, PathPoint, Phase, Role};
use crate::arena::{Matchup, Stream, stream};
use crate::config::{Parameter, Schedule, Setup, Target};
use crate::event::EventKind;
use crate::player::Player;
use crate::text::short_number;
use basis::Basis;
use rand::RngExt;
use schedule::Gains;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// For weights that are about right already: SPSA takes steps as small as if it had run this long.
pub const HEAD_START: u64 = 20_000;

/// When a round of SPSA ends, and where it pauses for checks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Goal {
    /// The share of the budget by which the round, with its last check, is over.
    pub end: f64,
    /// What is kept for that check and its measurements, and the most that this may be as a share.
    pub reserved_pairs: u64,
    pub most_reserved: f64,
    /// What a check needs to pass even a clear gain, and the most that this may be as a share.
    #[serde(default)]
    pub needed_pairs: u64,
    #[serde(default)]
    pub most_needed: f64,
    /// Zero leaves the length to the budget.
    pub iterations: u64,
    pub checks: u64,
    pub check_every: u64,
    pub least_between_checks: u64,
}

/// An iteration in flight, as things stood when it was sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dispatch {
    pub centre: Vec<f32>,
    pub gains: Gains,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuning {
    pub goal: Goal,
    /// Replaces the setup's parameters, unless it is empty.
    #[serde(default)]
    pub own_parameters: Vec<Parameter>,
    /// Indices into the parameters. The vectors below run parallel to this one.
    pub tuned: Vec<usize>,
    pub theta: Vec<f64>,
    /// The mean of the recent iterates, which is steadier than the last one.
    pub average: Vec<f64>,
    pub ranges: Vec<(f64, f64)>,
    pub basis: Basis,
    pub in_flight: VecDeque<Dispatch>,
    pub lag: u64,
    /// Iterations sent in this round and since its last pause, and results taken in this round.
    pub sent: u64,
    pub sent_since_pause: u64,
    pub learnt: u64,
    /// How far through the round the schedule stands, from 0 to 1, and where it pauses next.
    pub progress: f64,
    pub next_pause: f64,
    /// The share of the time budget up to which `progress` is reckoned.
    pub clock_share: f64,
    /// Where this round's steps start in the weights' path, if it is to be drawn.
    pub first_step: Option<u64>,
    /// Bounds are kept by `Basis::project`. Runs under the original lab's ending clamp, as that lab does.
    #[serde(default)]
    pub projects: bool,
    /// The schedule counts this many iterations as done, so that weights that are tuned already get small steps.
    #[serde(default)]
    pub head_start: u64,
}

/// What one iteration does with one parameter.
struct Perturbation {
    /// How far the plus side is moved.
    probe: f64,
    /// How far a net win moves θ.
    step: f64,
    /// From 0 to 1: the draw that rounds an integer.
    rounding: f64,
}

/// A job's epoch and number.
type JobId = (u64, u64);

impl Tuning {
    pub fn new(
        context: &mut Context,
        start: &Player,
        mut tuned: Vec<usize>,
        goal: Goal,
        first_step: Option<u64>,
    ) -> Tuning {
        let setup = context.setup;
        let (basis, redundancies) = Basis::new(setup, start, &mut tuned);
        if first_step == Some(0) {
            for text in redundancies {
                context.note(EventKind::Redundancy, text);
            }
        }
        let catalogue = setup.settings.game.catalogue();
        let schedule = setup.settings.schedule();
        let mut theta = Vec::new();
        let mut ranges = Vec::new();
        for parameter in tuned.iter().map(|&index| &setup.parameters[index]) {
            let mut value = start.value(&parameter.name).unwrap_or_default();
            let usual_weight = catalogue.term(&parameter.name).and_then(|term| term.criterion);
            if let Some(usual_weight) = usual_weight
                && value == 0.0
                && schedule == Schedule::Original
            {
                value = usual_weight / 2.0;
            }
            let value = value.clamp(parameter.limits.0, parameter.limits.1);
            theta.push(value);
            ranges.push((parameter.range.0.min(value), parameter.range.1.max(value)));
        }
        let tuning = Tuning {
            goal,
            own_parameters: Vec::new(),
            tuned,
            average: theta.clone(),
            theta,
            ranges,
            basis,
            in_flight: VecDeque::new(),
            lag: context.lag,
            sent: 0,
            sent_since_pause: 0,
            learnt: 0,
            progress: 0.0,
            next_pause: 1.0,
            clock_share: 0.0,
            first_step,
            projects: setup.settings.ending.is_real_game() || setup.settings.has_one_sided_bounds(),
            head_start: 0,
        };
        tuning.mark(context);
        tuning
    }

    /// From here on it probes along one line alone, which `slope` gives by each parameter's name.
    /// The probes are that `share` of the usual ones.
    pub fn narrow(&mut self, setup: &Setup, share: f64, slope: impl Fn(&str) -> f64) {
        let slopes: Vec<f64> = self.parameters(setup).map(|parameter| slope(&parameter.name)).collect();
        self.basis.narrow(&slopes, share);
    }

    pub fn in_flight(&self) -> u64 {
        self.in_flight.len() as u64
    }

    pub fn is_finished(&self) -> bool {
        self.progress >= 1.0
    }

    /// The first step of the weights' path that this round has not used.
    pub fn step(&self) -> u64 {
        self.first_step.unwrap_or_default() + self.learnt
    }

    /// The share of the budget that is kept for the last check and its measurements.
    pub fn reserve(&self, meter: &Meter) -> f64 {
        self.usual_reserve(meter).max(self.least_reserve(meter))
    }

    fn usual_reserve(&self, meter: &Meter) -> f64 {
        meter.cost(self.goal.reserved_pairs).min(self.goal.most_reserved)
    }

    fn least_reserve(&self, meter: &Meter) -> f64 {
        meter.cost(self.goal.needed_pairs).min(self.goal.most_needed)
    }

    /// The iterations in flight were sent before the pace was known, and must not leave the check without time.
    pub fn is_out_of_time(&self, meter: &Meter) -> bool {
        meter.is_timed()
            && self.goal.needed_pairs > 0
            && self.learnt > 0
            && meter.share() >= self.goal.end - self.least_reserve(meter)
    }

    fn parameters<'a>(&'a self, setup: &'a Setup) -> impl Iterator<Item = &'a Parameter> {
        let all = if self.own_parameters.is_empty() { &setup.parameters } else { &self.own_parameters };
        self.tuned.iter().map(|&index| &all[index])
    }

    /// The phase of iterations up to the next check.
    pub fn resume(&mut self, context: &mut Context, base: &Player, label: String) -> Phase {
        self.lag = context.lag;
        self.sent_since_pause = 0;
        self.clock_share = context.meter.clock_share();
        let checks = self.goal.checks.max(1) as f64;
        self.next_pause = ((self.progress * checks + 1e-6).floor() + 1.0) / checks;
        self.dispatch(context);
        let tuned = self.parameters(context.setup).map(|parameter| parameter.name.clone()).collect();
        let matchup = Matchup { tuned, ..context.setup.matchup(base.named("plus"), base.named("minus")) };
        // Slow iterations still in flight may not eat the time of the check.
        let room =
            self.goal.end - 0.75 * self.goal.most_reserved.min(self.reserve(context.meter)) - context.meter.share();
        let allowance = super::meter::Allowance { pairs: None, ..context.meter.allow(room.max(1e-9)) };
        Phase { label, allowance, ..Phase::new(Role::Tuning, matchup) }
    }

    /// Sends iterations until `lag` are in flight or a check is due. The schedule advances with the
    /// clock and with the count, never by a guess at the pace, which is wild at first.
    fn dispatch(&mut self, context: &Context) {
        let meter = context.meter;
        let goal = &self.goal;
        let room = goal.end - self.reserve(meter) - meter.share();
        let passed = meter.clock_share() - std::mem::replace(&mut self.clock_share, meter.clock_share());
        if passed > 0.0 {
            // At a wild early pace the least reserve would hurry the schedule for good.
            let ahead = goal.end - self.usual_reserve(meter) - meter.share();
            self.progress += (1.0 - self.progress) * passed / (passed + ahead.max(0.0));
        }
        while self.in_flight() < self.lag && self.progress < 1.0 {
            let is_check_due = match goal.check_every {
                0 => {
                    self.progress >= self.next_pause - 1e-9
                        && (goal.iterations > 0 || self.sent_since_pause >= goal.least_between_checks)
                }
                every => self.sent_since_pause >= every,
            };
            if is_check_due {
                break;
            }
            let allowed = meter.allow(room).pairs.map(|pairs| pairs.saturating_sub(self.in_flight()));
            let wanted = (goal.iterations > 0).then(|| goal.iterations.saturating_sub(self.sent));
            let left = allowed.into_iter().chain(wanted).min().unwrap_or(u64::MAX);
            if left == 0 || (meter.is_timed() && room < meter.cost(self.in_flight() + 1)) {
                // The results in flight may yet show a better pace.
                if left == 0 || self.in_flight.is_empty() {
                    self.progress = 1.0;
                }
                break;
            }
            self.progress = if left == 1 { 1.0 } else { self.progress + (1.0 - self.progress) / left as f64 };
            self.sent += 1;
            self.sent_since_pause += 1;
            let iteration = self.head_start + self.sent;
            let gains = Gains::at(context.setup, iteration, self.progress, self.lag, &self.basis, &self.theta);
            self.in_flight
                .push_back(Dispatch { centre: self.theta.iter().map(|&value| value as f32).collect(), gains });
        }
    }

    /// Carries the round over from the `old` meter's budget to another.
    pub fn rebudget(&mut self, old: &Meter, new: &Meter) {
        self.goal.end = new.carried_over(old, self.goal.end);
        self.clock_share = new.clock_share();
    }

    fn moves(&self, setup: &Setup, gains: &Gains, (epoch, number): JobId) -> Vec<Perturbation> {
        let mut rng = stream(setup.settings.seed, epoch, number, Stream::Probe);
        let signs: Vec<f64> = self.tuned.iter().map(|_| if rng.random() { 1.0 } else { -1.0 }).collect();
        let each = self.parameters(setup).enumerate().map(|(index, parameter)| {
            let (probe, step) = gains.apply(setup, parameter, signs[index], self.basis.direction(index, &signs));
            Perturbation { probe, step, rounding: rng.random() }
        });
        each.collect()
    }

    fn bounds(&self, setup: &Setup) -> Vec<(f64, f64)> {
        self.parameters(setup).map(|parameter| bounds(setup, parameter)).collect()
    }

    /// The plus side's values and the minus side's, within their bounds.
    fn sides(&self, setup: &Setup, dispatch: &Dispatch, moves: &[Perturbation]) -> [Vec<f64>; 2] {
        let centre: Vec<f64> = dispatch.centre.iter().map(|&value| value.into()).collect();
        let probes: Vec<f64> = moves.iter().map(|each| each.probe).collect();
        let shifts = self.basis.balancing_shift(&centre, &probes, dispatch.gains.strength);
        let bounds = self.bounds(setup);
        let mut sides = [Vec::new(), Vec::new()];
        for (index, parameter) in self.parameters(setup).enumerate() {
            let middle = centre[index] + shifts[index];
            let values = schedule::sides(parameter, bounds[index], middle, probes[index], moves[index].rounding);
            sides[0].push(values[0]);
            sides[1].push(values[1]);
        }
        sides.map(|side| self.within(&side, &bounds))
    }

    fn within(&self, point: &[f64], bounds: &[(f64, f64)]) -> Vec<f64> {
        if self.projects {
            return self.basis.project(point, bounds);
        }
        point.iter().zip(bounds).map(|(value, &(least, most))| value.clamp(least, most)).collect()
    }

    /// The plus side's values and then the minus side's, for the iteration `ahead` places past the oldest in flight.
    pub fn probe(&self, setup: &Setup, ahead: usize, job: JobId) -> Vec<f32> {
        let dispatch = &self.in_flight[ahead];
        let sides = self.sides(setup, dispatch, &self.moves(setup, &dispatch.gains, job));
        sides.iter().flatten().map(|&value| value as f32).collect()
    }

    /// Takes the result of the oldest iteration.
    pub fn learn(&mut self, context: &mut Context, result: &crate::arena::PairResult, job: JobId) {
        let Some(Dispatch { gains, .. }) = self.in_flight.pop_front() else { return };
        let setup = context.setup;
        self.learnt += 1;
        let blend = schedule::blend(setup, self.learnt);
        let wins = result.cell() as f64 - 2.0;
        let moves = self.moves(setup, &gains, job);
        let steps: Vec<f64> = moves.iter().map(|each| each.step * wins).collect();
        let shrinking = self.basis.shrinking(&self.theta, &steps, gains.strength);
        let stepped: Vec<f64> =
            (0..steps.len()).map(|index| self.theta[index] + steps[index] + shrinking[index]).collect();
        let bounds = self.bounds(setup);
        for (index, value) in self.within(&stepped, &bounds).into_iter().enumerate() {
            let (least, most) = bounds[index];
            self.theta[index] = value;
            self.average[index] += (value - self.average[index]) * blend;
            // A range grows by half on the side on which a probe would leave it.
            let (min, max) = self.ranges[index];
            let grown = |is_leaned_on: bool| if is_leaned_on { (max - min) / 2.0 } else { 0.0 };
            let reach = moves[index].probe.abs().min((max - min) / 50.0);
            self.ranges[index] = (
                (min - grown(value - reach < min)).max(least).min(min),
                (max + grown(value + reach > max)).min(most).max(max),
            );
        }
        self.mark(context);
        self.dispatch(context);
    }

    /// The path gets sparser as it grows, and the store thins it further.
    fn mark(&self, context: &mut Context) {
        let spacing = ((self.step() / 512 + 1).next_power_of_two() / 2).max(1);
        if self.first_step.is_none() || !self.step().is_multiple_of(spacing) {
            return;
        }
        let setup = context.setup;
        let mut values = Vec::new();
        for (index, parameter) in setup.parameters.iter().enumerate() {
            let (value, range) = match self.tuned.iter().position(|&tuned| tuned == index) {
                Some(own) => (self.average[own], self.ranges[own]),
                None => (setup.players[0].value(&parameter.name).unwrap_or_default(), parameter.range),
            };
            values.push((value as f32, range.0 as f32, range.1 as f32));
        }
        context.outbox.push(Output::Path(PathPoint { step: self.step(), pairs: context.meter.pairs, values }));
    }

    /// Ends a phase of iterations, and gives the player that they have arrived at.
    pub fn pause(&mut self, context: &mut Context, base: &Player) -> Player {
        if !self.in_flight.is_empty() {
            self.in_flight.clear();
            self.progress = 1.0;
        }
        let setup = context.setup;
        let mut player = base.clone();
        for ((parameter, &value), range) in self.parameters(setup).zip(&self.average).zip(&self.ranges) {
            let (least, most) = bounds(setup, parameter);
            let rounded = parameter.nearest(value);
            player.set_value(&parameter.name, rounded.clamp(least, most));
            let closeness = (range.1 - range.0) / 50.0;
            // A target's own limit cannot be widened.
            let is_movable = |limit: f64| limit != 0.0 || setup.settings.tune.target == Target::None;
            let is_reached = |&limit: &f64| (value - limit).abs() < closeness && is_movable(limit);
            if self.is_finished()
                && let Some(limit) = [least, most].into_iter().find(is_reached)
            {
                let advice = if parameter.limits == (least, most) {
                    "a hard limit"
                } else {
                    "the end of its range, which this schedule does not grow"
                };
                let (name, value, limit) = (&parameter.name, short_number(rounded), short_number(limit));
                let text =
                    format!("A candidate has {name} at {value}, and {limit} is {advice}. Widen it if it can be.");
                context.note(EventKind::Limit, text);
            }
        }
        player
    }
}

/// What a value must stay within. Only the adaptive schedule grows ranges.
fn bounds(setup: &Setup, parameter: &Parameter) -> (f64, f64) {
    if setup.settings.schedule() == Schedule::Adaptive { parameter.limits } else { parameter.range }
}
