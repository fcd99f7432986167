//! Playing a match's openings again, once they have run out.
//!
//! Whether that gives new games cannot be told from the settings: a move time may never be reached, and an
//! engine may vary at a fixed depth. So each pair is compared with the earlier ones, and a repeat is not counted.

use crate::arena::{GameRecord, Opening, PairResult};
use crate::games::Move;
use indexmap::IndexSet;
use std::collections::BTreeSet;

/// Games that begin alike for so long are much the same evidence, even if a clock parts them later.
const COMPARED_PLIES: usize = 40;
/// The match ends at so many repeats in a row, and one more for each new pair that the openings have given again.
const LEAST_PATIENCE: u64 = 8;
const MOST_PATIENCE: u64 = 100;
/// Follows the moves of a game that was not adjudicated, so that it is the beginning of no other.
const END: Move = Move(u16::MAX);

/// The index of its opening, which of its pair's two games it is, and its first moves.
type Beginning = (usize, usize, Vec<Move>);

#[derive(Default)]
pub struct Repeats {
    openings: IndexSet<Opening>,
    /// None is the start of another.
    beginnings: BTreeSet<Beginning>,
    dealt: usize,
    new_pairs: u64,
    repeats_in_a_row: u64,
}

fn beginning(opening: usize, game: usize, record: &GameRecord) -> Beginning {
    let mut moves = record.moves.clone();
    if !record.ending.is_adjudication() {
        moves.push(END);
    }
    moves.truncate(COMPARED_PLIES);
    (opening, game, moves)
}

impl Repeats {
    /// Takes a pair that counts already.
    pub fn remember(&mut self, opening: &Opening, result: &PairResult) {
        let (index, _) = self.openings.insert_full(opening.clone());
        for (game, record) in result.games.iter().enumerate() {
            let beginning = beginning(index, game, record);
            if !self.has_seen(&beginning) {
                self.beginnings.insert(beginning);
            }
        }
    }

    /// One game may have been adjudicated and the other played on, so either may be the start of the other.
    fn has_seen(&self, new: &Beginning) -> bool {
        let before = self.beginnings.range::<Beginning, _>(..new).next_back();
        let after = self.beginnings.range::<Beginning, _>(new..).next();
        before
            .into_iter()
            .chain(after)
            .any(|old| (old.0, old.1) == (new.0, new.1) && (old.2.starts_with(&new.2) || new.2.starts_with(&old.2)))
    }

    /// The openings come round in turn. None once they give nothing new.
    pub fn deal(&mut self) -> Option<Opening> {
        if self.is_spent() {
            return None;
        }
        self.dealt += 1;
        self.openings.get_index((self.dealt - 1) % self.openings.len()).cloned()
    }

    /// Whether both games of a pair are new. If so, it is remembered.
    pub fn admit(&mut self, opening: &Opening, result: &PairResult) -> bool {
        let (index, _) = self.openings.insert_full(opening.clone());
        let mut games = result.games.iter().enumerate();
        if games.any(|(game, record)| self.has_seen(&beginning(index, game, record))) {
            self.repeats_in_a_row += 1;
            return false;
        }
        self.remember(opening, result);
        self.new_pairs += 1;
        self.repeats_in_a_row = 0;
        true
    }

    pub fn new_pairs(&self) -> u64 {
        self.new_pairs
    }

    pub fn is_spent(&self) -> bool {
        self.openings.is_empty() || self.repeats_in_a_row >= (LEAST_PATIENCE + self.new_pairs).min(MOST_PATIENCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Ending, Outcome};

    fn pair(first: &[u16], second: &[u16], ending: Ending) -> PairResult {
        let game =
            |codes: &[u16]| GameRecord::new(codes.iter().map(|&code| Move(code)).collect(), Outcome::Draw, ending);
        PairResult { games: [game(first), game(second)], effort: Default::default() }
    }

    #[test]
    fn a_pair_is_new_only_if_both_of_its_games_begin_in_a_new_way() {
        let opening = Opening { start: "start".into(), moves: Vec::new() };
        let long: Vec<u16> = (0..100).collect();
        let late_change = [&long[..60], &[7]].concat();
        let early_change = [&long[..30], &[7]].concat();
        for (first, second, ending, is_new) in [
            (&long[..], &long[..], Ending::Ejections, false),
            (&long[..20], &long[..20], Ending::Consensus, false),
            (&late_change, &late_change, Ending::Ejections, false),
            (&early_change, &long, Ending::Ejections, false),
            (&early_change, &early_change, Ending::Ejections, true),
            (&long[..20], &long[..20], Ending::Crash, true),
        ] {
            let mut repeats = Repeats::default();
            repeats.remember(&opening, &pair(&long, &long, Ending::Ejections));
            assert_eq!(repeats.admit(&opening, &pair(first, second, ending)), is_new, "{first:?} {second:?}");
            assert!(!repeats.admit(&opening, &pair(first, second, ending)));
        }
    }
}
