//! A pair to play, and what came of it: plain data that can be played or checked anywhere.

use super::{EndingRules, Opening};
use crate::games::{Ending, GameKind, Move, Outcome, Score, Side};
use crate::player::{Limit, Player};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What becomes of a game in which an external engine fails.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultPolicy {
    Forfeit,
    Replay,
}

/// What all the jobs of a phase share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matchup {
    pub game: GameKind,
    pub players: [Player; 2],
    pub limit: Limit,
    pub ending: EndingRules,
    /// The names that a job's probe gives values to.
    pub tuned: Vec<String>,
    pub fault_policy: FaultPolicy,
    pub engine_timeout_ms: u64,
}

impl Matchup {
    pub fn limit_of(&self, player: usize) -> Limit {
        self.players[player].limit.unwrap_or(self.limit)
    }

    /// The same job may then give other games.
    pub fn is_timed(&self) -> bool {
        self.limit_of(0).is_timed() || self.limit_of(1).is_timed()
    }

    /// Scores take room, so they are kept only where they cannot be worked out again or decide games.
    pub fn keeps_scores(&self) -> bool {
        self.ending.resign_moves > 0
            || self.ending.draw_moves > 0
            || self.players.iter().any(|player| player.as_external().is_some())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub epoch: u64,
    pub number: u64,
    pub matchup: Arc<Matchup>,
    pub opening: Opening,
    /// The first player's values for the tuned names, then the second's. Empty outside SPSA.
    pub probe: Vec<f32>,
}

impl Job {
    pub fn players(&self) -> [Player; 2] {
        let mut players = self.matchup.players.clone();
        for (player, values) in players.iter_mut().zip(self.probe.chunks(self.matchup.tuned.len().max(1))) {
            for (name, &value) in self.matchup.tuned.iter().zip(values) {
                player.set_value(self.matchup.game, name, value.into());
            }
        }
        players
    }

    /// Which of the two players has `side` in game 0 or 1 of the pair.
    pub fn seat(game: usize, side: Side) -> usize {
        game ^ side as usize
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// The moves after the opening.
    pub moves: Vec<Move>,
    pub outcome: Outcome,
    pub ending: Ending,
    /// In an adjudicated game, how far the first and the second side's player each put the first side ahead.
    pub opinions: [Option<Score>; 2],
    /// For each move, its player's score for the first side, in whole points. See `keeps_scores`.
    pub scores: Vec<Option<i32>>,
    /// What a forfeiting engine did.
    pub note: String,
}

/// One player's work, counted only in timed games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub nodes: u64,
    pub microseconds: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairResult {
    pub games: [GameRecord; 2],
    pub effort: [Effort; 2],
}

impl PairResult {
    /// The first player's half points, from 0 to 4.
    pub fn cell(&self) -> usize {
        self.games[0].outcome.half_points(Side::First) + self.games[1].outcome.half_points(Side::Second)
    }
}

/// What a job's randomness is used for.
#[derive(Clone, Copy)]
pub enum Stream {
    Opening,
    Probe,
    Shuffle,
}

pub fn stream(seed: u64, epoch: u64, number: u64, purpose: Stream) -> ChaCha8Rng {
    let words = [seed, epoch, number, purpose as u64].map(u64::to_le_bytes);
    ChaCha8Rng::from_seed(std::array::from_fn(|byte| words[byte / 8][byte % 8]))
}
