//! A game ply by ply, for the terminal and for the page. The page holds no rules of its own.

use super::{Explainer, RulingAccount, Transcript, largest_changes};
use crate::eval::Evaluation;
use crate::games::{History, Notation, Side};
use serde::Serialize;

/// A ply without the lead outweighs so many with it.
const DIP_WEIGHT: i64 = 3;

#[derive(Serialize)]
pub struct Replay {
    pub title: String,
    /// In a run, its number and that of the other game of its pair.
    pub id: Option<u64>,
    pub other_game: Option<u64>,
    /// Why a report holds it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    pub players: [String; 2],
    /// Whose each of a frame's evaluations is.
    pub judges: [String; 2],
    pub result: String,
    pub verdict: String,
    pub ruling: Option<RulingAccount>,
    pub opening_plies: usize,
    /// In an audited game, where the rule would have ended it.
    pub ruling_ply: Option<usize>,
    /// Where a rule ended it, or would have.
    pub fired_ply: Option<usize>,
    /// Where the winner's lasting lead began, by the frames' evaluations.
    pub turning_point: Option<usize>,
    /// Those of `LabNotes`.
    pub thresholds: Vec<(f64, Option<usize>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<GameReview>,
    /// The ply of the first frame, which is 0 unless earlier ones were left out.
    pub first_ply: usize,
    /// The start, and then the position after each move.
    pub frames: Vec<Frame>,
}

#[derive(Serialize)]
pub struct Frame {
    pub position: String,
    pub pieces: String,
    #[serde(rename = "move")]
    pub played: String,
    /// Who played it, by the index of the side.
    pub mover: usize,
    pub landed: Vec<usize>,
    pub removed: Vec<usize>,
    pub losses: [u32; 2],
    /// How far each side's player puts the first side ahead.
    pub evaluations: [Option<f64>; 2],
    /// The terms that the move changed most, by the mover's weights.
    pub changes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<FrameReview>,
}

#[derive(Serialize)]
pub struct GameReview {
    pub reviewer: String,
    pub turning_point: Option<usize>,
    pub summary: String,
}

#[derive(Serialize)]
pub struct FrameReview {
    /// For the first side.
    pub score: f64,
    pub mark: Option<String>,
    pub remark: Option<String>,
}

impl Replay {
    /// `judge`, with its name, is for a game from a file, whose players' own are unknown.
    pub fn of(
        transcript: &Transcript,
        judge: Option<(&str, &Evaluation)>,
        notation: Notation,
    ) -> Result<Replay, String> {
        let lab = transcript.lab.as_ref();
        let sides = transcript.game.info().sides;
        let winner = transcript
            .outcome
            .map(|outcome| outcome.winner().map_or("a draw".into(), |side| format!("{} wins", sides[side as usize])));
        let judge_of = |side: usize| {
            format!("{} ({})", judge.map_or(transcript.players[side].as_str(), |(name, _)| name), sides[side])
        };
        let judges = [0, 1].map(judge_of);
        let last_ply = lab.filter(|lab| lab.ending.is_adjudication()).map(|lab| lab.plies);
        let judge = judge.map(|(_, evaluation)| evaluation);
        let frames = frames(transcript, judge, notation)?;
        Ok(Replay {
            id: lab.map(|lab| lab.id),
            other_game: lab.map(|lab| lab.other_id),
            group: String::new(),
            judges,
            fired_ply: lab.and_then(|lab| lab.ruling_ply).or(last_ply),
            thresholds: lab.map(|lab| lab.thresholds.clone()).unwrap_or_default(),
            ruling: lab.and_then(|lab| lab.ruling.clone()),
            review: None,
            title: lab.map_or(format!("{}, {}", transcript.event, transcript.date), |lab| {
                // The event ends in the number of its phase, which only `export` needs.
                let event = transcript.event.trim_end_matches(|sign: char| sign.is_ascii_digit()).trim_end();
                format!("Game {}, {event}, {}", lab.id, lab.limit)
            }),
            players: transcript.players.clone(),
            result: format!("{} ({})", transcript.result_text(), winner.unwrap_or("unknown".into())),
            verdict: lab.map_or(&transcript.termination, |lab| &lab.verdict).clone(),
            opening_plies: transcript.opening_plies,
            ruling_ply: lab.and_then(|lab| lab.ruling_ply),
            first_ply: 0,
            turning_point: turning_point(transcript, &frames),
            frames,
        })
    }
}

/// The ply from which the winner's plies in the lead most outweigh the others. So a dip within an exchange does not move it.
fn turning_point(transcript: &Transcript, frames: &[Frame]) -> Option<usize> {
    let sign = transcript.outcome?.winner()?.sign() as f64;
    let mut balance = 0;
    let mut best = (0, None);
    for (ply, frame) in frames.iter().enumerate().skip(transcript.opening_plies + 1).rev() {
        let mut known = frame.evaluations.iter().flatten().peekable();
        let is_ahead = known.peek().is_some() && known.all(|points| points * sign > 0.0);
        balance += if is_ahead { 1 } else { -DIP_WEIGHT };
        if balance > best.0 {
            best = (balance, Some(ply));
        }
    }
    best.1
}

fn frames(transcript: &Transcript, judge: Option<&Evaluation>, notation: Notation) -> Result<Vec<Frame>, String> {
    let lab = transcript.lab.as_ref();
    let explainers = [0, 1].map(|side| {
        lab.map_or(judge, |lab| lab.evaluations[side].as_ref()).map(|own| Explainer::new(*transcript.game, own))
    });
    let mut game = History::new(transcript.game.parse_position(&transcript.start)?);
    let mut frames = Vec::new();
    let mut reported = [None; 2];
    let mut last_parts: [Option<Vec<_>>; 2] = [None, None];
    for next in std::iter::once(None).chain(transcript.moves.iter().map(Some)) {
        let mover = game.turn() as usize;
        let before = game.position.clone();
        game.try_play(next.map_or(&[], std::slice::from_ref))?;
        let score = lab.and_then(|lab| *lab.scores.get(game.moves.len().checked_sub(transcript.opening_plies + 1)?)?);
        reported[mover] = score.map(f64::from).or(reported[mover]);
        let parts = Side::BOTH
            .map(|side| explainers[side as usize].as_ref().map(|explainer| explainer.parts(&game.position, side)));
        let evaluation = |side: Side| {
            let sum = parts[side as usize].as_ref().map(|parts| parts.iter().map(|part| part.1).sum::<f64>());
            sum.map(|sum| (sum * side.sign() as f64 * 10.0).round() / 10.0 + 0.0).or(reported[side as usize])
        };
        let [landed, removed] = next.map(|&next| before.marks(next)).unwrap_or_default();
        frames.push(Frame {
            position: game.position.text(),
            pieces: game.position.pieces(),
            played: next.map(|&next| before.format_move(next, notation)).unwrap_or_default(),
            mover,
            landed,
            removed,
            losses: game.position.losses(),
            evaluations: Side::BOTH.map(evaluation),
            changes: last_parts[mover]
                .as_ref()
                .zip(parts[mover].as_ref())
                .map(|(before, after)| largest_changes(before, after))
                .unwrap_or_default(),
            review: None,
        });
        last_parts = parts;
    }
    Ok(frames)
}
