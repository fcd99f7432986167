//! A criterion that a search may choose.

use super::motif::Motif;
use crate::criteria::{Criterion, from_source};
use rayon::prelude::*;
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Idea {
    pub criterion: Criterion,
    /// If the search made it.
    pub motif: Option<Motif>,
    /// In the units of `Motif::length`.
    pub length: f64,
}

impl Idea {
    /// None if the language refuses the motif, as one that can never count.
    pub fn of(motif: Motif, name: &str) -> Option<Idea> {
        Some(Idea { criterion: from_source(&motif.source(name)).ok()?, length: motif.length(), motif: Some(motif) })
    }

    pub(super) fn is_same(&self, other: &Idea) -> bool {
        self.criterion == other.criterion || (self.motif.is_some() && self.motif == other.motif)
    }
}

pub fn criteria_of(ideas: &[Idea]) -> Vec<Criterion> {
    ideas.iter().map(|idea| idea.criterion.clone()).collect()
}

pub fn unnamed(motifs: BTreeSet<Motif>) -> Vec<Idea> {
    motifs.into_par_iter().filter_map(|motif| Idea::of(motif, "candidate")).collect()
}
