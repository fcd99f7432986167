//! The review of one game, in words and on a replay board.

use super::moves::{Review, Reviewer};
use crate::lab::other_game_line;
use crate::records::{FrameReview, GameReview, Replay};
use crate::report::Summary;
use crate::text::variant_name;
use anyhow::{Result, anyhow};
use serde_json::json;
use std::path::Path;

pub fn summary(reviewer: &Reviewer) -> Result<Summary> {
    let settings = &reviewer.setup.settings;
    let review = reviewer.review(0)?;
    let replay = replay(reviewer, 0, None)?;
    let mut text = replay.heading(settings.game.info());
    text += &format!("Result: {}\n{}\n", replay.result, reviewer.heading());
    for reviewed in &review.moves {
        text += &reviewed.paragraph(settings.game);
    }
    text += &format!("{}\n", turning_point(&review));
    text += &other_game_line("review", Path::new(&settings.review.source), &replay);
    let mut summary = Summary { text, json: json!(review) };
    summary.add(json!({"other_game": replay.other_game, "page": null}));
    Ok(summary)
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

/// With a review, it shows its marks and its scores.
pub fn replay(reviewer: &Reviewer, game: usize, review: Option<&Review>) -> Result<Replay> {
    let transcript = reviewer.transcript(game);
    let mut replay =
        Replay::of(transcript, None, reviewer.notation).map_err(|fault| anyhow!("the game is damaged: {fault}"))?;
    let Some(review) = review else { return Ok(replay) };
    for (frame, reviewed) in replay.frames[1..].iter_mut().zip(&review.moves) {
        // Those go by the player's own weights, one ply deep, and would speak against the review's reasons.
        frame.changes.clear();
        frame.review = Some(FrameReview {
            score: (reviewed.score * reviewed.mover.sign() as f64).round() + 0.0,
            mark: reviewed.mark.map(|mark| variant_name(&mark)),
            remark: reviewed.remark(transcript.game.info().sides).map(|lines| lines.join("\n")),
        });
    }
    replay.review = Some(GameReview {
        reviewer: reviewer.title(),
        turning_point: review.turning_point,
        summary: turning_point(review),
    });
    Ok(replay)
}
