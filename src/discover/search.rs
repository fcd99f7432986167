//! The search for criteria. Each pass screens thousands of motifs on a sample of the rows, and
//! chooses again on all rows among the best of them, the criteria on offer and the last choice.

use super::candidates::{seeds, variations};
use super::moments::Rows;
use super::motif::Motif;
use super::selection::{Selection, best_buys, improvement};
use super::siblings::Siblings;
use super::terms::{FIXED, base_fit, evaluation_of, fixed_columns};
use crate::abalone::TimeModel;
use crate::abalone::board::Position;
use crate::criteria::{Criterion, from_source};
use crate::eval::Evaluation;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// How many newcomers a pass takes to all rows, and how many variations of each chosen motif.
const NEWCOMERS: usize = 60;
const RIVALS: usize = 5;
/// The best motifs that were not chosen stay for the next pass, and the first few are varied too.
const RESERVES: usize = 40;
const VARIED_RESERVES: usize = 6;
/// Screening looks at a quarter of the blocks of rows, within these bounds.
const SCREENED_BLOCKS: (usize, usize) = (6, 48);
/// The passes, by the groups of rows from which so many are made. Few rows would not bear a long search out.
const PASSES_BY_GROUPS: [(usize, usize); 3] = [(200, 2), (1500, 4), (8000, 6)];
/// The first half of the passes charges this share of the price of time, or no criterion could begin
/// the work that several would share.
const EARLY_DISCOUNT: f64 = 0.6;

/// A criterion, with its motif if the search made it.
#[derive(Clone, Debug)]
pub struct Idea {
    pub criterion: Criterion,
    pub motif: Option<Motif>,
}

pub struct Search {
    pub student: Evaluation,
    pub teacher: Evaluation,
    /// The part of the score to imitate that is the student's own.
    pub student_share: f32,
    /// The student's criteria.
    pub held: Vec<Idea>,
    /// Any others that may be chosen, under their own names.
    pub offered: Vec<Idea>,
    pub most_criteria: usize,
    /// A node may take 1% longer for each so many percent that come off the error.
    pub time_price: f64,
    pub rng: ChaCha8Rng,
}

pub struct Fitted {
    pub evaluation: Evaluation,
    /// Its criteria.
    pub ideas: Vec<Idea>,
    /// The shares of the variance that the built-in terms explain alone, and with the criteria.
    pub explained_without: f64,
    pub explained: f64,
}

impl Idea {
    /// None if the language refuses the motif, as one that can never count.
    pub fn of(motif: Motif, name: &str) -> Option<Idea> {
        Some(Idea { criterion: from_source(&motif.source(name)).ok()?, motif: Some(motif) })
    }

    fn is_same(&self, other: &Idea) -> bool {
        self.criterion == other.criterion || (self.motif.is_some() && self.motif == other.motif)
    }
}

fn criteria_of(ideas: &[Idea]) -> Vec<Criterion> {
    ideas.iter().map(|idea| idea.criterion.clone()).collect()
}

fn unnamed(motifs: BTreeSet<Motif>) -> Vec<Idea> {
    motifs.into_par_iter().filter_map(|motif| Idea::of(motif, "candidate")).collect()
}

/// The `wanted` candidates that add most to a model for their time.
fn screen(rows: &Rows, model: &[Idea], candidates: &[Idea], price: f64, wanted: usize) -> Vec<Idea> {
    let blocks = (rows.blocks() / 4).clamp(SCREENED_BLOCKS.0, SCREENED_BLOCKS.1).min(rows.blocks());
    let model = criteria_of(model);
    let fit = Selection::new(&model, base_fit(rows.gram(&model, blocks)), model.len(), rows.groups()).fit;
    let products = rows.products(&model, &criteria_of(candidates), blocks);
    let offer =
        |index: usize| Some((index, &candidates[index].criterion, improvement(&fit, fit.gain_of(&products[index])?)));
    let offers = (0..candidates.len()).filter_map(offer).collect();
    best_buys(&TimeModel::of(&model), offers, price, wanted)
        .into_iter()
        .map(|(index, _)| candidates[index].clone())
        .collect()
}

