//! Ashton Tablut on 128-bit words.

mod eval;
mod movegen;
#[cfg(test)]
mod oracle;
pub mod position;
mod rays;
pub mod squares;
mod tallies;
#[cfg(test)]
mod tests;
mod wide;

use crate::eval::Term;
use crate::game::{
    Ending, Game, GameInfo, Move, Notation, Outcome, ParseError, Played, Players, Shade, Side, Square, players_of,
};
use crate::moves::MoveList;
use crate::search::Searchable;
use position::{BLACK_PAWNS, Position, WHITE_PAWNS, decode, encode};
use squares::{BOARD, CAMPS, CASTLE, ESCAPES, STRIDE, drawn, each, image, mirror};

pub struct Tablut;

const START: &str = "...bbb.../....b..../....w..../b...w...b/bbwwkwwbb/b...w...b/....w..../....b..../...bbb... w";

fn letter(position: &Position, square: usize) -> char {
    let holders = [(position.black, 'b'), (position.king_square(), 'k'), (position.white, 'w')];
    holders.iter().find(|(squares, _)| squares & 1 << square != 0).map_or('.', |&(_, letter)| letter)
}

impl Game for Tablut {
    type Position = Position;

    const INFO: &'static GameInfo = &GameInfo {
        name: "tablut",
        sides: ["White", "Black"],
        layouts: &["start"],
        defaults: include_str!("defaults.toml"),
        drawing_repetition: Some(2),
        full_game_plies: 400,
        points_per_logit: 400.0,
        has_lead: false,
        symmetries: 8,
        move_bits: 13,
        hexagonal: false,
        glyphs: &[('k', '♔')],
    };

    const TERMS: &'static [Term] = Self::CATALOGUE.terms;

    fn start() -> Position {
        Self::parse_position(START).expect("the start is sound")
    }

    fn terms(position: &Position) -> Vec<f64> {
        Self::node_terms(position)
    }

    /// Not inlined, so that the search is compiled here and not in each crate that uses it.
    #[inline(never)]
    fn players() -> Option<&'static dyn Players> {
        Some(players_of::<Self>())
    }

    fn parse_position(text: &str) -> Result<Position, ParseError> {
        let text = text.to_ascii_lowercase();
        let [rows, turn @ ("w" | "b")] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err("expected nine rows joined by /, a space, and w or b".into());
        };
        let is_row = |row: &str| row.len() == 9 && row.chars().all(|letter| ".bwk".contains(letter));
        if rows.split('/').count() != 9 || !rows.split('/').all(is_row) {
            return Err("expected nine rows, each of nine of the letters . b w k".into());
        }
        let [black, white, king] = [b'b', b'w', b'k'].map(|letter| drawn(rows, letter));
        if king.count_ones() != 1 || black.count_ones() > BLACK_PAWNS || white.count_ones() > WHITE_PAWNS {
            return Err(format!(
                "expected one king, at most {BLACK_PAWNS} black pawns and at most {WHITE_PAWNS} white ones"
            )
            .into());
        }
        if (white | king) & CAMPS != 0 || (black | white) & CASTLE != 0 {
            return Err("only black pawns can stand in a camp, and only the king on the castle".into());
        }
        Ok(Position::new(black, white, king, turn == "b"))
    }

    fn format_position(position: &Position) -> String {
        let symbol = |square: usize| if square % STRIDE == 9 { '/' } else { letter(position, square) };
        let rows: String = (0..9 * STRIDE - 1).map(symbol).collect();
        format!("{rows} {}", if position.black_moves { 'b' } else { 'w' })
    }

    fn turn(position: &Position) -> Side {
        Side::BOTH[usize::from(position.black_moves)]
    }

    fn legal_moves(position: &Position) -> Vec<Move> {
        let mut list = MoveList::default();
        if !position.is_over() {
            Self::moves(position, &mut list);
        }
        list.to_vec()
    }

    fn is_legal(position: &Position, candidate: Move) -> bool {
        !position.is_over() && position.allows(candidate)
    }

    fn play(position: &Position, legal: Move) -> Position {
        position.play(legal)
    }

    fn outcome(position: &Position) -> Option<Outcome> {
        if position.king_captured {
            Some(Outcome::SecondWins)
        } else if position.king_escaped() {
            Some(Outcome::FirstWins)
        } else {
            let is_stuck = !movegen::has_move(position);
            is_stuck.then(|| Outcome::win_for(Self::turn(position).other()))
        }
    }

    fn ending(position: &Position) -> Ending {
        if position.king_captured {
            Ending::KingCaptured
        } else if position.king_escaped() {
            Ending::Escape
        } else {
            Ending::NoMove
        }
    }

    fn key(position: &Position) -> u64 {
        Self::hash(position)
    }

    fn losses(position: &Position) -> [u32; 2] {
        [WHITE_PAWNS - position.white_pawns().count_ones(), BLACK_PAWNS - position.black.count_ones()]
    }

    fn mirror(position: &Position, symmetry: usize) -> Position {
        let [black, white, king] =
            [position.black, position.white_pawns(), position.king_square()].map(|set| mirror(set, symmetry));
        Position { king_captured: position.king_captured, ..Position::new(black, white, king, position.black_moves) }
    }

    fn mirror_move(original: Move, symmetry: usize) -> Move {
        let (from, to) = decode(original);
        encode(image(from, symmetry), image(to, symmetry))
    }

    fn format_move(_position: &Position, legal: Move) -> String {
        let (from, to) = decode(legal);
        squares::name(from) + &squares::name(to)
    }

    fn parse_move(position: &Position, text: &str, _notation: Notation) -> Option<Move> {
        let [a, b, c, d] = *text.as_bytes() else { return None };
        Some(encode(squares::parse(a, b)?, squares::parse(c, d)?)).filter(|&named| Self::is_legal(position, named))
    }

    fn squares() -> Vec<Square> {
        let shades = [(CAMPS, Shade::Dark), (ESCAPES, Shade::Goal), (CASTLE, Shade::Special)];
        let mut all = Vec::new();
        for square in each(BOARD) {
            let shade =
                shades.iter().find(|(squares, _)| squares & 1 << square != 0).map_or(Shade::Plain, |found| found.1);
            all.push(Square { name: squares::name(square), x: 2 * (square % STRIDE), y: square / STRIDE, shade });
        }
        all
    }

    fn pieces(position: &Position) -> String {
        each(BOARD).map(|square| letter(position, square)).collect()
    }

    fn marks(position: &Position, legal: Move) -> [Vec<usize>; 2] {
        let (from, to) = decode(legal);
        let next = position.play(legal);
        let index = |square: usize| square - square / STRIDE;
        let king = if next.king_captured { next.king_square() } else { 0 };
        let taken = (position.occupied() & !next.occupied() & !(1 << from)) | king;
        [vec![index(to)], each(taken).map(index).collect()]
    }
}
