//! The terms that a game has built in, and its named weights.

use super::{Evaluation, Weights};
use crate::abalone::criteria::Criterion;

/// The preset of every game in which each term has its own default weight.
const ORIGIN: &str = "origin";
/// The further preset of every game, in which each weight is zero.
const NOTHING: &str = "nothing";

type MakeEvaluation = fn() -> Evaluation;

pub struct Catalogue {
    /// Empty for a game without built-in players.
    pub terms: &'static [Term],
    /// Named weights beside the default ones, in the order of `terms`.
    pub other_presets: &'static [(&'static str, &'static [f64])],
    /// Presets that are no part of the engine signature, and that give way to a file of their name.
    pub further_presets: &'static [(&'static str, MakeEvaluation)],
    /// The criteria that come with the game. Empty if it has no language for them.
    pub library: fn() -> &'static [Criterion],
    /// The ladder's changes to base weights. If empty, each is scaled up and down in turn.
    pub mutations: &'static [(&'static str, Mutation)],
}

impl Catalogue {
    pub const EMPTY: Catalogue =
        Catalogue { terms: &[], other_presets: &[], further_presets: &[], library: || &[], mutations: &[] };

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

    /// The term that counts for the other side what the named one counts for the mover.
    pub fn mirror(&self, name: &str) -> Option<&'static str> {
        let own = self.term(name)?;
        let follower = self.terms.iter().find(|other| other.mirrors == Some(own.name));
        own.mirrors.or(follower.map(|other| other.name))
    }

    /// The optional terms, which the KAAH study is about.
    pub fn criteria(&self) -> impl Iterator<Item = &'static Term> + Clone {
        self.terms.iter().filter(|term| term.criterion.is_some())
    }

    /// `weights` are in the order of `terms`.
    pub fn evaluation(&self, weights: &[f64]) -> Evaluation {
        let terms = self.term_names().map(String::from).zip(weights.iter().copied()).collect();
        Evaluation::new(Weights { terms, criteria: Vec::new() }, None)
    }

    /// The default comes first. Empty for a game without terms.
    pub fn presets(&self) -> Vec<(&'static str, Vec<f64>)> {
        let origin = (!self.terms.is_empty()).then(|| (ORIGIN, self.terms.iter().map(|term| term.weight).collect()));
        origin.into_iter().chain(self.other_presets.iter().map(|&(name, weights)| (name, weights.into()))).collect()
    }

    pub fn preset(&self, name: &str) -> Option<Evaluation> {
        let (_, weights) = self.presets().into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(self.evaluation(&weights))
    }

    pub fn further_preset(&self, name: &str) -> Option<Evaluation> {
        if name.eq_ignore_ascii_case(NOTHING) && !self.terms.is_empty() {
            return Some(self.evaluation(&vec![0.0; self.terms.len()]));
        }
        self.further_presets.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, make)| make())
    }

    pub fn preset_names(&self) -> impl Iterator<Item = &'static str> {
        let further = self.further_presets.iter().map(|preset| preset.0).chain(self.terms.first().map(|_| NOTHING));
        self.presets().into_iter().map(|preset| preset.0).chain(further)
    }

    /// The name of the strongest preset.
    pub fn strongest(&self) -> Option<&'static str> {
        self.preset_names().find(|&name| name == "learned").or(self.preset_names().next())
    }

    /// The name of the strongest preset whose score is all in terms that a person can read.
    pub fn most_readable(&self) -> Option<&'static str> {
        self.preset_names().find(|&name| name == "discovered").or(self.preset_names().next())
    }

    pub fn default_evaluation(&self) -> Evaluation {
        self.preset(ORIGIN).unwrap_or_default()
    }
}

/// One named term of an evaluation. A position's score is the sum of each term times its weight.
///
/// ```
/// # use pentalab_engine::eval::Term;
/// const TERMS: &[Term] = &[Term::new("mobility", 10.0), Term::new("corners", 50.0).ranging(0.0, 500.0)];
/// ```
pub struct Term {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub weight: f64,
    /// A first guess at the weight's range.
    #[doc(hidden)]
    pub range: (f64, f64),
    /// For an optional criterion, the weight at which it is switched on.
    #[doc(hidden)]
    pub criterion: Option<f64>,
    /// The term that counts for the other side what this one counts for the mover.
    #[doc(hidden)]
    pub mirrors: Option<&'static str>,
}

impl Term {
    /// The player `origin` gives the term this `weight`, in points.
    pub const fn new(name: &'static str, weight: f64) -> Term {
        let reach = (3.0 * weight.abs()).max(30.0);
        Term { name, weight, range: (weight - reach, weight + reach), criterion: None, mirrors: None }
    }

    /// A first guess at where the best weight lies. Tuning widens it where it must.
    pub const fn ranging(self, min: f64, max: f64) -> Term {
        Term { range: (min, max), ..self }
    }

    pub(crate) const fn base(name: &'static str, weight: f64, max: f64) -> Term {
        Term::new(name, weight).ranging(0.0, max)
    }

    pub(crate) const fn criterion(name: &'static str, max: f64, on: f64) -> Term {
        Term { criterion: Some(on), ..Term::base(name, 0.0, max) }
    }

    pub(crate) const fn mirroring(self, other: &'static str) -> Term {
        Term { mirrors: Some(other), ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Mutation {
    Add(f64),
    Scale(f64),
}
