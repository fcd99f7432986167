//! A run's phases. A ladder has tens of thousands, so the older ones that adopted nothing are *folded*:
//! they stay in the store, and a snapshot holds only their sum.

use super::format::Document;
use super::read::{json, optional_meta, restored};
use super::write::put_record;
use super::{Snapshot, Store};
use crate::plan::{Phase, Plan, Role, Tally};
use crate::stats::Verdict;
use anyhow::Result;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

/// At least so many of the latest phases are never folded, and at most twice as many.
const RECENT: u64 = 256;
const KEY: &str = "folded";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Folded {
    /// The phases below this epoch are folded, but for those `kept`.
    pub below: u64,
    pub kept: Vec<u64>,
    /// How many of them were matches or tests.
    pub contests: u64,
    pub tally: Tally,
}

fn is_minor(phase: &Phase) -> bool {
    let is_of_use = matches!(phase.role, Role::Measure | Role::Transfer) || phase.verdict() == Some(Verdict::Accepted);
    phase.counts() && phase.stop.is_some() && !is_of_use && !phase.is_for_outlook()
}

fn fold_below(plan: &Plan) -> u64 {
    if plan.campaign().is_some_and(|campaign| campaign.proposer.get().is_endless()) {
        (plan.epochs / RECENT).saturating_sub(1) * RECENT
    } else {
        0
    }
}

fn stored_fold(connection: &Connection) -> rusqlite::Result<Folded> {
    Ok(optional_meta(connection, KEY, |row| restored(&json(row, 0)?))?.unwrap_or_default())
}

impl Store {
    /// Visits the phases that the SQL `condition` selects, by epoch.
    pub(super) fn visit_phases(
        &self,
        connection: &Connection,
        condition: &str,
        mut visit: impl FnMut(Phase),
    ) -> rusqlite::Result<()> {
        let mut statement = connection.prepare(&format!("SELECT json FROM phases WHERE {condition} ORDER BY epoch"))?;
        statement.query_map([], |row| self.document(Document::Phase, row))?.try_for_each(|phase| phase.map(&mut visit))
    }

    /// The stored sum, brought up to date.
    fn fold(&self, connection: &Connection, mut folded: Folded, plan: &Plan) -> rusqlite::Result<Folded> {
        let below = fold_below(plan).max(folded.below);
        self.visit_phases(connection, &format!("epoch >= {} AND epoch < {below}", folded.below), |phase| {
            if is_minor(&phase) {
                folded.contests += u64::from(phase.role.is_contest());
                folded.tally.add(&phase.tally);
            } else {
                folded.kept.push(phase.epoch);
            }
        })?;
        Ok(Folded { below, ..folded })
    }

    /// Spares readers the work. The plan's phases have been written.
    pub(super) fn store_fold(&self, connection: &Connection, plan: &Plan) -> rusqlite::Result<()> {
        let stored = stored_fold(connection)?;
        if fold_below(plan) > stored.below {
            put_record(connection, KEY, &self.fold(connection, stored, plan)?)
        } else {
            Ok(())
        }
    }

    /// The sum of the folded phases, and the others in the order in which they began.
    pub(super) fn phases(&self, plan: &Plan) -> Result<(Folded, Vec<Phase>)> {
        self.attempt(|connection| {
            let folded = self.fold(connection, stored_fold(connection)?, plan)?;
            let kept: Vec<String> = folded.kept.iter().map(u64::to_string).collect();
            let mut phases = Vec::new();
            for condition in [format!("epoch IN ({})", kept.join(",")), format!("epoch >= {}", folded.below)] {
                self.visit_phases(connection, &condition, |phase| phases.push(phase))?;
            }
            phases.sort_by_key(|phase| phase.began_at);
            Ok((folded, phases))
        })
    }

    /// Visits every phase, folded or not, in the order in which they began.
    pub fn each_phase(&self, snapshot: &Snapshot, mut visit: impl FnMut(&Phase) -> Result<()>) -> Result<()> {
        let mut unfolded = snapshot.phases.iter().peekable();
        for first in (0..snapshot.folded.below).step_by(RECENT as usize) {
            let mut chunk = Vec::new();
            let condition = format!("epoch >= {first} AND epoch < {}", first + RECENT);
            self.attempt(|connection| self.visit_phases(connection, &condition, |phase| chunk.push(phase)))?;
            for phase in chunk.iter().filter(|phase| snapshot.folded.kept.binary_search(&phase.epoch).is_err()) {
                while let Some(earlier) =
                    unfolded.next_if(|other| (other.began_at, other.epoch) < (phase.began_at, phase.epoch))
                {
                    visit(earlier)?;
                }
                visit(phase)?;
            }
        }
        unfolded.try_for_each(visit)
    }
}
