//! Othello, with the whole lab around it. `docs/your-game.md` walks through this file.
//!
//! ```sh
//! cargo run --release --example othello -- tune --for 2m
//! ```

use pentalab::{Game, GameInfo, Move, Outcome, ParseError, Side, Square, Term};
use std::cmp::Ordering;

/// A set of squares. Bit 0 is a1, bit 7 is h1, and bit 63 is h8.
type Squares = u64;

const FILE_A: Squares = 0x0101_0101_0101_0101;
const FILE_H: Squares = FILE_A << 7;
const CORNERS: Squares = 0x8100_0000_0000_0081;
const EDGES: Squares = (FILE_A | FILE_H | 0xff00_0000_0000_00ff) & !CORNERS;

/// Each of the eight directions: a rotation of the bits, and the squares that only wrapping round would reach.
const DIRECTIONS: [(u32, Squares); 8] = {
    let (top, bottom) = (0xff, 0xff << 56);
    [
        (1, FILE_A),
        (63, FILE_H),
        (8, top),
        (56, bottom),
        (9, FILE_A | top),
        (7, FILE_H | top),
        (57, FILE_A | bottom),
        (55, FILE_H | bottom),
    ]
};

/// Any other move's code is its square.
const PASS: Move = Move(64);

fn step(squares: Squares, (rotation, wrapped): (u32, Squares)) -> Squares {
    squares.rotate_left(rotation) & !wrapped
}

fn neighbours(squares: Squares) -> Squares {
    DIRECTIONS.iter().fold(0, |all, &direction| all | step(squares, direction))
}

/// The unbroken lines of `discs` that begin next to `from`.
fn lines(from: Squares, discs: Squares, direction: (u32, Squares)) -> Squares {
    (0..6).fold(0, |line, _| line | step(from | line, direction) & discs)
}

/// Where the owner of `own` may put a disc.
fn placements(own: Squares, other: Squares) -> Squares {
    let ends = DIRECTIONS.map(|direction| step(lines(own, other, direction), direction));
    ends.iter().fold(0, |all, end| all | end) & !(own | other)
}

#[derive(Clone, Copy, Hash)]
pub struct Position {
    /// The discs of the side to move.
    own: Squares,
    other: Squares,
    turn: Side,
}

impl Position {
    fn black_and_white(&self) -> (Squares, Squares) {
        match self.turn {
            Side::First => (self.own, self.other),
            Side::Second => (self.other, self.own),
        }
    }

    fn is_over(&self) -> bool {
        placements(self.own, self.other) == 0 && placements(self.other, self.own) == 0
    }
}

pub struct Othello;

impl Game for Othello {
    type Position = Position;

    const INFO: &'static GameInfo = &GameInfo { move_bits: 7, ..GameInfo::new("othello", ["Black", "White"]) };

    /// A beginner's weights: only discs count. Tuning finds out what the rest is worth.
    const TERMS: &'static [Term] = &[
        Term::new("discs", 10.0),
        Term::new("mobility", 0.0).ranging(-50.0, 50.0),
        Term::new("corners", 0.0).ranging(-200.0, 200.0),
        Term::new("besideEmptyCorners", 0.0).ranging(-100.0, 100.0),
        Term::new("edges", 0.0),
        Term::new("frontier", 0.0),
    ];

    fn start() -> Position {
        Position { own: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36, turn: Side::First }
    }

    fn turn(position: &Position) -> Side {
        position.turn
    }

    fn legal_moves(position: &Position) -> Vec<Move> {
        let open = placements(position.own, position.other);
        if open == 0 && !position.is_over() {
            return vec![PASS];
        }
        (0..64).filter(|square| open >> square & 1 == 1).map(Move).collect()
    }

    fn play(&Position { own, other, turn }: &Position, legal: Move) -> Position {
        let placed = if legal == PASS { 0 } else { 1 << legal.0 };
        let mut flipped = 0;
        for direction in DIRECTIONS {
            let line = lines(placed, other, direction);
            if step(line, direction) & own != 0 {
                flipped |= line;
            }
        }
        Position { own: other ^ flipped, other: own | flipped | placed, turn: turn.other() }
    }

    fn outcome(position: &Position) -> Option<Outcome> {
        let (black, white) = position.black_and_white();
        position.is_over().then(|| match black.count_ones().cmp(&white.count_ones()) {
            Ordering::Greater => Outcome::FirstWins,
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::SecondWins,
        })
    }

    fn format_position(position: &Position) -> String {
        format!("{} {}", Othello::pieces(position), ["b", "w"][position.turn as usize])
    }

    fn parse_position(text: &str) -> Result<Position, ParseError> {
        let (board, mover) = text.trim().split_once(' ').ok_or("expected 64 squares, a space and the side to move")?;
        if board.len() != 64 || !board.chars().all(|letter| "bw.".contains(letter)) {
            return Err("expected 64 squares, each b, w or .".into());
        }
        let discs = |colour: char| board.match_indices(colour).map(|(square, _)| 1 << square).sum();
        match mover {
            "b" => Ok(Position { own: discs('b'), other: discs('w'), turn: Side::First }),
            "w" => Ok(Position { own: discs('w'), other: discs('b'), turn: Side::Second }),
            _ => Err("expected b or w for the side to move".into()),
        }
    }

    fn format_move(_position: &Position, legal: Move) -> String {
        match legal {
            PASS => "pass".into(),
            Move(square) => format!("{}{}", char::from(b'a' + square as u8 % 8), square / 8 + 1),
        }
    }

    fn terms(&Position { own, other, .. }: &Position) -> Vec<f64> {
        let empty = !(own | other);
        let count = |squares: Squares| f64::from(squares.count_ones());
        let lead_on = |squares: Squares| count(own & squares) - count(other & squares);
        vec![
            lead_on(Squares::MAX),
            count(placements(own, other)) - count(placements(other, own)),
            lead_on(CORNERS),
            lead_on(neighbours(CORNERS & empty)),
            lead_on(EDGES),
            lead_on(neighbours(empty)),
        ]
    }

    // The rest is optional. With this, `learn` trains a network.

    fn inputs(position: &Position) -> Vec<u64> {
        vec![position.own, position.other]
    }

    // With these two, replays and reports draw the board.

    fn squares() -> Vec<Square> {
        Square::grid(8, 8)
    }

    fn pieces(position: &Position) -> String {
        let (black, white) = position.black_and_white();
        let letter = |square: u32| match (black >> square & 1, white >> square & 1) {
            (1, _) => 'b',
            (_, 1) => 'w',
            _ => '.',
        };
        (0..64).map(letter).collect()
    }
}

fn main() -> std::process::ExitCode {
    pentalab::run::<Othello>()
}
