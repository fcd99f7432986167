//! Move generation, written once for every instruction set.

use super::board::Board;
use super::geometry::{BOARD, cells_of, opposite, reach, rotation};
use super::lanes::{Lanes, each_direction};
use super::shapes::code;
use crate::games::{Move, MoveList};

/// For each cell, whether the one `$count` steps away is in `$cells`. Undefined if there is none.
macro_rules! look {
    ($cells:expr, $direction:expr, $count:expr) => {
        // No row wraps around the word's end, so along a row a shift will do.
        match const { rotation($direction, $count) } {
            bits @ ..=3 => $cells.shift_right(bits),
            bits @ 58.. => $cells.shift_left(61 - bits),
            bits => $cells.rotate(bits),
        }
    };
}
pub(super) use look;

/// The front marbles that can push one marble, and two, in direction `D`.
#[inline(always)]
pub fn pushers<L: Lanes, const D: usize>(own: L, enemy: L) -> (L, L) {
    let occupied = own.or(enemy);
    let contact = own.and(look!(own, D, -1)).and(look!(enemy, D, 1));
    let one = contact.mask(const { reach(D, 1) & reach(opposite(D), 1) });
    let two = contact.and(look!(own, D, -2)).and(look!(enemy, D, 2));
    let two = two.mask(const { reach(D, 2) & reach(opposite(D), 2) });
    (
        one.without(look!(occupied, D, 2).mask(const { reach(D, 2) })),
        two.without(look!(occupied, D, 3).mask(const { reach(D, 3) })),
    )
}

/// The front marbles that can eject in direction `D` by pushing one marble, and two.
#[inline(always)]
pub fn ejectors<L: Lanes, const D: usize>(own: L, enemy: L) -> (L, L) {
    let contact = own.and(look!(own, D, -1)).and(look!(enemy, D, 1));
    let two = contact.and(look!(own, D, -2)).and(look!(enemy, D, 2));
    (contact.mask(const { reach(D, 1) & !reach(D, 2) }), two.mask(const { reach(D, 2) & !reach(D, 3) }))
}

/// Appends a move for each anchor. `usual` moves are written without a branch, wanted or not.
#[inline(always)]
pub fn append_anchors(slots: &mut [Move], len: usize, mut anchors: u64, code: u16, usual: usize) -> usize {
    let end = len + anchors.count_ones() as usize;
    for slot in &mut slots[len..len + usual] {
        *slot = Move(code + anchors.trailing_zeros() as u16);
        anchors &= anchors.wrapping_sub(1);
    }
    for (index, anchor) in (len + usual..).zip(cells_of(anchors)) {
        slots[index] = Move(code + anchor as u16);
    }
    end
}

#[inline(always)]
fn append_quiet<L: Lanes, const D: usize>(slots: &mut [Move], mut len: usize, own: u64, empty: u64) -> usize {
    let free = own & look!(empty, D, 1) & const { reach(D, 1) };
    let two = free & look!(own, D, -1) & const { reach(opposite(D), 1) };
    let three = two & look!(own, D, -2) & const { reach(opposite(D), 2) };
    let left = free & look!(free, (D + 1) % 6, 1) & const { reach((D + 1) % 6, 1) };
    let right = free & look!(free, (D + 2) % 6, 1) & const { reach((D + 2) % 6, 1) };
    len = L::append(slots, len, free, code(D, 0), 7);
    len = L::append(slots, len, two, code(D, 1), 4);
    len = L::append(slots, len, three, code(D, 2), 3);
    len = L::append(slots, len, left, code(D, 6), 2);
    len = L::append(slots, len, right, code(D, 7), 2);
    len = L::append(slots, len, left & look!(left, (D + 1) % 6, 1), code(D, 8), 1);
    L::append(slots, len, right & look!(right, (D + 2) % 6, 1), code(D, 9), 1)
}

#[inline(always)]
fn append_pushes<L: Lanes, const D: usize>(slots: &mut [Move], mut len: usize, own: u64, pushers: (u64, u64)) -> usize {
    let (one, two) = pushers;
    let backed = one & look!(own, D, -2) & const { reach(opposite(D), 2) };
    len = L::append(slots, len, one, code(D, 3), 1);
    len = L::append(slots, len, backed, code(D, 4), 1);
    L::append(slots, len, two, code(D, 5), 1)
}

/// The order decides between moves of equal value.
#[inline(always)]
pub fn all_moves<L: Lanes>(board: &Board, list: &mut MoveList) {
    let (own, enemy) = (board.mover & BOARD, board.waiter & BOARD);
    let empty = BOARD & !(own | enemy);
    let mut len = 0;
    each_direction!(D => len = append_quiet::<L, D>(&mut list.slots, len, own, empty));
    each_direction!(D => len = append_pushes::<L, D>(&mut list.slots, len, own, pushers::<u64, D>(own, enemy)));
    list.len = len;
}

#[inline(always)]
pub fn ejections<L: Lanes>(board: &Board, list: &mut MoveList) {
    let (own, enemy) = (board.mover & BOARD, board.waiter & BOARD);
    let mut len = 0;
    each_direction!(D => {
        let (one, two) = ejectors::<u64, D>(own, enemy);
        let backed = one & look!(own, D, -2);
        for anchor in cells_of(one | two) {
            let has = |anchors: u64| (anchors >> anchor & 1) as usize;
            let shortest = Move(code(D, 3 + 2 * has(two)) + anchor as u16);
            list.slots[len..len + 2].copy_from_slice(&[shortest, Move(code(D, 4) + anchor as u16)]);
            len += 1 + has(backed);
        }
    });
    list.len = len;
}

/// True of nearly every position, and much cheaper than listing the moves.
pub fn has_single_step(board: &Board) -> bool {
    let empty = BOARD & !(board.mover | board.waiter);
    (0..6).any(|direction| board.mover & empty.rotate(rotation(direction, 1)) & reach(direction, 1) != 0)
}
