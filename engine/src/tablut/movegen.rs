//! Lists of moves, compiled for each instruction set.

use super::position::{Position, encode};
use super::rays::{STEPS, free_steps, nearest};
use super::squares::{BOARD, each};
use super::wide::{Pieces, Wide, each_direction};
use crate::lanes::{Kernel, Lanes};
use crate::moves::{Move, MoveList};

/// The longest slide.
const MOST_STEPS: usize = 8;

/// Appends so many codes, each `step` above the last. A whole line is written, as that takes no branch.
#[inline(always)]
fn append(list: &mut MoveList, len: usize, first: u16, step: i16, count: usize) -> usize {
    let line: [Move; MOST_STEPS] = std::array::from_fn(|index| Move(first.wrapping_add(step as u16 * index as u16)));
    list.slots[len..len + MOST_STEPS].copy_from_slice(&line);
    len + count
}

/// Lists every move, in the order of their codes. The order decides between moves of equal value.
pub struct AllMoves;

impl Kernel<&Position, &mut MoveList> for AllMoves {
    #[inline(always)]
    fn run<L: Lanes>(self, position: &Position, list: &mut MoveList) {
        let occupied = position.occupied();
        let mut len = 0;
        for from in each(position.movers()) {
            let in_place = encode(from, from).0;
            for direction in [3, 2, 0, 1] {
                let steps = free_steps(from, direction, occupied);
                let nearest_or_farthest = if direction < 2 { 1 } else { steps as i16 };
                let first = in_place.wrapping_add_signed(STEPS[direction] * nearest_or_farthest);
                len = append(list, len, first, STEPS[direction].abs(), steps);
            }
        }
        list.len = len;
    }
}

/// Lists the moves that take a piece. If the king can escape, nothing else is worth a look.
pub struct Captures;

impl Kernel<&Position, &mut MoveList> for Captures {
    #[inline(always)]
    fn run<L: Lanes>(self, position: &Position, list: &mut MoveList) {
        list.len = 0;
        if !position.black_moves
            && let Some(escape) = position.escape()
        {
            return list.push(encode(position.king.into(), escape));
        }
        let pieces = Pieces::<u64> { black: Wide::splat(position.black), white: Wide::splat(position.white) };
        if position.black_moves {
            let pawns = Wide::splat(position.white_pawns());
            let mut targets = Wide::splat(position.fatal_squares());
            each_direction!(way => targets = targets.or(pieces.exposed_white(way).and(pawns).shifted(way + 2, 1)));
            each_direction!(way => append_arrivals(position, pieces.black_reach(way).and(targets), way, list));
        } else {
            let mut targets = Wide::splat(0);
            each_direction!(way => targets = targets.or(pieces.exposed_black(way).shifted(way + 2, 1)));
            each_direction!(way => append_arrivals(position, pieces.white_reach(way).and(targets), way, list));
        }
    }
}

/// Appends the moves that land on `targets` by going in `direction`.
#[inline(always)]
fn append_arrivals(position: &Position, targets: Wide<u64>, direction: usize, list: &mut MoveList) {
    for to in each(targets.squares() & BOARD) {
        if let Some(from) = nearest(to, direction + 2, position.movers()) {
            list.push(encode(from, to));
        }
    }
}

pub fn has_move(position: &Position) -> bool {
    each(position.movers()).any(|from| (0..4).any(|direction| free_steps(from, direction, position.occupied()) > 0))
}
