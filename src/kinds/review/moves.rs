//! From the searches of a game to where it was lost, and why.

use super::cause::Cause;
use super::searches::{Comparison, Mark, Searches};
use crate::arena::DECIDED;
use crate::config::Setup;
use crate::games::{GameKind, History, Move, Notation, Outcome, Side};
use crate::records::{Describer, Transcript};
use crate::text::one_line;
use anyhow::{Context, Result, anyhow};
use serde::Serialize;

const DAMAGED: &str = "the run's store is damaged: it lacks a search, or holds an illegal move";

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

pub struct Reviewer<'a> {
    pub setup: &'a Setup,
    pub searches: &'a Searches,
    pub notation: Notation,
    describer: Option<Describer>,
}

fn gone_on(game: &History, moves: &[Move]) -> Option<History> {
    let mut game = game.clone();
    game.try_play(moves).ok()?;
    Some(game)
}

impl<'a> Reviewer<'a> {
    pub fn new(setup: &'a Setup, searches: &'a Searches) -> Result<Reviewer<'a>> {
        let game = setup.settings.game;
        let describer = Describer::of(game, setup.players[0].evaluation().ok());
        Ok(Reviewer { setup, searches, notation: setup.settings.review.notation.for_game(game)?, describer })
    }

    pub fn transcript(&self, game: usize) -> &'a Transcript {
        &self.searches.subject.games[game].1
    }

    /// The preset whose terms explain the mistakes, if the reviewer's own cannot be read.
    pub fn explained_by(&self) -> Option<&'static str> {
        self.describer.as_ref()?.lender
    }

    /// Who it is, and how it searches.
    pub fn title(&self) -> String {
        format!("{} at {}", self.setup.players[0].name, self.setup.settings.limit)
    }

    pub fn heading(&self) -> String {
        let terms = self.explained_by().map(|lender| format!("; the terms are those of {lender}")).unwrap_or_default();
        format!("Reviewed by {}{terms}\n", one_line(&self.title()))
    }

    /// Of the game with this index.
    pub fn review(&self, game: usize) -> Result<Review> {
        let transcript = self.transcript(game);
        let mut history =
            History::new(transcript.game.parse_position(&transcript.start).map_err(|cause| anyhow!(cause))?);
        let mut moves = Vec::new();
        for &played in &transcript.moves {
            moves.push(self.reviewed_move(game, &history, played).context(DAMAGED)?);
            history.play(played);
        }
        let winner = transcript.outcome.and_then(Outcome::winner);
        let mistakes = moves.iter().filter(|reviewed| reviewed.mark.is_some() && Some(reviewed.mover) != winner);
        let turning_point = mistakes.rev().max_by(|one, other| one.loss.total_cmp(&other.loss)).map(|worst| worst.ply);
        Ok(Review { moves, turning_point, explained_by: self.explained_by() })
    }

    fn reviewed_move(&self, game: usize, before: &History, played: Move) -> Option<ReviewedMove> {
        let rules = self.setup.settings.game;
        let ply = before.moves.len();
        let Comparison { best, score, best_score, loss, mark } = self.searches.compare(game, ply)?;
        if !before.position.is_legal(played) || !before.position.is_legal(best) {
            return None;
        }
        let mut cause = Cause::default();
        if mark.is_some() {
            let line = gone_on(before, &self.searches.line(game, ply, played)?)?;
            let best_line = gone_on(before, &self.searches.line(game, ply, best)?)?;
            cause = Cause::of(rules, before, [line, best_line], self.describer.as_ref(), self.notation);
        }
        Some(ReviewedMove {
            ply: ply + 1,
            side: rules.info().sides[before.turn() as usize],
            played: before.position.format_move(played, self.notation),
            score,
            best: before.position.format_move(best, self.notation),
            best_score,
            loss,
            mark,
            cause,
            mover: before.turn(),
        })
    }
}

fn score_text(points: f64) -> String {
    match points {
        _ if points >= DECIDED / 2.0 => "a win".into(),
        _ if points <= -DECIDED / 2.0 => "a loss".into(),
        _ => format!("{points:+.0}"),
    }
}

impl ReviewedMove {
    /// Empty for a move without a mark.
    pub fn paragraph(&self, game: GameKind) -> String {
        let Some(remark) = self.remark(game.info().sides) else { return String::new() };
        let lines: Vec<String> = remark.iter().map(|line| one_line(line)).collect();
        format!("Ply {}, {}: {}\n\n", self.ply, self.side, lines.join("\n  "))
    }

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
