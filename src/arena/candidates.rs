//! Searching one position for the moves that either side might choose there.

use crate::book::twins;
use crate::eval::{POINT, Score};
use crate::games::{AnySearcher, History, Move, Position};
use crate::search::{Bounds, Choice, MAX_DEPTH, Stop, plies_to_end};
use serde::{Deserialize, Serialize};

/// The last so many depths stand for opponents who think for less long.
const VOTING_DEPTHS: usize = 10;
/// Moves that are sought beside those that some depth chose.
const RUNNERS_UP: usize = 2;
/// Moves other than the best are searched so many plies less deep. It is even, as scores swing with who moves last.
const SHALLOWER: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    #[serde(rename = "move")]
    pub played: Move,
    /// In points, for the mover.
    pub score: f64,
    pub depth: u32,
    /// The share of the depths that chose it.
    pub votes: f64,
}

impl Candidate {
    pub fn is_sane(&self, position: &Position) -> bool {
        position.is_legal(self.played) && self.depth <= MAX_DEPTH && (0.0..=1.0).contains(&self.votes)
    }
}

pub struct Scout<'a> {
    pub searcher: &'a mut dyn AnySearcher,
    /// About how many to spend on the best move.
    pub nodes: u64,
    pub stop: Stop,
}

/// The mean of the last two depths, which lean opposite ways.
fn steady_score(by_depth: &[Choice]) -> f64 {
    let last = &by_depth[by_depth.len().saturating_sub(2)..];
    let forced = last.iter().rfind(|choice| plies_to_end(choice.value).is_some());
    let mean = || last.iter().map(|choice| choice.value).sum::<Score>() / last.len() as Score;
    forced.map_or_else(mean, |choice| choice.value) as f64 / POINT as f64
}

impl Scout<'_> {
    fn choose(&mut self, game: &History, allowed: &[Move], depth: u32) -> Option<Choice> {
        // The nodes only end a search that has exploded.
        let nodes = Some(self.nodes.saturating_mul(8));
        let bounds = Bounds { depth: Some(depth), nodes, stop: Some(self.stop.clone()), is_timed: false };
        let choice = self.searcher.choose_among(allowed, &game.position, game.past(), &bounds);
        if (self.stop)() { None } else { choice }
    }

    /// The choice of each depth, for as long as the nodes last.
    fn deepen(&mut self, game: &History, moves: &[Move]) -> Option<Vec<Choice>> {
        let mut by_depth: Vec<Choice> = Vec::new();
        for depth in 1..=MAX_DEPTH {
            let choice = self.choose(game, moves, depth)?;
            by_depth.push(choice);
            let spent: u64 = by_depth.iter().map(|choice| choice.nodes).sum();
            // The next depth would cost about as much as all before it.
            if 3 * spent > 2 * self.nodes || plies_to_end(choice.value).is_some() {
                break;
            }
        }
        Some(by_depth)
    }

    /// The best move first, and of twins only one. None if it was stopped. The game must not be over.
    pub fn candidates(&mut self, position: &Position, wants_all: bool) -> Option<Vec<Candidate>> {
        self.searcher.new_game();
        let game = History::new(position.clone());
        let mut others = position.legal_moves();
        others.retain(|&legal| twins(position, legal)[0] == legal);
        let by_depth = self.deepen(&game, &others)?;
        let voters = &by_depth[by_depth.len().saturating_sub(VOTING_DEPTHS)..];
        let votes =
            |played: Move| voters.iter().filter(|choice| choice.best == played).count() as f64 / voters.len() as f64;
        let last = by_depth.last()?;
        let score = steady_score(&by_depth);
        let mut found = vec![Candidate { played: last.best, score, depth: last.depth, votes: votes(last.best) }];
        others.retain(|&other| other != last.best);

        let depth = last.depth.saturating_sub(SHALLOWER).max(1);
        let mut sought = if wants_all { others.len() } else { RUNNERS_UP };
        while !others.is_empty() {
            let played = match others.iter().find(|&&other| votes(other) > 0.0) {
                Some(&chosen) => chosen,
                None if sought == 0 => break,
                None => {
                    sought -= 1;
                    self.choose(&game, &others, depth)?.best
                }
            };
            let by_depth = [self.choose(&game, &[played], (depth - 1).max(1))?, self.choose(&game, &[played], depth)?];
            found.push(Candidate { played, score: steady_score(&by_depth), depth, votes: votes(played) });
            others.retain(|&other| other != played);
        }
        Some(found)
    }
}
