//! The program of each kind of run.

use super::campaign::Campaign;
use super::program::{Program, one_of};
use super::study::Study;
use super::tournament::Tournament;
use super::{Context, Phase, Role};
use crate::config::{RunKind, Setup};
use serde::{Deserialize, Serialize};

one_of!(AnyProgram: Program for RunKind {
    Match => Single,
    Test => Single,
    Tune => Campaign,
    Study => Study,
    Learn => Campaign,
    Discover => Campaign,
    Rate => Tournament,
});

/// One match or test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Single {}

impl Program for Single {
    fn new(_setup: &Setup) -> Single {
        Single {}
    }

    fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase> {
        let setup = context.setup;
        let matchup = setup.matchup(setup.players[0].clone(), setup.players[1].clone());
        let phase = match setup.kind {
            RunKind::Test => Phase { sprt: Some(setup.settings.test), ..Phase::new(Role::Test, matchup) },
            _ => Phase::new(Role::Match, matchup),
        };
        closed.is_none().then_some(phase)
    }

    fn waits_for_budget(&self) -> bool {
        true
    }
}
