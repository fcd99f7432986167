//! The notions that spread over the board: groups and territory.

use crate::hex::cell::CellSet;
use crate::hex::geometry::{opposite, reach};
use crate::hex::lanes::HexLanes;
use crate::hex::lanes::{each_direction, look};
use crate::lanes::Lanes;

/// What a cell that is first reached at each step is worth, in twelfths.
const WORTH_BY_STEP: [i64; 4] = [12, 6, 4, 3];

/// For each cell, whether there is one `$count` steps away, and it is in `$cells`.
macro_rules! sees {
    ($cells:expr, $direction:expr, $count:expr) => {
        look!($cells, $direction, $count).within(const { reach($direction, $count) })
    };
}

/// The cells that have a neighbour in the set.
#[inline(always)]
pub fn beside<L: Lanes>(cells: L) -> L {
    let mut found = L::splat(0);
    each_direction!(D => found = found.or(sees!(cells, D, 1)));
    found
}

pub struct Groups<L> {
    pub count: L,
    pub largest: L,
}

/// Fills one group on every board at a time, until the last board has none left.
#[inline(always)]
pub fn groups<L: Lanes>(marbles: L) -> Groups<L> {
    let mut rest = marbles.and(beside(marbles));
    let mut count = marbles.without(rest).tally().total();
    let mut largest = marbles.at_most_one();
    while !rest.is_zero() {
        let mut group = rest.without(rest.sub(L::splat(1)));
        let mut newest = group;
        while !newest.is_zero() {
            rest = rest.without(newest);
            newest = beside(newest).and(rest);
            group = group.or(newest);
        }
        count = count.add(group.at_most_one());
        largest = largest.greatest(group.tally().total());
    }
    Groups { count, largest }
}

/// By direction, the cells from which a side's reach goes on: to an empty cell, or into an enemy
/// row that its marbles behind could push.
#[inline(always)]
fn gates<L: Lanes>(own: L, enemy: L) -> [L; 6] {
    let occupied = own.or(enemy);
    let empty = L::splat(CellSet::ALL.bits()).without(occupied);
    let mut gates = [empty; 6];
    each_direction!(D => {
        let backed = sees!(enemy, D, 1).and(sees!(own, opposite(D), 1));
        let one = backed.without(sees!(occupied, D, 2));
        let two = backed.and(sees!(enemy, D, 2)).and(sees!(own, opposite(D), 2)).without(sees!(occupied, D, 3));
        gates[D] = sees!(empty, D, 1).or(one).or(two);
    });
    gates
}

#[inline(always)]
fn spread<L: Lanes>(from: L, gates: &[L; 6]) -> L {
    let mut found = L::splat(0);
    each_direction!(D => found = found.or(look!(from.and(gates[D]), D, -1)));
    found.within(CellSet::ALL)
}

/// For each side, the worth of the empty cells that it reaches in fewer steps than the other.
#[inline(always)]
pub fn territory<L: Lanes>([own, enemy]: [L; 2]) -> [L; 2] {
    let gates = [gates(own, enemy), gates(enemy, own)];
    let mut reached = [own, enemy];
    let mut taken = own.or(enemy);
    let mut worth = [L::splat(0); 2];
    for each in WORTH_BY_STEP {
        reached = [reached[0].or(spread(reached[0], &gates[0])), reached[1].or(spread(reached[1], &gates[1]))];
        for side in 0..2 {
            let won = reached[side].without(reached[1 - side]).without(taken);
            worth[side] = worth[side].add(won.tally().total().times(each));
        }
        taken = reached[0].or(reached[1]);
    }
    worth
}
