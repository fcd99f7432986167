//! The rules of Ashton Tablut, as the University of Bologna's referee applies them.

use super::rays::{RAYS, is_clear, nearest};
use super::squares::{BOARD, CAMPS, CASTLE, EDGE, ESCAPES, SQUARES, STRIDE, Squares, beside, by_square, each, shift};
use super::tallies::{BLACK_SHARES, WHITE_SHARES, sum_over};
use crate::moves::Move;

pub const BLACK_PAWNS: u32 = 16;
pub const WHITE_PAWNS: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub black: Squares,
    /// The pawns and the king.
    pub white: Squares,
    /// They follow from the pawns.
    pub(super) tallies: u64,
    pub king: u8,
    pub black_moves: bool,
    /// A captured king stays on the board.
    pub king_captured: bool,
}

/// A move's code is 90·from + to. Stored games depend on it.
#[inline(always)]
pub fn encode(from: usize, to: usize) -> Move {
    Move((from * SQUARES + to) as u16)
}

#[inline(always)]
pub fn decode(code: Move) -> (usize, usize) {
    (usize::from(code.0) / SQUARES, usize::from(code.0) % SQUARES)
}

/// A window's bit for the square at its centre.
const CENTRE: usize = 2 * STRIDE;

/// The rows around a square, in one word.
#[inline(always)]
const fn window(squares: Squares, centre: usize) -> u64 {
    (squares << CENTRE >> centre) as u64
}

/// In a window, the centre's neighbours that have one of `anvils` behind them.
#[inline(always)]
const fn backed_by(anvils: u64) -> u64 {
    (anvils >> 1 & 1 << (CENTRE + 1))
        | (anvils << 1 & 1 << (CENTRE - 1))
        | (anvils >> STRIDE & 1 << (CENTRE + STRIDE))
        | (anvils << STRIDE & 1 << (CENTRE - STRIDE))
}

/// What a move needs to know of a square.
#[derive(Clone, Copy)]
struct Landing {
    square: Squares,
    /// Its neighbours that the board itself backs, in a window: for a black victim, and for a white one.
    backed: [u64; 2],
}

static LANDINGS: [Landing; SQUARES] = by_square!(Landing { square: 0, backed: [0; 2] }, |square| {
    let backed = backed_by(window(CAMPS | CASTLE, square));
    Landing { square: 1 << square, backed: [backed & !window(CAMPS, square), backed] }
});

/// The way out from a square in one direction, up to the first escape. One that has none holds the
/// square itself, so that the king blocks it.
const fn way_out(from: usize, direction: usize) -> Squares {
    let mut way = 0;
    let mut at: Squares = 1 << from;
    while at != 0 && way & ESCAPES == 0 {
        at = shift(at, direction) & RAYS[from][direction];
        way |= at;
    }
    if way & ESCAPES == 0 { 1 << from } else { way }
}

pub(super) static WAYS_OUT: [[Squares; 4]; SQUARES] =
    by_square!([0; 4], |from| [way_out(from, 0), way_out(from, 1), way_out(from, 2), way_out(from, 3)]);

impl Position {
    /// `king` is one square.
    pub fn new(black: Squares, white_pawns: Squares, king: Squares, black_moves: bool) -> Position {
        Position {
            black,
            white: white_pawns | king,
            tallies: sum_over(black, &BLACK_SHARES).wrapping_add(sum_over(white_pawns, &WHITE_SHARES)),
            king: king.trailing_zeros() as u8,
            black_moves,
            king_captured: false,
        }
    }

    #[inline(always)]
    pub fn king_square(&self) -> Squares {
        LANDINGS[usize::from(self.king)].square
    }

    #[inline(always)]
    pub fn white_pawns(&self) -> Squares {
        self.white & !self.king_square()
    }

    #[inline(always)]
    pub fn occupied(&self) -> Squares {
        self.black | self.white
    }

    #[inline(always)]
    pub fn movers(&self) -> Squares {
        if self.black_moves { self.black } else { self.white }
    }

    #[inline(always)]
    pub fn king_escaped(&self) -> bool {
        self.king_square() & EDGE != 0
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.king_captured | self.king_escaped()
    }

    /// An escape square that the king can reach in one move.
    #[inline(always)]
    pub fn escape(&self) -> Option<usize> {
        let open = WAYS_OUT[usize::from(self.king)].iter().find(|&way| way & self.occupied() == 0)?;
        Some((open & ESCAPES).trailing_zeros() as usize)
    }

