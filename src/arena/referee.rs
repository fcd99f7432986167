//! When a game ends, and who wins it. Playing and checking use this one referee.

use super::forecast::AGREED_MOVES;
use crate::games::{Ending, FULL_GAME_REPETITION, History, Outcome, Side};
use serde::{Deserialize, Serialize};

/// Who may end a game before its rules do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Adjudication {
    /// Nobody: every game is played to its end
    #[default]
    None,
    /// Both players' evaluations, under an audit against full games
    Consensus,
    /// The original lab's rule, which counts marbles at a ply limit
    Classic,
}

/// Zero switches a rule off, except that every game has a ply limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EndingRules {
    pub adjudicate: Adjudication,
    /// The least share of pairs that is audited under `consensus`.
    pub audit: f64,
    pub plies: u32,
    pub lead: u32,
    pub margin: f64,
    pub confirm_lead: bool,
    pub repetition: bool,
    pub resign_moves: u32,
    pub resign_score: u32,
    pub draw_moves: u32,
    pub draw_score: u32,
    pub draw_after: u32,
}

/// Why a game stops. The result at the ply limit waits for the players' opinions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Decided(Outcome, Ending),
    PlyLimit,
}

impl EndingRules {
    pub const MAX_PLIES: u32 = 10_000;

    /// Scores decide games by thresholds in points.
    pub fn has_thresholds(&self) -> bool {
        self.adjudicate != Adjudication::None && (self.resign_moves > 0 || self.draw_moves > 0)
    }

    /// The rules for a measurement: full games, if the run is about those.
    pub fn for_measuring(self) -> EndingRules {
        if self.is_real_game() { EndingRules { adjudicate: Adjudication::None, ..self } } else { self }
    }

    /// The rules for playing on a game that was adjudicated after `played` plies. Where the full
    /// game is not defined, it gets `patience` more.
    pub fn for_playing_on(self, played: usize, patience: u32) -> EndingRules {
        if !self.is_real_game() {
            return EndingRules::natural(patience);
        }
        EndingRules { plies: self.plies.saturating_sub(played as u32), ..self.for_measuring() }
    }

    /// Which occurrence of a position is a draw, if any.
    pub fn drawn_at(&self, game: &History) -> Option<usize> {
        let by_the_lab = (self.repetition || self.is_real_game()).then_some(FULL_GAME_REPETITION);
        game.position.game().info().drawing_repetition.or(by_the_lab)
    }

    /// `played` counts the plies after the opening. A consensus is for the `Adjudicator` to find.
    pub fn call(&self, game: &History, played: usize, scores: &[Option<i32>]) -> Option<Call> {
        if let Some((outcome, ending)) = game.position.result() {
            return Some(Call::Decided(outcome, ending));
        }
        if self.drawn_at(game).is_some_and(|limit| game.occurrences() >= limit) {
            return Some(Call::Decided(Outcome::Draw, Ending::Repetition));
        }
        if !self.is_real_game() {
            return self.classic_call(game, played, scores);
        }
        (played >= self.plies as usize).then_some(Call::Decided(Outcome::Draw, Ending::MaxPlies))
    }

    /// A resignation or an agreed draw, by the scores in points.
    pub(super) fn by_thresholds(&self, played: usize, scores: &[Option<i32>]) -> Option<(Outcome, Ending)> {
        let both_agree = |moves: u32, test: &dyn Fn(i64) -> bool| {
            let first = scores.len().checked_sub(2 * moves as usize).filter(|_| moves > 0);
            first.is_some_and(|first| scores[first..].iter().all(|score| score.is_some_and(|score| test(score.into()))))
        };
        for side in Side::BOTH {
            if both_agree(self.resign_moves, &|score| score * side.sign() >= self.resign_score.into()) {
                return Some((Outcome::win_for(side), Ending::Resign));
            }
        }
        let is_level = both_agree(self.draw_moves, &|score| score.abs() <= self.draw_score.into());
        (is_level && played >= self.draw_after as usize).then_some((Outcome::Draw, Ending::AgreedDraw))
    }

    /// The rule behind an ending, with its settings.
    pub fn explain(&self, ending: Ending) -> String {
        let EndingRules { plies, resign_moves, resign_score, draw_moves, draw_score, .. } = self;
        let is_learned = self.is_real_game() && !self.has_thresholds();
        match ending {
            Ending::Consensus if is_learned => {
                format!("for {AGREED_MOVES} moves each, both players' scores were those of a won game in this run")
            }
            Ending::AgreedDraw if is_learned => {
                format!("for {AGREED_MOVES} moves each, both players' scores were those of a dead game in this run")
            }
            Ending::MaxPlies => format!("{plies} plies after the opening, the game is drawn"),
            Ending::Lead | Ending::Limit | Ending::Consensus | Ending::NoConsensus => self.explain_classic(ending),
            Ending::Resign => {
                format!("both engines put the winner at least {resign_score} ahead for {resign_moves} moves")
            }
            Ending::AgreedDraw => format!("both engines' scores stayed within {draw_score} for {draw_moves} moves"),
            _ => ending.meaning().into(),
        }
    }
}
