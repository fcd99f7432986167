//! Where a run stands now, for its page and its terminal.

use super::phases::{by_side, elo_of};
use crate::config::Setup;
use crate::plan::{PathPoint, Phase, Plan, Role};
use crate::stats::NormalEstimate;
use crate::store::{RunState, Snapshot, Status};
use crate::text::{count_of, row, short_number, variant_name};
use serde_json::{Value, json};
use std::time::Duration;

/// A terminal shows so many parameters.
const MOST_MOVED: usize = 6;

/// Its pairs, or in a run without games its batches of positions.
pub fn jobs_done(plan: &Plan) -> u64 {
    plan.all_pairs.max(plan.meter.pairs)
}

/// By the budget, or for a test by the pace at which its LLR nears a bound.
pub fn seconds_left(plan: &Plan, phase: &Phase, state: &RunState, pair_rate: f64) -> Option<f64> {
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

pub fn time_left_text(seconds: f64) -> String {
    format!("{} left", humantime::format_duration(Duration::from_secs(seconds as u64)))
}

/// What a phase that compares no players is doing. `training` says how that has gone so far.
pub fn activity(phase: &Phase, training: Option<&str>) -> Option<String> {
    match phase.role {
        Role::Scoring | Role::Teaching => Some(phase.label.clone()),
        Role::Tuning => Some(format!("{}: {} iterations since the last check", phase.label, phase.pairs())),
        Role::Training => Some(format!("training {}: {}", phase.label, training.unwrap_or("the first games"))),
        Role::Sample => Some(format!("{}: games to seek criteria in", phase.label)),
        _ if phase.pairs() == 0 => Some(format!("{} {}", variant_name(&phase.role), phase.label)),
        _ => None,
    }
}

/// None where the games give no Elo figure either.
fn normalized_elo(phase: &Phase) -> Option<String> {
    if !phase.elo().is_figure() || phase.tally.is_spoilt {
        return None;
    }
    let NormalEstimate { nelo, nelo_margin, .. } = NormalEstimate::of(&phase.tally.penta);
    Some(format!("{nelo:+.1} ± {nelo_margin:.1}"))
}

/// Those of the first player.
fn wins_draws_losses(phase: &Phase) -> [u64; 3] {
    let [(_, as_first), (_, as_second)] = by_side(phase);
    std::array::from_fn(|index| as_first[index] + as_second[index])
}

/// What `describe` leaves out.
pub fn counts_line(phase: &Phase) -> String {
    let [won, drawn, lost] = wins_draws_losses(phase);
    let nelo = normalized_elo(phase).map(|figure| format!("nElo {figure}; ")).unwrap_or_default();
    format!("{nelo}won {won}, drew {drawn}, lost {lost}; pairs scoring 0 to 2: {}", phase.tally.penta)
}

struct Parameter<'a> {
    name: &'a str,
    start: f64,
    now: f64,
    /// As a share of its range.
    travelled: f64,
}

fn parameters<'a>(setup: &'a Setup, point: &PathPoint) -> Vec<Parameter<'a>> {
    let mut all = Vec::new();
    for (name, &(now, least, most)) in setup.tuned_names().zip(&point.values) {
        let start = setup.players[0].value(name).unwrap_or_default();
        let travelled = (f64::from(now) - start).abs() / f64::from(most - least).max(f64::EPSILON);
        all.push(Parameter { name, start, now: now.into(), travelled });
    }
    all
}

/// Those that have moved furthest.
pub fn parameters_line(setup: &Setup, point: &PathPoint) -> String {
    let mut all = parameters(setup, point);
    all.sort_by(|one, other| other.travelled.total_cmp(&one.travelled));
    let mut shown = Vec::new();
    for Parameter { name, start, now, .. } in all.iter().take(MOST_MOVED) {
        shown.push(format!("{name} {} → {}", short_number(*start), short_number(*now)));
    }
    if all.len() > MOST_MOVED {
        shown.push(format!("and {} more", all.len() - MOST_MOVED));
    }
    shown.join(", ")
}

fn contest(setup: &Setup, phase: &Phase) -> Value {
    let test = phase.sprt.map(|sprt| {
        let (lower, upper) = sprt.bounds();
        let llr = phase.tally.llr;
        json!({
            "llr": format!("{llr:.2}"),
            "lower": format!("{lower:.2}"),
            "upper": format!("{upper:.2}"),
            "place": (100.0 * (llr - lower) / (upper - lower)).clamp(0.0, 100.0).round(),
            "hypotheses": ([sprt.elo0, sprt.elo1].map(short_number)),
            "unit": if sprt.model == crate::stats::Model::Normalized { "nElo" } else { "Elo" },
            "verdict": phase.stop.and(phase.verdict()),
        })
    });
    let [won, drawn, lost] = wins_draws_losses(phase);
    json!({
        "title": format!("{} {}, {}", variant_name(&phase.role), phase.label, count_of(phase.pairs(), "pair")),
        "is_over": phase.stop.is_some(),
        "test": test,
        "elo": if phase.tally.is_spoilt { "too many forfeits".into() } else { elo_of(setup, phase).to_string() },
        "nelo": normalized_elo(phase),
        "games": format!("{won}, {drawn}, {lost}"),
        "penta": phase.tally.penta.to_string(),
    })
}

/// For `now.html`. None once the run has stopped, unless it is one match or test.
pub fn for_page(snapshot: &Snapshot) -> Option<Value> {
    let Snapshot { header, plan, state, .. } = snapshot;
    let setup = &header.setup;
    let (Some(phase), Status::Running) = (plan.phase(), state.status) else {
        let only = super::phases::only_phase(snapshot).filter(|phase| phase.counts())?;
        return Some(json!({"heading": "The result", "contest": contest(setup, only)}));
    };
    let pair_rate = jobs_done(plan) as f64 / state.seconds.max(1e-3);
    let latest = snapshot.phases.iter().rfind(|phase| phase.counts() && phase.role.is_contest());
    let mut rows = Vec::new();
    if let Some(point) = snapshot.path.last() {
        for Parameter { name, start, now, .. } in parameters(setup, point) {
            rows.push(row![name, short_number(start), short_number(now)]);
        }
    }
    Some(json!({
        "heading": "Now",
        "activity": activity(phase, super::training_line(&snapshot.training).as_deref()),
        "time_left": seconds_left(plan, phase, state, pair_rate).map(time_left_text),
        "contest": latest.map(|phase| contest(setup, phase)),
        "parameters": rows,
    }))
}
