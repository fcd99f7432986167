//! The rule of Abalassembly's lab.

use crate::arena::{Adjudication, Call, EndingRules};
use crate::eval::{POINT, Score, to_fixed};
use crate::games::{Ending, History, Outcome, Position, Side};
use crate::store::RunFolder;

/// The rule has no full length, so a game that is played on is given up after so many more plies.
pub const PLAY_ON_PLIES: u32 = 1000;
pub const REFUSED_IN_TRAINING: &str =
    "networks and criteria are adopted only in full or consensus games; leave out --adjudicate classic";
/// What goes with each of its figures.
pub const CAVEAT: &str = "under the classic ending, which is not about full games";

/// What a summary says of the games that the rule ended.
pub fn unaudited(folder: &RunFolder, ended: u64) -> String {
    format!("the classic rule ended {ended} games, unchecked; `{}` plays some on", folder.command("audit"))
}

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

    pub fn classic_call(&self, game: &History, played: usize, scores: &[Option<i32>]) -> Option<Call> {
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

    pub fn explain_classic(&self, ending: Ending) -> String {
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
