//! The 14 terms, from White's side, for a vector of boards at a time.

use crate::eval::Term;
use crate::lanes::Lanes;
use crate::tablut::position::{BLACK_PAWNS, Position, WAYS_OUT, WHITE_PAWNS};
use crate::tablut::squares::{CASTLE, EDGE, SQUARES, STRIDE, beside, by_square};
use crate::tablut::tallies::{
    ARM_COUNTS, BLACK_COUNT, LINE_COUNTS, NEAR_OBSTACLES, WHITE_COUNT, ZONE_COUNTS, counts_for_king,
};
use crate::tablut::wide::{Pieces, Wide, each_direction, parted};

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

/// All that follows from the king's square alone. Its sets are `parted`.
#[derive(Clone, Copy)]
struct KingSquare {
    square: u128,
    neighbours: u128,
    ways_out: [u128; 4],
    /// The low half is `counts_for_king`. The high one has a byte for his distance from the castle, and then
    /// the black pawns that must be beside him before another can take him.
    numbers: u128,
}

const fn king_square(square: usize) -> KingSquare {
    let [right, down, left, up] = WAYS_OUT[square];
    let rows = (square / STRIDE).abs_diff(4);
    let columns = (square % STRIDE).abs_diff(4);
    let distance = if rows > columns { rows } else { columns };
    let guards: u128 = if rows + columns < 2 { 3 - (rows + columns) as u128 } else { 0 };
    KingSquare {
        square: parted(1 << square),
        neighbours: parted(beside(1 << square)),
        ways_out: [parted(right), parted(down), parted(left), parted(up)],
        numbers: counts_for_king(square) as u128 | (distance as u128) << 64 | guards << 72,
    }
}

static KING_SQUARES: [KingSquare; SQUARES] = by_square!(king_square(0), |square| king_square(square));

/// What the moves of both sides would do. Each number is a count.
struct Threats<L> {
    takeable_black: L,
    takeable_white: L,
    king_attacks: L,
    escapes: L,
    /// The escapes, and once more each that no black move can block.
    danger: L,
}

impl<L: Lanes> Threats<L> {
    #[inline(always)]
    fn of(positions: &[Position], pieces: &Pieces<L>, king: Wide<L>, is_beset: L) -> Self {
        let mut black_reach = Wide::splat(0);
        let mut white_reach = Wide::splat(0);
        each_direction!(way => black_reach = black_reach.or(pieces.black_reach(way)));
        each_direction!(way => white_reach = white_reach.or(pieces.white_reach(way)));

        let mut takeable_black = Wide::splat(0);
        let mut takeable_white = Wide::splat(0);
        let mut escapes = L::splat(0);
        let mut danger = L::splat(0);
        each_direction!(way => {
            takeable_black = takeable_black.or(white_reach.shifted(way, 1).and(pieces.exposed_black(way)));
            takeable_white = takeable_white.or(black_reach.shifted(way, 1).and(pieces.exposed_white(way)));
            let way_out = Wide::load_parted(|lane| KING_SQUARES[usize::from(positions[lane].king)].ways_out[way]);
            let is_open = not(way_out.and(pieces.occupied()).any());
            escapes = escapes.add(is_open);
            danger = danger.add(is_open).add(is_open.without(way_out.and(black_reach).any()));
        });
        Threats {
            takeable_black: takeable_black.count(),
            takeable_white: takeable_white.without(king).count(),
            king_attacks: king_attacks(positions, takeable_white.and(king).any().and(is_beset)),
            escapes,
            danger,
        }
    }
}

/// Of a number that is 0 or 1.
#[inline(always)]
fn not<L: Lanes>(flag: L) -> L {
    flag.xor(L::splat(1))
}

#[inline(always)]
fn minus<L: Lanes>(number: L) -> L {
    L::splat(0).sub(number)
}

/// The king is seldom exposed, so his attackers are counted one board at a time.
#[inline(always)]
fn king_attacks<L: Lanes>(positions: &[Position], is_exposed: L) -> L {
    if is_exposed.is_zero() {
        return is_exposed;
    }
    let mut attacks = is_exposed.words();
    for (count, position) in attacks.iter_mut().zip(positions).take(L::WIDTH) {
        if *count != 0 {
            *count = position.king_attacks();
        }
    }
    L::from_words(&attacks)
}

