//! The other kind of job: a batch of positions to search. Each search starts afresh, so it gives the same anywhere.

use super::candidates::{Candidate, Scout};
use super::{Family, Job, Seat, families, mover};
use crate::eval::POINT;
use crate::games::{History, Move};
use crate::player::{Fault, Heartbeat, Mover};
use serde::{Deserialize, Serialize};

/// A forced end is shown as this many points.
pub const DECIDED: f64 = 1e6;

/// A position on the job's line, and what its first player is asked about it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// The position is that after so many of the line's moves, and `then` one more.
    pub ply: usize,
    pub then: Option<Move>,
    pub ask: Ask,
    /// It means something only to the run that asks.
    pub label: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ask {
    /// So many searches, each after the best move of the last. It ends early at the move `unless`.
    Line { searches: usize, unless: Option<Move> },
    /// The moves that either side might choose.
    Candidates { wants_all: bool },
    /// Up to so many families, from games that go on from the line's end.
    Families { seed: u64, most: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Analysis {
    Line(Vec<Appraisal>),
    Candidates(Vec<Candidate>),
    Families(Vec<Family>),
}

/// A position's score for its mover, and the move that a search chooses unless the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Appraisal {
    pub points: f64,
    pub best: Option<Move>,
}

fn is_repeated(game: &History) -> bool {
    game.drawn_at.is_some_and(|limit| game.occurrences() >= limit)
}

/// Whether the moves go on after a repetition that would end a full game.
fn plays_past_repetition(mut game: History, moves: &[Move]) -> bool {
    moves.iter().any(|&next| is_repeated(&game) || game.try_play(&[next]).is_err())
}

impl Query {
    fn game(&self, job: &Job) -> Result<History, String> {
        let line = &job.opening.moves;
        let mut game = History::new(job.matchup.game.parse_position(&job.opening.start)?);
        if plays_past_repetition(game.clone(), line) {
            game.drawn_at = job.matchup.game.info().drawing_repetition;
        }
        game.try_play(line.get(..self.ply).ok_or("the line is too short")?)?;
        game.try_play(self.then.as_slice())?;
        Ok(game)
    }
}

pub fn score(seats: &mut [Seat; 2], job: &Job, heartbeat: &Heartbeat) -> Result<Vec<Analysis>, Fault> {
    let matchup = &job.matchup;
    let player = &matchup.players[0];
    let limit = matchup.limit_of(0);
    let mut analyses = Vec::new();
    for query in &job.queries {
        let game = query.game(job).map_err(Fault::Broken)?;
        let seat = &mut seats[0];
        analyses.push(match query.ask {
            Ask::Families { seed, most } => Analysis::Families(families::score(seats, job, seed, most, heartbeat)?),
            Ask::Line { searches, unless } => {
                let mut mover = mover(matchup, seat, player, limit)?;
                Analysis::Line(best_line(&mut *mover, game, searches, unless, heartbeat)?)
            }
            Ask::Candidates { wants_all } => {
                let searcher = player.as_built_in().and_then(|own| seat.search.searcher(matchup.game, own, limit));
                let searcher =
                    searcher.ok_or_else(|| Fault::Broken("only a built-in player can grow a book".into()))?;
                let mut scout = Scout { searcher, nodes: limit.nodes, stop: heartbeat.stop_after(None) };
                Analysis::Candidates(scout.candidates(&game.position, wants_all).ok_or(Fault::Cancelled)?)
            }
        });
    }
    Ok(analyses)
}

fn best_line(
    mover: &mut dyn Mover,
    mut game: History,
    searches: usize,
    unless: Option<Move>,
    heartbeat: &Heartbeat,
) -> Result<Vec<Appraisal>, Fault> {
    let mut line = Vec::new();
    while line.len() < searches {
        let found = appraise(mover, &game, heartbeat)?;
        line.push(found);
        match found.best {
            Some(best) if Some(best) != unless => game.play(best),
            _ => break,
        }
    }
    Ok(line)
}

fn appraise(mover: &mut dyn Mover, game: &History, heartbeat: &Heartbeat) -> Result<Appraisal, Fault> {
    if let Some((outcome, _)) = game.position.result() {
        let points = DECIDED * (outcome.half_points(game.turn()) as f64 - 1.0);
        return Ok(Appraisal { points, best: None });
    }
    if is_repeated(game) {
        return Ok(Appraisal { points: 0.0, best: None });
    }
    mover.new_game(heartbeat)?;
    let reply = mover.search(game, heartbeat)?;
    let score =
        reply.score.ok_or_else(|| Fault::Broken(format!("the engine gave no score after ply {}", game.moves.len())))?;
    Ok(Appraisal { points: (score as f64 / POINT as f64).clamp(-DECIDED, DECIDED), best: Some(reply.best) })
}

/// Confirms that each answer has the form that was asked for, with legal moves and sane scores.
pub fn check_analyses(job: &Job, analyses: &[Analysis]) -> Result<(), String> {
    if analyses.len() != job.queries.len() {
        return Err("it does not answer what was asked".into());
    }
    for (query, analysis) in job.queries.iter().zip(analyses) {
        let mut game = query.game(job)?;
        let fits = match (query.ask, analysis) {
            (Ask::Line { searches, unless }, Analysis::Line(line)) => {
                let moves: Vec<Move> = line.iter().map_while(|found| found.best).collect();
                let has_ended = line.last().is_some_and(|last| last.best.is_none() || last.best == unless);
                let has_length = line.len() == searches || (line.len() < searches && has_ended);
                has_length && line.iter().all(|found| found.points.abs() <= DECIDED) && game.try_play(&moves).is_ok()
            }
            (Ask::Candidates { .. }, Analysis::Candidates(found)) => {
                !found.is_empty() && found.iter().all(|candidate| candidate.is_sane(&game.position))
            }
            (Ask::Families { most, .. }, Analysis::Families(found)) => families::are_sane(job, found, most),
            _ => false,
        };
        if !fits {
            return Err(format!("the search after ply {} is not what was asked for", query.ply));
        }
    }
    Ok(())
}
