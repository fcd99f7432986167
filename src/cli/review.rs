//! Finding the mistakes of one game.

use super::Printer;
use super::flags::{CriteriaFlag, LimitFlags};
use super::games::NotationFlag;
use super::one_game::{GameChoice, write_page};
use crate::error::bad;
use crate::games::{GameKind, Notation};
use crate::lab::{self, Review, roster};
use crate::player::{Limit, Player};
use crate::records::{FrameReview, GameReview, Replay, Transcript};
use crate::text::{one_line, variant_name};
use anyhow::{Result, anyhow};
use clap::Args;
use serde::Serialize;
use std::path::PathBuf;

/// The built-in search stops at one depth, as its scores swing with the side that moves last. The nodes select the selective search.
const BUILT_IN_DEPTH: u32 = 6;
const BUILT_IN_NODES: u64 = 200_000;
const EXTERNAL_NODES: u64 = 20_000;
/// Where a game has this preset, it reviews. Its terms have names, which a network's have not.
const USUAL_REVIEWER: &str = "discovered";

#[derive(Args)]
pub struct ReviewGame {
    /// A run folder, or an APGN or PGN file
    source: PathBuf,
    /// The game's number, from 1
    #[arg(value_name = "GAME")]
    number: u64,
    /// The player that searches, built in or uci:PATH [default: discovered, or origin in Tablut]
    #[arg(long, value_name = "PLAYER", alias = "player")]
    weights: Option<String>,
    /// Write a page with the review on a replay board
    #[arg(long, value_name = "FILE")]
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

impl ReviewGame {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let choice = GameChoice { source: &self.source, number: self.number, game: self.game };
        let (transcript, other) = choice.read()?;
        let player = self.reviewer(transcript.game)?;
        let limit = player.limit_under(self.limit.given())?.unwrap_or(usual_limit(&player));
        let notation = self.notation.for_game(transcript.game)?;
        let (review, replay) = reviewed(&transcript, &player, limit, notation)?;

        let mut text = replay.heading(transcript.game.info());
        text += &format!("Result: {}\nReviewed by {} at {limit}\n\n", replay.result, one_line(&player.name));
        for reviewed in &review.moves {
            text.extend(reviewed.remark().map(|remark| format!("Ply {}, {}: {remark}\n", reviewed.ply, reviewed.side)));
        }
        text += &format!("\n{}\n{}", turning_point(&review), choice.other_game_line("review", &replay));
        let other_game = replay.other_game;
        if let Some(path) = &self.html {
            let other = other.map(|other| reviewed(&other, &player, limit, notation)).transpose()?;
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
            Reviewed { review: &review, reviewer: &player.name, limit: limit.to_string(), other_game, page },
        )
    }

    fn reviewer(&self, game: GameKind) -> Result<Player> {
        let presets = || game.catalogue().preset_names();
        let usual = presets().find(|&name| name == USUAL_REVIEWER).or(presets().next());
        let name = self.weights.as_deref().or(usual);
        let name =
            name.ok_or_else(|| bad!("{game} has no built-in players; name an engine with --weights uci:PATH"))?;
        roster(game, &Default::default(), &self.criteria.read(game)?).player(name)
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
fn reviewed(transcript: &Transcript, player: &Player, limit: Limit, notation: Notation) -> Result<(Review, Replay)> {
    let mut replay = Replay::of(transcript, None, notation).map_err(|fault| anyhow!("the game is damaged: {fault}"))?;
    let review = lab::review(transcript, player, limit, notation)?;
    for (frame, reviewed) in replay.frames[1..].iter_mut().zip(&review.moves) {
        frame.review = Some(FrameReview {
            score: (reviewed.score * reviewed.mover.sign() as f64).round() + 0.0,
            mark: reviewed.mark.map(|mark| variant_name(&mark)),
            remark: reviewed.remark(),
        });
    }
    replay.review = Some(GameReview {
        reviewer: format!("{} at {limit}", player.name),
        turning_point: review.turning_point,
        summary: turning_point(&review),
    });
    Ok((review, replay))
}
