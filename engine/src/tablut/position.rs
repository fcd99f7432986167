//! The rules of Ashton Tablut, as the University of Bologna's referee applies them.

use super::squares::{
    BOARD, CAMPS, CASTLE, EACH_CAMP, EDGE, ESCAPES, STRIDE, Squares, beside, each, shift, slide_anywhere,
};
use crate::moves::{Move, MoveList};

pub const BLACK_PAWNS: u32 = 16;
pub const WHITE_PAWNS: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub black: Squares,
    /// The pawns, without the king.
    pub white: Squares,
    pub king: Squares,
    pub black_moves: bool,
    /// A captured king stays on the board.
    pub king_captured: bool,
}

/// A move's code is 90·from + to. Stored games depend on it.
pub fn encode(from: usize, to: usize) -> Move {
    Move((from * 9 * STRIDE + to) as u16)
}

pub fn decode(code: Move) -> (usize, usize) {
    (usize::from(code.0) / (9 * STRIDE), usize::from(code.0) % (9 * STRIDE))
}

impl Position {
    pub fn empty(&self) -> Squares {
        BOARD & !(self.black | self.white | self.king)
    }

    /// The empty squares that any piece may use.
    pub fn open(&self) -> Squares {
        self.empty() & !(CAMPS | CASTLE)
    }

    pub fn movers(&self) -> Squares {
        if self.black_moves { self.black } else { self.white | self.king }
    }

    pub fn king_escaped(&self) -> bool {
        self.king & EDGE != 0
    }

    pub fn is_over(&self) -> bool {
        self.king_captured || self.king_escaped()
    }

    /// Where any of `pieces` can land. A pawn in a camp may also use that camp's squares.
    pub fn destinations(&self, pieces: Squares) -> Squares {
        let open = self.open();
        let mut reached = slide_anywhere(pieces, open);
        for camp in EACH_CAMP {
            let vacant = camp & self.empty();
            if beside(pieces & camp) & vacant != 0 {
                reached |= slide_anywhere(pieces & camp, open | vacant);
            }
        }
        reached
    }

    /// The enemy pawns that a piece of one side takes by arriving from `direction`.
    #[inline(always)]
    pub fn exposed(&self, to_black: bool, direction: usize) -> Squares {
        let against = |anvils: Squares| shift(anvils, direction + 2);
        if to_black {
            self.white & against(self.black | CAMPS | CASTLE)
        } else {
            self.black & (against(self.white | self.king) | (against(CAMPS | CASTLE) & !CAMPS))
        }
    }

    /// The squares on which an arriving black pawn takes the king.
    pub fn fatal_squares(&self) -> Squares {
        if self.king & const { CASTLE | beside(CASTLE) } != 0 {
            let missing = beside(self.king) & !(self.black | CASTLE);
            return if missing.is_power_of_two() { missing } else { 0 };
        }
        let anvils = self.black | CAMPS;
        let backed = (0..4).filter(|&direction| shift(self.king, direction) & anvils != 0);
        backed.fold(0, |squares, direction| squares | shift(self.king, direction + 2)) & BOARD
    }

    pub fn play(&self, legal: Move) -> Position {
        let (from, to) = decode(legal);
        let (path, landed): (Squares, Squares) = (1 << from | 1 << to, 1 << to);
        let mut next = Position { black_moves: !self.black_moves, ..*self };
        if self.black_moves {
            next.black ^= 1 << from;
            next.king_captured = landed & beside(self.king) != 0 && landed & next.fatal_squares() != 0;
            next.black |= landed;
        } else if self.king & path != 0 {
            next.king ^= path;
        } else {
            next.white ^= path;
        }
        let mut taken = 0;
        for direction in 0..4 {
            taken |= shift(landed, direction) & next.exposed(self.black_moves, direction);
        }
        next.black &= !taken;
        next.white &= !taken;
        next
    }

    /// Lists the moves that land on `targets`.
    fn list(&self, pieces: Squares, targets: Squares, list: &mut MoveList) {
        for from in each(pieces) {
            each(self.destinations(1 << from) & targets).for_each(|to| list.push(encode(from, to)));
        }
    }

    pub fn moves(&self, list: &mut MoveList) {
        list.len = 0;
        self.list(self.movers(), BOARD, list);
    }

    /// The squares on which the mover takes a piece, if it can get there.
    pub fn capturing_squares(&self) -> Squares {
        let mut squares = if self.black_moves { self.fatal_squares() } else { 0 };
        for direction in 0..4 {
            squares |= shift(self.exposed(self.black_moves, direction), direction + 2);
        }
        squares
    }

    /// The moves that take a piece or bring the king to safety.
    pub fn captures(&self, list: &mut MoveList) {
        list.len = 0;
        let targets = self.capturing_squares() & self.empty();
        if !self.black_moves {
            self.list(self.king, targets | ESCAPES, list);
        }
        let in_sight = beside(targets | slide_anywhere(targets, self.empty()));
        self.list(self.movers() & !self.king & in_sight, targets, list);
    }

    pub fn allows(&self, candidate: Move) -> bool {
        let (from, to) = decode(candidate);
        from < 9 * STRIDE && self.movers() & 1 << from != 0 && self.destinations(1 << from) & 1 << to != 0
    }
}
