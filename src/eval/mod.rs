//! Evaluations. An evaluation is data that a player holds; a game that has built-in players
//! prepares it, and scores batches of nodes with it.

mod abalone;
mod catalogue;
pub mod network;
mod score;
mod tablut;
mod weights;

pub use abalone::{TermCounter, TimeModel};
pub use catalogue::{Catalogue, Mutation, Term};
pub use network::Network;
pub use score::{Leaf, MAX_WEIGHT, MOST_CRITERIA_POINTS, POINT, Score, to_fixed};
pub use weights::Weights;

use crate::criteria::Criterion;
use crate::games::{SLACK, Searchable};
use network::Inputs;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evaluation {
    /// Fixed material, plus each named term times its weight.
    Terms(Weights),
    /// The same, plus what a network adds.
    Learned(Weights, #[serde(with = "network::by_id")] Arc<Network>),
}

impl Evaluation {
    pub fn weights(&self) -> &Weights {
        let (Evaluation::Terms(weights) | Evaluation::Learned(weights, _)) = self;
        weights
    }

    pub fn weights_mut(&mut self) -> &mut Weights {
        let (Evaluation::Terms(weights) | Evaluation::Learned(weights, _)) = self;
        weights
    }

    pub fn network(&self) -> Option<&Arc<Network>> {
        if let Evaluation::Learned(_, network) = self { Some(network) } else { None }
    }
}

/// Gives each of some criteria's counts, for a node's mover and for its waiting side.
pub type Counter<Node> = Box<dyn Fn(&Node) -> Vec<[f64; 2]>>;

pub trait Evaluated: Searchable + Inputs {
    /// An evaluation, prepared for `evaluate`.
    type Evaluator: Send;

    const CATALOGUE: &'static Catalogue;

    fn evaluator(evaluation: &Evaluation) -> Self::Evaluator;

    /// Scores the first `count` nodes for their movers, as the searching player sees them.
    /// Both slices extend at least to the next multiple of `SLACK`, and the leaves up to there are spoilt.
    fn evaluate(
        evaluator: &Self::Evaluator,
        searcher_moves: bool,
        nodes: &[Self::Node],
        count: usize,
        leaves: &mut [Leaf],
    );

    /// The catalogue's terms for the mover, unweighted.
    fn terms(node: &Self::Node) -> Vec<f64>;

    fn counter(_criteria: &[Criterion]) -> Counter<Self::Node> {
        Box::new(|_| Vec::new())
    }

    /// How long a search takes for a node, where one without criteria takes 1. It reads no clock.
    fn modelled_time(_evaluation: &Evaluation) -> f64 {
        1.0
    }

    /// One function that scores a position as `appraise` does, if the game has that export.
    fn javascript(_evaluation: &Evaluation) -> Option<String> {
        None
    }

    /// The part of the mover's score that no weight changes, in points.
    fn material(_node: &Self::Node) -> i64 {
        0
    }

    /// The static score of any node, even a lost one, for the searching player.
    fn appraise(evaluator: &Self::Evaluator, node: &Self::Node, searcher_moves: bool) -> Score {
        let mut leaves = [Leaf::default(); SLACK];
        Self::evaluate(evaluator, searcher_moves, &[*node; SLACK], 1, &mut leaves);
        let score = leaves[0].score() + (i64::from(Self::is_lost(node)) << Leaf::LOST_SHIFT);
        if searcher_moves { score } else { -score }
    }

    /// The instruction set in use.
    fn code_path() -> &'static str {
        "portable"
    }
}
