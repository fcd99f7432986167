//! Whole games as users see them: transcripts, game files (APGN and PGN) and replays.

mod abalassembly;
mod explain;
mod game_file;
mod kaah;
mod line_table;
mod meaning;
mod notation;
mod pgn_write;
mod positions;
mod replay;
mod replay_text;
mod ruling;
#[cfg(test)]
mod tests;
mod variations;

pub use crate::games::Explainer;
pub use explain::{largest_changes, points_text, spelled};
pub use game_file::{GameFile, ReadGame};
pub use kaah::is_pos_ref;
pub use line_table::POSITION_COLUMNS;
pub use meaning::{Describer, Difference, meanings};
pub use notation::NotationName;
pub use pgn_write::{PgnStyle, to_pgn};
pub use positions::position_table;
pub use replay::{FrameReview, GameReview, Replay};
pub use replay_text::draw_board;
pub use ruling::RulingAccount;

use crate::arena::{EndingRules, GameRecord, Job, MoveNote, limits_text};
use crate::eval::Evaluation;
use crate::eval::{POINT, Score};
use crate::games::{Ending, GameKind, Move, Outcome, Side};
use crate::player::TimeControl;
use crate::store::StoredPair;
use crate::text::variant_name;

/// One game, from a run or a file. Its moves are legal if it came from a file.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Transcript {
    pub game: GameKind,
    pub event: String,
    pub date: String,
    /// By side.
    pub players: [String; 2],
    pub start: String,
    pub moves: Vec<Move>,
    /// How many of them a run dealt as the opening, and no player chose.
    pub opening_plies: usize,
    pub outcome: Option<Outcome>,
    /// A file's `Termination`, or the name of a run's ending.
    pub termination: String,
    pub lab: Option<LabNotes>,
}

/// What only a run knows of a game.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct LabNotes {
    pub id: u64,
    /// The other game of its pair.
    pub other_id: u64,
    /// As it was stored, the opening included.
    pub plies: usize,
    pub ending: Ending,
    /// Why the game ended, with both evaluations if it was adjudicated.
    pub verdict: String,
    /// In an audited game, where the rule would have ended it.
    pub ruling_ply: Option<usize>,
    /// The scores for the first side that the rule looked for, each with the side whose player had to pass it, or none for both.
    pub thresholds: Vec<(f64, Option<usize>)>,
    /// Only `Transcript::explained` gives it.
    #[serde(skip)]
    pub ruling: Option<RulingAccount>,
    pub limit: String,
    /// By side, for built-in players. A review shows its own scores, and does not store these.
    #[serde(skip)]
    pub evaluations: [Option<Evaluation>; 2],
    /// By side, the values that SPSA gave the players.
    pub probes: [String; 2],
    /// For the moves after the opening, if the players reported them.
    pub scores: Vec<Option<i32>>,
    pub move_notes: Vec<MoveNote>,
    /// By side.
    pub clocks: [TimeControl; 2],
    /// By side, what external engines call themselves.
    pub own_names: [String; 2],
}

impl Transcript {
    /// Game 0 or 1 of a stored pair. `created` is the run's time stamp.
    pub fn of(pair: &StoredPair, game: usize, created: &str) -> Transcript {
        let (job, record, players) = (&pair.job, &pair.result.games[game], pair.job.players());
        let matchup = &job.matchup;
        let seats = Side::BOTH.map(|side| Job::seat(game, side));
        let verdict = verdict_text(job, seats.map(|seat| players[seat].name.as_str()), record);
        Transcript {
            game: matchup.game,
            event: format!("pentalab {} {}", variant_name(&pair.role), job.epoch),
            date: created.get(..10).map_or("????.??.??".into(), |day| day.replace('-', ".")),
            players: seats.map(|seat| players[seat].name.clone()),
            start: job.opening.start.to_string(),
            moves: [&job.opening.moves[..], &record.moves].concat(),
            opening_plies: job.opening.moves.len(),
            outcome: Some(record.outcome),
            termination: variant_name(&record.ending),
            lab: Some(LabNotes {
                id: pair.game_id(game),
                other_id: pair.game_id(1 - game),
                plies: job.opening.moves.len() + record.moves.len(),
                ending: record.ending,
                verdict,
                ruling_ply: record.ruling.map(|ruling| job.opening.moves.len() + ruling.ply as usize),
                thresholds: thresholds(&matchup.ending, record),
                ruling: None,
                limit: limits_text(seats.map(|seat| job.limit_of(seat))),
                evaluations: seats.map(|seat| players[seat].as_built_in().map(|own| own.evaluation.clone())),
                probes: seats.map(|seat| probe_text(job, seat)),
                scores: record.scores.clone(),
                move_notes: record.move_notes.clone(),
                clocks: seats.map(|seat| matchup.limit_of(seat).tc),
                own_names: seats
                    .map(|seat| players[seat].as_external().map(|own| own.own_name.clone()).unwrap_or_default()),
            }),
        }
    }

