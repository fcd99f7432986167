//! A job, and what came of it: plain data that can be worked on or checked anywhere.

use super::forecast::Forecasts;
use super::{Analysis, Effort, EndingRules, MoveNote, Opening, Oversight, Query, Ruling};
use crate::eval::{POINT, Score};
use crate::games::{Ending, GameKind, Move, Outcome, Side};
use crate::player::{Limit, Player};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What becomes of a game in which an external engine fails.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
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
    /// The options that an external engine takes without a new process.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub live_options: Vec<String>,
    pub fault_policy: FaultPolicy,
    pub engine_timeout_ms: u64,
    /// By how much a move may overstep its clock.
    #[serde(default)]
    pub time_margin_ms: u64,
    /// Present in games for training.
    pub exploration: Option<Exploration>,
}

/// What shows a network the positions that it would avoid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exploration {
    pub seed: u64,
    /// Of the moves, those that are random.
    pub share: f64,
    /// Of the pairs, those in which the second player is a *sparring partner*, who looks only one ply ahead.
    /// Equals draw from a quiet start, and so never learn which quiet positions can be won.
    #[serde(default)]
    pub sparring: f64,
}

/// Two players' limits, the first one's first.
pub fn limits_text([first, second]: [Limit; 2]) -> String {
    if first == second { first.to_string() } else { format!("{first} against {second}") }
}

impl Matchup {
    pub fn limit_of(&self, player: usize) -> Limit {
        self.players[player].limit.unwrap_or(self.limit)
    }

    /// Both players get so many milliseconds a move, whatever limits they had.
    pub fn at_movetime(self, movetime: u32) -> Matchup {
        self.at(Limit { movetime, ..Limit::default() })
    }

    /// The same for any limit.
    pub fn at(mut self, limit: Limit) -> Matchup {
        self.limit = limit;
        for player in &mut self.players {
            player.limit = None;
        }
        self
    }

    /// The same job may then give other games.
    pub fn is_timed(&self) -> bool {
        self.limit_of(0).is_timed() || self.limit_of(1).is_timed()
    }

    pub fn has_external(&self) -> bool {
        self.players.iter().any(|player| player.as_external().is_some())
    }

    /// Scores take room, so they are kept only where they cannot be worked out again, decide games or are learnt from.
    pub fn keeps_scores(&self) -> bool {
        self.ending.has_thresholds() || self.has_external() || self.exploration.is_some()
    }
}

/// A pair of games from the opening or, if it has queries, a batch of positions to score along that line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub epoch: u64,
    pub number: u64,
    pub matchup: Arc<Matchup>,
    pub opening: Opening,
    /// The first player's values for the tuned names, then the second's. Empty outside SPSA.
    pub probe: Vec<f32>,
    #[serde(default)]
    pub oversight: Oversight,
    #[serde(default)]
    pub queries: Vec<Query>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobResult {
    Pair(Box<PairResult>),
    /// One for each query.
    Scores(Vec<Analysis>),
}

impl JobResult {
    /// Equal but for the time that they took.
    pub fn is_like(&self, other: &JobResult) -> bool {
        match (self, other) {
            (JobResult::Pair(own), JobResult::Pair(other)) => own.has_games_of(other),
            _ => self == other,
        }
    }
}

impl Job {
    /// A pair between the matchup's own players, which only its ending rules can end.
    pub fn new(epoch: u64, number: u64, matchup: Arc<Matchup>, opening: Opening) -> Job {
        Job { epoch, number, matchup, opening, probe: Vec::new(), oversight: Oversight::default(), queries: Vec::new() }
    }

    pub fn players(&self) -> [Player; 2] {
        let mut players = self.matchup.players.clone();
        for (player, values) in players.iter_mut().zip(self.probe.chunks(self.matchup.tuned.len().max(1))) {
            for (name, &value) in self.matchup.tuned.iter().zip(values) {
                player.set_value(name, value.into());
            }
        }
        players
    }

    pub fn is_sparring_partner(&self, seat: usize) -> bool {
        let is_drawn = |exploration: Exploration| {
            stream(exploration.seed, self.epoch, self.number, Stream::Sparring).random::<f64>() < exploration.sparring
        };
        seat == 1 && self.matchup.exploration.is_some_and(is_drawn)
    }

    pub fn limit_of(&self, seat: usize) -> Limit {
        if self.is_sparring_partner(seat) {
            Limit { depth: 1, ..Limit::default() }
        } else {
            self.matchup.limit_of(seat)
        }
    }

    /// Which of the two players has `side` in game 0 or 1 of the pair.
    pub fn seat(game: usize, side: Side) -> usize {
        game ^ side as usize
    }

    /// A score for the first side of game 0 or 1, as points for player A.
    pub fn score_for_a(game: usize, score: Option<Score>) -> Option<f32> {
        score.map(|score| (score * Side::BOTH[game].sign()) as f32 / POINT as f32)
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
    /// For each move, if an external engine plays.
    #[serde(default)]
    pub move_notes: Vec<MoveNote>,
    /// What a forfeiting engine did.
    pub note: String,
    /// In an audited game, the verdict that would have ended it.
    #[serde(default)]
    pub ruling: Option<Ruling>,
    /// Where a learned consensus ruled: the score for the first side, in points, that the first and
    /// the second side's player had to pass for that verdict.
    #[serde(default)]
    pub thresholds: Option<[i32; 2]>,
    /// The chances that those scores stood for. Runs before format 5 have none.
    #[serde(default)]
    pub forecasts: Option<Forecasts>,
    /// In an audited game, what the audit learns from. It is not stored.
    #[serde(default)]
    pub trace: Option<Trace>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// Who moved first after the opening.
    pub first_seat: usize,
    /// For each move, its player's score in points for player A.
    pub scores: Vec<Option<f32>>,
}

impl Trace {
    /// Each move's seat and score.
    pub fn moves(&self) -> impl Iterator<Item = (usize, Option<f32>)> {
        self.scores.iter().enumerate().map(|(ply, &score)| ((self.first_seat + ply) % 2, score))
    }
}

impl GameRecord {
    /// A game with nothing noted beside its result.
    pub fn new(moves: Vec<Move>, outcome: Outcome, ending: Ending) -> GameRecord {
        let (scores, note) = Default::default();
        GameRecord {
            moves,
            outcome,
            ending,
            opinions: [None; 2],
            scores,
            move_notes: Vec::new(),
            note,
            ruling: None,
            thresholds: None,
            forecasts: None,
            trace: None,
        }
    }

    /// It was audited, and ended otherwise than its verdict said.
    pub fn is_overturned(&self) -> bool {
        self.ruling.is_some_and(|ruling| ruling.outcome != self.outcome)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairResult {
    pub games: [GameRecord; 2],
    pub effort: [Effort; 2],
}

impl PairResult {
    /// Equal but for the time that they took.
    pub fn has_games_of(&self, other: &PairResult) -> bool {
        let untimed = |game: &GameRecord| GameRecord { move_notes: Vec::new(), ..game.clone() };
        self.games.iter().map(untimed).eq(other.games.iter().map(untimed))
    }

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
    Audit,
    Exploration,
    Training,
    Discovery,
    Sparring,
}

pub fn stream(seed: u64, epoch: u64, number: u64, purpose: Stream) -> ChaCha8Rng {
    let words = [seed, epoch, number, purpose as u64].map(u64::to_le_bytes);
    ChaCha8Rng::from_seed(std::array::from_fn(|byte| words[byte / 8][byte % 8]))
}
