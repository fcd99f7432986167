//! Why a game was adjudicated, in a form that a reader can check.

use super::points_text;
use crate::arena::{Forecasts, GameRecord, Job};
use crate::eval::POINT;
use crate::games::Outcome;
use crate::text::{columns, row};
use serde::Serialize;

const ABOUT_FORECASTS: &str = "A forecast turns a player's score into a chance, going by how the full games of this \
    match ended. The level is one at which such verdicts held in those games.";

/// One thing that a player had to say for the verdict.
#[derive(Clone, Serialize)]
pub struct Evidence {
    /// Whose it is, and when it was given.
    pub source: String,
    pub given: String,
    pub needed: String,
}

/// What became of a verdict in a game that was played on.
#[derive(Clone, Serialize)]
pub struct Fate {
    pub has_held: bool,
    pub sentence: String,
}

#[derive(Clone, Serialize)]
pub struct RulingAccount {
    pub ply: usize,
    pub sentence: String,
    /// What `given` is in each piece of evidence.
    pub heading: String,
    pub evidence: Vec<Evidence>,
    pub remark: &'static str,
    pub fate: Option<Fate>,
    #[serde(skip)]
    outcome: Outcome,
}

fn percent(chance: f64) -> String {
    format!("{:.2}%", 100.0 * chance)
}

impl RulingAccount {
    /// None unless a rule ended the game, or would have.
    pub fn of(job: &Job, record: &GameRecord) -> Option<RulingAccount> {
        let (played, outcome, ending, opinions) = match record.ruling {
            Some(ruling) => (ruling.ply as usize, ruling.outcome, ruling.ending, ruling.opinions),
            None if record.ending.is_adjudication() => {
                (record.moves.len(), record.outcome, record.ending, record.opinions)
            }
            None => return None,
        };
        let sides = job.matchup.game.info().sides;
        let ply = job.opening.moves.len() + played;
        let winner = outcome.winner().map(|side| sides[side as usize]);
        let verdict = winner.map_or("called the game a draw".into(), |winner| format!("gave the game to {winner}"));
        let mut account = RulingAccount {
            ply,
            sentence: format!("At ply {ply} the lab {verdict}: {}.", job.matchup.ending.explain(ending)),
            heading: format!("Its score for {}", sides[0]),
            evidence: Vec::new(),
            remark: "",
            fate: None,
            outcome,
        };
        if let Some(forecasts) = record.forecasts {
            let level = percent(forecasts.level());
            let event =
                winner.map_or("the side that was ahead would not win".into(), |winner| format!("{winner} would win"));
            account.sentence = format!(
                "At ply {ply} the lab {verdict}, because for two moves each, both players' forecasts gave at least {level} that {event}."
            );
            account.heading = winner.map_or("Its chance that the side ahead does not win".into(), |winner| {
                format!("Its chance that {winner} wins")
            });
            account.remark = ABOUT_FORECASTS;
            let first_mover = job.matchup.game.parse_position(&job.opening.start).ok()?.turn() as usize;
            account.evidence = forecast_evidence(forecasts, ply, |ply| sides[(first_mover + ply + 1) % 2]);
        } else {
            for side in 0..2 {
                let Some(score) = opinions[side] else { continue };
                let bound =
                    if (outcome == Outcome::FirstWins) || (winner.is_none() && score < 0) { "least" } else { "most" };
                let needed = record.thresholds.map(|both| format!("at {bound} {:+}", both[side]));
                account.evidence.push(Evidence {
                    source: format!("{}'s player", sides[side]),
                    given: points_text(Some(score as f64 / POINT as f64)),
                    needed: needed.unwrap_or("as above".into()),
                });
            }
        }
        if record.ruling.is_some() {
            account.follow(sides, Some(record.outcome), record.moves.len().saturating_sub(played));
        }
        Some(account)
    }

    /// Notes how the game ended after so many more plies. Without an outcome it reached no end.
    pub fn follow(&mut self, sides: [&str; 2], outcome: Option<Outcome>, plies: usize) {
        let Some(outcome) = outcome else { return };
        let has_held = outcome == self.outcome;
        let end = outcome.winner().map_or("was drawn".into(), |side| format!("was won by {}", sides[side as usize]));
        let fate = if has_held { "held" } else { "was overturned" };
        let sentence = format!("Played on, the game {end} at ply {}, so the verdict {fate}.", self.ply + plies);
        self.fate = Some(Fate { has_held, sentence });
    }

    /// For a terminal.
    pub fn to_text(&self) -> String {
        let mut rows = vec![row!["", self.heading, "Needed"]];
        for Evidence { source, given, needed } in &self.evidence {
            rows.push(row![source, given, needed]);
        }
        let table = if self.evidence.is_empty() { String::new() } else { columns(&rows) };
        format!("{}\n{table}", self.sentence)
    }
}

fn forecast_evidence<'a>(forecasts: Forecasts, last_ply: usize, mover_at: impl Fn(usize) -> &'a str) -> Vec<Evidence> {
    let chances = forecasts.chances();
    let first_ply = (last_ply + 1).saturating_sub(chances.len());
    let mut evidence = Vec::new();
    for (ply, chance) in (first_ply..=last_ply).zip(chances) {
        evidence.push(Evidence {
            source: format!("{}'s player, at ply {ply}", mover_at(ply)),
            given: percent(chance),
            needed: percent(forecasts.level()),
        });
    }
    evidence
}
