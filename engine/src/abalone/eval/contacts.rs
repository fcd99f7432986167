//! What marbles do to their neighbours. Both sides are worked out at once, by asking only whether
//! neighbours have the same colour; whose marble is whose matters only when they are counted.

use crate::hex::cell::CellSet;
use crate::hex::geometry::{INWARD, RINGS, before_edge, reach};
use crate::hex::lanes::HexLanes;
use crate::hex::lanes::{each_direction, look};
use crate::lanes::Lanes;

/// A number from zero to three for each cell.
#[derive(Clone, Copy)]
pub struct TwoBits<L> {
    pub ones: L,
    pub twos: L,
}

impl<L: Lanes> TwoBits<L> {
    #[inline(always)]
    pub fn sum([a, b, c]: [L; 3]) -> Self {
        TwoBits { ones: a.xor(b).xor(c), twos: a.and(b).or(a.xor(b).and(c)) }
    }

    #[inline(always)]
    pub fn any(self) -> L {
        self.ones.or(self.twos)
    }
}

/// The three binary digits of a sum, the lowest first.
#[inline(always)]
pub fn add_digits<L: Lanes>(one: TwoBits<L>, other: TwoBits<L>) -> [L; 3] {
    let pairs = TwoBits::sum([one.twos, other.twos, one.ones.and(other.ones)]);
    [one.ones.xor(other.ones), pairs.ones, pairs.twos]
}

/// Marbles of both sides.
pub struct Contacts<L> {
    /// Allied neighbours, each pair counted at one of its two marbles.
    pub links: TwoBits<L>,
    pub isolated: L,
    pub endangered: L,
    pub fortified: L,
    /// Counted at the front marble.
    pub pushes: TwoBits<L>,
    pub ejections: TwoBits<L>,
    pub trapped: L,
    /// The binary digits of each marble's allied neighbours. Undefined outside the marbles.
    pub allies: [L; 3],
    /// By direction.
    thrusts: [Thrust<L>; 6],
}

impl<L: Lanes> Contacts<L> {
    /// Two against one, three against one, and three against two, each counted at the front marble.
    #[inline(always)]
    pub fn pushes_by_kind(&self) -> [TwoBits<L>; 3] {
        let mut by_line = [[L::splat(0); 3]; 3];
        each_direction!(D => {
            let Thrust { pushes, on_two, by_three, .. } = self.thrusts[D];
            by_line[0][D % 3] = by_line[0][D % 3].or(pushes.without(by_three));
            by_line[1][D % 3] = by_line[1][D % 3].or(by_three.without(on_two));
            by_line[2][D % 3] = by_line[2][D % 3].or(on_two);
        });
        [TwoBits::sum(by_line[0]), TwoBits::sum(by_line[1]), TwoBits::sum(by_line[2])]
    }

    /// For each marble, the pushes that move it and those that eject it. None is pushed both ways along one line.
    #[inline(always)]
    pub fn victims(&self) -> [TwoBits<L>; 2] {
        let [mut moved, mut ejected] = [[L::splat(0); 3]; 2];
        each_direction!(D => {
            let Thrust { pushes, on_two, .. } = self.thrusts[D];
            let victims = look!(pushes, D, -1).or(look!(on_two, D, -2)).within(CellSet::ALL);
            moved[D % 3] = moved[D % 3].or(victims);
            ejected[D % 3] = ejected[D % 3].or(victims.within(const { before_edge(D, 0) }));
        });
        [TwoBits::sum(moved), TwoBits::sum(ejected)]
    }
}

/// The view from each cell in one direction. Entry n is about the cells n and n + 1 steps away.
struct View<L> {
    /// Both hold marbles.
    touching: [L; 3],
    /// Both hold marbles of one side.
    allied: [L; 2],
}

/// The in-line moves in one direction.
#[derive(Clone, Copy)]
struct Thrust<L> {
    pushes: L,
    /// Those of the pushes that move two marbles, and those with three pushers.
    on_two: L,
    by_three: L,
    ejections: L,
    /// The marbles that these moves take from an outer ring to a lower one.
    retreats: L,
}

#[inline(always)]
fn thrust<L: Lanes, const D: usize>(occupied: L, ahead: &View<L>, behind: &View<L>) -> Thrust<L> {
    let backed = ahead.touching[0].without(ahead.allied[0]).and(behind.allied[0]);
    let one = backed.without(ahead.touching[1]);
    let two = backed.and(behind.allied[1]).and(ahead.allied[1]).without(ahead.touching[2]);
    let pushes = one.or(two);
    let leads = occupied.without(ahead.touching[0]).or(pushes);
    let follows = look!(leads, D, 1).or(ahead.allied[1].and(look!(leads, D, 2))).and(ahead.allied[0]);
    Thrust {
        pushes,
        on_two: two,
        by_three: pushes.and(behind.allied[1]),
        ejections: one.within(const { before_edge(D, 1) }).or(two.within(const { before_edge(D, 2) })),
        retreats: leads.or(follows).within(INWARD[D]),
    }
}

/// A caller pays only for the fields that it reads, as this is inlined.
#[inline(always)]
pub fn contacts<L: Lanes>(own: L, enemy: L) -> Contacts<L> {
    let occupied = own.or(enemy);
    let none = L::splat(0);
    let [mut forward, mut backward, mut pushes, mut ejections] = [[none; 3]; 4];
    let mut retreats = none;
    let mut thrusts = [Thrust { pushes: none, on_two: none, by_three: none, ejections: none, retreats }; 6];
    each_direction!(D => {
        let touching = occupied.and(look!(occupied, D, 1)).within(const { reach(D, 1) });
        let allied = touching.without(own.xor(look!(own, D, 1)));
        let ahead = View {
            touching: [touching, look!(touching, D, 1), look!(touching, D, 2)],
            allied: [allied, look!(allied, D, 1)],
        };
        let behind = View {
            touching: [look!(touching, D, -1), look!(touching, D, -2), look!(touching, D, -3)],
            allied: [look!(allied, D, -1), look!(allied, D, -2)],
        };
        let (there, back) = (thrust::<L, D>(occupied, &ahead, &behind), thrust::<L, { D + 3 }>(occupied, &behind, &ahead));
        forward[D] = allied.pinned();
        backward[D] = behind.allied[0].pinned();
        // No marble pushes both ways along one line.
        pushes[D] = there.pushes.or(back.pushes).pinned();
        ejections[D] = there.ejections.or(back.ejections).pinned();
        retreats = retreats.or(there.retreats).or(back.retreats).pinned();
        thrusts[D] = there;
        thrusts[D + 3] = back;
    }; 0 1 2);
    let forward = TwoBits::sum(forward);
    let backward = TwoBits::sum(backward);
    let allies @ [ones, twos, fours] = add_digits(forward, backward);
    let lonely = occupied.without(twos.or(fours));
    Contacts {
        links: forward,
        isolated: lonely.without(ones),
        endangered: lonely.within(RINGS[4]),
        fortified: fours,
        pushes: TwoBits::sum(pushes),
        ejections: TwoBits::sum(ejections),
        trapped: occupied.without(retreats).within(RINGS[3] | RINGS[4]),
        allies,
        thrusts,
    }
}
