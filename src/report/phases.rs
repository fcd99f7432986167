//! What the other reports say of a run's phases, and of their games together.

use crate::config::{Scope, Setup};
use crate::games::Outcome;
use crate::plan::{Phase, Question, Stop};
use crate::stats::{Elo, z_for};
use crate::store::Snapshot;
use crate::text::{count_of, variant_name};

/// A match about one of a study's criteria has the wider margin of its finding, so that it has one margin everywhere.
pub fn elo_of(setup: &Setup, phase: &Phase) -> Elo {
    use Question::{Confirm, Control, Screen, Time};
    match phase.question {
        Some(Screen(_) | Confirm(_) | Control(_) | Time(_)) => {
            Elo::with_z(&phase.tally.penta, z_for(setup.studied.len().max(1)))
        }
        _ => phase.elo(),
    }
}

/// One line on a match or test.
pub fn describe(setup: &Setup, phase: &Phase) -> String {
    let elo = elo_of(setup, phase);
    let figure = match elo.too_few_games {
        _ if phase.tally.is_spoilt => "too many forfeits".into(),
        true if phase.sprt.is_some() => elo.phrase(),
        true => elo.to_string(),
        false => format!("Elo {elo}"),
    };
    let head = format!("{} {}: {}, {figure}", variant_name(&phase.role), phase.label, count_of(phase.pairs(), "pair"));
    let Some(sprt) = phase.sprt else { return head };
    let (lower, upper) = sprt.bounds();
    let verdict = match (phase.verdict(), phase.stop) {
        (Some(verdict), Some(_)) => format!(", {}", variant_name(&verdict)),
        _ => String::new(),
    };
    let bias = if elo.too_few_games || phase.tally.is_spoilt { "" } else { " (biased by stopping)" };
    format!("{head}{bias}, LLR {:.2} in ({lower:.2}, {upper:.2}){verdict}", phase.tally.llr)
}

/// The phase of a match or test. Earlier ones were set aside when the engine changed.
pub fn only_phase(snapshot: &Snapshot) -> Option<&Phase> {
    let phase = snapshot.phases.iter().rfind(|phase| phase.stop != Some(Stop::EngineChanged))?;
    (snapshot.header.setup.uses(Scope::Comparing) && phase.question.is_none()).then_some(phase)
}

/// Player A's wins, draws and losses on each side.
pub fn by_side(phase: &Phase) -> [(&'static str, [u64; 3]); 2] {
    let [[lost, drawn, won], second] = phase.tally.outcomes;
    let sides = phase.matchup.game.info().sides;
    [(sides[0], [won, drawn, lost]), (sides[1], second)]
}

/// The games of the whole run by `Outcome`.
pub fn outcomes(snapshot: &Snapshot) -> [u64; 3] {
    Outcome::ALL.map(|outcome| {
        snapshot.tallies().flat_map(|tally| &tally.outcomes).map(|counts| counts[outcome as usize]).sum()
    })
}

pub fn games_per_second(snapshot: &Snapshot) -> f64 {
    2.0 * snapshot.plan.played_pairs() as f64 / snapshot.state.seconds.max(1e-3)
}
