//! What is doubtful about a run, and what to try next.

use super::measurements::{Pooled, pooled};
use super::ratings::Standings;
use super::summary::{latest_measurements, only_phase, outcomes};
use crate::config::{Method, RunKind, Settings, Target};
use crate::event::EventKind;
use crate::plan::{Phase, Role, Stop, TELLING_PAIRS};
use crate::stats::Verdict;
use crate::store::{RunFolder, Snapshot, Status};
use crate::text::count_of;

const MANY_DRAWS: f64 = 0.6;
const MOST_NOTES: usize = 20;
/// Weights have stopped gaining once so many checks in a row have adopted less than this together.
const PLATEAU_CHECKS: usize = 3;
const PLATEAU_ELO: f64 = 20.0;

pub fn warnings(folder: &RunFolder, snapshot: &Snapshot) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    if snapshot.lacks_log {
        found.push(
            "This store was copied from a live run without run.sqlite-wal, so its latest games are missing. Copy both files to have them all."
                .into(),
        );
    }
    for event in snapshot
        .events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Warning | EventKind::Limit | EventKind::Redundancy))
    {
        if !found.contains(&event.text) && found.len() < MOST_NOTES {
            found.push(event.text.clone());
        }
    }
    for (kind, what) in [
        (EventKind::Engine, "engine faults"),
        (EventKind::Watchdog, "replaced workers"),
        (EventKind::Cluster, "cluster faults"),
        (EventKind::Adjudication, "rules that the audit tightened"),
    ] {
        let last = snapshot.events.iter().rfind(|event| event.kind == kind);
        found.extend(
            last.zip(snapshot.event_counts.get(&kind))
                .map(|(last, count)| format!("{what}: {count}. The last: {}", last.text)),
        );
    }
    found.extend(super::engines::warnings(snapshot));
    found.extend(Standings::of(snapshot).and_then(|standings| standings.warning()));
    found.extend(falls(snapshot));
    found.extend(plateau(folder, snapshot));
    let games: u64 = outcomes(snapshot).iter().sum();
    let draws = outcomes(snapshot)[1];
    if games >= 40 && draws as f64 > MANY_DRAWS * games as f64 {
        found.push(format!(
            "{}% of the games were drawn, so each tells little. Try {}another --layout.",
            100 * draws / games,
            if snapshot.header.setup.settings.ending.is_classic() { "more --plies or " } else { "" }
        ));
    }
    let resume = folder.command("resume");
    let setup = &snapshot.header.setup;
    if snapshot.state.status != Status::Finished {
        return found;
    }
    if let Some(phase) =
        only_phase(snapshot).filter(|phase| phase.stop != Some(Stop::Openings) && !phase.tally.is_spoilt)
    {
        match phase.verdict() {
            Some(Verdict::Undecided) if phase.stop.is_none() => found.push(format!(
                "The budget ran out before a verdict. Go on with `{resume} --max-pairs N` or `--for TIME`."
            )),
            Some(Verdict::Undecided) => {
                found.push("The test reached test.max_pairs undecided. Raise that, or widen the bounds.".into())
            }
            None if phase.pairs() < TELLING_PAIRS => found.push(format!(
                "The match has only {}. Play more with `{resume} --max-pairs N`.",
                count_of(phase.pairs(), "pair")
            )),
            _ => {}
        }
    }
    if setup.kind.is_campaign() {
        let measured = latest_measurements(snapshot);
        if snapshot.adoptions() == 0 {
            found.push(format!("Nothing was adopted. Try a larger budget: `{resume} --max-pairs N` or `--for TIME`."));
        } else if measured.is_empty() || measured.iter().any(|point| point.penta.pairs() < TELLING_PAIRS) {
            found.push(format!(
                "The champion's measurement has few pairs. Add more with `{} --pairs 500`.",
                folder.command("measure")
            ));
        }
        let last = snapshot.counted(Role::Transfer).filter(|phase| phase.generation == snapshot.adoptions());
        let flat: Vec<&str> = last
            .filter(|phase| phase.elo().elo_low <= 0.0 || phase.elo().too_few_games)
            .map(|phase| phase.label.as_str())
            .collect();
        if !flat.is_empty() {
            found.push(format!("The gain is not proven {}. If that matters, tune there too.", flat.join(", nor ")));
        }
    }
    found
}

/// Where the run tunes Abalone's weights for the lab's own engine, more time would go further in `discover`.
fn plateau(folder: &RunFolder, snapshot: &Snapshot) -> Option<String> {
    let setup = &snapshot.header.setup;
    let Settings { game, tune, .. } = &setup.settings;
    let has_plain_terms = setup.players[0].as_built_in().is_some_and(|own| own.evaluation.network().is_none());
    let tunes_all = tune.method == Method::Spsa && tune.only.is_empty() && tune.parameters.is_empty();
    let could_discover = game.catalogue().takes_criteria() && has_plain_terms && tune.target == Target::None;
    let checks: Vec<&Phase> = snapshot.counted(Role::Check).filter(|check| check.stop == Some(Stop::Done)).collect();
    let latest = checks.last_chunk::<PLATEAU_CHECKS>()?;
    let adopted = latest.iter().filter(|check| check.verdict() == Some(Verdict::Accepted));
    let gained: f64 = adopted.map(|check| check.elo().elo).sum();
    (setup.kind == RunKind::Tune && tunes_all && could_discover && gained < PLATEAU_ELO).then(|| {
        format!(
            "The weights have stopped gaining: the last {PLATEAU_CHECKS} checks adopted under {PLATEAU_ELO} Elo in all. New criteria would use the time better: `{}`.",
            folder.command("discover --for 8h --weights")
        )
    })
}

/// A champion may beat the last one and still do worse against another style.
fn falls(snapshot: &Snapshot) -> Vec<String> {
    let points = pooled(snapshot);
    let fall = |latest: &Pooled| {
        let opponent = latest.opponent(snapshot);
        let rivals = points.iter().filter(|point| point.opponent(snapshot) == opponent && !point.elo().too_few_games);
        let higher = rivals.filter(|point| latest.penta.is_clearly_below(&point.penta, 0.0));
        let best = higher.max_by(|one, other| one.elo().elo_low.total_cmp(&other.elo().elo_low))?;
        Some(format!(
            "The curve against {opponent} has fallen, from {} for champion {} to {}. The champion may have grown drawish, or be weak against that style.",
            best.elo(),
            best.phase.generation,
            latest.elo()
        ))
    };
    latest_measurements(snapshot).iter().filter(|latest| !latest.elo().too_few_games).filter_map(fall).collect()
}
