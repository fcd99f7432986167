//! Finding the mistakes of one game, or of all in a file.

use super::Printer;
use super::flags::{CriteriaFlag, LimitFlags};
use super::games::NotationFlag;
use super::habits::review_file;
use super::one_game::{GameChoice, write_page};
use crate::error::{bad, require};
use crate::games::{GameKind, Notation};
use crate::lab::{self, Review, ReviewedMove, roster};
use crate::player::{Limit, Player};
use crate::records::{FrameReview, GameFile, GameReview, Replay, Transcript};
use crate::text::{one_line, variant_name};
use anyhow::{Result, anyhow};
use clap::Args;
use serde::Serialize;
use std::path::PathBuf;

/// The built-in search stops at one depth, as its scores swing with the side that moves last. The nodes select the selective search.
const BUILT_IN_DEPTH: u32 = 10;
const BUILT_IN_NODES: u64 = 200_000;
const EXTERNAL_NODES: u64 = 20_000;

#[derive(Args)]
pub struct ReviewGame {
    /// A run folder, or an APGN or PGN file
    source: PathBuf,
    /// The game's number, from 1 [default: all of a file, ending with the mistakes that recur]
    #[arg(value_name = "GAME")]
    number: Option<u64>,
    /// Of all the games, take only this player's moves [default: the one player who is in every game, or else all]
    #[arg(long, conflicts_with = "number")]
    name: Option<String>,
    /// The player that searches, built in or uci:PATH [default: learned]
    #[arg(long, value_name = "PLAYER", alias = "player")]
    weights: Option<String>,
    /// Write a page with the review on a replay board
    #[arg(long, value_name = "FILE", requires = "number")]
    html: Option<PathBuf>,
    /// The game of a file [default: by its tags]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
    #[command(flatten)]
    criteria: CriteriaFlag,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    limit: LimitFlags,
}

#[derive(Serialize)]
struct Reviewed<'a> {
    #[serde(flatten)]
    review: &'a Review,
    reviewer: &'a str,
    limit: String,
    other_game: Option<u64>,
    page: Option<String>,
}

/// Who reviews, and how.
pub struct Coach {
    pub player: Player,
    pub limit: Limit,
    pub notation: Notation,
}

impl Coach {
    pub fn review(&self, transcript: &Transcript) -> Result<Review> {
        lab::review(transcript, &self.player, self.limit, self.notation)
    }

    pub fn line(&self, review: &Review) -> String {
        let terms = review.explained_by.map(|lender| format!("; the terms are those of {lender}")).unwrap_or_default();
        format!("Reviewed by {} at {}{terms}\n", one_line(&self.player.name), self.limit)
    }
}

/// A paragraph on a move, if it is a mistake.
pub fn mistake_text(reviewed: &ReviewedMove, game: GameKind) -> Option<String> {
    let lines: Vec<String> = reviewed.remark(game.info().sides)?.iter().map(|line| one_line(line)).collect();
    Some(format!("Ply {}, {}: {}\n\n", reviewed.ply, reviewed.side, lines.join("\n  ")))
}

impl ReviewGame {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        if let Some(number) = self.number {
            return self.review_one(printer, number);
        }
        require!(!self.source.is_dir(), "name a game of the run by its number, which `games` lists");
        let file = GameFile::read(&self.source, self.game)?;
        review_file(printer, &self.source, &file, self.name.as_deref(), &self.coach(file.game)?)
    }

    fn review_one(&self, printer: Printer, number: u64) -> Result<()> {
        let choice = GameChoice { source: &self.source, number, game: self.game };
        let (transcript, other) = choice.read()?;
        let coach = self.coach(transcript.game)?;
        let (review, replay) = reviewed(&transcript, &coach)?;

        let mut text = replay.heading(transcript.game.info());
        text += &format!("Result: {}\n{}\n", replay.result, coach.line(&review));
        text.extend(review.moves.iter().filter_map(|reviewed| mistake_text(reviewed, transcript.game)));
        text += &format!("{}\n{}", turning_point(&review), choice.other_game_line("review", &replay));
        let other_game = replay.other_game;
        if let Some(path) = &self.html {
            let other = other.map(|other| reviewed(&other, &coach)).transpose()?;
            write_page(
                path,
                transcript.game,
                std::iter::once(replay).chain(other.map(|(_, replay)| replay)).collect(),
            )?;
            text += &format!("page: {}\n", path.display());
        }
        let page = self.html.as_ref().map(|path| path.to_string_lossy().into());
        printer.print(
            text,
            Reviewed {
                review: &review,
                reviewer: &coach.player.name,
                limit: coach.limit.to_string(),
                other_game,
                page,
            },
        )
    }

    fn coach(&self, game: GameKind) -> Result<Coach> {
        let name = self.weights.as_deref().or(game.catalogue().strongest());
        let name =
            name.ok_or_else(|| bad!("{game} has no built-in players; name an engine with --weights uci:PATH"))?;
        let player = roster(game, &Default::default(), &self.criteria.read(game)?).player(name)?;
        let limit = player.limit_under(self.limit.given())?.unwrap_or(usual_limit(&player));
        Ok(Coach { player, limit, notation: self.notation.for_game(game)? })
    }
}

fn usual_limit(player: &Player) -> Limit {
    match player.as_built_in() {
        Some(_) => Limit { depth: BUILT_IN_DEPTH, nodes: BUILT_IN_NODES, ..Limit::default() },
        None => Limit { nodes: EXTERNAL_NODES, ..Limit::default() },
    }
}

fn turning_point(review: &Review) -> String {
    match review.turning_point.map(|ply| &review.moves[ply - 1]) {
        Some(worst) => format!(
            "The turning point is ply {}, where {} played {} and {} was better.",
            worst.ply, worst.side, worst.played, worst.best
        ),
        None => "There is no turning point: no single mistake decided this game.".into(),
    }
}

/// The review, and a replay that shows its marks and its scores.
fn reviewed(transcript: &Transcript, coach: &Coach) -> Result<(Review, Replay)> {
    let mut replay =
        Replay::of(transcript, None, coach.notation).map_err(|fault| anyhow!("the game is damaged: {fault}"))?;
    let review = coach.review(transcript)?;
    for (frame, reviewed) in replay.frames[1..].iter_mut().zip(&review.moves) {
        frame.review = Some(FrameReview {
            score: (reviewed.score * reviewed.mover.sign() as f64).round() + 0.0,
            mark: reviewed.mark.map(|mark| variant_name(&mark)),
            remark: reviewed.remark(transcript.game.info().sides).map(|lines| lines.join("\n")),
        });
    }
    replay.review = Some(GameReview {
        reviewer: format!("{} at {}", coach.player.name, coach.limit),
        turning_point: review.turning_point,
        summary: turning_point(&review),
    });
    Ok((review, replay))
}
