//! Weights that the adaptive schedule moves as one.
//!
//! Where a term and its mirror have different weights, the two sides disagree about every position.
//! Self-play rewards that by noise alone, and the result draws games that it could win. So such a
//! pair, if it starts equal, stays equal. Runs under the original lab's ending tie nothing, as that lab does.

use crate::arena::Survey;
use crate::config::Setup;
use crate::eval::Weights;

/// Pairs of the survey's terms: the one that is probed, and its mirror, which follows.
pub struct Ties(Vec<(usize, usize)>);

impl Ties {
    /// `tuned` has indices into the setup's parameters, and `weights` are the start's.
    pub fn among(setup: &Setup, weights: &Weights, tuned: &[usize]) -> Ties {
        if !setup.settings.ending.is_real_game() {
            return Ties(Vec::new());
        }
        let survey = &setup.survey;
        let parameter = |name: &str| tuned.iter().map(|&index| &setup.parameters[index]).find(|each| each.name == name);
        let varying = |name: &str| survey.index(name).filter(|&term| survey.covariance[term][term] > 0.0);
        let tie = |leader: &str, follower: &str| {
            let have_same_limits = parameter(leader)?.limits == parameter(follower)?.limits;
            let start_equal = weights.get(leader) == weights.get(follower);
            (have_same_limits && start_equal).then_some((varying(leader)?, varying(follower)?))
        };
        Ties(setup.settings.game.catalogue().terms.iter().filter_map(|term| tie(term.mirrors?, term.name)).collect())
    }

    /// The term whose probes this one takes, which is mostly itself.
    pub fn leader(&self, term: usize) -> usize {
        self.0.iter().find(|(_, follower)| *follower == term).map_or(term, |(leader, _)| *leader)
    }

    /// The terms' covariance, with each leader standing for the sum of its pair.
    pub fn joined(&self, survey: &Survey) -> Vec<Vec<f64>> {
        let mut joined = survey.clone();
        for &(leader, follower) in &self.0 {
            joined.join(leader, follower);
        }
        joined.covariance
    }
}