    /// The squares on which an arriving black pawn takes the king, empty or not.
    pub fn fatal_squares(&self) -> Squares {
        let king = self.king_square();
        if king & const { CASTLE | beside(CASTLE) } != 0 {
            let missing = beside(king) & !(self.black | CASTLE);
            return if missing & missing.wrapping_sub(1) == 0 { missing } else { 0 };
        }
        let anvils = self.black | CAMPS;
        let backed = (0..4).filter(|&direction| shift(king, direction) & anvils != 0);
        backed.fold(0, |squares, direction| squares | shift(king, direction + 2)) & BOARD
    }

    /// How many black moves would take the king. A pawn beside him is no anvil once it has moved, but it
    /// cannot reach another of his sides in one move.
    pub fn king_attacks(&self) -> u64 {
        let mut attacks = 0;
        for target in each(self.fatal_squares() & !self.occupied()) {
            for direction in 0..4 {
                let attacker = nearest(target, direction, self.black);
                attacks += u64::from(attacker.is_some_and(|from| is_clear(from, target, self.occupied())));
            }
        }
        attacks
    }

    #[inline(always)]
    pub fn allows(&self, candidate: Move) -> bool {
        let (from, to) = decode(candidate);
        from < SQUARES && (self.movers() & LANDINGS[from].square != 0) & is_clear(from, to, self.occupied())
    }

    #[inline(always)]
    pub fn play(&self, legal: Move) -> Position {
        let (from, to) = decode(legal);
        let landing = &LANDINGS[to];
        let path = LANDINGS[from].square | landing.square;
        let Position { mut black, mut white, mut tallies, mut king, black_moves, .. } = *self;
        let (victims, backed, victims_shares) = if black_moves {
            black ^= path;
            tallies = tallies.wrapping_add(BLACK_SHARES[to]).wrapping_sub(BLACK_SHARES[from]);
            (white, landing.backed[1], &WHITE_SHARES)
        } else {
            let is_king = from == usize::from(king);
            let change = if is_king { 0 } else { WHITE_SHARES[to].wrapping_sub(WHITE_SHARES[from]) };
            white ^= path;
            king = if is_king { to as u8 } else { king };
            tallies = tallies.wrapping_add(change);
            (black, landing.backed[0], &BLACK_SHARES)
        };
        let mut king_captured = false;
        let mut caught = window(victims, to) & (backed | backed_by(window(self.movers(), to)));
        while caught != 0 {
            let victim = to + caught.trailing_zeros() as usize - CENTRE;
            caught &= caught - 1;
            if victim == usize::from(king) {
                // An anvil behind him may not be enough.
                king_captured = self.fatal_squares() & landing.square != 0;
            } else {
                black &= !LANDINGS[victim].square;
                white &= !LANDINGS[victim].square;
                tallies = tallies.wrapping_sub(victims_shares[victim]);
            }
        }
        Position { black, white, tallies, king, black_moves: !black_moves, king_captured }
    }

    /// Plays each of the moves. Few of them land where they could take, and the others need no look around.
    #[inline(always)]
    pub fn play_each(&self, moves: &[Move], children: &mut [Position]) {
        let victims = self.occupied() & !self.movers();
        let anvils = self.movers() | CAMPS | CASTLE;
        let striking = |direction: usize| shift(victims & shift(anvils, direction), direction);
        let may_take = (striking(0) | striking(1) | striking(2) | striking(3)) & !self.occupied();
        let king = if self.black_moves { 0 } else { self.king_square() };
        let shares = if self.black_moves { &BLACK_SHARES } else { &WHITE_SHARES };
        let passed = Position { black_moves: !self.black_moves, ..*self };
        for (child, &legal) in children.iter_mut().zip(moves) {
            let (from, to) = decode(legal);
            let path = LANDINGS[from].square | LANDINGS[to].square;
            let tallies = self.tallies.wrapping_add(shares[to]).wrapping_sub(shares[from]);
            if path & (may_take | king) != 0 {
                *child = self.play(legal);
            } else if self.black_moves {
                *child = Position { black: self.black ^ path, tallies, ..passed };
            } else {
                *child = Position { white: self.white ^ path, tallies, ..passed };
            }
        }
    }
}
