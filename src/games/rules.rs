//! What the arena, the store and the readers of game files need from a game.

use super::{Ending, GameInfo, Outcome, Side, Square};
use serde::{Deserialize, Serialize};

/// A move by its geometry, independent of the order in which moves are generated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Move(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Notation {
    /// What game files use: Aba-Pro in Abalone, SAN in chess
    #[value(alias = "aba-pro", alias = "abapro")]
    Standard,
    /// Abalone's Nacre notation
    Nacre,
    /// What engines read and write.
    #[value(skip)]
    Protocol,
    /// The same for an engine that lacks the game's `PROTOCOL_OPTION`.
    #[value(skip)]
    ClassicProtocol,
}

pub trait Game: Sized + 'static {
    type Position: Clone + Send + Sync;

    const INFO: &'static GameInfo;
    /// A check option that switches an external engine to this game.
    const PROTOCOL_OPTION: Option<&'static str> = None;

    /// The starts that a layout's name stands for, or none if it is no such name.
    fn layout(name: &str) -> Vec<Self::Position>;
    fn parse_position(text: &str) -> Result<Self::Position, String>;
    /// Text that `parse_position` reads back.
    fn format_position(position: &Self::Position) -> String;

    /// The position for an engine without `PROTOCOL_OPTION`, if such an engine can play it.
    fn classic_position(position: &Self::Position) -> Option<String> {
        Some(Self::format_position(position))
    }

    /// Text that leaves out whatever does not bear on the play ahead, for books.
    fn book_key(position: &Self::Position) -> String {
        Self::format_position(position)
    }

    /// Other keys under which a stored book may have the position.
    fn former_book_keys(_position: &Self::Position) -> Vec<String> {
        Vec::new()
    }

    fn turn(position: &Self::Position) -> Side;
    /// Empty once the game is won.
    fn legal_moves(position: &Self::Position) -> Vec<Move>;
    /// Safe for any code at all.
    fn is_legal(position: &Self::Position, candidate: Move) -> bool;
    /// `legal` must be legal.
    fn play(position: &Self::Position, legal: Move) -> Self::Position;
    /// The end of the game by the rules, repetitions aside.
    fn result(position: &Self::Position) -> Option<(Outcome, Ending)>;
    /// Equal for positions that repeat one another.
    fn key(position: &Self::Position) -> u64;
    /// Pieces that the first and the second side have lost.
    fn losses(position: &Self::Position) -> [u32; 2];

    /// False if no series of moves can end in a win for `side`. Its opponent then draws by running out of time.
    fn can_win(_position: &Self::Position, _side: Side) -> bool {
        true
    }

    /// How far the first side is ahead, in a game that is won by counting.
    fn lead(_position: &Self::Position) -> i64 {
        0
    }

    fn mirror(position: &Self::Position, _symmetry: usize) -> Self::Position {
        position.clone()
    }

    fn mirror_move(original: Move, _symmetry: usize) -> Move {
        original
    }

    fn format_move(position: &Self::Position, legal: Move, notation: Notation) -> String;
    /// The legal move that `text` names.
    fn parse_move(position: &Self::Position, text: &str, notation: Notation) -> Option<Move>;

    /// The start and the notation that a game file's tags declare.
    fn read_tags(tag: &dyn Fn(&str) -> Option<String>) -> Result<(Self::Position, Notation), String>;
    /// The game's own tags: those that go before `Result`, and those that go after it.
    fn write_tags(start: &Self::Position, notation: Notation) -> [Vec<(&'static str, String)>; 2];

    /// The tags with which a game file opens.
    fn header(event: String, date: String, first: String, second: String) -> Vec<(&'static str, String)> {
        vec![("Event", event), ("Date", date), (Self::INFO.sides[0], first), (Self::INFO.sides[1], second)]
    }

    /// The number of the first move in a game file.
    fn move_number(_start: &Self::Position) -> u32 {
        1
    }

    fn squares() -> Vec<Square>;
    /// One letter for each of `squares`, and `.` for an empty one.
    fn pieces(position: &Self::Position) -> String;
    /// Indices into `squares`: where a move's pieces land, and where it removes some.
    fn marks(position: &Self::Position, legal: Move) -> [Vec<usize>; 2];

    /// A position and a move of a move base, in a game that has such files.
    fn read_move_base(_key: &str, _text: &str) -> Result<(Self::Position, Move), String> {
        Err(format!("{} has no move bases", Self::INFO.name))
    }
}

/// Equal for positions that a symmetry of the board maps to one another.
pub fn symmetric_key<G: Game>(position: &G::Position) -> u64 {
    (1..G::INFO.symmetries).fold(G::key(position), |least, symmetry| least.min(G::key(&G::mirror(position, symmetry))))
}

/// Counts the move sequences of length `depth`.
pub fn perft<G: Game>(position: &G::Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let moves = G::legal_moves(position);
    if depth == 1 {
        return moves.len() as u64;
    }
    moves.iter().map(|&next| perft::<G>(&G::play(position, next), depth - 1)).sum()
}
