//! The classic ending: the rule of Abalassembly's lab, which counts marbles at a ply limit.
//!
//! It measures another game, and can get the sign of a match wrong. So only `--adjudicate classic` and the
//! preset `labo-v4` choose it, and the rest of the lab only asks whether a run `is_real_game`.

use super::referee::{Adjudication, Call, EndingRules};
use crate::eval::{POINT, Score, to_fixed};
use crate::games::{Ending, History, Outcome, Position, Side};

/// The rule's name, and that of the section of a config that holds only under it.
pub const NAME: &str = "classic";
/// The settings that no other rule reads.
pub const OWN_KEYS: [&str; 6] = [
    "ending.lead",
    "ending.margin",
    "ending.confirm_lead",
    "ending.repetition",
    "ladder.screen_plies",
    "ladder.screen_margin",
];
/// What goes with each of its figures.
pub const CAVEAT: &str = "under the classic ending, which is not about full games";

fn win_by_sign(value: i64) -> Outcome {
    Outcome::ALL[(value.signum() + 1) as usize]
}

impl EndingRules {
    /// Games end by their own rules, or as the players foresee that they would.
    pub fn is_real_game(&self) -> bool {
        self.adjudicate != Adjudication::Classic
    }

    /// Only the game's own rules, up to a ply limit at which the side that has taken more wins.
    pub fn natural(plies: u32) -> EndingRules {
        EndingRules { adjudicate: Adjudication::Classic, plies, margin: f64::from(u32::MAX), ..EndingRules::default() }
    }

    /// The original ladder screens its mutants in shorter games.
    pub fn for_screening(self, plies: u32, margin: f64) -> EndingRules {
        if self.is_real_game() { self } else { EndingRules { plies, margin, ..self } }
    }

    pub(super) fn classic_call(&self, game: &History, played: usize, scores: &[Option<i32>]) -> Option<Call> {
        let lead = game.position.lead();
        // A start may hold a lead already, and the players still have to earn the result.
        if self.lead > 0 && played > 0 && lead.abs() >= self.lead.into() {
            return Some(Call::Decided(win_by_sign(lead), Ending::Lead));
        }
        let decided = self.by_thresholds(played, scores).map(|(outcome, ending)| Call::Decided(outcome, ending));
        decided.or((played >= self.plies as usize).then_some(Call::PlyLimit))
    }

    /// `opinions` are both players' scores for the first side.
    pub fn decide(&self, call: Call, position: &Position, opinions: [Option<Score>; 2]) -> (Outcome, Ending) {
        if let Call::Decided(outcome, ending) = call {
            return (outcome, ending);
        }
        let lead = position.lead();
        if lead != 0 {
            let doubts = |opinion: Score| {
                (opinion - position.game().breakdown(position, Side::First).1 * POINT).signum() == -lead.signum()
            };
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

    pub(super) fn explain_classic(&self, ending: Ending) -> String {
        let EndingRules { plies, lead, margin, .. } = self;
        let doubt = if self.confirm_lead { ", or an evaluation doubted a lead of one" } else { "" };
        match ending {
            Ending::Lead => format!("a lead of {lead} wins"),
            Ending::Limit => format!("after {plies} plies the side that has taken more wins"),
            Ending::Consensus => {
                format!("after {plies} plies both evaluations put the winner ahead by more than the margin of {margin}")
            }
            _ => format!(
                "after {plies} plies the evaluations did not both put one side ahead by more than the margin of {margin}{doubt}"
            ),
        }
    }
}
