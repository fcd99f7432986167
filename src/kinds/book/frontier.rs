//! The positions of each round. They depend only on the rounds before it, so neither threads nor kills change
//! the book of a given size.

use super::MOST_POSITIONS;
use super::tree::{Searched, Tree};
use crate::arena::{Analysis, Ask, Opening, Query};
use crate::games::{GameKind, Position};
use crate::plan::Phase;
use crate::run::LocalWork;
use crate::store::{ScoredBatch, Snapshot, Store};
use crate::text::count_of;
use anyhow::{Context, Result};
use std::collections::HashSet;

/// A round adds this share of the tree. Smaller ones would follow the scores more closely, and leave threads idle.
const ROUND_SHARE: usize = 16;
const LEAST_ROUND: usize = 32;

pub struct Frontier {
    game: GameKind,
    seed: u64,
    /// Of the rounds before the present one.
    tree: Tree,
    epoch: u64,
    round: Vec<Searched>,
    /// The present round's positions, each with its ply: those that were searched before, and then the rest.
    wanted: Option<Vec<(Position, u32)>>,
}

impl Frontier {
    pub fn open(store: &Store, snapshot: &Snapshot) -> Result<Frontier> {
        let settings = &snapshot.header.setup.settings;
        let tree = Tree::new(settings.game.parse_position(&settings.book.start).map_err(anyhow::Error::msg)?);
        let mut frontier =
            Frontier { game: settings.game, seed: settings.seed, tree, epoch: 0, round: Vec::new(), wanted: None };
        for batch in store.scored(snapshot.plan.batches)? {
            frontier.add(&batch).context("the run's store is damaged: it holds an illegal position or move")?;
        }
        Ok(frontier)
    }

    pub fn into_tree(mut self) -> Tree {
        self.begin_round(u64::MAX);
        self.tree
    }

    fn add(&mut self, batch: &ScoredBatch) -> Option<()> {
        let [(query, Analysis::Candidates(candidates))] = &batch.answers[..] else { return None };
        let position = self.game.parse_position(&batch.start).ok()?;
        if candidates.is_empty() || !candidates.iter().all(|candidate| candidate.is_sane(&position)) {
            return None;
        }
        self.begin_round(batch.epoch);
        self.round.push(Searched { position, ply: query.label, candidates: candidates.clone() });
        Some(())
    }

    /// The order in which the last one was searched leaves no trace.
    fn begin_round(&mut self, epoch: u64) {
        if epoch == self.epoch {
            return;
        }
        self.round.sort_by_cached_key(|searched| searched.position.text());
        for searched in self.round.drain(..) {
            self.tree.add(searched);
        }
        self.epoch = epoch;
        self.wanted = None;
    }

    fn choose(&self) -> Vec<(Position, u32)> {
        let room = (MOST_POSITIONS as usize).saturating_sub(self.tree.len());
        let done: HashSet<u64> = self.round.iter().map(|searched| searched.position.symmetric_key()).collect();
        let mut wanted: Vec<_> = self.round.iter().map(|searched| (searched.position.clone(), searched.ply)).collect();
        for (position, ply) in self.tree.frontier(LEAST_ROUND.max(self.tree.len() / ROUND_SHARE).min(room), self.seed) {
            if !done.contains(&position.symmetric_key()) {
                wanted.push((position, ply));
            }
        }
        wanted
    }
}

impl LocalWork for Frontier {
    fn take_scored(&mut self, batch: &ScoredBatch) {
        self.add(batch);
    }

    fn batch(&mut self, phase: &Phase, number: u64) -> Option<(Opening, Vec<Query>)> {
        self.begin_round(phase.epoch);
        if self.wanted.is_none() {
            self.wanted = Some(self.choose());
        }
        let (position, ply) = self.wanted.as_ref()?.get(number as usize)?;
        let query = Query { ply: 0, then: None, ask: Ask::Candidates { wants_all: *ply == 0 }, label: *ply };
        Some((Opening { start: position.text().into(), moves: Vec::new() }, vec![query]))
    }

    fn status(&self) -> Option<String> {
        Some(count_of((self.tree.len() + self.round.len()) as u64, "position"))
    }
}
