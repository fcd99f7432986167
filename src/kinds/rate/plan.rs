//! A round robin or a gauntlet: one match for each pairing, each with an equal part of the budget.

use crate::config::Setup;
use crate::plan::{Context, Meter, Phase, Program, Question, Role};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tournament {
    /// The matches begun, in this cycle through the pairings.
    pub begun: usize,
    /// The cycle has ended, so a larger budget buys another.
    pub is_over: bool,
}

impl Program for Tournament {
    fn new(_setup: &Setup) -> Tournament {
        Tournament { begun: 0, is_over: false }
    }

    fn next(&mut self, context: &mut Context, _closed: Option<&Phase>) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let pairings = setup.pairings();
        let next = if meter.is_spent() { None } else { pairings.get(self.begun) };
        self.is_over = next.is_none();
        let seats = *next?;
        let mut allowance = meter.allow((1.0 - meter.share()) / (pairings.len() - self.begun) as f64);
        allowance.pairs = allowance.pairs.map(|pairs| pairs.max(1));
        self.begun += 1;
        let [a, b] = seats.map(|seat| setup.players[seat].clone());
        Some(Phase {
            allowance,
            question: Some(Question::Pairing(seats)),
            ..Phase::new(Role::Match, setup.matchup(a, b))
        })
    }

    fn rebudget(&mut self, _old: &Meter, _new: &Meter) -> bool {
        if self.is_over {
            self.begun = 0;
        }
        true
    }
}
