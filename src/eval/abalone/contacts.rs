//! What marbles do to their neighbours. Both sides are worked out at once, by asking only whether
//! neighbours have the same colour; whose marble is whose matters only when they are counted.

use crate::games::abalone::geometry::{INWARD, RINGS, before_edge, reach};
use crate::games::abalone::lanes::{Lanes, each_direction, look};

/// A number from zero to three for each cell.
#[derive(Clone, Copy)]
pub struct TwoBits<L> {
    pub ones: L,
    pub twos: L,
}

impl<L: Lanes> TwoBits<L> {
    #[inline(always)]
    fn sum([a, b, c]: [L; 3]) -> Self {
        TwoBits { ones: a.xor(b).xor(c), twos: a.and(b).or(a.xor(b).and(c)) }
    }

    #[inline(always)]
    pub fn any(self) -> L {
        self.ones.or(self.twos)
    }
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
}

/// The view from each cell in one direction. Entry n is about the cells n and n + 1 steps away.
struct View<L> {
    /// Both hold marbles.
    touching: [L; 3],
    /// Both hold marbles of one side.
    allied: [L; 2],
}

/// The in-line moves in one direction.
struct Thrust<L> {
    pushes: L,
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
        forward[D] = allied;
        backward[D] = behind.allied[0];
        // No marble pushes both ways along one line.
        pushes[D] = there.pushes.or(back.pushes);
        ejections[D] = there.ejections.or(back.ejections);
        retreats = retreats.or(there.retreats).or(back.retreats);
    }; 0 1 2);
    let forward = TwoBits::sum(forward);
    let backward = TwoBits::sum(backward);
    let allied_pairs = TwoBits::sum([forward.twos, backward.twos, forward.ones.and(backward.ones)]);
    let lonely = occupied.without(allied_pairs.any());
    Contacts {
        links: forward,
        isolated: lonely.without(forward.ones.or(backward.ones)),
        endangered: lonely.within(RINGS[4]),
        fortified: allied_pairs.twos,
        pushes: TwoBits::sum(pushes),
        ejections: TwoBits::sum(ejections),
        trapped: occupied.without(retreats).within(RINGS[3] | RINGS[4]),
    }
}
