//! Which openings a phase may still play, given what the store holds.

use super::repeats::Repeats;
use crate::arena::{Dealer, opening_key};
use crate::config::Setup;
use crate::plan::Phase;
use crate::store::{GameFilter, Store, StoredPair};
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
    if phase.adds_to_earlier(setup) {
        let mut keys = HashSet::new();
        each_earlier_pair(setup, store, phase, |pair| {
            // Its own are known already, and taking them out of a list would shift the rest.
            if pair.job.epoch != phase.epoch {
                keys.extend(opening_key(phase.matchup.game, &pair.job.opening));
            }
        })?;
        dealer.avoid(setup.settings.game, keys);
    }
    Ok(dealer)
}

/// For a phase whose openings have run out. All its pairs are stored.
pub fn repeats(setup: &Setup, store: &Store, phase: &Phase) -> Result<Repeats> {
    let mut repeats = Repeats::default();
    each_earlier_pair(setup, store, phase, |pair| repeats.remember(&pair.job.opening, &pair.result))?;
    Ok(repeats)
}

/// Visits the pairs of a phase, and of the matches that it is pooled with. The same games again would
/// give a margin that is too narrow.
fn each_earlier_pair(setup: &Setup, store: &Store, phase: &Phase, mut visit: impl FnMut(&StoredPair)) -> Result<()> {
    let snapshot = store.snapshot()?;
    let is_pooled = |other: &&Phase| {
        if other.epoch == phase.epoch || !phase.adds_to_earlier(setup) {
            other.epoch == phase.epoch
        } else if phase.is_requested() {
            other.measures_same(phase)
        } else {
            other.question == phase.question && other.matchup.players[0].engine == phase.matchup.players[0].engine
        }
    };
    for other in snapshot.counted(phase.role).filter(is_pooled) {
        let filter = GameFilter { epoch: Some(other.epoch), ..GameFilter::default() };
        store.each_pair(&snapshot, other.tally.first_pair, &filter, |pair| {
            visit(&pair);
            Ok(ControlFlow::Continue(()))
        })?;
    }
    Ok(())
}
