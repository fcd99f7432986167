//! Abalone on two 64-bit words.

pub mod board;
pub mod criteria;
mod eval;
mod layouts;
mod move_text;
pub mod movegen;
pub mod node;
#[cfg(any(test, feature = "testing"))]
pub mod oracle;
mod position_text;
pub mod shapes;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;

pub use eval::{EJECTION_POINTS, TermCounter, TimeModel};

use crate::eval::Term;
use crate::game::{
    Ending, Game, GameInfo, Move, Notation, Outcome, ParseError, Played, Players, Shade, Side, Square, Tags, mix,
    players_of,
};
use crate::hex::cell::Cell;
use crate::lanes::CHOSEN;
use crate::moves::MoveList;
use board::{LOSING_COUNT, Position, lost};
use movegen::AllMoves;
use shapes::Shape;

pub struct Abalone;

/// The cells as they are drawn, row i at the top.
fn drawn_cells() -> impl Iterator<Item = Cell> {
    (0..9).rev().flat_map(Cell::in_row)
}

fn drawn_index(cell: Cell) -> Option<usize> {
    drawn_cells().position(|drawn| drawn == cell)
}

/// The side that has lost six marbles.
fn beaten(position: &Position) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| lost(position.words()[side as usize]) == LOSING_COUNT)
}

impl Abalone {
    /// KAAH's posRef has Black's half first, whoever is to move. That is the owner of the first move's first cell.
    pub fn start_in_kaah(pos_ref: &str, first_move: &str) -> Result<String, String> {
        let start = position_text::parse(pos_ref)?;
        let is_whites = move_text::first_cell(first_move).is_some_and(|cell| start.board.enemy().contains(cell));
        Self::start_for(if is_whites { start.turn.other() } else { start.turn }, pos_ref)
    }

    /// The text of a position with `turn` to move, from a posRef that has Black's half first.
    pub fn start_for(turn: Side, pos_ref: &str) -> Result<String, String> {
        let start = position_text::parse(pos_ref)?;
        Ok(Self::format_position(&Position::from_words(start.words(), turn)))
    }
}

impl Game for Abalone {
    type Position = Position;

