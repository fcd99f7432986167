//! How much of its budget a run has used. Plans reckon in shares of the budget, so that one
//! plan serves a budget in pairs and one in time.

use crate::config::Budget;
use serde::{Deserialize, Serialize};

/// A guess at a pair's share of a time budget, until one has been played.
const UNKNOWN_PAIR_SHARE: f64 = 1e-4;
/// A measurement of fewer pairs says little.
pub const TELLING_PAIRS: u64 = 100;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Meter {
    pub budget: Budget,
    /// Each batch of positions counts as one.
    pub pairs: u64,
    /// As last told by a stored decision. It stays zero without a time budget.
    pub seconds: f64,
}

/// What a phase may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    pub pairs: Option<u64>,
    /// The share of the time budget at which it stops.
    pub until: f64,
    /// The share up to which it goes on all the same, while it has too few pairs to say much.
    #[serde(default)]
    pub overtime_until: f64,
}

impl Allowance {
    pub const UNLIMITED: Allowance = Allowance { pairs: None, until: f64::MAX, overtime_until: 0.0 };

    /// Whether a phase that has so many pairs must stop at this share of the time budget.
    pub fn is_over(&self, clock_share: f64, pairs: u64) -> bool {
        clock_share >= self.until && (pairs >= TELLING_PAIRS || clock_share >= self.overtime_until)
    }

    pub fn at_most(self, pairs: u64) -> Allowance {
        Allowance { pairs: Some(self.pairs.map_or(pairs, |own| own.min(pairs))), ..self }
    }
}

impl Meter {
    pub fn is_timed(&self) -> bool {
        !self.budget.time.0.is_zero()
    }

    /// False for a budget that is only in iterations or generations.
    pub fn is_limited(&self) -> bool {
        self.budget.most_jobs() > 0 || self.is_timed()
    }

    pub fn clock_share(&self) -> f64 {
        if self.is_timed() { self.seconds / self.budget.time.0.as_secs_f64() } else { 0.0 }
    }

    fn counted_share(&self, pairs: u64) -> f64 {
        if self.budget.most_jobs() > 0 { pairs as f64 / self.budget.most_jobs() as f64 } else { 0.0 }
    }

    pub fn share(&self) -> f64 {
        self.clock_share().max(self.counted_share(self.pairs))
    }

    pub fn is_spent(&self) -> bool {
        self.share() >= 1.0
    }

    pub fn pairs_left(&self) -> u64 {
        if self.budget.most_jobs() > 0 { self.budget.most_jobs().saturating_sub(self.pairs) } else { u64::MAX }
    }

    /// The share that so many pairs would take, at the pace so far.
    pub fn cost(&self, pairs: u64) -> f64 {
        let is_known = self.pairs > 0 && self.seconds > 0.0;
        let pace = if is_known { self.clock_share() / self.pairs as f64 } else { UNKNOWN_PAIR_SHARE };
        self.counted_share(pairs).max(if self.is_timed() { pace * pairs as f64 } else { 0.0 })
    }

    /// Where a share of the `old` meter's budget lies in this one: as far into what is left.
    pub fn carried_over(&self, old: &Meter, share: f64) -> f64 {
        let part = if old.is_spent() { 1.0 } else { (share - old.share()) / (1.0 - old.share()) };
        self.share() + part.clamp(0.0, 1.0) * (1.0 - self.share())
    }

    /// Lets a phase use `share` of the budget from now.
    pub fn allow(&self, share: f64) -> Allowance {
        let pairs = (share.max(0.0) * self.budget.most_jobs() as f64 + 1e-6) as u64;
        Allowance {
            pairs: (self.budget.most_jobs() > 0).then_some(pairs),
            until: if self.is_timed() { self.clock_share() + share } else { f64::MAX },
            overtime_until: 0.0,
        }
    }
}
