//! Searching every position of a game, to find where it was lost.
//!
//! A move's score is that of the position after it. The reviewer's own choice is scored by the same
//! search one ply on, so neither gains from whose turn the search ends on.

mod cause;
mod habits;

pub use habits::{Habit, habits};

use crate::arena::{Seat, mover};
use crate::eval::{POINT, Score};
use crate::games::{History, Move, Notation, Outcome, Side};
use crate::player::Heartbeat;
use crate::player::{Clocks, Limit, Mover, Player};
use crate::records::{Describer, Transcript};
use anyhow::{Result, anyhow};
use cause::Cause;
use serde::Serialize;
use std::time::Duration;

/// What a move must take off its side's expected score to get each mark.
const MARKS: [(f64, Mark); 2] = [(0.1, Mark::Mistake), (0.2, Mark::Blunder)];
/// A forced end is shown as this many points.
const DECIDED: f64 = 1e6;
/// How far a mistake and its better move are played on: four turns of each side.
const LINE_PLIES: usize = 8;
const ENGINE_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Mistake,
    Blunder,
}

/// Scores are in points, for the side that moved.
#[derive(Serialize)]
pub struct ReviewedMove {
    pub ply: usize,
    pub side: &'static str,
    #[serde(rename = "move")]
    pub played: String,
    pub score: f64,
    pub best: String,
    pub best_score: f64,
    /// In the expected score, from 0 to 1.
    pub loss: f64,
    pub mark: Option<Mark>,
    #[serde(flatten)]
    pub cause: Cause,
    #[serde(skip)]
    pub mover: Side,
}

#[derive(Serialize)]
pub struct Review {
    pub moves: Vec<ReviewedMove>,
    /// The ply of the loser's costliest mistake, or anyone's if nobody lost.
    pub turning_point: Option<usize>,
    /// The preset whose terms explain the mistakes, if the reviewer's own cannot be read.
    pub explained_by: Option<&'static str>,
}

/// A position's score for its mover, and the move that a search chooses unless the game is over.
#[derive(Clone, Copy)]
struct Searched {
    points: f64,
    best: Option<Move>,
}

struct Reviewer<'a> {
    mover: Box<dyn Mover + 'a>,
    clocks: Clocks,
    describer: Option<Describer>,
}

fn is_repeated(game: &History) -> bool {
    game.drawn_at.is_some_and(|limit| game.occurrences() >= limit)
}

/// Whether the moves go on after a repetition that would end a full game. An illegal one is reported later.
fn plays_past_repetition(mut game: History, moves: &[Move]) -> bool {
    moves.iter().any(|&next| is_repeated(&game) || game.try_play(&[next]).is_err())
}

