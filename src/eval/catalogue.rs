//! The terms that a game has built in, and its named weights.

use super::{Evaluated, Evaluation, Weights};
use crate::criteria::{Criterion, MAX_CRITERIA};
use crate::games::{GameKind, with_searchable};

/// The further preset of every game, in which each weight is zero.
const NOTHING: &str = "nothing";

type MakeEvaluation = fn() -> Evaluation;

pub struct Catalogue {
    /// Empty for a game without built-in players.
    pub terms: &'static [Term],
    /// Named weights, in the order of `terms`. The first is the default.
    pub presets: &'static [(&'static str, &'static [f64])],
    /// Presets that are no part of the engine signature, and that give way to a file of their name.
    pub further_presets: &'static [(&'static str, MakeEvaluation)],
    /// The criteria that come with the game. Empty if it has no language for them.
    pub library: fn() -> &'static [Criterion],
    /// The ladder's changes to base weights. If empty, each is scaled up and down in turn.
    pub mutations: &'static [(&'static str, Mutation)],
}

impl GameKind {
    pub fn catalogue(self) -> &'static Catalogue {
        with_searchable!(self, G => G::CATALOGUE, else &Catalogue::EMPTY)
    }

    pub fn has_built_in_players(self) -> bool {
        !self.catalogue().terms.is_empty()
    }
}

impl Catalogue {
    pub const EMPTY: Catalogue =
        Catalogue { terms: &[], presets: &[], further_presets: &[], library: || &[], mutations: &[] };

    pub fn takes_criteria(&self) -> bool {
        !(self.library)().is_empty()
    }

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
        let terms = self.term_names().map(String::from).zip(weights.iter().copied()).collect();
        Evaluation::Terms(Weights { terms, criteria: Vec::new() })
    }

    pub fn preset(&self, name: &str) -> Option<Evaluation> {
        let (_, weights) = self.presets.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(self.evaluation(weights))
    }

    pub fn further_preset(&self, name: &str) -> Option<Evaluation> {
        if name.eq_ignore_ascii_case(NOTHING) && !self.terms.is_empty() {
            return Some(self.evaluation(&vec![0.0; self.terms.len()]));
        }
        self.further_presets.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, make)| make())
    }

    pub fn preset_names(&self) -> impl Iterator<Item = &'static str> {
        let further = self.further_presets.iter().map(|preset| preset.0).chain(self.terms.first().map(|_| NOTHING));
        self.presets.iter().map(|preset| preset.0).chain(further)
    }

    /// The first preset.
    pub fn default_evaluation(&self) -> Evaluation {
        self.evaluation(self.presets.first().map_or(&[], |(_, weights)| weights))
    }

    /// Whether an evaluation from elsewhere is one for this game.
    pub fn fits(&self, evaluation: &Evaluation) -> bool {
        let weights = evaluation.weights();
        let most_criteria = if self.takes_criteria() { MAX_CRITERIA } else { 0 };
        weights.terms.iter().map(|(name, _)| name).eq(self.term_names())
            && weights.criteria.len() <= most_criteria
            && evaluation.network().is_none_or(|network| network.game.catalogue().term_names().eq(self.term_names()))
            && weights.iter().all(|(_, weight)| weight.abs() <= super::MAX_WEIGHT)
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