    /// The same, with the account of its adjudication, for a person to read.
    pub fn explained(pair: &StoredPair, game: usize, created: &str) -> Transcript {
        let mut transcript = Transcript::of(pair, game, created);
        if let Some(lab) = &mut transcript.lab {
            lab.ruling = RulingAccount::of(&pair.job, &pair.result.games[game]);
        }
        transcript
    }

    /// A run played it to learn from, with random moves all through. An export keeps the event that says so.
    pub fn has_random_moves(&self) -> bool {
        let mut words = self.event.split(' ');
        words.next() == Some("pentalab") && matches!(words.next(), Some("training" | "sample"))
    }

    pub fn result_text(&self) -> &'static str {
        self.outcome.map_or("*", Outcome::text)
    }
}

/// The values that SPSA gave one player, as `name=value,name=value`.
fn probe_text(job: &Job, seat: usize) -> String {
    let names = &job.matchup.tuned;
    let values = job.probe.iter().skip(seat * names.len());
    let changes: Vec<String> = names.iter().zip(values).map(|(name, value)| format!("{name}={value}")).collect();
    changes.join(",")
}

fn thresholds(rules: &EndingRules, record: &GameRecord) -> Vec<(f64, Option<usize>)> {
    if let Some([first, second]) = record.thresholds {
        return vec![(first.into(), Some(0)), (second.into(), Some(1))];
    }
    let size = match record.ruling.map_or(record.ending, |ruling| ruling.ending) {
        Ending::Consensus | Ending::NoConsensus if !rules.is_real_game() => rules.margin,
        Ending::Resign => rules.resign_score.into(),
        Ending::AgreedDraw if rules.has_thresholds() => rules.draw_score.into(),
        _ => return Vec::new(),
    };
    vec![(size, None), (-size, None)]
}

fn rule_text(job: &Job, names: [&str; 2], ending: Ending, opinions: [Option<Score>; 2]) -> String {
    let [first, second] = opinions.map(|opinion| points_text(opinion.map(|score| score as f64 / POINT as f64)));
    let [one, other] = job.matchup.game.info().sides;
    format!(
        "by the rule \"{}\": {}. The scores that the rule went by, for {one}: {first} by {} ({one}), {second} by {} ({other})",
        variant_name(&ending),
        job.matchup.ending.explain(ending),
        names[0],
        names[1]
    )
}

/// Why a game ended, and in an audited game what became of the verdict. `names` are by side.
fn verdict_text(job: &Job, names: [&str; 2], record: &GameRecord) -> String {
    let rules = &job.matchup.ending;
    if record.ending.is_adjudication() {
        return format!("adjudicated {}", rule_text(job, names, record.ending, record.opinions));
    }
    let end = if record.note.is_empty() { rules.explain(record.ending) } else { record.note.clone() };
    let Some(ruling) = record.ruling else { return end };
    format!(
        "{end}. This game was audited: at ply {} it would have been adjudicated {} {}. Played on for {} plies it ended {}, so the verdict {}",
        job.opening.moves.len() + ruling.ply as usize,
        ruling.outcome.text(),
        rule_text(job, names, ruling.ending, ruling.opinions),
        record.moves.len().saturating_sub(ruling.ply as usize),
        record.outcome.text(),
        if record.is_overturned() { "did not hold" } else { "held" }
    )
}
