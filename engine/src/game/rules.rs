//! The one trait that a game implements.

use super::{Ending, GameInfo, Move, Outcome, Plain, Players, Side, Square, mix, players_of};
use crate::eval::Term;
use std::hash::{Hash, Hasher};

/// Why a text is no position.
///
/// ```
/// # use pentalab_engine::game::ParseError;
/// assert_eq!(ParseError::from("expected 64 squares").to_string(), "expected 64 squares");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl From<String> for ParseError {
    fn from(cause: String) -> ParseError {
        ParseError(cause)
    }
}

impl From<&str> for ParseError {
    fn from(cause: &str) -> ParseError {
        ParseError(cause.into())
    }
}

impl std::fmt::Display for ParseError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// What game files use: Aba-Pro in Abalone, SAN in chess.
    Standard,
    /// Abalone's Nacre notation.
    Nacre,
    /// What engines read and write.
    Protocol,
    /// The same for an engine that lacks the game's `PROTOCOL_OPTION`.
    OrthodoxProtocol,
}

pub type Tags = Vec<(&'static str, String)>;

/// A game for two sides who move in turn, with no chance and nothing hidden.
///
/// Nine methods are required. The others have plain defaults, and add speed, pictures or learning.
/// `examples/othello.rs` in the repository is a whole game.
pub trait Game: Sized + 'static {
    /// All that bears on the play ahead, including whose turn it is.
    type Position: Clone + Hash + Send + Sync + 'static;

    const INFO: &'static GameInfo;
    /// What `terms` counts, by name, each with its first weight.
    const TERMS: &'static [Term];

    /// The usual first position.
    fn start() -> Self::Position;
    /// The side to move.
    fn turn(position: &Self::Position) -> Side;
    /// At most 280, in an order that never varies. A side that must pass has a move for that, so the
    /// list is empty only when the game is over.
    fn legal_moves(position: &Self::Position) -> Vec<Move>;
    /// The position after a legal move. It is then the other side's turn.
    fn play(position: &Self::Position, legal: Move) -> Self::Position;
    /// None while the game goes on. The lab itself draws repetitions and very long games.
    fn outcome(position: &Self::Position) -> Option<Outcome>;
    /// One line of text that `parse_position` reads back.
    fn format_position(position: &Self::Position) -> String;
    /// It gets what users type, so it must refuse any text that is no position.
    fn parse_position(text: &str) -> Result<Self::Position, ParseError>;
    /// One word that begins with a letter, and that no other legal move has.
    fn format_move(position: &Self::Position, legal: Move) -> String;
    /// The value of each of `TERMS` for the side to move: usually its own count less the other side's.
    fn terms(position: &Self::Position) -> Vec<f64>;

    /// What a network sees, such as the mover's pieces and the other side's. With this, `learn` works.
    ///
    /// Give one to five words, so at most 320 inputs, each of which is on or off. The start sets how many
    /// words there are, and no position may give more. `learn` also takes at most 64 `TERMS`.
    fn inputs(_position: &Self::Position) -> Vec<u64> {
        Vec::new()
    }

    /// The legal moves that the search plays on past its depth, since the terms mislead while one is pending.
    fn captures(_position: &Self::Position) -> Vec<Move> {
        Vec::new()
    }

    /// The sum of the terms times `weights`, for each position. Replace it to score many at once, faster.
    fn score_batch(positions: &[Self::Position], weights: &[f64], scores: &mut [f64]) {
        for (position, score) in positions.iter().zip(scores) {
            *score = Self::terms(position).iter().zip(weights).map(|(term, weight)| term * weight).sum();
        }
    }

    /// It must answer for any code at all. The search asks often, so a faster way pays.
    fn is_legal(position: &Self::Position, candidate: Move) -> bool {
        Self::legal_moves(position).contains(&candidate)
    }

    /// Equal for positions that repeat one another.
    fn key(position: &Self::Position) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        position.hash(&mut hasher);
        mix(hasher.finish(), 0)
    }

    /// The position under one of the `INFO.symmetries`, of which 0 changes nothing. Openings are
    /// then distinct up to symmetry, and a network learns from each.
    fn mirror(position: &Self::Position, _symmetry: usize) -> Self::Position {
        position.clone()
    }

    /// The same for a move.
    fn mirror_move(original: Move, _symmetry: usize) -> Move {
        original
    }

    /// The starts that one of `INFO.layouts` stands for, or none for any other name.
    fn layout(name: &str) -> Vec<Self::Position> {
        name.eq_ignore_ascii_case(Self::INFO.layouts[0]).then(Self::start).into_iter().collect()
    }

    /// The drawn board, row by row from the top. Without one, a replay shows the positions' text.
    fn squares() -> Vec<Square> {
        Vec::new()
    }

    /// One letter for each of `squares`: `b` for a black disc, `w` for a white one, `.` for none, or one of `INFO.glyphs`.
    fn pieces(_position: &Self::Position) -> String {
        String::new()
    }

    /// Indices into `squares`: where a move's pieces land, and where it removes some.
    fn marks(position: &Self::Position, legal: Move) -> [Vec<usize>; 2] {
        let [before, after] = [Self::pieces(position), Self::pieces(&Self::play(position, legal))];
        let changed = || before.chars().zip(after.chars()).enumerate().filter(|(_, (old, new))| old != new);
        [false, true].map(|is_emptied| {
            changed().filter(|(_, (_, new))| (*new == '.') == is_emptied).map(|(index, _)| index).collect()
        })
    }

    /// Pieces that the first and the second side have lost. Random openings lose none.
    fn losses(_position: &Self::Position) -> [u32; 2] {
        [0; 2]
    }

    /// How far the first side is ahead, if `INFO.has_lead`.
    fn lead(_position: &Self::Position) -> i64 {
        0
    }

    // The rest serves the built-in games, and may change in any release.

    /// A check option that switches an external engine to this game.
    #[doc(hidden)]
    const PROTOCOL_OPTION: Option<&'static str> = None;

    /// None for a game that only external engines play.
    #[doc(hidden)]
    fn players() -> Option<&'static dyn Players> {
        Some(players_of::<Plain<Self>>())
    }

    /// Indices into `squares` of the pieces that move, in the order of where `marks` has them land.
    #[doc(hidden)]
    fn origins(position: &Self::Position, legal: Move) -> Vec<usize> {
        let [_, removed] = Self::marks(position, legal);
        let [before, after] = [Self::pieces(position), Self::pieces(&Self::play(position, legal))];
        let emptied = before.chars().zip(after.chars()).enumerate().filter(|(_, (old, new))| old != new && *new == '.');
        emptied.map(|(index, _)| index).filter(|index| !removed.contains(index)).collect()
    }

    /// Why a game that is over has ended.
    #[doc(hidden)]
    fn ending(_position: &Self::Position) -> Ending {
        Ending::Rules
    }

    /// False if no series of moves can end in a win for `side`. Its opponent then draws by running out of time.
    #[doc(hidden)]
    fn can_win(_position: &Self::Position, _side: Side) -> bool {
        true
    }

    /// The position for an engine without `PROTOCOL_OPTION`, if such an engine can play it.
    #[doc(hidden)]
    fn orthodox_position(position: &Self::Position) -> Option<String> {
        Some(Self::format_position(position))
    }

    /// Text that leaves out whatever does not bear on the play ahead, for books.
    #[doc(hidden)]
    fn book_key(position: &Self::Position) -> String {
        Self::format_position(position)
    }

    #[doc(hidden)]
    fn spell_move(position: &Self::Position, legal: Move, _notation: Notation) -> String {
        Self::format_move(position, legal)
    }

    /// The legal move that `text` names.
    #[doc(hidden)]
    fn parse_move(position: &Self::Position, text: &str, _notation: Notation) -> Option<Move> {
        Self::legal_moves(position).into_iter().find(|&legal| Self::format_move(position, legal) == text)
    }

    /// The start and the notation that a game file's tags declare.
    #[doc(hidden)]
    fn read_tags(tag: &dyn Fn(&str) -> Option<String>) -> Result<(Self::Position, Notation), String> {
        let start = tag("Position").map_or_else(|| Ok(Self::start()), |text| Self::parse_position(&text));
        Ok((start.map_err(|cause| format!("Position tag: {cause}"))?, Notation::Standard))
    }

    /// The game's own tags: those that go before `Result`, and those that go after it.
    #[doc(hidden)]
    fn write_tags(start: &Self::Position, _notation: Notation) -> [Tags; 2] {
        let text = Self::format_position(start);
        let is_usual = text == Self::format_position(&Self::start());
        let set_up = if is_usual { vec![] } else { vec![("SetUp", "1".into()), ("Position", text)] };
        [vec![("Variant", Self::INFO.name.into())], set_up]
    }

    /// The tags with which a game file opens.
    #[doc(hidden)]
    fn header(event: String, date: String, first: String, second: String) -> Tags {
        vec![("Event", event), ("Date", date), (Self::INFO.sides[0], first), (Self::INFO.sides[1], second)]
    }

    /// The number of the first move in a game file.
    #[doc(hidden)]
    fn move_number(_start: &Self::Position) -> u32 {
        1
    }

    /// A position and a move of a move base, in a game that has such files.
    #[doc(hidden)]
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