    const INFO: &'static GameInfo = &GameInfo {
        name: "abalone",
        sides: ["Black", "White"],
        layouts: &layouts::NAMES,
        defaults: include_str!("defaults.toml"),
        drawing_repetition: None,
        full_game_plies: 400,
        points_per_logit: 2048.0,
        has_lead: true,
        symmetries: 12,
        move_bits: 12,
        hexagonal: true,
        glyphs: &[],
    };

    const TERMS: &'static [Term] = &eval::TERMS;

    fn start() -> Position {
        position_text::parse(layouts::POSITIONS[0]).expect("the layouts are sound")
    }

    fn terms(position: &Position) -> Vec<f64> {
        Self::node_terms(&Self::node(position))
    }

    /// Not inlined, so that the search is compiled here and not in each crate that uses it.
    #[inline(never)]
    fn players() -> Option<&'static dyn Players> {
        Some(players_of::<Self>())
    }

    fn layout(name: &str) -> Vec<Position> {
        let name = name.trim().to_ascii_lowercase().replace([' ', '-'], "_");
        let name = layouts::ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name.as_str(), |(_, known)| known);
        let index = layouts::NAMES.iter().position(|&known| known == name);
        index.and_then(|index| position_text::parse(layouts::POSITIONS[index]).ok()).into_iter().collect()
    }

    fn parse_position(text: &str) -> Result<Position, ParseError> {
        Ok(position_text::parse(text)?)
    }

    fn format_position(position: &Position) -> String {
        match position.turn {
            Side::First => position_text::pos_ref(position),
            Side::Second => position_text::rows(position),
        }
    }

    fn book_key(position: &Position) -> String {
        position_text::pos_ref(position)
    }

    fn turn(position: &Position) -> Side {
        position.turn
    }

    fn legal_moves(position: &Position) -> Vec<Move> {
        let mut list = MoveList::default();
        if beaten(position).is_none() {
            CHOSEN.run(AllMoves, &position.board, &mut list);
        }
        list.to_vec()
    }

    fn is_legal(position: &Position, candidate: Move) -> bool {
        beaten(position).is_none() && shapes::is_code(candidate) && shapes::allows(&position.board, candidate)
    }

    fn play(position: &Position, legal: Move) -> Position {
        Position { board: shapes::play(&position.board, legal), turn: position.turn.other() }
    }

    fn outcome(position: &Position) -> Option<Outcome> {
        let is_stuck = || !movegen::has_single_step(&position.board) && Self::legal_moves(position).is_empty();
        let loser = beaten(position).or_else(|| is_stuck().then_some(position.turn));
        loser.map(|loser| Outcome::win_for(loser.other()))
    }

    fn ending(position: &Position) -> Ending {
        if beaten(position).is_some() { Ending::Ejections } else { Ending::NoMove }
    }

    fn key(position: &Position) -> u64 {
        mix(position.board.0.mover, position.board.0.waiter)
    }

    fn losses(position: &Position) -> [u32; 2] {
        position.words().map(lost)
    }

    fn lead(position: &Position) -> i64 {
        let [black, white] = Self::losses(position);
        i64::from(white) - i64::from(black)
    }

    fn mirror(position: &Position, symmetry: usize) -> Position {
        Position { board: position.board.mirrored(symmetry), turn: position.turn }
    }

    fn mirror_move(original: Move, symmetry: usize) -> Move {
        shapes::mirror(original, symmetry)
    }

    fn format_move(_position: &Position, legal: Move) -> String {
        move_text::format(legal, Notation::Standard)
    }

    fn spell_move(_position: &Position, legal: Move, notation: Notation) -> String {
        move_text::format(legal, notation)
    }

    fn parse_move(position: &Position, text: &str, notation: Notation) -> Option<Move> {
        move_text::parse(&Self::legal_moves(position), text, notation)
    }

    fn read_tags(tag: &dyn Fn(&str) -> Option<String>) -> Result<(Position, Notation), String> {
        let notation = match tag("Notation").map(|name| name.to_ascii_lowercase()).as_deref() {
            Some("aba-pro") => Notation::Standard,
            Some("nacre") => Notation::Nacre,
            _ => return Err("expected a Notation tag of Aba-Pro or Nacre".into()),
        };
        let start = match (tag("Position"), tag("Variant")) {
            (Some(text), _) => position_text::parse(&text).map_err(|cause| format!("Position tag: {cause}"))?,
            (None, Some(name)) => Self::layout(&name)
                .pop()
                .ok_or_else(|| format!("the Variant \"{name}\" is no known layout, and there is no Position tag"))?,
            (None, None) => return Err("expected a Variant or a Position tag".into()),
        };
        Ok((start, notation))
    }

    fn write_tags(start: &Position, notation: Notation) -> [Tags; 2] {
        let text = Self::format_position(start);
        let layout = layouts::POSITIONS.iter().position(|&known| known == text);
        let mut after = vec![("Notation", if notation == Notation::Nacre { "Nacre" } else { "Aba-Pro" }.into())];
        if layout.is_none() {
            after.extend([("SetUp", "1".into()), ("Position", position_text::rows(start))]);
        }
        [vec![("Variant", layout.map_or("custom", |index| layouts::NAMES[index]).into())], after]
    }

    fn squares() -> Vec<Square> {
        let mut squares = Vec::new();
        for cell in drawn_cells() {
            let (row, diagonal) = cell.coordinates();
            let x = (2 * diagonal - row + 4) as usize;
            let y = (8 - row) as usize;
            squares.push(Square { name: cell.to_string(), x, y, shade: Shade::Plain });
        }
        squares
    }

    fn pieces(position: &Position) -> String {
        drawn_cells().map(|cell| position_text::letter(position, cell)).collect()
    }

    fn marks(_position: &Position, legal: Move) -> [Vec<usize>; 2] {
        let shape = Shape::of(legal);
        let needs = shapes::needs(legal);
        let ejected = needs.enemy.cells().filter(|&cell| cell.step(shape.direction, 1).is_none());
        [
            needs.own.cells().filter_map(|cell| drawn_index(shape.ahead(cell))).collect(),
            ejected.filter_map(drawn_index).collect(),
        ]
    }

    fn origins(_position: &Position, legal: Move) -> Vec<usize> {
        shapes::needs(legal).own.cells().filter_map(drawn_index).collect()
    }

    /// In a KAA move base, the mover is whoever owns the move's first cell.
    fn read_move_base(key: &str, text: &str) -> Result<(Position, Move), String> {
        let mut position = position_text::parse(key)?;
        if move_text::first_cell(text).is_some_and(|cell| position.board.enemy().contains(cell)) {
            position.board = position.board.swapped();
        }
        let legal = Self::parse_move(&position, text, Notation::Nacre);
        Ok((position, legal.ok_or_else(|| format!("\"{text}\" is not a legal move in Nacre notation"))?))
    }
}
