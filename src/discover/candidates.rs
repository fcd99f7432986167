//! The motifs that are tried: simple ones to begin with, and then those one step from a good one.

use super::motif::{Condition, Content, Factor, Measure, Motif, Offset, distance};
use crate::hex::cell::DIRECTIONS;
use std::collections::BTreeSet;

/// More than this is hard to read.
const MOST_SPOTS: usize = 3;
const MOST_CONDITIONS: usize = 2;
/// How far a spot may lie from the anchor, in line with it and otherwise.
const LINE_REACH: i32 = 4;
const PATCH_REACH: i32 = 2;

const SEED_RINGS: [(u16, u16); 3] = [(0, 4), (0, 2), (3, 4)];
const PLAIN_CONTENTS: [Content; 3] = [Content::Own, Content::Enemy, Content::Empty];
const CONTENTS: [Content; 6] =
    [Content::Own, Content::Enemy, Content::Empty, Content::NotOwn, Content::NotEnemy, Content::Outside];

fn patch() -> impl Iterator<Item = Offset> {
    let span = || -PATCH_REACH..=PATCH_REACH;
    let square = span().flat_map(move |rows| span().map(move |diagonals| (rows, diagonals)));
    square.filter(|&offset| (1..=PATCH_REACH).contains(&distance(offset)))
}

fn offsets() -> impl Iterator<Item = Offset> {
    let far = |steps: i32| DIRECTIONS.map(|(rows, diagonals)| (steps * rows, steps * diagonals));
    patch().chain((PATCH_REACH + 1..=LINE_REACH).flat_map(far))
}

fn conditions(anchor: Content) -> Vec<Condition> {
    let mut all = Vec::new();
    for measure in [Measure::Allies, Measure::Enemies, Measure::Gaps] {
        all.extend((0..=5).map(|most| Condition { measure, least: 0, most }));
        all.extend((1..=5).map(|least| Condition { measure, least, most: 6 }));
        all.extend((1..=6).map(|exactly| Condition { measure, least: exactly, most: exactly }));
    }
    if anchor == Content::Own {
        for measure in [Measure::Pushers, Measure::Pushable, Measure::Ejectable, Measure::Trapped] {
            all.push(Condition { measure, least: 0, most: 0 });
            all.extend((1..=measure.most().min(2)).map(|least| Condition { measure, least, most: measure.most() }));
        }
    }
    all
}

fn in_each_region(motif: &Motif) -> impl Iterator<Item = Motif> {
    let rings = (0..=4).flat_map(|inner| (inner..=4).map(move |outer| (inner, outer)));
    rings.map(|rings| Motif { rings, ..motif.clone() })
}

fn with_each_factor(motif: &Motif) -> [Motif; 3] {
    [Factor::One, Factor::Lost, Factor::Made].map(|factor| Motif { factor, ..motif.clone() })
}

/// Each replaces any other condition on its measure.
fn with_each_condition(motif: &Motif) -> impl Iterator<Item = Motif> {
    conditions(motif.anchor).into_iter().map(|condition| {
        let mut changed = motif.clone();
        changed.conditions.retain(|other| other.measure != condition.measure);
        changed.conditions.push(condition);
        changed
    })
}

/// Each replaces any other spot on its cell.
fn with_each_spot(motif: &Motif, offsets: impl Iterator<Item = Offset>, contents: &[Content]) -> Vec<Motif> {
    let with = |offset: Offset, content: Content| {
        let mut changed = motif.clone();
        changed.spots.retain(|(other, _)| *other != offset);
        changed.spots.push((offset, content));
        changed
    };
    offsets.flat_map(|offset| contents.iter().map(move |&content| with(offset, content))).collect()
}

/// One place off the board gives a shape a direction, and more would only be a riddle.
fn is_readable(motif: &Motif) -> bool {
    let outside = motif.spots.iter().filter(|(_, content)| *content == Content::Outside).count();
    let far = motif.spots.iter().filter(|&&(offset, _)| distance(offset) > PATCH_REACH).count();
    let is_compact = far <= 1 || motif.is_line();
    is_compact && outside <= 1 && motif.spots.len() <= MOST_SPOTS && motif.conditions.len() <= MOST_CONDITIONS
}

fn distinct(motifs: impl IntoIterator<Item = Motif>) -> BTreeSet<Motif> {
    motifs.into_iter().map(Motif::canonical).filter(is_readable).collect()
}

/// Motifs of one condition, of up to two spots, or of a line of four cells.
pub fn seeds() -> BTreeSet<Motif> {
    let marble = Motif::of(Content::Own);
    let mut all: Vec<Motif> = in_each_region(&marble).flat_map(|motif| with_each_factor(&motif)).collect();
    for rings in SEED_RINGS {
        let anchored = Motif { rings, ..marble.clone() };
        all.extend(with_each_condition(&anchored));
        all.extend(with_each_condition(&Motif { rings, ..Motif::of(Content::Empty) }));
        let singles = distinct(with_each_spot(&anchored, offsets(), &PLAIN_CONTENTS));
        all.extend(singles.iter().flat_map(|single| with_each_spot(single, patch(), &PLAIN_CONTENTS)));
        let mut lines = vec![anchored];
        for steps in 1..=3 {
            let longer = |line: &Motif| with_each_spot(line, [(0, steps)].into_iter(), &PLAIN_CONTENTS);
            lines = lines.iter().flat_map(longer).collect();
        }
        all.extend(singles.into_iter().chain(lines));
    }
    distinct(all)
}

/// The motifs with one part added, changed, moved or taken away.
pub fn variations(motif: &Motif) -> BTreeSet<Motif> {
    let mut all: Vec<Motif> = in_each_region(motif).chain(with_each_factor(motif)).collect();
    all.extend(with_each_condition(motif));
    all.extend(with_each_spot(motif, offsets(), &CONTENTS));
    for index in 0..motif.spots.len() {
        let mut fewer = motif.clone();
        let (_, content) = fewer.spots.remove(index);
        all.extend(with_each_spot(&fewer, offsets(), &[content]));
        all.push(fewer);
    }
    for index in 0..motif.conditions.len() {
        let mut fewer = motif.clone();
        fewer.conditions.remove(index);
        all.push(fewer);
    }
    distinct(all)
}