impl Reviewer<'_> {
    fn search(&mut self, game: &History) -> Result<Searched> {
        if let Some((outcome, _)) = game.position.result() {
            let points = DECIDED * (outcome.half_points(game.turn()) as f64 - 1.0);
            return Ok(Searched { points, best: None });
        }
        if is_repeated(game) {
            return Ok(Searched { points: 0.0, best: None });
        }
        let heartbeat = Heartbeat::default();
        let reply = self.mover.new_game(&heartbeat).and_then(|()| self.mover.think(game, &self.clocks, &heartbeat));
        let reply = reply.map_err(|fault| anyhow!("the reviewer failed after ply {}: {fault}", game.moves.len()))?;
        let score: Score =
            reply.score.ok_or_else(|| anyhow!("the reviewer gave no score after ply {}", game.moves.len()))?;
        Ok(Searched { points: (score as f64 / POINT as f64).clamp(-DECIDED, DECIDED), best: Some(reply.best) })
    }

    /// The game as the reviewer would go on with it after a move, whose search is `after`.
    fn played_on(&mut self, mut game: History, mut after: Searched) -> Result<History> {
        for _ in 1..LINE_PLIES {
            let Some(next) = after.best else { break };
            game.play(next);
            after = self.search(&game)?;
        }
        Ok(game)
    }

    fn moves(&mut self, transcript: &Transcript, notation: Notation) -> Result<Vec<ReviewedMove>> {
        let mut game = History::new(transcript.game.parse_position(&transcript.start).map_err(|cause| anyhow!(cause))?);
        if plays_past_repetition(game.clone(), &transcript.moves) {
            game.drawn_at = transcript.game.info().drawing_repetition;
        }
        let mut before = self.search(&game)?;
        let mut moves = Vec::new();
        for &played in &transcript.moves {
            let earlier = game.clone();
            let position = &earlier.position;
            let mover = game.turn();
            let best = before.best.unwrap_or(played);
            let mut other = game.clone();
            game.try_play(&[played]).map_err(|fault| anyhow!("the game is damaged: {fault}"))?;
            other.play(best);
            let after = self.search(&game)?;
            let after_best = if best == played { after } else { self.search(&other)? };
            let expected = |points: f64| 1.0 / (1.0 + libm::exp(points / transcript.game.info().points_per_logit));
            let loss = (expected(after_best.points) - expected(after.points)).max(0.0);
            let mark = MARKS.iter().rfind(|(least, _)| loss >= *least && game.moves.len() > transcript.opening_plies);
            let mut cause = Cause::default();
            if mark.is_some() {
                let lines = [self.played_on(game.clone(), after)?, self.played_on(other, after_best)?];
                cause = Cause::of(transcript.game, &earlier, lines, self.describer.as_ref(), notation);
            }
            moves.push(ReviewedMove {
                ply: game.moves.len(),
                side: transcript.game.info().sides[mover as usize],
                played: position.format_move(played, notation),
                score: 0.0 - after.points,
                best: position.format_move(best, notation),
                best_score: 0.0 - after_best.points,
                loss,
                mark: mark.map(|&(_, mark)| mark),
                cause,
                mover,
            });
            before = after;
        }
        Ok(moves)
    }
}

/// A run's opening plies were not chosen by its players, and get no marks.
pub fn review(transcript: &Transcript, player: &Player, limit: Limit, notation: Notation) -> Result<Review> {
    let mut seat = Seat::default();
    let mover = mover(transcript.game, &mut seat, player, limit, ENGINE_TIMEOUT).map_err(|fault| anyhow!("{fault}"))?;
    let describer = Describer::of(transcript.game, player.evaluation().ok());
    let explained_by = describer.as_ref().and_then(|describer| describer.lender);
    let moves = Reviewer { mover, clocks: Clocks::new([limit.tc; 2], Default::default()), describer }
        .moves(transcript, notation)?;
    let winner = transcript.outcome.and_then(Outcome::winner);
    let mistakes = moves.iter().filter(|reviewed| reviewed.mark.is_some() && Some(reviewed.mover) != winner);
    let turning_point = mistakes.rev().max_by(|one, other| one.loss.total_cmp(&other.loss)).map(|worst| worst.ply);
    Ok(Review { moves, turning_point, explained_by })
}

fn score_text(points: f64) -> String {
    match points {
        _ if points >= DECIDED / 2.0 => "a win".into(),
        _ if points <= -DECIDED / 2.0 => "a loss".into(),
        _ => format!("{points:+.0}"),
    }
}

impl ReviewedMove {
    /// What was wrong with a marked move: a sentence on its cost, and then why, one to a line.
    pub fn remark(&self, sides: [&str; 2]) -> Option<Vec<String>> {
        let ReviewedMove { played, best, mover, .. } = self;
        let cost = format!(
            "{played} is a {}: it scores {}, and {best} {}, which costs {:.0}% of the expected score.",
            crate::text::variant_name(&self.mark?),
            score_text(self.score),
            score_text(self.best_score),
            100.0 * self.loss
        );
        Some([vec![cost], self.cause.sentences([*mover, mover.other()].map(|side| sides[side as usize]))].concat())
    }
}
