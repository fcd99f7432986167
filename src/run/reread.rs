//! The games of a phase that was cut off, for the work that follows it.

use crate::arena::{Job, PairResult, check_pair};
use crate::plan::{Phase, Role};
use crate::store::{GameFilter, Snapshot, Store};
use anyhow::{Result, anyhow};
use std::ops::ControlFlow;

/// Visits the stored pairs of the open phase, if it has that role.
pub fn reread(store: &Store, snapshot: &Snapshot, role: Role, take: impl FnMut(&Job, &PairResult)) -> Result<()> {
    let open = snapshot.plan.open.as_ref().filter(|open| open.role == role);
    open.map_or(Ok(()), |phase| reread_phase(store, snapshot, phase, take))
}

pub fn reread_phase(
    store: &Store,
    snapshot: &Snapshot,
    phase: &Phase,
    mut take: impl FnMut(&Job, &PairResult),
) -> Result<()> {
    if phase.pairs() == 0 {
        return Ok(());
    }
    let filter = GameFilter { epoch: Some(phase.epoch), ..GameFilter::default() };
    store.each_pair(snapshot, phase.tally.first_pair, &filter, |pair| {
        let checked = check_pair(&pair.job, &pair.result);
        checked.map_err(|(game, fault)| anyhow!("game {} is damaged: {fault}", pair.game_id(game)))?;
        take(&pair.job, &pair.result);
        Ok(ControlFlow::Continue(()))
    })
}
