//! The 14 terms, from White's side.

use crate::eval::Term;
use crate::tablut::position::{BLACK_PAWNS, Position, WHITE_PAWNS};
use crate::tablut::squares::{CAMPS, CASTLE, ESCAPES, STRIDE, Squares, beside, drawn, mirror, shift, slide};

pub const TERMS: [Term; 14] = [
    Term::base("pawnsEaten", 20.0, 120.0),
    Term::base("pawnsLost", 30.0, 120.0),
    Term::base("kingCouldEscape", 400.0, 800.0),
    Term::base("kingEatablePosition", 100.0, 300.0),
    Term::base("eatablePosition", 20.0, 60.0),
    Term::base("nearObstacle", 3.0, 20.0),
    Term::base("blackBlockingEscapes", 4.0, 40.0),
    Term::base("kingPos", 1.0, 20.0),
    Term::base("blockKingCentralPosition", 80.0, 160.0),
    Term::base("surroundKingFortress", 100.0, 200.0),
    Term::base("currentBlackBlockingEscape", 80.0, 160.0),
    Term::base("currentBlackNearKing", 80.0, 160.0),
    Term::base("defendKing", 80.0, 160.0),
    Term::base("kingInCentralPosition", 80.0, 160.0),
];

/// The quadrant of a1: its corner zone (z) and the central cross that borders it (x).
const QUADRANT: &str = ".zz....../zzz....../zz..x..../....x..../..xx.....";

const fn in_each_quadrant(squares: Squares) -> [Squares; 4] {
    [squares, mirror(squares, 1), mirror(squares, 2), mirror(squares, 3)]
}

const ZONES: [Squares; 4] = in_each_quadrant(drawn(QUADRANT, b'z'));
const CROSSES: [Squares; 4] = in_each_quadrant(drawn(QUADRANT, b'x'));
const ROW: Squares = 0x1ff;
const COLUMN: Squares = mirror(ROW, 4);

fn count(squares: Squares) -> i64 {
    i64::from(squares.count_ones())
}

/// The terms, and whether the mover has a capture or an escape.
pub fn terms(position: &Position) -> ([i64; 14], bool) {
    let Position { black, white, king, .. } = *position;
    let square = king.trailing_zeros() as usize;
    let row = square / STRIDE;
    let column = square % STRIDE;
    let mut zones = 0;
    let mut crosses = 0;
    let inside = [row <= 4 && column <= 4, row <= 4 && column >= 4, row >= 4 && column <= 4, row >= 4 && column >= 4];
    for quadrant in (0..4).filter(|&quadrant| inside[quadrant]) {
        zones |= ZONES[quadrant];
        crosses |= CROSSES[quadrant];
    }

    let black_reach = position.destinations(black);
    let white_reach = position.destinations(white | king);
    let mut escapes = 0;
    let mut takeable_black = 0;
    let mut takeable_white = 0;
    let mut near_obstacle = 0;
    for direction in 0..4 {
        escapes += i64::from(slide(king, position.open(), direction) & ESCAPES != 0);
        takeable_black |= shift(white_reach, direction) & position.exposed(false, direction);
        takeable_white |= shift(black_reach, direction) & position.exposed(true, direction);
        let near = shift(CAMPS | CASTLE, direction) & !CAMPS;
        near_obstacle += count(black & near) - count(white & near);
    }
    let attacks = king_attacks(position, position.fatal_squares() & black_reach);

    let off_castle = i64::from(king != CASTLE);
    let blocking = off_castle * count(black & zones);
    let around = count(black & beside(king));
    let central_line = match (row, column) {
        (2 | 6, 4) => ROW << (STRIDE * row),
        (4, 2 | 6) => COLUMN << column,
        _ => 0,
    };
    let terms = [
        i64::from(BLACK_PAWNS) - count(black),
        count(white) - i64::from(WHITE_PAWNS),
        escapes,
        -attacks,
        count(takeable_black) - count(takeable_white),
        near_obstacle,
        -blocking,
        -blocking.min(1) * row.abs_diff(4).max(column.abs_diff(4)) as i64,
        -count(black & central_line),
        (off_castle - 1) * if around >= 2 { 2 * around } else { around },
        -count(black & (ZONES[0] | ZONES[1] | ZONES[2] | ZONES[3])),
        -off_castle * around,
        off_castle * count(white & crosses),
        i64::from(central_line != 0),
    ];
    let can_take =
        if position.black_moves { takeable_white != 0 || attacks > 0 } else { takeable_black != 0 || escapes > 0 };
    (terms, can_take)
}

/// How many black moves land on `fatal` squares and take the king.
fn king_attacks(position: &Position, fatal: Squares) -> i64 {
    if fatal == 0 {
        return 0;
    }
    crate::tablut::squares::each(position.black).map(|from| count(position.destinations(1 << from) & fatal)).sum()
}
