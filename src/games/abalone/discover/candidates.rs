//! The motifs that are tried: simple ones to begin with, and then those one step from a good one.

use super::motif::{ALL_RINGS, Condition, Content, Factor, Measure, Motif, Offset, REGIONS, distance};
use crate::criteria::tree::Heading;
use crate::hex::cell::DIRECTIONS;
use std::collections::BTreeSet;

const SEED_RINGS: [(u16, u16); 3] = [ALL_RINGS, (0, 2), (3, 4)];
const PLAIN_CONTENTS: [Content; 3] = [Content::Own, Content::Enemy, Content::Empty];
const CONTENTS: [Content; 6] =
    [Content::Own, Content::Enemy, Content::Empty, Content::NotOwn, Content::NotEnemy, Content::Outside];
const FACTORS: [Factor; 7] =
    [Factor::One, Factor::Lost, Factor::Made, Factor::Ahead, Factor::Behind, Factor::Early, Factor::Late];
const OF_MARBLES: [Measure; 6] =
    [Measure::Pushers, Measure::TwoOnOne, Measure::ThreeOnTwo, Measure::Pushable, Measure::Ejectable, Measure::Trapped];

/// The cells within two steps, and those three steps away in line.
fn offsets() -> impl Iterator<Item = Offset> {
    let square = (-2..=2).flat_map(|rows| (-2..=2).map(move |diagonals| (rows, diagonals)));
    let far = DIRECTIONS.map(|(rows, diagonals)| (3 * rows, 3 * diagonals));
    square.filter(|&offset| (1..=2).contains(&distance(offset))).chain(far)
}

fn conditions(anchor: Content) -> Vec<Condition> {
    let mut all = Vec::new();
    for measure in [Measure::Allies, Measure::Enemies, Measure::Gaps] {
        all.extend((0..=2).map(|most| Condition { measure, least: 0, most }));
        all.extend((1..=6).map(|least| Condition { measure, least, most: 6 }));
        all.extend((1..=5).map(|exactly| Condition { measure, least: exactly, most: exactly }));
    }
    if anchor != Content::Own {
        return all;
    }
    for measure in OF_MARBLES {
        all.push(Condition { measure, least: 0, most: 0 });
        all.extend((1..=measure.most().min(2)).map(|least| Condition { measure, least, most: measure.most() }));
    }
    all
}

fn in_each_region(motif: &Motif) -> impl Iterator<Item = Motif> {
    REGIONS.iter().map(|region| region.rings).chain([ALL_RINGS]).map(|rings| Motif { rings, ..motif.clone() })
}

fn with_each_factor(motif: &Motif) -> [Motif; 7] {
    FACTORS.map(|factor| Motif { factor, ..motif.clone() })
}

fn with_each_heading(motif: &Motif) -> [Motif; 3] {
    [None, Some(Heading::Inward), Some(Heading::Outward)].map(|heading| Motif { heading, ..motif.clone() })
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

/// Each replaces any other spot on its cell. Only a line keeps its heading.
fn with_each_spot(motif: &Motif, contents: &[Content]) -> Vec<Motif> {
    let mut all = Vec::new();
    for offset in offsets() {
        for &content in contents {
            let mut changed = motif.clone();
            changed.spots.retain(|(other, _)| *other != offset);
            changed.spots.push((offset, content));
            if offset.0 != 0 {
                changed.heading = None;
            }
            all.push(changed);
        }
    }
    all
}

fn distinct(motifs: impl IntoIterator<Item = Motif>) -> BTreeSet<Motif> {
    motifs.into_iter().map(Motif::canonical).filter(Motif::is_readable).collect()
}

/// Motifs of one condition, of up to two spots, or of a condition on pushes and one spot.
pub fn seeds() -> BTreeSet<Motif> {
    let marble = Motif::of(Content::Own);
    let mut all: Vec<Motif> = in_each_region(&marble).flat_map(|motif| with_each_factor(&motif)).collect();
    for rings in SEED_RINGS {
        let anchored = Motif { rings, ..marble.clone() };
        all.extend(with_each_condition(&anchored));
        all.extend(with_each_condition(&Motif { rings, ..Motif::of(Content::Empty) }));
        let singles = distinct(with_each_spot(&anchored, &PLAIN_CONTENTS));
        let doubles = distinct(singles.iter().flat_map(|single| with_each_spot(single, &PLAIN_CONTENTS)));
        all.extend(singles.iter().chain(&doubles).flat_map(with_each_heading));
        let is_about_pushes = |motif: &Motif| OF_MARBLES.contains(&motif.conditions[0].measure);
        all.extend(singles.iter().flat_map(with_each_condition).filter(is_about_pushes));
    }
    distinct(all)
}

/// The motifs with one part added, changed, moved or taken away.
pub fn variations(motif: &Motif) -> BTreeSet<Motif> {
    let mut all: Vec<Motif> = in_each_region(motif).chain(with_each_factor(motif)).collect();
    all.extend(with_each_heading(motif));
    all.extend(with_each_condition(motif));
    all.extend(with_each_spot(motif, &CONTENTS));
    for index in 0..motif.spots.len() {
        let mut fewer = motif.clone();
        let (_, content) = fewer.spots.remove(index);
        all.extend(with_each_spot(&fewer, &[content]));
        all.push(fewer);
    }
    for index in 0..motif.conditions.len() {
        let mut fewer = motif.clone();
        fewer.conditions.remove(index);
        all.extend(with_each_condition(&fewer));
        all.push(fewer);
    }
    distinct(all)
}
