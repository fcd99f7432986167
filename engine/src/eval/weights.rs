//! Weights by name.

use super::Term;
use crate::abalone::criteria::Criterion;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// In the order in which they are shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "ByName", into = "ByName")]
pub struct Weights {
    /// Of the terms that the game has compiled in.
    pub terms: Vec<(String, f64)>,
    /// Each with its definition, so that a player means the same wherever it goes.
    pub criteria: Vec<(Criterion, f64)>,
}

impl Weights {
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> + Clone {
        let terms = self.terms.iter().map(|(name, weight)| (name.as_str(), *weight));
        terms.chain(self.criteria.iter().map(|(criterion, weight)| (criterion.name.as_str(), *weight)))
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut f64)> {
        let terms = self.terms.iter_mut().map(|(name, weight)| (name.as_str(), weight));
        terms.chain(self.criteria.iter_mut().map(|(criterion, weight)| (criterion.name.as_str(), weight)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.iter().map(|(name, _)| name)
    }

    /// Names are read in any letter case.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, weight)| weight)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut f64> {
        self.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, weight)| weight)
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Criterion> + Clone {
        self.criteria.iter().map(|(criterion, _)| criterion)
    }

    /// Without the criteria whose weight is zero.
    pub fn in_use(&self) -> Weights {
        let mut kept = self.clone();
        kept.criteria.retain(|&(_, weight)| weight != 0.0);
        kept
    }

    /// The same terms, with every weight zero but the one named.
    pub fn only(&self, kept: Option<&str>) -> Weights {
        let mut only = self.clone();
        for (name, weight) in only.iter_mut() {
            if Some(name) != kept {
                *weight = 0.0;
            }
        }
        only
    }

    pub(crate) fn in_order<const N: usize>(&self, terms: &[Term; N]) -> [f64; N] {
        terms.each_ref().map(|term| self.get(term.name).unwrap_or_default())
    }
}

/// How weights are stored and sent.
type ByName = IndexMap<String, Entry>;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Entry {
    Term(f64),
    Criterion { weight: f64, text: Criterion },
}

impl From<Weights> for ByName {
    fn from(weights: Weights) -> ByName {
        let terms = weights.terms.into_iter().map(|(name, weight)| (name, Entry::Term(weight)));
        let entry = |(text, weight): (Criterion, f64)| (text.name.clone(), Entry::Criterion { weight, text });
        terms.chain(weights.criteria.into_iter().map(entry)).collect()
    }
}

impl From<ByName> for Weights {
    fn from(entries: ByName) -> Weights {
        let mut weights = Weights::default();
        for (name, entry) in entries {
            match entry {
                Entry::Term(weight) => weights.terms.push((name, weight)),
                Entry::Criterion { weight, text } => weights.criteria.push((text, weight)),
            }
        }
        weights
    }
}
