//! The search for criteria: passes until the set is good, and then swaps, which take a few members out and
//! keep what grows in their place if that is better.

use super::choice::{Choice, Chooser};
use super::idea::{Idea, criteria_of};
use super::moments::Rows;
use super::motif::Motif;
use super::regression::Regression;
use super::selection::{Prices, Selection};
use super::siblings::Siblings;
use super::terms::{FIXED, base_fit, evaluation_of, fixed_columns};
use crate::abalone::board::Position;
use crate::eval::Evaluation;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// The passes, by the groups of rows from which so many are made. Few rows would not bear a long search out.
const PASSES_BY_GROUPS: [(usize, usize); 3] = [(200, 2), (1500, 4), (8000, 6)];
/// The first half of the passes charges this share of the price of time, or no criterion could begin
/// the work that several would share.
const EARLY_DISCOUNT: f64 = 0.6;
const SWAPPED_MEMBERS: usize = 3;
/// Swaps are tried side by side, in at most so many batches. Each batch begins from the best set so far.
const MOST_BATCHES: usize = 16;

pub struct Search {
    pub student: Evaluation,
    pub teacher: Evaluation,
    /// The part that the student's own score has in the weights. It has none in the choice of criteria.
    pub student_share: f32,
    /// The student's criteria.
    pub held: Vec<Idea>,
    /// Any others that may be chosen, under their own names.
    pub offered: Vec<Idea>,
    /// The motifs that have names already.
    pub earlier: Vec<(String, Motif)>,
    /// Those that games have shown to be of no use.
    pub refuted: Vec<Motif>,
    pub most_criteria: usize,
    /// A node may take 1% longer for each so many percent that come off the error.
    pub time_price: f64,
    /// The percent of the error that each unit of a criterion's length must take off.
    pub length_price: f64,
    pub swaps: usize,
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

impl Search {
    /// None if the positions are too few to fit anything. It works on the current rayon pool.
    pub fn run(&self, positions: &[Position]) -> Option<Fitted> {
        let siblings = Siblings::of(positions, self);
        let rows = Rows::new(&siblings, 0.0, fixed_columns);
        let &(_, passes) = PASSES_BY_GROUPS.iter().rfind(|&&(from, _)| rows.groups() >= from)?;
        let chooser = Chooser::new(&rows, [&self.held[..], &self.offered].concat(), &self.refuted, self.most_criteria);
        let mut best = Choice::of(self.held.clone());
        for pass in 0..passes {
            best = chooser.pass(best, self.prices(pass < passes / 2), &[]);
        }
        let swaps: Vec<u64> = (0..self.swaps as u64).collect();
        for batch in swaps.chunks(self.swaps.div_ceil(MOST_BATCHES).max(1)) {
            let tried: Vec<Choice> = batch.par_iter().map(|&number| self.swap(&chooser, &best, number)).collect();
            for other in tried {
                if other.cost < best.cost {
                    best = other;
                }
            }
        }
        let ideas = self.named(best.chosen);
        let [explained_without, explained] =
            fits(&rows, &ideas).map(|fit| 1.0 - fit.error() / fit.total().max(f64::MIN_POSITIVE));
        let [_, fit] = fits(&Rows::new(&siblings, self.student_share, fixed_columns), &ideas);
        let evaluation = evaluation_of(&fit, criteria_of(&ideas).into_iter().zip(FIXED..).collect());
        Some(Fitted { evaluation, ideas, explained_without, explained })
    }

    fn prices(&self, is_early: bool) -> Prices {
        let discount = if is_early { EARLY_DISCOUNT } else { 1.0 };
        Prices { time: discount * self.time_price, length: self.length_price / 100.0 }
    }

    /// Those that are taken out may come back only once others have had their place.
    fn swap(&self, chooser: &Chooser, best: &Choice, number: u64) -> Choice {
        let mut rng = self.rng.clone();
        rng.set_stream(u64::MAX - number);
        let mut fewer = best.clone();
        fewer.chosen.shuffle(&mut rng);
        let barred = fewer.chosen.split_off(fewer.chosen.len().saturating_sub(SWAPPED_MEMBERS));
        let other = chooser.pass(fewer, self.prices(true), &barred);
        chooser.pass(other, self.prices(false), &[])
    }

    /// Gives each new motif a name that no other criterion has.
    fn named(&self, chosen: Vec<Idea>) -> Vec<Idea> {
        let known = || self.held.iter().chain(&self.offered);
        let mut names = self.earlier.clone();
        let mut named = Vec::new();
        for idea in chosen {
            if let Some(same) = known().find(|other| other.is_same(&idea)) {
                named.push(same.clone());
                continue;
            }
            let Some(motif) = idea.motif else { continue };
            let is_free = |name: &String| {
                !known().any(|other| other.criterion.is_named(name))
                    && !names.iter().any(|(taken, other)| taken.eq_ignore_ascii_case(name) && *other != motif)
            };
            let Some(name) = motif.names().find(is_free) else { continue };
            names.push((name.clone(), motif.clone()));
            named.extend(Idea::of(motif, &name));
        }
        named
    }
}

/// Without the ideas, and with them.
fn fits(rows: &Rows, ideas: &[Idea]) -> [Regression; 2] {
    let base = base_fit(rows, &criteria_of(ideas), rows.blocks());
    [base.clone(), Selection::new(ideas, base, ideas.len(), rows.groups()).fit]
}