/// Adds up each four counts of the tallies, into the low byte of their 16 bits.
#[inline(always)]
fn sums_of_four<L: Lanes>(counts: L) -> L {
    let pairs = counts.mask(0x0f0f_0f0f_0f0f).add(counts.shift_right(4).mask(0x0f0f_0f0f_0f0f));
    pairs.add(pairs.shift_right(8))
}

#[inline(always)]
fn byte<L: Lanes>(sums: L, first_bit: u32) -> L {
    sums.shift_right(first_bit).mask(0xff)
}

/// The terms of some boards, and what the search must know of them. Each flag is 0 or 1.
pub struct Findings<L> {
    pub terms: [L; 14],
    pub black_moves: L,
    /// The mover has a capture or an escape.
    pub can_take: L,
    /// The game is over, or Black moves and can neither take the king nor bar all his ways out.
    pub is_lost: L,
}

/// There are `L::WIDTH` positions.
#[inline(always)]
pub fn findings<L: Lanes>(positions: &[Position]) -> Findings<L> {
    let positions = &positions[..L::WIDTH];
    let king_of = |lane: usize| &KING_SQUARES[usize::from(positions[lane].king)];
    let pieces = Pieces::<L> {
        black: Wide::load(|lane| positions[lane].black),
        white: Wide::load(|lane| positions[lane].white),
    };
    let king = Wide::<L>::load_parted(|lane| king_of(lane).square);
    let (counts, small) = L::load_long(|lane| king_of(lane).numbers);
    let distance = byte(small, 0);
    let around = pieces.black.and(Wide::load_parted(|lane| king_of(lane).neighbours)).count();
    let is_beset = not(around.sub(byte(small, 8)).shift_right(63));
    let threats = Threats::of(positions, &pieces, king, is_beset);

    let (tallies, flags) = L::load_long(|lane| {
        let Position { tallies, black_moves, king_captured, .. } = positions[lane];
        u128::from(tallies) | u128::from(u64::from(black_moves) | u64::from(king_captured) << 8) << 64
    });
    let near_king = sums_of_four(tallies.and(counts));
    let blocking = byte(near_king, ZONE_COUNTS);
    let around_castle = around.and(minus(king.within(CASTLE).any()));
    let doubled = around_castle.and(minus(around_castle.shift_right(1).at_most_one()));
    let terms = [
        L::splat(BLACK_PAWNS.into()).sub(tallies.shift_right(BLACK_COUNT).mask(31)),
        tallies.shift_right(WHITE_COUNT).mask(15).sub(L::splat(WHITE_PAWNS.into())),
        threats.escapes,
        minus(threats.king_attacks),
        threats.takeable_black.sub(threats.takeable_white),
        tallies.shift_right(NEAR_OBSTACLES).xor(L::splat(64)).sub(L::splat(64)),
        minus(blocking),
        minus(distance.and(minus(blocking.at_most_one()))),
        minus(byte(near_king, LINE_COUNTS)),
        minus(around_castle.add(doubled)),
        minus(byte(sums_of_four(tallies), ZONE_COUNTS)),
        around_castle.sub(around),
        byte(near_king, ARM_COUNTS),
        counts.shift_right(LINE_COUNTS).at_most_one(),
    ];

    let black_moves = flags.mask(1);
    let black_takes = threats.takeable_white.or(threats.king_attacks).at_most_one();
    let white_takes = threats.takeable_black.or(threats.escapes).at_most_one();
    let is_over = flags.shift_right(8).or(king.within(EDGE).any());
    let gets_out = threats.danger.shift_right(1).at_most_one().without(threats.king_attacks.at_most_one());
    Findings {
        terms,
        black_moves,
        can_take: black_takes.and(black_moves).or(white_takes.without(black_moves)),
        is_lost: is_over.or(gets_out.and(black_moves)),
    }
}

pub fn terms(position: &Position) -> [i64; 14] {
    findings::<u64>(&[*position]).terms.map(|term| term as i64)
}
