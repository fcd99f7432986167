//! The 16 terms as defined by Abalassembly and KAAH, counted for several boards at once.

use super::geometry::{CORNERS, CUTS, INWARD, RINGS, reach, rotation};
use super::lanes::{Lanes, each_direction};
use super::movegen::{ejectors, look, pushers};
use crate::games::Term;

pub const TERMS: [Term; 16] = [
    Term::base("center", 40.0),
    Term::base("cohesion", 40.0),
    Term::base("edge", 40.0),
    Term::base("mob", 20.0),
    Term::base("iso", 60.0),
    Term::base("dng", 60.0),
    Term::base("chain", 40.0),
    Term::base("fortress", 60.0),
    Term::criterion("scGain", 400.0, 200.0),
    Term::criterion("scPerte", 400.0, 200.0),
    Term::criterion("cases", 5.0, 1.0),
    Term::criterion("compac", 60.0, 20.0),
    Term::criterion("sumito", 60.0, 20.0),
    Term::criterion("menace", 300.0, 120.0),
    Term::criterion("fourch", 150.0, 60.0),
    Term::criterion("piege", 120.0, 40.0),
];

/// What one side's marbles yield by themselves. Nine of the terms are sums of these.
pub struct Formation<L> {
    /// Marbles on each ring.
    pub rings: [L; 5],
    pub corners: L,
    /// Pairs of allied neighbours.
    pub links: L,
    pub isolated: L,
    pub endangered: L,
    pub fortified: L,
}

#[inline(always)]
fn allies<L: Lanes, const D: usize>(own: L) -> L {
    own.and(look!(own, D, 1)).mask(const { reach(D, 1) })
}

/// The low and the high bit of a + b + c, for each cell.
#[inline(always)]
fn add_three<L: Lanes>(a: L, b: L, c: L) -> (L, L) {
    (a.xor(b).xor(c), a.and(b).or(a.xor(b).and(c)))
}

#[inline(always)]
pub fn formation<L: Lanes>(own: L) -> Formation<L> {
    let forward = add_three(allies::<L, 0>(own), allies::<L, 1>(own), allies::<L, 2>(own));
    let backward = add_three(allies::<L, 3>(own), allies::<L, 4>(own), allies::<L, 5>(own));
    let (twos, fours) = add_three(forward.1, backward.1, forward.0.and(backward.0));
    let lonely = own.without(twos.or(fours));
    let twice = forward.1.tally();
    Formation {
        rings: [
            own.mask(RINGS[0]).count(),
            own.mask(RINGS[1]).count(),
            own.mask(RINGS[2]).count(),
            own.mask(RINGS[3]).count(),
            own.mask(RINGS[4]).count(),
        ],
        corners: own.mask(CORNERS).count(),
        links: forward.0.tally().add(twice).add(twice).total(),
        isolated: lonely.without(forward.0.or(backward.0)).count(),
        endangered: lonely.mask(RINGS[4]).count(),
        fortified: fours.count(),
    }
}

/// Twice the sum of the distances between all pairs of a side's `marbles` marbles.
#[inline(always)]
pub fn spread<L: Lanes>(own: L, marbles: L) -> L {
    let mut sum = L::splat(0);
    for cut in CUTS {
        let behind = own.mask(cut).count();
        sum = sum.add_small_product(behind, marbles.sub(behind));
    }
    sum
}

/// What one side can do to the other.
pub struct Tactics<L> {
    pub pushes: L,
    pub ejections: L,
    pub trapped: L,
}

#[inline(always)]
pub fn tactics<L: Lanes>(own: L, enemy: L) -> Tactics<L> {
    let mut fronts = [L::splat(0); 3];
    let mut ejecting = [L::splat(0); 3];
    let mut free = L::splat(0);
    each_direction!(D => {
        let (one, two) = pushers::<L, D>(own, enemy);
        // No marble pushes both ways along one line, so opposite directions share a count.
        fronts[D % 3] = fronts[D % 3].or(one).or(two);
        let ejects = one.mask(const { !reach(D, 2) }).or(two.mask(const { !reach(D, 3) }));
        ejecting[D % 3] = ejecting[D % 3].or(ejects);
        let leads = own.without(look!(own.or(enemy), D, 1)).mask(const { reach(D, 1) }).or(one).or(two);
        let follows = look!(leads, D, 1).or(look!(own, D, 1).and(look!(leads, D, 2)));
        free = free.or(leads.or(follows).mask(INWARD[D]));
    });
    Tactics {
        pushes: fronts[0].tally().add(fronts[1].tally()).add(fronts[2].tally()).total(),
        ejections: ejecting[0].tally().add(ejecting[1].tally()).add(ejecting[2].tally()).total(),
        trapped: own.without(free).mask(RINGS[3] | RINGS[4]).count(),
    }
}

/// Not zero where `own` can eject a marble.
#[inline(always)]
pub fn can_eject<L: Lanes>(own: L, enemy: L) -> L {
    let mut fronts = L::splat(0);
    each_direction!(D => {
        let (one, two) = ejectors::<L, D>(own, enemy);
        fronts = fronts.or(one).or(two);
    });
    fronts
}
