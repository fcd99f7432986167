//! Chess960 through cozy-chess. It has no built-in players.

mod fen;
#[cfg(test)]
mod tests;

use super::{Ending, Game, GameInfo, Move, Notation, Outcome, Shade, Side, Square};
use cozy_chess::{BitBoard, Board, Color, GameStatus, Piece, util};
use std::sync::LazyLock;

pub struct Chess960;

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
    let others = board.occupied() & !board.pieces(Piece::King);
    let bishops = board.pieces(Piece::Bishop);
    let one_colour = bishops.is_subset(BitBoard::DARK_SQUARES) || bishops.is_subset(BitBoard::LIGHT_SQUARES);
    (others == bishops && one_colour) || (others == board.pieces(Piece::Knight) && others.len() == 1)
}

/// The squares as they are drawn, the eighth rank at the top.
fn drawn_squares() -> impl Iterator<Item = cozy_chess::Square> {
    cozy_chess::Square::ALL.into_iter().map(cozy_chess::Square::flip_rank)
}

impl Game for Chess960 {
    type Position = Board;

    const INFO: &'static GameInfo = &GameInfo {
        name: "chess960",
        sides: ["White", "Black"],
        layouts: &["random", "standard"],
        defaults: include_str!("defaults.toml"),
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

    const PROTOCOL_OPTION: Option<&'static str> = Some("UCI_Chess960");

    fn layout(name: &str) -> Vec<Board> {
        match name.to_ascii_lowercase().as_str() {
            "random" => RANDOM_STARTS.clone(),
            "standard" => vec![Board::default()],
            number => number.parse().into_iter().filter(|&number| number < 960).map(Board::chess960_startpos).collect(),
        }
    }

    fn parse_position(text: &str) -> Result<Board, String> {
        fen::parse(text)
    }

    fn format_position(board: &Board) -> String {
        format!("{board:#}")
    }

    fn classic_position(board: &Board) -> Option<String> {
        fen::is_classic(board).then(|| board.to_string())
    }

    fn book_key(board: &Board) -> String {
        Self::format_position(board).split(' ').take(4).collect::<Vec<_>>().join(" ")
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

    fn result(board: &Board) -> Option<(Outcome, Ending)> {
        match board.status() {
            GameStatus::Won => Some((Outcome::win_for(Self::turn(board).other()), Ending::Checkmate)),
            GameStatus::Drawn if board.generate_moves(|_| true) => Some((Outcome::Draw, Ending::FiftyMoves)),
            GameStatus::Drawn => Some((Outcome::Draw, Ending::Stalemate)),
            GameStatus::Ongoing => is_dead(board).then_some((Outcome::Draw, Ending::Material)),
        }
    }

    /// A right to take en passant tells positions apart only if the capture is legal.
    fn key(board: &Board) -> u64 {
        let can_take = board.en_passant().is_some_and(|file| {
            let target = cozy_chess::Square::new(file, cozy_chess::Rank::Sixth.relative_to(board.side_to_move()));
            board.generate_moves_for(board.pieces(Piece::Pawn), |moves| moves.to.has(target))
        });
        if can_take { board.hash() } else { board.hash_without_ep() }
    }

    fn losses(board: &Board) -> [u32; 2] {
        Color::ALL.map(|color| 16u32.saturating_sub(board.colors(color).len()))
    }

    fn format_move(board: &Board, legal: Move, notation: Notation) -> String {
        match notation {
            Notation::Protocol => decode(legal).to_string(),
            Notation::ClassicProtocol => util::display_uci_move(board, decode(legal)).to_string(),
            _ => util::display_san_move(board, decode(legal)).to_string(),
        }
    }

    fn parse_move(board: &Board, text: &str, notation: Notation) -> Option<Move> {
        let named = match notation {
            Notation::Protocol => text.parse().ok(),
            Notation::ClassicProtocol => util::parse_uci_move(board, text).ok(),
            _ => util::parse_san_move(board, &text.replace('0', "O")).ok(),
        };
        named.filter(|&named| board.is_legal(named)).map(encode)
    }

    fn read_tags(tag: &dyn Fn(&str) -> Option<String>) -> Result<(Board, Notation), String> {
        let start = tag("FEN").map_or(Ok(Board::default()), |text| fen::parse(&text));
        Ok((start.map_err(|cause| format!("FEN tag: {cause}"))?, Notation::Standard))
    }

    fn write_tags(start: &Board, _notation: Notation) -> [Vec<(&'static str, String)>; 2] {
        [vec![], vec![("Variant", "Chess960".into()), ("SetUp", "1".into()), ("FEN", Self::format_position(start))]]
    }

    fn header(event: String, date: String, first: String, second: String) -> Vec<(&'static str, String)> {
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
