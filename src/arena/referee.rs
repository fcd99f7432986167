//! When a game ends, and who wins it. Playing and checking use this one referee.

use super::forecast::AGREED_MOVES;
use crate::classic;
use crate::config::{Scope, Settings, section};
use crate::games::{Ending, FULL_GAME_REPETITION, History, Outcome, Side};
use clap::ValueEnum;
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
    /// The original lab's rule, which judges at a ply limit
    Classic,
}

section! {
    /// Zero switches a rule off, except that every game has a ply limit.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    pub struct EndingRules as "ending." in Scope::Games;
    /// How games end
    adjudicate: Adjudication = "consensus", flag("adjudicate", "RULE"), one_of(Adjudication::value_variants());
    /// The least share of pairs that `consensus` plays to the end
    audit: f64 = 0.1, within(0.01, 1.0),
        idle(|all| (all.ending.adjudicate != Adjudication::Consensus).then_some("only a consensus is audited"));
    /// Plies after the opening at which a game is drawn (`max-plies`), or under `classic` won by more ejections (`limit`)
    plies: u32 = 0, flag("plies", "N"), within(1.0, EndingRules::MAX_PLIES.into());
    /// Under `classic`, this lead in ejections wins (`lead`)
    lead: u32 = 0, idle(classic::unless_chosen), idle(classic::unless_counted);
    /// Under `classic`, level at the limit, a side wins only if both evaluations put it ahead by more (`consensus`, or
    /// the draw `no-consensus`). An external engine's is its answer to `eval`, or else the score of its last move
    margin: f64 = 300.0, within(0.0, 1e9), idle(classic::unless_chosen);
    /// Under `classic`, a lead of one wins at the limit only if neither evaluation, material aside, favours the other side
    confirm_lead: bool = false, idle(classic::unless_chosen), idle(classic::unless_counted);
    /// Under `classic`, the third occurrence of a position draws (`repetition`), as it always does under the other rules
    repetition: bool = false, idle(classic::unless_chosen),
        idle(|all| all.game.info().drawing_repetition.map(|_| "this game has its own rule"));
    /// A game is won (`resign`) once both players have put one side far ahead for so many moves each
    resign_moves: u32 = 0, idle(unless_adjudicated);
    /// How far ahead that is
    resign_score: u32 = 1000, within(1.0, 1e6), idle(unless_adjudicated),
        idle(|all| (all.ending.resign_moves == 0).then_some("ending.resign_moves is 0"));
    /// A game is drawn (`agreed-draw`) once both scores have stayed near zero for so many moves each
    draw_moves: u32 = 0, idle(unless_adjudicated);
    /// How near that is
    draw_score: u32 = 10, idle(unless_adjudicated), idle(unless_drawn);
    /// The plies after the opening before which no such draw is agreed
    draw_after: u32 = 80, idle(unless_adjudicated), idle(unless_drawn);
}

fn unless_adjudicated(settings: &Settings) -> Option<&'static str> {
    (settings.ending.adjudicate == Adjudication::None).then_some("no game is adjudicated")
}

fn unless_drawn(settings: &Settings) -> Option<&'static str> {
    (settings.ending.draw_moves == 0).then_some("ending.draw_moves is 0")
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
    pub fn by_thresholds(&self, played: usize, scores: &[Option<i32>]) -> Option<(Outcome, Ending)> {
        let both_agree = |moves: u32, test: &dyn Fn(i64) -> bool| {
            let first = if moves > 0 { scores.len().checked_sub(2 * moves as usize) } else { None };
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
