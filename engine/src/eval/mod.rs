//! Evaluations. An evaluation is data that a player holds; a game prepares it, and scores batches of nodes with it.

mod catalogue;
pub mod network;
mod score;
mod weights;

pub use catalogue::{Catalogue, Mutation, Term};
pub use network::Network;
pub use score::{Leaf, MAX_WEIGHT, MOST_CRITERIA_POINTS, POINT, Score, to_fixed};
pub use weights::Weights;

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The key under which an evaluation names its network, whose content is kept apart.
pub const NETWORK_KEY: &str = "network id";

/// Fixed material, plus each named term times its weight, plus what a network adds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    #[serde(rename = "terms")]
    weights: Weights,
    #[serde(rename = "network id", default, skip_serializing_if = "Option::is_none", with = "network::by_id")]
    network: Option<Arc<Network>>,
}

impl Evaluation {
    pub fn new(weights: Weights, network: Option<Arc<Network>>) -> Evaluation {
        Evaluation { weights, network }
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    pub fn weights_mut(&mut self) -> &mut Weights {
        &mut self.weights
    }

    pub fn network(&self) -> Option<&Arc<Network>> {
        self.network.as_ref()
    }
}