impl Search {
    /// None if the positions are too few to fit anything. It works on the current rayon pool.
    pub fn run(&self, positions: &[Position]) -> Option<Fitted> {
        let rows = Rows::new(&Siblings::of(positions, self), fixed_columns);
        let &(_, passes) = PASSES_BY_GROUPS.iter().rfind(|&&(from, _)| rows.groups() >= from)?;
        let seeds = unnamed(seeds());
        let mut chosen = self.held.clone();
        let mut reserves = Vec::new();
        for pass in 0..passes {
            let price = self.time_price * if pass < passes / 2 { EARLY_DISCOUNT } else { 1.0 };
            let pool = self.pool(&rows, &seeds, &chosen, reserves, price);
            let criteria = criteria_of(&pool);
            let fit = base_fit(rows.gram(&criteria, rows.blocks()));
            let mut selection = Selection::new(&criteria, fit, chosen.len(), rows.groups());
            selection.improve(self.most_criteria, price);
            chosen = selection.chosen.iter().map(|&index| pool[index].clone()).collect();
            let others = selection.best_buys(price, RESERVES).into_iter().map(|(index, _)| pool[index].clone());
            reserves = others.filter(|idea| idea.motif.is_some()).collect();
        }
        Some(self.fitted(&rows, self.named(chosen)))
    }

    /// What a pass chooses among. It begins with `chosen`.
    fn pool(&self, rows: &Rows, seeds: &[Idea], chosen: &[Idea], reserves: Vec<Idea>, price: f64) -> Vec<Idea> {
        let parents = chosen.iter().chain(reserves.iter().take(VARIED_RESERVES));
        let varied = unnamed(parents.flat_map(|idea| &idea.motif).flat_map(variations).collect());
        let mut others = [self.held.clone(), self.offered.clone(), reserves].concat();
        others.extend(screen(rows, chosen, &[seeds, &varied].concat(), price, NEWCOMERS));
        // A variation adds little beside its parent, so it is also tried in its place.
        let rivals = |(index, parent): (usize, &Idea)| {
            let rest = [&chosen[..index], &chosen[index + 1..]].concat();
            Some(screen(rows, &rest, &unnamed(variations(parent.motif.as_ref()?)), price, RIVALS))
        };
        others.par_extend(chosen.par_iter().enumerate().filter_map(rivals).flatten_iter());
        let mut pool = chosen.to_vec();
        for idea in others {
            if !pool.iter().any(|known| known.is_same(&idea)) {
                pool.push(idea);
            }
        }
        pool
    }

    /// Gives each new motif a name that no other criterion has.
    fn named(&self, chosen: Vec<Idea>) -> Vec<Idea> {
        let mut known: Vec<Idea> = [self.held.clone(), self.offered.clone()].concat();
        let mut name = |idea: Idea| {
            if let Some(same) = known.iter().find(|other| other.is_same(&idea)) {
                return Some(same.clone());
            }
            let motif = idea.motif?;
            let stem = motif.short_name();
            let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}{number}")));
            let name = names.find(|name| !known.iter().any(|other| other.criterion.is_named(name)))?;
            known.push(Idea::of(motif, &name)?);
            known.last().cloned()
        };
        chosen.into_iter().filter_map(&mut name).collect()
    }

    fn fitted(&self, rows: &Rows, ideas: Vec<Idea>) -> Fitted {
        let criteria = criteria_of(&ideas);
        let base = base_fit(rows.gram(&criteria, rows.blocks()));
        let fit = Selection::new(&criteria, base.clone(), criteria.len(), rows.groups()).fit;
        let [explained_without, explained] =
            [&base, &fit].map(|fit| 1.0 - fit.error() / fit.total().max(f64::MIN_POSITIVE));
        Fitted {
            evaluation: evaluation_of(&fit, criteria.into_iter().zip(FIXED..).collect()),
            ideas,
            explained_without,
            explained,
        }
    }
}
