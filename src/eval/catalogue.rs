//! The terms that a game has built in, and its named weights.

use super::{Evaluated, Evaluation, Weights};
use crate::games::{GameKind, with_searchable};

pub struct Catalogue {
    /// Empty for a game without built-in players.
    pub terms: &'static [Term],
    /// Named weights, in the order of `terms`. The first is the default.
    pub presets: &'static [(&'static str, &'static [f64])],
    /// The ladder's changes to base weights. If empty, each is scaled up and down in turn.
    pub mutations: &'static [(&'static str, Mutation)],
}

impl GameKind {
    pub fn catalogue(self) -> &'static Catalogue {
        with_searchable!(self, G => G::CATALOGUE, else &Catalogue { terms: &[], presets: &[], mutations: &[] })
    }

    pub fn has_built_in_players(self) -> bool {
        !self.catalogue().terms.is_empty()
    }
}

impl Catalogue {
    pub fn term_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.terms.iter().map(|term| term.name)
    }

    /// In any letter case.
    pub fn term(&self, name: &str) -> Option<&'static Term> {
        self.terms.iter().find(|term| term.name.eq_ignore_ascii_case(name))
    }

    /// The optional terms, which the KAAH study is about.
    pub fn criteria(&self) -> impl Iterator<Item = &'static Term> + Clone {
        self.terms.iter().filter(|term| term.criterion.is_some())
    }

    /// `weights` are in the order of `terms`.
    pub fn evaluation(&self, weights: &[f64]) -> Evaluation {
        Evaluation::Terms(self.term_names().map(String::from).zip(weights.iter().copied()).collect::<Weights>())
    }

    pub fn preset(&self, name: &str) -> Option<Evaluation> {
        let (_, weights) = self.presets.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(self.evaluation(weights))
    }

    /// The first preset.
    pub fn default_evaluation(&self) -> Evaluation {
        self.evaluation(self.presets.first().map_or(&[], |(_, weights)| weights))
    }

    /// Whether an evaluation from elsewhere is one for this game.
    pub fn fits(&self, evaluation: &Evaluation) -> bool {
        let weights = evaluation.weights();
        weights.names().eq(self.term_names()) && weights.iter().all(|(_, weight)| weight.abs() <= super::MAX_WEIGHT)
    }
}

/// One linear term of an evaluation.
pub struct Term {
    pub name: &'static str,
    /// A first guess at the weight's range.
    pub range: (f64, f64),
    /// For an optional criterion, the weight at which it is switched on.
    pub criterion: Option<f64>,
    /// The term that counts for the other side what this one counts for the mover.
    pub mirrors: Option<&'static str>,
}

impl Term {
    pub const fn base(name: &'static str, max: f64) -> Term {
        Term { name, range: (0.0, max), criterion: None, mirrors: None }
    }

    pub const fn criterion(name: &'static str, max: f64, on: f64) -> Term {
        Term { name, range: (0.0, max), criterion: Some(on), mirrors: None }
    }

    pub const fn mirroring(self, other: &'static str) -> Term {
        Term { mirrors: Some(other), ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Mutation {
    Add(f64),
    Scale(f64),
}
