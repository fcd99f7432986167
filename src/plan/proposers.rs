//! The proposer of each tuning method.

use super::ladder::Ladder;
use super::learner::Learner;
use super::program::{Proposer, one_of};
use super::rounds::Rounds;
use crate::config::{Method, Setup};
use crate::kinds::discover::plan::Discovery;

one_of!(AnyProposer: Proposer for Method {
    Spsa => Rounds,
    Ladder => Ladder,
    Learn => Learner,
    Discover => Discovery,
});
