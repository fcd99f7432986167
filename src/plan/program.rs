//! The two seams of a plan. A program chooses the phases of one kind of run. In a tuning run, a
//! proposer finds candidates, and the campaign's check is the one gate that adopts them.

use super::gate::Gate;
use super::spsa::Tuning;
use super::teaching::Teaching;
use super::{Context, Meter, Phase};
use crate::arena::Job;
use crate::config::Setup;
use crate::learn::{Trained, TrainingStep};
use crate::player::Player;

/// An enum with one implementation of a trait for each variant of a setting. Unlike a boxed trait
/// object, it can be cloned and stored.
macro_rules! one_of {
    ($name:ident: $interface:ident for $setting:ident { $($variant:ident => $kind:ty,)* }) => {
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum $name {
            $($variant(Box<$kind>),)*
        }

        impl $name {
            pub fn new(chosen: $setting, setup: &Setup) -> $name {
                match chosen {
                    $($setting::$variant => $name::$variant(Box::new(<$kind as $interface>::new(setup))),)*
                }
            }

            pub fn get(&self) -> &dyn $interface {
                match self {
                    $($name::$variant(inner) => &**inner,)*
                }
            }

            pub fn get_mut(&mut self) -> &mut dyn $interface {
                match self {
                    $($name::$variant(inner) => &mut **inner,)*
                }
            }
        }
    };
}

pub(crate) use one_of;

pub trait Program: std::any::Any {
    fn new(setup: &Setup) -> Self
    where
        Self: Sized;

    /// The phase that follows the one just `closed`. None ends the run.
    fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase>;

    /// The SPSA under way, whose probes go into the jobs.
    fn tuning(&mut self) -> Option<&mut Tuning> {
        None
    }

    /// The fit to a teacher that is under way.
    fn teaching(&mut self) -> Option<&mut Teaching> {
        None
    }

    /// What takes the network that a round of training gives.
    fn learner(&mut self) -> Option<&mut dyn Learning> {
        None
    }

    fn champion(&self) -> Option<&Player> {
        None
    }

    /// Hears that a batch of positions has been scored.
    fn count_scored(&mut self, _job: &Job) {}

    /// A match of the champion, if there is one, against a fixed opponent.
    fn measurement(&self, _setup: &Setup, _opponent: &Player, _pairs: u64) -> Option<Phase> {
        None
    }

    fn hear_clock(&mut self, _setup: &Setup, _meter: &Meter) {}

    /// Takes a new budget, and tells whether a finished run can go on with it.
    fn rebudget(&mut self, _old: &Meter, _new: &Meter) -> bool {
        false
    }

    /// Prepares to go on with a check that the budget cut short, and tells whether it can.
    fn reopen_check(&mut self) -> bool {
        false
    }

    /// Whether a phase that spent the budget stays open for a larger one.
    fn waits_for_budget(&self) -> bool {
        false
    }
}

/// A tuning method. It cannot change the champion.
pub trait Proposer {
    fn new(setup: &Setup) -> Self
    where
        Self: Sized;

    /// Its next phase. None if it has no more to propose.
    fn next(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase>;

    /// Takes one of its own phases, and returns the candidate that it yields, if any.
    fn conclude(&mut self, context: &mut Context, champion: &Player, closed: &Phase) -> Option<Player>;

    /// Hears the end of a check, with the new champion if it passed.
    fn checked(&mut self, _context: &mut Context, _adopted: Option<&Player>) {}

    /// The share of the budget by which its candidate's check must be over, if before the gate's own end.
    fn check_end(&self, _meter: &Meter) -> Option<f64> {
        None
    }

    /// Fits the usual check to its latest candidate.
    fn size_check(&self, _setup: &Setup, _check: &mut Phase) {}

    /// Whether a candidate that is slower than the champion must gain what its time costs.
    fn pays_for_time(&self) -> bool {
        false
    }

    /// Whether its champions grow so far beyond their opponents that measuring against the weakest tells nothing.
    fn outgrows_opponents(&self) -> bool {
        false
    }

    /// Whether a check and its measurements may grow to so many pairs, to see a smaller gain.
    fn affords_check(&self, setup: &Setup, _closing_pairs: u64) -> bool {
        setup.settings.tune.tighten
    }

    /// The SPSA under way, whose probes go into the jobs.
    fn tuning(&mut self) -> Option<&mut Tuning> {
        None
    }

    /// The fit to a teacher that is under way.
    fn teaching(&mut self) -> Option<&mut Teaching> {
        None
    }

    /// What takes the network that a round of training gives.
    fn learner(&mut self) -> Option<&mut dyn Learning> {
        None
    }

    fn hear_clock(&mut self, _setup: &Setup, _meter: &Meter, _work_end: f64) {}

    /// Nothing but the budget bounds the number of its phases.
    fn is_endless(&self) -> bool {
        true
    }

    /// The budget is spent.
    fn stop(&mut self) {}

    /// A larger budget has come.
    fn rebudget(&mut self, _old: &Meter, _new: &Meter) {}
}

/// A plan's side of training, which the runner does.
pub trait Learning {
    /// What to do with the games of the round that has this epoch.
    fn step(&self, setup: &Setup, meter: &Meter, epoch: u64) -> TrainingStep;
    fn take(&mut self, trained: &Trained);
}
