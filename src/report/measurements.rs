//! The points of the Elo curve. Measurements of one champion against one opponent are pooled, so
//! that a short one adds to a long one instead of replacing it.

use crate::plan::{Phase, Role};
use crate::stats::{Elo, Penta};
use crate::store::Snapshot;
use crate::text::count_of;

pub struct Pooled<'a> {
    /// The first of them, which says who played and when.
    pub phase: &'a Phase,
    pub penta: Penta,
}

impl Pooled<'_> {
    pub fn elo(&self) -> Elo {
        Elo::of(&self.penta)
    }

    /// The opponent's name, with the rule if that is not the run's.
    pub fn opponent(&self, snapshot: &Snapshot) -> String {
        let name = &self.phase.matchup.players[1].name;
        match (snapshot.header.setup.settings.ending.is_real_game(), self.phase.matchup.ending.is_real_game()) {
            (false, true) => format!("{name} (in full games)"),
            (true, false) => format!("{name} ({})", crate::classic::CAVEAT),
            _ => name.clone(),
        }
    }
}

pub fn pooled(snapshot: &Snapshot) -> Vec<Pooled<'_>> {
    let mut points: Vec<Pooled> = Vec::new();
    for phase in snapshot.counted(Role::Measure) {
        let mut of_champion = points.iter_mut().rev().take_while(|point| point.phase.generation == phase.generation);
        match of_champion.find(|point| point.phase.measures_same(phase)) {
            Some(point) => point.penta.add(&phase.tally.penta),
            None => points.push(Pooled { phase, penta: phase.tally.penta }),
        }
    }
    points
}

/// The measurements of the present champion against each opponent.
pub fn latest_measurements(snapshot: &Snapshot) -> Vec<Pooled<'_>> {
    let generation = snapshot.adoptions();
    pooled(snapshot).into_iter().filter(|point| point.phase.generation == generation).collect()
}

/// A newcomer takes a bare `origin` for the player that the run began with.
pub fn introduced(snapshot: &Snapshot, name: &str) -> String {
    if name == "start" {
        return "its start".into();
    }
    let is_preset = snapshot.header.setup.settings.game.catalogue().preset_names().any(|preset| preset == name);
    if is_preset { format!("the built-in player {name}") } else { name.into() }
}

/// How the champion measures, as a clause.
pub fn standing(snapshot: &Snapshot) -> String {
    let latest = latest_measurements(snapshot);
    if latest.is_empty() {
        return "it has not been measured yet".into();
    }
    let has_figure = |point: &Pooled| !point.elo().too_few_games;
    let is_any_telling = latest.iter().any(has_figure);
    let mut gains = Vec::new();
    for point in latest.iter().filter(|point| has_figure(point) || !is_any_telling) {
        let pairs = count_of(point.penta.pairs(), "pair");
        let opponent = introduced(snapshot, &point.opponent(snapshot));
        gains.push(format!("{} against {opponent} over {pairs}", point.elo().phrase()));
    }
    let measured = format!("it measures {} (95%, fresh openings)", gains.join(", and "));
    let is_unplayed = |name: &&String| latest.iter().all(|point| point.phase.matchup.players[1].name != **name);
    let outgrown = snapshot.plan.campaign().into_iter().flat_map(|campaign| &campaign.opponents.outgrown);
    match outgrown.filter(is_unplayed).cloned().collect::<Vec<_>>().join(" and ") {
        names if names.is_empty() => measured,
        names => format!("{measured}; earlier champions took nine points in ten from {names}"),
    }
}
