//! The transposition table. Threads share it without locks: an entry's key is stored XORed with
//! its data, so a torn entry matches no position.

use super::{Bounds, is_decisive};
use crate::eval::Score;
use crate::moves::Move;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TableEntry {
    pub value: Score,
    pub best: Move,
    pub depth: i32,
    pub is_lower_bound: bool,
    pub is_upper_bound: bool,
}

pub(super) struct TranspositionTable(Box<[[AtomicU64; 2]]>);

/// Evaluations differ by which player moves, so the key tells even plies from odd ones.
fn key(hash: u64, ply: usize) -> u64 {
    if ply.is_multiple_of(2) { hash } else { !hash }
}

/// Forced results are stored as distances from their own node.
fn moved_by(value: Score, plies: Score) -> Score {
    if is_decisive(value) { value + value.signum() * plies } else { value }
}

impl TranspositionTable {
    /// 64 MB.
    pub const ANALYSIS_ENTRIES: usize = 1 << 22;

    /// Small enough to be cleared for each game: at most 4 MB. A node limit alone sets the size,
    /// so that a player is the same whatever else its host tells it.
    pub fn entries_for_games(bounds: &Bounds) -> usize {
        bounds.nodes.map_or(1 << 18, |nodes| (nodes / 8).clamp(1 << 8, 1 << 18).next_power_of_two() as usize)
    }

    /// `entries` is a power of two.
    pub fn new(entries: usize) -> TranspositionTable {
        TranspositionTable((0..entries).map(|_| Default::default()).collect())
    }

    pub fn clear(&self) {
        self.0.iter().flatten().for_each(|word| word.store(0, Relaxed));
    }

    fn slot(&self, key: u64) -> &[AtomicU64; 2] {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    pub fn probe(&self, hash: u64, ply: usize) -> Option<TableEntry> {
        let key = key(hash, ply);
        let [check, data] = self.slot(key).each_ref().map(|word| word.load(Relaxed));
        (check ^ data == key).then(|| TableEntry {
            value: moved_by(data as Score >> 24, -(ply as Score)),
            best: Move((data >> 8) as u16),
            depth: (data >> 2) as i32 & 63,
            is_lower_bound: data & 2 != 0,
            is_upper_bound: data & 1 != 0,
        })
    }

    pub fn store(&self, hash: u64, ply: usize, entry: TableEntry) {
        if self.probe(hash, ply).is_some_and(|known| known.depth > entry.depth + 1) {
            return;
        }
        let data = (moved_by(entry.value, ply as Score) as u64) << 24
            | u64::from(entry.best.0) << 8
            | (entry.depth as u64) << 2
            | u64::from(entry.is_lower_bound) << 1
            | u64::from(entry.is_upper_bound);
        let key = key(hash, ply);
        self.slot(key)[0].store(key ^ data, Relaxed);
        self.slot(key)[1].store(data, Relaxed);
    }
}
