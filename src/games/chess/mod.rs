//! Chess and Chess960 through cozy-chess. They differ in their starts, and in how castling is written.
//! Neither has built-in players.

mod balance;
mod fen;
mod move_text;
#[cfg(test)]
mod tests;

use super::{Ending, Game, GameInfo, Judge, Move, Notation, Outcome, ParseError, Players, Shade, Side, Square, Tags};
use crate::eval::{POINT, Term};
use cozy_chess::{BitBoard, Board, Color, GameStatus, Piece, Rank, util};
use std::sync::LazyLock;

pub struct Chess<const IS_960: bool>;

/// Scharnagl's number for ordinary chess.
const ORDINARY: u32 = 518;

static RANDOM_STARTS: LazyLock<Vec<Board>> =
    LazyLock::new(|| (0..960).filter(|&number| number != ORDINARY).map(Board::chess960_startpos).collect());

/// A move's code is from + 64·to + 4096·promotion, with 1 to 4 for knight to queen. Castling is
/// the king taking its rook. Stored games depend on it.
fn encode(played: cozy_chess::Move) -> Move {
    Move(played.from as u16 | (played.to as u16) << 6 | played.promotion.map_or(0, |piece| piece as u16) << 12)
}

fn decode(code: Move) -> cozy_chess::Move {
    let code = usize::from(code.0);
    let promotion = Piece::try_index(code >> 12).filter(|&piece| piece != Piece::Pawn);
    cozy_chess::Move {
        from: cozy_chess::Square::index(code % 64),
        to: cozy_chess::Square::index(code / 64 % 64),
        promotion,
    }
}

/// No series of moves leads to a mate.
fn is_dead(board: &Board) -> bool {
    Color::ALL.into_iter().all(|color| !has_mating_material(board, color))
}

/// Whether `color` has the material for a mate, with any help from the other side's pieces.
fn has_mating_material(board: &Board, color: Color) -> bool {
    let own = board.colors(color) & !board.pieces(Piece::King);
    let other = board.colors(!color) & !board.pieces(Piece::King);
    let [pawns, knights, bishops, queens] =
        [Piece::Pawn, Piece::Knight, Piece::Bishop, Piece::Queen].map(|piece| board.pieces(piece));
    if own.is_empty() {
        return false;
    }
    if own.len() == 1 && own.is_subset(knights) {
        // The king must be hemmed in by its own pieces, and a queen there could take the knight.
        return !other.is_subset(queens);
    }
    if own.is_subset(bishops) {
        // A rook or a queen that hems in the king could step between.
        let one_colour = bishops.is_subset(BitBoard::DARK_SQUARES) || bishops.is_subset(BitBoard::LIGHT_SQUARES);
        return !one_colour || !(pawns | knights).is_empty();
    }
    true
}

/// The squares as they are drawn, the eighth rank at the top.
fn drawn_squares() -> impl Iterator<Item = cozy_chess::Square> {
    cozy_chess::Square::ALL.into_iter().map(cozy_chess::Square::flip_rank)
}

const CHESS_960: GameInfo = GameInfo {
    name: "chess960",
    sides: ["White", "Black"],
    layouts: &["random", "standard"],
    defaults: include_str!("chess960.toml"),
    drawing_repetition: Some(3),
    full_game_plies: 600,
    points_per_logit: 270.0,
    has_lead: false,
    symmetries: 1,
    move_bits: 15,
    hexagonal: false,
    glyphs: &[
        ('K', '♔'),
        ('Q', '♕'),
        ('R', '♖'),
        ('B', '♗'),
        ('N', '♘'),
        ('P', '♙'),
        ('k', '♚'),
        ('q', '♛'),
        ('r', '♜'),
        ('b', '♝'),
        ('n', '♞'),
        ('p', '♟'),
    ],
};

const CHESS: GameInfo =
    GameInfo { name: "chess", layouts: &["standard"], defaults: include_str!("chess.toml"), ..CHESS_960 };

/// A pawn that has just moved two squares can be taken en passant.
fn can_take_en_passant(board: &Board) -> bool {
    board.en_passant().is_some_and(|file| {
        let target = cozy_chess::Square::new(file, Rank::Sixth.relative_to(board.side_to_move()));
        board.generate_moves_for(board.pieces(Piece::Pawn), |moves| moves.to.has(target))
    })
}

impl<const IS_960: bool> Chess<IS_960> {
    pub fn opening_judge() -> Judge {
        Box::new(|position, side| {
            let score = POINT * balance::score(position.of::<Self>());
            if side == position.turn() { score } else { -score }
        })
    }
}

impl<const IS_960: bool> Game for Chess<IS_960> {
    type Position = Board;

    const INFO: &'static GameInfo = if IS_960 { &CHESS_960 } else { &CHESS };
    const PROTOCOL_OPTION: Option<&'static str> = if IS_960 { Some("UCI_Chess960") } else { None };

    const TERMS: &'static [Term] = &[];

    fn start() -> Board {
        Board::default()
    }

    fn terms(_board: &Board) -> Vec<f64> {
        Vec::new()
    }

