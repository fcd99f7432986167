//! SPSA in ever longer stretches, until one leaves the weights where they were.

use crate::event::EventKind;
use crate::plan::spsa::Tuning;
use crate::plan::{Context, Phase};
use crate::player::Player;
use serde::{Deserialize, Serialize};

const FIRST_STRETCH: u64 = 20_000;
/// A stretch that changes the scores of sibling moves by less than this share of their spread has gained about 2 Elo at most.
const SETTLED: f64 = 0.07;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settling {
    start: Player,
    /// The tuned values after the last stretch.
    last: Option<Vec<f64>>,
}

impl Settling {
    pub fn new(start: Player) -> Settling {
        Settling { start, last: None }
    }

    /// Each is half as long as all before it, so that the two averages which are compared share few iterations.
    pub fn stretch(&self, context: &mut Context, tuning: &mut Tuning, label: String) -> Phase {
        tuning.goal.check_every = FIRST_STRETCH.max(tuning.learnt / 2);
        tuning.resume(context, &self.start, label)
    }

    /// Hears the end of a stretch.
    pub fn goes_on(&mut self, context: &mut Context, tuning: &Tuning, label: &str) -> bool {
        let last = self.last.replace(tuning.average.clone());
        let change = last.map_or(f64::MAX, |last| tuning.basis.change(&last, &tuning.average));
        if tuning.is_finished() {
            return false;
        }
        if change < SETTLED {
            context.note(EventKind::Discovery, format!("{label} has converged after {} iterations", tuning.learnt));
        }
        change >= SETTLED
    }
}
