//! A set of criteria, and the pass that improves it. A pass screens thousands of motifs on a sample of the
//! rows, and chooses again on all rows among the best of them, the criteria on offer and the last choice.

use super::candidates::{seeds, variations};
use super::idea::{Idea, criteria_of, unnamed};
use super::moments::Rows;
use super::motif::Motif;
use super::selection::{Prices, Selection, best_buys, improvement};
use super::terms::base_fit;
use crate::abalone::TimeModel;
use rayon::prelude::*;

/// How many newcomers a pass takes to all rows, and how many variations of each chosen motif.
const NEWCOMERS: usize = 60;
const RIVALS: usize = 5;
/// The best motifs that were not chosen stay for the next pass, and the first few are varied too.
const RESERVES: usize = 40;
const VARIED_RESERVES: usize = 6;
/// Screening looks at a quarter of the blocks of rows, within these bounds.
const SCREENED_BLOCKS: (usize, usize) = (6, 96);

#[derive(Clone)]
pub struct Choice {
    pub chosen: Vec<Idea>,
    reserves: Vec<Idea>,
    /// As `Selection::cost` has it.
    pub cost: f64,
}

impl Choice {
    pub fn of(chosen: Vec<Idea>) -> Choice {
        Choice { chosen, reserves: Vec::new(), cost: f64::MAX }
    }
}

/// What all passes of a search share.
pub struct Chooser<'a> {
    rows: &'a Rows,
    seeds: Vec<Idea>,
    offered: Vec<Idea>,
    refuted: &'a [Motif],
    most: usize,
}

impl<'a> Chooser<'a> {
    pub fn new(rows: &'a Rows, offered: Vec<Idea>, refuted: &'a [Motif], most: usize) -> Chooser<'a> {
        Chooser { rows, seeds: unnamed(seeds()), offered, refuted, most }
    }

    /// None of `barred` joins the set.
    pub fn pass(&self, last: Choice, prices: Prices, barred: &[Idea]) -> Choice {
        let held = last.chosen.len();
        let mut pool = self.pool(last, prices);
        let is_barred = |idea: &Idea| {
            barred.iter().any(|other| other.is_same(idea))
                || idea.motif.as_ref().is_some_and(|own| self.refuted.contains(own))
        };
        let others: Vec<Idea> = pool.drain(held..).filter(|idea| !is_barred(idea)).collect();
        pool.extend(others);
        let fit = base_fit(self.rows, &criteria_of(&pool), self.rows.blocks());
        let mut selection = Selection::new(&pool, fit, held, self.rows.groups());
        selection.improve(self.most, prices);
        let others = selection.best_buys(prices, RESERVES).into_iter().map(|(index, _)| pool[index].clone());
        Choice {
            chosen: selection.chosen.iter().map(|&index| pool[index].clone()).collect(),
            reserves: others.filter(|idea| idea.motif.is_some()).collect(),
            cost: selection.cost(prices),
        }
    }

    /// What a pass chooses among. It begins with those that were chosen.
    fn pool(&self, Choice { chosen, reserves, .. }: Choice, prices: Prices) -> Vec<Idea> {
        let parents = chosen.iter().chain(reserves.iter().take(VARIED_RESERVES));
        let varied = unnamed(parents.flat_map(|idea| &idea.motif).flat_map(variations).collect());
        let mut others = [self.offered.clone(), reserves].concat();
        others.extend(self.screen(&chosen, &[&self.seeds[..], &varied].concat(), prices, NEWCOMERS));
        // A variation adds little beside its parent, so it is also tried in its place.
        let rivals = |(index, parent): (usize, &Idea)| {
            let rest = [&chosen[..index], &chosen[index + 1..]].concat();
            Some(self.screen(&rest, &unnamed(variations(parent.motif.as_ref()?)), prices, RIVALS))
        };
        others.par_extend(chosen.par_iter().enumerate().filter_map(rivals).flatten_iter());
        let mut pool = chosen;
        for idea in others {
            if !pool.iter().any(|known| known.is_same(&idea)) {
                pool.push(idea);
            }
        }
        pool
    }

    /// The `wanted` candidates that add most to a model for their price.
    fn screen(&self, model: &[Idea], candidates: &[Idea], prices: Prices, wanted: usize) -> Vec<Idea> {
        let rows = self.rows;
        let blocks = (rows.blocks() / 4).clamp(SCREENED_BLOCKS.0, SCREENED_BLOCKS.1).min(rows.blocks());
        let criteria = criteria_of(model);
        let fit = Selection::new(model, base_fit(rows, &criteria, blocks), model.len(), rows.groups()).fit;
        let products = rows.products(&criteria, &criteria_of(candidates), blocks);
        let offer = |index: usize| Some((index, &candidates[index], improvement(&fit, fit.gain_of(&products[index])?)));
        let best = best_buys(&TimeModel::of(&criteria), (0..candidates.len()).filter_map(offer), prices, wanted);
        best.into_iter().map(|(index, _)| candidates[index].clone()).collect()
    }
}
