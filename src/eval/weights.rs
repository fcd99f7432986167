//! Weights by name.

use super::Term;
use serde::{Deserialize, Serialize};

/// In the order in which they are shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights(Vec<(String, f64)>);

impl Weights {
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> + Clone {
        self.0.iter().map(|(name, weight)| (name.as_str(), *weight))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.iter().map(|(name, _)| name)
    }

    /// Names are read in any letter case.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, weight)| weight)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut f64> {
        self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, weight)| weight)
    }

    /// The same terms, with every weight zero but the one named.
    pub fn only(&self, kept: Option<&str>) -> Weights {
        self.iter().map(|(name, weight)| (name.to_owned(), if Some(name) == kept { weight } else { 0.0 })).collect()
    }

    pub(super) fn in_order<const N: usize>(&self, terms: &[Term; N]) -> [f64; N] {
        terms.each_ref().map(|term| self.get(term.name).unwrap_or_default())
    }
}

impl FromIterator<(String, f64)> for Weights {
    fn from_iter<I: IntoIterator<Item = (String, f64)>>(named: I) -> Weights {
        Weights(named.into_iter().collect())
    }
}
