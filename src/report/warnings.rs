//! What is doubtful about a run, and what to try next.

use super::measurements::{latest_measurements, pooled};
use super::outlook;
use super::phases::outcomes;
use super::warning::Warning;
use crate::config::{Scope, Settings};
use crate::event::EventKind;
use crate::games::Outcome;
use crate::plan::{Role, TELLING_PAIRS};
use crate::store::{Event, RunFolder, Snapshot, Status};
use indexmap::IndexSet;

const MANY_DRAWS: f64 = 0.6;
const MOST_NOTES: usize = 20;

pub fn warnings(folder: &RunFolder, snapshot: &Snapshot) -> Vec<String> {
    let mut found = Vec::from_iter(snapshot.lacks_log.then_some(Warning::LacksLog));
    found.extend(of_events(snapshot));
    found.extend(super::engines::warnings(snapshot).into_iter().map(Warning::Engine));
    found.extend(falls(snapshot));
    found.extend(snapshot.header.setup.kind.warnings(snapshot));
    found.extend(many_draws(snapshot));
    if snapshot.state.status == Status::Finished {
        found.extend(of_campaign(snapshot));
    }
    let go_on = outlook::go_on(folder, snapshot);
    found.iter().map(|warning| warning.text(folder, &go_on)).collect()
}

fn of_events(snapshot: &Snapshot) -> Vec<Warning> {
    let is_told = |event: &&Event| matches!(event.kind, EventKind::Warning | EventKind::Limit | EventKind::Redundancy);
    let told: IndexSet<&String> = snapshot.events.iter().filter(is_told).map(|event| &event.text).collect();
    let counted = |kind: EventKind| {
        let last = snapshot.events.iter().rfind(|event| event.kind == kind)?.text.clone();
        Some(Warning::Events { kind, count: *snapshot.event_counts.get(&kind)?, last })
    };
    let kinds = [EventKind::Engine, EventKind::Watchdog, EventKind::Cluster, EventKind::Adjudication];
    told.into_iter()
        .take(MOST_NOTES)
        .cloned()
        .map(Warning::Noted)
        .chain(kinds.into_iter().filter_map(counted))
        .collect()
}

fn many_draws(snapshot: &Snapshot) -> Option<Warning> {
    let Settings { game, ending, .. } = &snapshot.header.setup.settings;
    let counts = outcomes(snapshot);
    let games: u64 = counts.iter().sum();
    let draws = counts[Outcome::Draw as usize];
    let are_short = ending.plies < game.info().full_game_plies;
    (games >= 40 && draws as f64 > MANY_DRAWS * games as f64)
        .then(|| Warning::ManyDraws { percent: 100 * draws / games, are_short })
}

fn of_campaign(snapshot: &Snapshot) -> Vec<Warning> {
    if !snapshot.header.setup.uses(Scope::Campaigns) {
        return Vec::new();
    }
    if snapshot.adoptions() == 0 {
        // The warning asks for a larger budget, which a flat run would waste.
        return if outlook::is_flat(snapshot) { Vec::new() } else { vec![Warning::NothingAdopted] };
    }
    let measured = latest_measurements(snapshot);
    let is_short = measured.is_empty() || measured.iter().any(|point| point.penta.pairs() < TELLING_PAIRS);
    let last = snapshot.counted(Role::Transfer).filter(|phase| phase.generation == snapshot.adoptions());
    let flat = last.filter(|phase| phase.elo().elo_low <= 0.0 || phase.elo().too_few_games);
    let flat: Vec<String> = flat.map(|phase| phase.label.clone()).collect();
    let no_transfer = (!flat.is_empty()).then_some(Warning::NoTransfer(flat));
    is_short.then_some(Warning::ShortMeasurement).into_iter().chain(no_transfer).collect()
}

/// A champion may beat the last one and still do worse against another style.
fn falls(snapshot: &Snapshot) -> Vec<Warning> {
    let points = pooled(snapshot);
    let mut falls = Vec::new();
    for latest in latest_measurements(snapshot).iter().filter(|latest| !latest.elo().too_few_games) {
        let opponent = latest.opponent(snapshot);
        let rivals = points.iter().filter(|point| point.opponent(snapshot) == opponent && !point.elo().too_few_games);
        let higher = rivals.filter(|point| latest.penta.is_clearly_below(&point.penta, 0.0));
        if let Some(best) = higher.max_by(|one, other| one.elo().elo_low.total_cmp(&other.elo().elo_low)) {
            falls.push(Warning::CurveFell {
                generation: best.phase.generation,
                from: best.elo(),
                to: latest.elo(),
                opponent,
            });
        }
    }
    falls
}
