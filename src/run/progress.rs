//! What a run says of itself while it plays.

use super::Gauge;
use crate::config::{Scope, Setup};
use crate::event::EventKind;
use crate::plan::{Output, Phase, Plan, Role};
use crate::report::describe;
use crate::report::progress::{activity, counts_line, jobs_done, parameters_line, seconds_left, time_left_text};
use crate::store::{Changes, RunState, Status};
use std::collections::{HashSet, VecDeque};
use std::time::Instant;

/// The rate is taken over this many commits.
const RATE_SAMPLES: usize = 40;

pub struct Progress {
    gauge: Gauge,
    plays_games: bool,
    /// Times, with the jobs done by then.
    samples: VecDeque<(Instant, u64)>,
    waiting_for: Option<String>,
    /// Where the tuned values stand.
    parameters: Option<String>,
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
            parameters: None,
            overrunning: HashSet::new(),
        }
    }

    /// `local` says how the runner's own work has gone so far.
    pub fn show(&mut self, setup: &Setup, changes: &Changes, plan: &Plan, state: &RunState, local: Option<String>) {
        for (_, output) in &changes.outputs {
            let line = match output {
                Output::Closed(phase) if phase.counts() && phase.role.is_contest() && phase.role != Role::Screen => {
                    describe(setup, phase)
                }
                Output::Note { kind, text } if *kind != EventKind::Pause => format!("{kind}: {text}"),
                Output::Path(point) => {
                    self.parameters = Some(parameters_line(setup, point));
                    continue;
                }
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
        let time = left.map_or(String::new(), |left| format!(", {}", time_left_text(left)));
        let summary = if self.plays_games {
            format!("{} games, {:.*} a second{time}", 2 * plan.all_pairs, usize::from(pair_rate < 5.0), 2.0 * pair_rate)
        } else {
            format!("{}{time}", local.as_deref().unwrap_or_default())
        };
        let mut details = match (&state.pool.waiting_for, activity(phase, local.as_deref())) {
            (Some(what), _) => vec![format!("waiting for {what}")],
            (None, Some(activity)) => vec![activity],
            (None, None) => vec![describe(setup, phase), counts_line(phase)],
        };
        details.extend(self.parameters.clone());
        if state.pool.waiting_for.is_none() {
            details[0].extend(state.pool.workers.iter().map(|(name, rate)| format!(" | {name} {rate:.0}/s")));
        }
        let is_news = std::mem::replace(&mut self.waiting_for, state.pool.waiting_for.clone()) != self.waiting_for;
        let spent = self.gauge.elapsed().as_secs_f64();
        let share = match plan.meter.is_limited() {
            true => plan.meter.share(),
            false => left.map_or(0.0, |left| spent / (spent + left)),
        };
        self.gauge.show(share, summary, &details, is_news);
    }
}
