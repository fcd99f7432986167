//! Whole games as users see them: transcripts, game files (APGN and PGN) and replays.

mod explain;
mod pgn_read;
mod pgn_write;
mod replay;
#[cfg(test)]
mod tests;

pub use explain::{Explainer, largest_changes};
pub use pgn_read::GameFile;
pub use pgn_write::to_pgn;
pub use replay::{Replay, draw_board};

use crate::arena::Job;
use crate::games::{Ending, GameKind, Move, Outcome, POINT, Side};
use crate::store::StoredPair;
use crate::text::variant_name;

/// One game, from a run or a file. Its moves are legal if it came from a file.
pub struct Transcript {
    pub game: GameKind,
    pub event: String,
    pub date: String,
    /// By side.
    pub players: [String; 2],
    pub start: String,
    pub moves: Vec<Move>,
    pub outcome: Option<Outcome>,
    /// A file's `Termination`, or the name of a run's ending.
    pub termination: String,
    pub lab: Option<LabNotes>,
}

/// What only a run knows of a game.
pub struct LabNotes {
    pub id: u64,
    pub opening_plies: usize,
    pub ending: Ending,
    /// Why the game ended, with both evaluations if it was adjudicated.
    pub verdict: String,
    pub limit: String,
    /// By side, for built-in players.
    pub weights: [Option<Vec<f64>>; 2],
    /// By side, the values that SPSA gave the players.
    pub probes: [String; 2],
    /// For the moves after the opening, if the players reported them.
    pub scores: Vec<Option<i32>>,
}

impl Transcript {
    /// Game 0 or 1 of a stored pair. `created` is the run's time stamp.
    pub fn of(pair: &StoredPair, game: usize, created: &str) -> Transcript {
        let (job, record, players) = (&pair.job, &pair.result.games[game], pair.job.players());
        let (matchup, seats) = (&job.matchup, Side::BOTH.map(|side| Job::seat(game, side)));
        let sides = matchup.game.info().sides;
        let mut verdict =
            if record.note.is_empty() { matchup.ending.explain(record.ending) } else { record.note.clone() };
        if record.ending.is_adjudication() {
            let [first, second] = record
                .opinions
                .map(|opinion| opinion.map_or("none".into(), |score| format!("{:+.1}", score as f64 / POINT as f64)));
            let (rule, [one, other]) = (record.ending.name(), sides);
            verdict = format!(
                "adjudicated by the rule \"{rule}\": {verdict}. Evaluations for {one}: {first} by {one}'s player, {second} by {other}'s"
            );
        }
        let probe = |seat: usize| {
            let values = job.probe.iter().skip(seat * matchup.tuned.len());
            matchup
                .tuned
                .iter()
                .zip(values)
                .map(|(name, value)| format!("{name}={value}"))
                .collect::<Vec<_>>()
                .join(",")
        };
        let [first_limit, second_limit] = seats.map(|seat| matchup.limit_of(seat).to_string());
        Transcript {
            game: matchup.game,
            event: format!("pentalab {} {}", variant_name(&pair.phase.role), pair.phase.epoch),
            date: created.get(..10).map_or("????.??.??".into(), |day| day.replace('-', ".")),
            players: seats.map(|seat| players[seat].name.clone()),
            start: job.opening.start.to_string(),
            moves: [&job.opening.moves[..], &record.moves].concat(),
            outcome: Some(record.outcome),
            termination: record.ending.name(),
            lab: Some(LabNotes {
                id: pair.game_id(game),
                opening_plies: job.opening.moves.len(),
                ending: record.ending,
                verdict,
                limit: if first_limit == second_limit {
                    first_limit
                } else {
                    format!("{first_limit} against {second_limit}")
                },
                weights: seats.map(|seat| players[seat].as_built_in().map(|own| own.weights.clone())),
                probes: seats.map(probe),
                scores: record.scores.clone(),
            }),
        }
    }

    pub fn result_text(&self) -> &'static str {
        self.outcome.map_or("*", Outcome::text)
    }
}
