//! What a run says of itself while it plays.

use super::Gauge;
use crate::config::{Scope, Setup};
use crate::event::EventKind;
use crate::plan::{Output, Phase, Plan, Role};
use crate::report::describe;
use crate::store::{Changes, RunState, Status};
use crate::text::variant_name;
use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

/// The rate is taken over this many commits.
const RATE_SAMPLES: usize = 40;

pub struct Progress {
    gauge: Gauge,
    plays_games: bool,
    /// Times, with the jobs done by then.
    samples: VecDeque<(Instant, u64)>,
    waiting_for: Option<String>,
    /// The engines that have been said to overrun their limit.
    overrunning: HashSet<String>,
}

impl Progress {
    pub fn new(setup: &Setup, plan: &Plan) -> Progress {
        Progress {
            gauge: Gauge::new(),
            plays_games: setup.uses(Scope::Games),
            samples: [(Instant::now(), jobs_done(plan))].into(),
            waiting_for: None,
            overrunning: HashSet::new(),
        }
    }

    /// `local` says how the runner's own work has gone so far.
    pub fn show(&mut self, changes: &Changes, plan: &Plan, state: &RunState, local: Option<String>) {
        for (_, output) in &changes.outputs {
            let line = match output {
                Output::Closed(phase) if phase.counts() && phase.role.is_contest() && phase.role != Role::Screen => {
                    describe(phase)
                }
                Output::Note { kind, text } if *kind != EventKind::Pause => format!("{kind}: {text}"),
                _ => continue,
            };
            self.gauge.note(&line);
        }
        for (name, warning) in plan.open_phases().flat_map(Phase::overruns) {
            if self.overrunning.insert(name.clone()) {
                self.gauge.note(&format!("warning: {warning}"));
            }
        }
        let (Some(phase), Status::Running) = (plan.phase(), state.status) else {
            return self.gauge.clear();
        };
        self.samples.push_back((Instant::now(), jobs_done(plan)));
        if self.samples.len() > RATE_SAMPLES {
            self.samples.pop_front();
        }
        let (since, pairs_then) = self.samples[0];
        let pair_rate = (jobs_done(plan) - pairs_then) as f64 / since.elapsed().as_secs_f64().max(1e-3);
        let left = seconds_left(plan, phase, state, pair_rate);
        let time = left.map_or(String::new(), |left| {
            format!(", {} left", humantime::format_duration(Duration::from_secs(left as u64)))
        });
        let summary = if self.plays_games {
            format!("{} games, {:.*} a second{time}", 2 * plan.all_pairs, usize::from(pair_rate < 5.0), 2.0 * pair_rate)
        } else {
            format!("{}{time}", local.as_deref().unwrap_or_default())
        };
        let workers = state.pool.workers.iter().map(|(name, rate)| format!(" | {name} {rate:.0}/s"));
        let detail = state
            .pool
            .waiting_for
            .as_ref()
            .map_or_else(|| doing(phase, local) + &workers.collect::<String>(), |what| format!("waiting for {what}"));
        let is_news = std::mem::replace(&mut self.waiting_for, state.pool.waiting_for.clone()) != self.waiting_for;
        let spent = self.gauge.elapsed().as_secs_f64();
        let share = match plan.meter.is_limited() {
            true => plan.meter.share(),
            false => left.map_or(0.0, |left| spent / (spent + left)),
        };
        self.gauge.show(share, summary, &detail, is_news);
    }
}

/// Its pairs, or in a run without games its batches of positions.
fn jobs_done(plan: &Plan) -> u64 {
    plan.all_pairs.max(plan.meter.pairs)
}

fn doing(phase: &Phase, training: Option<String>) -> String {
    match phase.role {
        Role::Scoring | Role::Teaching => phase.label.clone(),
        Role::Tuning => format!("{}: {} iterations since the last check", phase.label, phase.pairs()),
        Role::Training => format!("training {}: {}", phase.label, training.as_deref().unwrap_or("the first games")),
        Role::Sample => format!("{}: games to seek criteria in", phase.label),
        _ if phase.pairs() == 0 => format!("{} {}", variant_name(&phase.role), phase.label),
        _ => describe(phase),
    }
}

/// By the budget, or for a test by the pace at which its LLR nears a bound.
fn seconds_left(plan: &Plan, phase: &Phase, state: &RunState, pair_rate: f64) -> Option<f64> {
    let meter = &plan.meter;
    let in_phase = phase.most_pairs().saturating_sub(phase.jobs()) as f64;
    let to_end = match phase.sprt {
        Some(sprt) if phase.role == Role::Test && phase.question.is_none() => {
            let bound = if phase.tally.llr > 0.0 { sprt.bounds().1 } else { sprt.bounds().0 };
            Some((phase.pairs() as f64 * (bound / phase.tally.llr - 1.0)).min(in_phase))
        }
        _ => (phase.role == Role::Scoring).then_some(in_phase),
    };
    let by_pairs = to_end.into_iter().chain([meter.pairs_left() as f64]).map(|pairs| pairs / pair_rate);
    let by_clock = meter.is_timed().then_some(meter.budget.time.0.as_secs_f64() - state.seconds);
    by_pairs.chain(by_clock).filter(|left| (0.0..1e8).contains(left)).reduce(f64::min)
}
