//! When a game ends, and who wins it. Playing and checking use this one referee.

use super::forecast::AGREED_MOVES;
use crate::eval::{POINT, Score, to_fixed};
use crate::games::{Ending, History, Outcome, Side};
use crate::player::Playable;
use serde::{Deserialize, Serialize};

/// Who may end a game before its rules do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Adjudication {
    /// Nobody: every game is played to its end
    None,
    /// Both players' evaluations, under an audit against full games
    Consensus,
    /// The original lab's rule, which counts marbles at a ply limit
    #[default]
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

fn win_by_sign(value: i64) -> Outcome {
    Outcome::ALL[(value.signum() + 1) as usize]
}

impl EndingRules {
    pub const MAX_PLIES: u32 = 10_000;

    /// Only the game's own rules, up to a ply limit.
    pub fn natural(plies: u32) -> EndingRules {
        EndingRules { plies, margin: f64::from(u32::MAX), ..EndingRules::default() }
    }

    pub fn is_classic(&self) -> bool {
        self.adjudicate == Adjudication::Classic
    }

    /// Scores decide games by thresholds in points.
    pub fn has_thresholds(&self) -> bool {
        self.adjudicate != Adjudication::None && (self.resign_moves > 0 || self.draw_moves > 0)
    }

    /// The rules for a measurement: full games, unless the run is classic.
    pub fn for_measuring(self) -> EndingRules {
        if self.is_classic() { self } else { EndingRules { adjudicate: Adjudication::None, ..self } }
    }

    /// The rules for playing on a game that was adjudicated after `played` plies. Where the full
    /// game is not defined, it gets `patience` more.
    pub fn for_playing_on(self, played: usize, patience: u32) -> EndingRules {
        if self.is_classic() {
            return EndingRules::natural(patience);
        }
        EndingRules { plies: self.plies.saturating_sub(played as u32), ..self.for_measuring() }
    }

    /// `played` counts the plies after the opening. A consensus is for the `Adjudicator` to find.
    pub fn call<G: Playable>(&self, game: &History<G>, played: usize, scores: &[Option<i32>]) -> Option<Call> {
        if let Some((outcome, ending)) = G::result(&game.position) {
            return Some(Call::Decided(outcome, ending));
        }
        let repetition = G::INFO.drawing_repetition.or((self.repetition || !self.is_classic()).then_some(3));
        if repetition.is_some_and(|limit| game.occurrences() >= limit) {
            return Some(Call::Decided(Outcome::Draw, Ending::Repetition));
        }
        let is_at_limit = played >= self.plies as usize;
        if !self.is_classic() {
            return is_at_limit.then_some(Call::Decided(Outcome::Draw, Ending::MaxPlies));
        }
        let lead = G::lead(&game.position);
        // A start may hold a lead already, and the players still have to earn the result.
        if self.lead > 0 && played > 0 && lead.abs() >= self.lead.into() {
            return Some(Call::Decided(win_by_sign(lead), Ending::Lead));
        }
        let decided = self.by_thresholds(played, scores).map(|(outcome, ending)| Call::Decided(outcome, ending));
        decided.or(is_at_limit.then_some(Call::PlyLimit))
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

    /// `opinions` are both players' scores for the first side.
    pub fn decide<G: Playable>(
        &self,
        call: Call,
        position: &G::Position,
        opinions: [Option<Score>; 2],
    ) -> (Outcome, Ending) {
        if let Call::Decided(outcome, ending) = call {
            return (outcome, ending);
        }
        let lead = G::lead(position);
        if lead != 0 {
            let doubts =
                |opinion: Score| (opinion - G::breakdown(position, Side::First).1 * POINT).signum() == -lead.signum();
            let is_doubted = self.confirm_lead && lead.abs() == 1 && opinions.into_iter().flatten().any(doubts);
            return if is_doubted { (Outcome::Draw, Ending::NoConsensus) } else { (win_by_sign(lead), Ending::Limit) };
        }
        let is_ahead = |side: &Side| {
            opinions.iter().all(|opinion| opinion.is_some_and(|opinion| opinion * side.sign() > to_fixed(self.margin)))
        };
        match Side::BOTH.into_iter().find(is_ahead) {
            Some(side) => (Outcome::win_for(side), Ending::Consensus),
            None => (Outcome::Draw, Ending::NoConsensus),
        }
    }

    /// The rule behind an ending, with its settings.
    pub fn explain(&self, ending: Ending) -> String {
        let EndingRules { plies, lead, margin, resign_moves, resign_score, draw_moves, draw_score, .. } = self;
        let doubt = if self.confirm_lead { ", or an evaluation doubted a lead of one" } else { "" };
        let is_learned = !self.is_classic() && !self.has_thresholds();
        match ending {
            Ending::Consensus if is_learned => {
                format!("for {AGREED_MOVES} moves each, both players' scores were those of a won game in this run")
            }
            Ending::AgreedDraw if is_learned => {
                format!("for {AGREED_MOVES} moves each, both players' scores were those of a dead game in this run")
            }
            Ending::MaxPlies => format!("{plies} plies after the opening, the game is drawn"),
            Ending::Lead => format!("a lead of {lead} wins"),
            Ending::Limit => format!("after {plies} plies the side that has taken more wins"),
            Ending::Consensus => {
                format!("after {plies} plies both evaluations put the winner ahead by more than the margin of {margin}")
            }
            Ending::NoConsensus => format!(
                "after {plies} plies the evaluations did not both put one side ahead by more than the margin of {margin}{doubt}"
            ),
            Ending::Resign => {
                format!("both engines put the winner at least {resign_score} ahead for {resign_moves} moves")
            }
            Ending::AgreedDraw => format!("both engines' scores stayed within {draw_score} for {draw_moves} moves"),
            _ => ending.meaning().into(),
        }
    }
}
