//! Move generation, written once for every instruction set.

use super::board::Board;
use super::shapes::MoveKind;
use crate::hex::cell::CellSet;
use crate::hex::geometry::{before_edge, opposite, reach, room, rotation};
use crate::hex::lanes::HexLanes;
use crate::hex::lanes::{each_direction, look};
use crate::lanes::{Kernel, Lanes};
use crate::moves::{Move, MoveList};

/// The front marbles that can push one marble, and two, in direction `D`.
#[inline(always)]
pub fn pushers<L: Lanes, const D: usize>(own: L, enemy: L) -> (L, L) {
    let occupied = own.or(enemy);
    let contact = own.and(look!(own, D, -1)).and(look!(enemy, D, 1));
    let one = contact.within(const { room(D, 1, 1) });
    let two = contact.and(look!(own, D, -2)).and(look!(enemy, D, 2)).within(const { room(D, 2, 2) });
    (
        one.without(look!(occupied, D, 2).within(const { reach(D, 2) })),
        two.without(look!(occupied, D, 3).within(const { reach(D, 3) })),
    )
}

/// The front marbles that can eject in direction `D` by pushing one marble, and two.
#[inline(always)]
fn ejectors<const D: usize>(own: u64, enemy: u64) -> (u64, u64) {
    let contact = own & look!(own, D, -1) & look!(enemy, D, 1);
    let two = contact & look!(own, D, -2) & look!(enemy, D, 2);
    (contact.within(const { before_edge(D, 1) }), two.within(const { before_edge(D, 2) }))
}

#[inline(always)]
fn append_quiet<L: Lanes, const D: usize>(slots: &mut [Move], mut len: usize, own: u64, empty: u64) -> usize {
    let free = own & look!(empty, D, 1) & const { reach(D, 1).bits() };
    let two = free & look!(own, D, -1) & const { reach(opposite(D), 1).bits() };
    let three = two & look!(own, D, -2) & const { reach(opposite(D), 2).bits() };
    let left = free & look!(free, (D + 1) % 6, 1) & const { reach((D + 1) % 6, 1).bits() };
    let right = free & look!(free, (D + 2) % 6, 1) & const { reach((D + 2) % 6, 1).bits() };
    len = L::append(slots, len, free, MoveKind::One.code(D), 7);
    len = L::append(slots, len, two, MoveKind::TwoInLine.code(D), 4);
    len = L::append(slots, len, three, MoveKind::ThreeInLine.code(D), 3);
    len = L::append(slots, len, left, MoveKind::TwoLeft.code(D), 2);
    len = L::append(slots, len, right, MoveKind::TwoRight.code(D), 2);
    len = L::append(slots, len, left & look!(left, (D + 1) % 6, 1), MoveKind::ThreeLeft.code(D), 1);
    L::append(slots, len, right & look!(right, (D + 2) % 6, 1), MoveKind::ThreeRight.code(D), 1)
}

#[inline(always)]
fn append_pushes<L: Lanes, const D: usize>(slots: &mut [Move], mut len: usize, own: u64, pushers: (u64, u64)) -> usize {
    let (one, two) = pushers;
    let backed = one & look!(own, D, -2) & const { reach(opposite(D), 2).bits() };
    len = L::append(slots, len, one, MoveKind::TwoPushOne.code(D), 1);
    len = L::append(slots, len, backed, MoveKind::ThreePushOne.code(D), 1);
    L::append(slots, len, two, MoveKind::ThreePushTwo.code(D), 1)
}

/// Lists every move. The order decides between moves of equal value.
pub struct AllMoves;

impl Kernel<&Board, &mut MoveList> for AllMoves {
    #[inline(always)]
    fn run<L: Lanes>(self, board: &Board, list: &mut MoveList) {
        let own = board.own().bits();
        let enemy = board.enemy().bits();
        let empty = (!(board.own() | board.enemy())).bits();
        let mut len = 0;
        each_direction!(D => len = append_quiet::<L, D>(&mut list.slots, len, own, empty));
        each_direction!(D => len = append_pushes::<L, D>(&mut list.slots, len, own, pushers::<u64, D>(own, enemy)));
        list.len = len;
    }
}

/// Lists the moves that eject.
pub struct Ejections;

impl Kernel<&Board, &mut MoveList> for Ejections {
    #[inline(always)]
    fn run<L: Lanes>(self, board: &Board, list: &mut MoveList) {
        let own = board.own().bits();
        let enemy = board.enemy().bits();
        let mut len = 0;
        each_direction!(D => {
            let (one, two) = ejectors::<D>(own, enemy);
            let backed = CellSet::from_word(one & look!(own, D, -2));
            for anchor in CellSet::from_word(one | two).cells() {
                let shortest = if CellSet::from_word(two).contains(anchor) { MoveKind::ThreePushTwo } else { MoveKind::TwoPushOne };
                // Both are written, and the second is kept only if a third marble stands behind.
                list.slots[len..len + 2].copy_from_slice(&[shortest.at(D, anchor), MoveKind::ThreePushOne.at(D, anchor)]);
                len += 1 + usize::from(backed.contains(anchor));
            }
        });
        list.len = len;
    }
}

/// True of nearly every position, and much cheaper than listing the moves.
pub fn has_single_step(board: &Board) -> bool {
    let empty = (!(board.own() | board.enemy())).bits();
    (0..6).any(|direction| empty.rotate(rotation(direction, 1)).within(board.own() & reach(direction, 1)) != 0)
}
