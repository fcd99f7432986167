//! Which openings a phase may still play, given what the store holds.

use crate::arena::{Dealer, opening_key};
use crate::config::Setup;
use crate::plan::Phase;
use crate::store::{GameFilter, Store};
use anyhow::Result;
use std::collections::HashSet;
use std::ops::ControlFlow;

pub fn dealer(setup: &Setup, store: &Store, phase: &Phase) -> Result<Dealer> {
    let epoch = phase.opening_epoch.unwrap_or(phase.epoch);
    let mut dealer = if phase.needs_unseen_openings() {
        setup.unseen_dealer(phase.layout.as_deref(), epoch)?
    } else {
        setup.dealer(epoch)?
    };
    if phase.role.is_contest() {
        dealer.keep_distinct(store.opening_keys(phase)?);
    }
    if phase.adds_to_earlier(setup) && !phase.matchup.is_timed() {
        dealer.avoid(setup.settings.game, measured_before(store, phase)?);
    }
    Ok(dealer)
}

/// The openings of the matches that this one is pooled with. Played again, they would give
/// the same games and a margin that is too narrow.
fn measured_before(store: &Store, phase: &Phase) -> Result<HashSet<u64>> {
    let snapshot = store.snapshot()?;
    let is_pooled = |other: &&Phase| {
        if phase.is_requested() {
            other.measures_same(phase)
        } else {
            other.question == phase.question && other.matchup.players[0].engine == phase.matchup.players[0].engine
        }
    };
    let earlier = snapshot.counted(phase.role).filter(|other| other.epoch != phase.epoch).filter(is_pooled);
    let mut keys = HashSet::new();
    for other in earlier {
        let filter = GameFilter { epoch: Some(other.epoch), ..GameFilter::default() };
        store.each_pair(&snapshot, other.tally.first_pair, &filter, |pair| {
            keys.extend(opening_key(phase.matchup.game, &pair.job.opening));
            Ok(ControlFlow::Continue(()))
        })?;
    }
    Ok(keys)
}
