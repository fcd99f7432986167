//! How external engines behaved: what they spent on a move, and the games that they forfeited.

use crate::arena::{Effort, Means};
use crate::plan::Phase;
use crate::store::Snapshot;
use crate::text::{row, short_number};
use indexmap::IndexMap;
use serde::Serialize;

pub const HEADINGS: [&str; 6] = ["engine", "limit", "moves", "mean nodes", "mean depth", "mean ms"];
/// A tuning run has a player for each candidate, so only the latest are listed.
const MOST_LISTED: usize = 12;

#[derive(Serialize)]
pub struct EngineMeans {
    player: String,
    /// What it calls itself.
    name: String,
    limit: String,
    moves: u64,
    #[serde(flatten)]
    means: Means,
}

impl EngineMeans {
    pub fn cells(&self) -> Vec<String> {
        let Means { nodes, depth, milliseconds } = self.means;
        let [nodes, depth] = [nodes, depth].map(|mean| mean.map_or("not reported".into(), short_number));
        row![self.player, self.limit, self.moves, nodes, depth, short_number(milliseconds)]
    }
}

pub fn means(snapshot: &Snapshot) -> Vec<EngineMeans> {
    let mut totals: IndexMap<[String; 3], Effort> = IndexMap::new();
    for phase in snapshot.phases.iter().filter(|phase| phase.counts()) {
        for (seat, player) in phase.matchup.players.iter().enumerate() {
            let Some(engine) = player.as_external() else { continue };
            let key = [player.name.clone(), engine.own_name.clone(), phase.matchup.limit_of(seat).to_string()];
            totals.entry(key).or_default().add(&phase.tally.effort[seat]);
        }
    }
    let left_out = totals.len().saturating_sub(MOST_LISTED.max(snapshot.header.setup.players.len()));
    let listed = totals.into_iter().skip(left_out).filter_map(|([player, name, limit], effort)| {
        Some(EngineMeans { player, name, limit, moves: effort.moves, means: effort.means()? })
    });
    listed.collect()
}

/// Why a phase has no verdict, if forfeits are the reason.
pub fn spoilt(snapshot: &Snapshot, phase: &Phase) -> Option<String> {
    let share = short_number(100.0 * snapshot.header.setup.settings.faults.share);
    let tally = &phase.tally;
    tally.is_spoilt.then(|| {
        format!(
            "No verdict on {}: {} of {} games were forfeited, which is more than {share}% (faults.share).",
            phase.label,
            tally.forfeits(),
            tally.games()
        )
    })
}

pub fn warnings(snapshot: &Snapshot) -> Vec<String> {
    let phases = || snapshot.phases.iter().filter(|phase| phase.counts());
    let overruns: IndexMap<&String, String> = phases().flat_map(Phase::overruns).collect();
    let spoilt = phases().rev().filter_map(|phase| spoilt(snapshot, phase));
    overruns.into_values().take(MOST_LISTED).chain(spoilt.take(MOST_LISTED)).collect()
}