    fn players() -> Option<&'static dyn Players> {
        None
    }

    fn layout(name: &str) -> Vec<Board> {
        match name.to_ascii_lowercase().as_str() {
            "standard" | "startpos" | "518" => vec![Board::default()],
            _ if !IS_960 => Vec::new(),
            "random" => RANDOM_STARTS.clone(),
            number => number.parse().into_iter().filter(|&number| number < 960).map(Board::chess960_startpos).collect(),
        }
    }

    fn parse_position(text: &str) -> Result<Board, ParseError> {
        let board = fen::parse(text, IS_960)?;
        if IS_960 || fen::is_orthodox(&board) {
            Ok(board)
        } else {
            Err("its castling rights are those of chess960".into())
        }
    }

    fn format_position(board: &Board) -> String {
        if IS_960 { format!("{board:#}") } else { board.to_string() }
    }

    fn orthodox_position(board: &Board) -> Option<String> {
        fen::is_orthodox(board).then(|| board.to_string())
    }

    fn book_key(board: &Board) -> String {
        let en_passant = if can_take_en_passant(board) { board.en_passant() } else { None };
        fen::book_key(board, en_passant)
    }

    fn turn(board: &Board) -> Side {
        Side::BOTH[board.side_to_move() as usize]
    }

    fn legal_moves(board: &Board) -> Vec<Move> {
        let mut moves = Vec::new();
        board.generate_moves(|of_piece| {
            moves.extend(of_piece.into_iter().map(encode));
            false
        });
        moves
    }

    fn is_legal(board: &Board, candidate: Move) -> bool {
        encode(decode(candidate)) == candidate && board.is_legal(decode(candidate))
    }

    fn play(board: &Board, legal: Move) -> Board {
        let mut next = board.clone();
        next.play_unchecked(decode(legal));
        next
    }

    fn outcome(board: &Board) -> Option<Outcome> {
        match board.status() {
            GameStatus::Won => Some(Outcome::win_for(Self::turn(board).other())),
            GameStatus::Drawn => Some(Outcome::Draw),
            GameStatus::Ongoing => is_dead(board).then_some(Outcome::Draw),
        }
    }

    fn ending(board: &Board) -> Ending {
        match board.status() {
            GameStatus::Won => Ending::Checkmate,
            GameStatus::Drawn if board.generate_moves(|_| true) => Ending::FiftyMoves,
            GameStatus::Drawn => Ending::Stalemate,
            GameStatus::Ongoing => Ending::Material,
        }
    }

    /// A right to take en passant tells positions apart only if the capture is legal.
    fn key(board: &Board) -> u64 {
        if can_take_en_passant(board) { board.hash() } else { board.hash_without_ep() }
    }

    fn losses(board: &Board) -> [u32; 2] {
        Color::ALL.map(|color| 16u32.saturating_sub(board.colors(color).len()))
    }

    fn can_win(board: &Board, side: Side) -> bool {
        has_mating_material(board, Color::ALL[side as usize])
    }

    fn format_move(board: &Board, legal: Move) -> String {
        Self::spell_move(board, legal, Notation::Standard)
    }

    fn spell_move(board: &Board, legal: Move, notation: Notation) -> String {
        match notation {
            Notation::Protocol if IS_960 => decode(legal).to_string(),
            Notation::Protocol | Notation::OrthodoxProtocol => util::display_uci_move(board, decode(legal)).to_string(),
            _ => util::display_san_move(board, decode(legal)).to_string(),
        }
    }

    fn parse_move(board: &Board, text: &str, notation: Notation) -> Option<Move> {
        let named = match notation {
            Notation::Protocol if IS_960 => text.parse().ok(),
            Notation::Protocol | Notation::OrthodoxProtocol => util::parse_uci_move(board, text).ok(),
            _ => move_text::parse(board, text),
        };
        named.filter(|&named| board.is_legal(named)).map(encode)
    }

    fn read_tags(tag: &dyn Fn(&str) -> Option<String>) -> Result<(Board, Notation), String> {
        let start = tag("FEN").map_or(Ok(Board::default()), |text| Self::parse_position(&text));
        Ok((start.map_err(|cause| format!("FEN tag: {cause}"))?, Notation::Standard))
    }

    fn write_tags(start: &Board, _notation: Notation) -> [Tags; 2] {
        let mut tags = if IS_960 { vec![("Variant", "Chess960".into())] } else { Vec::new() };
        if IS_960 || *start != Board::default() {
            tags.extend([("SetUp", "1".into()), ("FEN", Self::format_position(start))]);
        }
        [vec![], tags]
    }

    fn header(event: String, date: String, first: String, second: String) -> Tags {
        vec![
            ("Event", event),
            ("Site", "?".into()),
            ("Date", date),
            ("Round", "?".into()),
            ("White", first),
            ("Black", second),
        ]
    }

    fn move_number(start: &Board) -> u32 {
        start.fullmove_number().into()
    }

    fn squares() -> Vec<Square> {
        let square = |(index, square): (usize, cozy_chess::Square)| {
            let shade = if BitBoard::DARK_SQUARES.has(square) { Shade::Dark } else { Shade::Plain };
            Square { name: square.to_string(), x: 2 * (index % 8), y: index / 8, shade }
        };
        drawn_squares().enumerate().map(square).collect()
    }

    fn pieces(board: &Board) -> String {
        let letter = |square| match (board.piece_on(square), board.color_on(square)) {
            (Some(piece), Some(Color::White)) => char::from(piece).to_ascii_uppercase(),
            (Some(piece), _) => char::from(piece),
            (None, _) => '.',
        };
        drawn_squares().map(letter).collect()
    }

    fn marks(board: &Board, legal: Move) -> [Vec<usize>; 2] {
        let next = Self::play(board, legal);
        let mover = board.side_to_move();
        [next.colors(mover) & !board.colors(mover), board.colors(!mover) & !next.colors(!mover)]
            .map(|squares| squares.into_iter().map(|square| square.flip_rank() as usize).collect())
    }
}
