//! Moves as game files spell them: SAN and its loose forms, long algebraic, and the squares alone.

use cozy_chess::{Board, File, Move, Piece, Rank, Square};

/// What a spelling says of its move.
struct Description {
    piece: Option<Piece>,
    from_file: Option<File>,
    from_rank: Option<Rank>,
    to: Square,
    promotion: Option<Piece>,
}

/// A letter in either case, or a figurine of either colour.
fn piece_named(symbol: char) -> Option<Piece> {
    let by_figurine = ["♙♟", "♘♞", "♗♝", "♖♜", "♕♛", "♔♚"].iter().position(|figurines| figurines.contains(symbol));
    by_figurine.map(Piece::index).or(Piece::try_from(symbol.to_ascii_lowercase()).ok())
}

impl Description {
    /// Read from the end, where the parts are least in doubt.
    fn parse(mut symbols: Vec<char>) -> Option<Description> {
        let promotion = match symbols.pop_if(|last| !last.is_ascii_digit()) {
            Some(symbol) => Some(piece_named(symbol)?),
            None => None,
        };
        let rank = Rank::try_from(symbols.pop()?).ok()?;
        let to = Square::new(File::try_from(symbols.pop()?).ok()?, rank);
        let from_rank = symbols.pop_if(|last| ('1'..='8').contains(last)).and_then(|rank| rank.try_into().ok());
        let from_file = symbols.pop_if(|last| ('a'..='h').contains(last)).and_then(|file| file.try_into().ok());
        let piece = match symbols[..] {
            [] if from_file.is_some() && from_rank.is_some() => None,
            [] => Some(Piece::Pawn),
            [symbol] => Some(piece_named(symbol)?),
            _ => return None,
        };
        // A pawn that takes names its file.
        let from_file = from_file.or((piece == Some(Piece::Pawn)).then_some(to.file()));
        Some(Description { piece, from_file, from_rank, to, promotion })
    }

    fn fits(&self, board: &Board, legal: Move, to: Square) -> bool {
        (to, legal.promotion) == (self.to, self.promotion)
            && self.piece.is_none_or(|piece| board.piece_on(legal.from) == Some(piece))
            && self.from_file.is_none_or(|file| file == legal.from.file())
            && self.from_rank.is_none_or(|rank| rank == legal.from.rank())
    }
}

/// Where the king lands, if the move is castling.
fn castles_to(board: &Board, legal: Move) -> Option<Square> {
    let file = if legal.to.file() > legal.from.file() { File::G } else { File::C };
    board.colors(board.side_to_move()).has(legal.to).then(|| Square::new(file, legal.to.rank()))
}

/// None unless exactly one legal move fits.
pub fn parse(board: &Board, text: &str) -> Option<Move> {
    let mut legal_moves = Vec::new();
    board.generate_moves(|of_piece| {
        legal_moves.extend(of_piece);
        false
    });
    let only = |fits: &dyn Fn(Move) -> bool| {
        let mut fitting = legal_moves.iter().copied().filter(|&legal| fits(legal));
        let first = fitting.next();
        if fitting.next().is_none() { first } else { None }
    };
    let bare = text.trim_end_matches(['+', '#', '!', '?']).trim_end_matches("ep");
    let symbols: Vec<char> = bare.chars().filter(|symbol| !"x×:-–=/".contains(*symbol)).collect();
    if symbols.iter().all(|symbol| "Oo0".contains(*symbol)) {
        let file = *[File::G, File::C].get(symbols.len().checked_sub(2)?)?;
        return only(&|legal| castles_to(board, legal).is_some_and(|to| to.file() == file));
    }
    let described = Description::parse(symbols)?;
    // Castling may also be the king's two squares, or the king's and the rook's.
    let is_by_squares = described.from_file.is_some() && described.from_rank.is_some();
    let as_written =
        |legal: Move| (is_by_squares || castles_to(board, legal).is_none()) && described.fits(board, legal, legal.to);
    let as_castling =
        |legal: Move| is_by_squares && castles_to(board, legal).is_some_and(|to| described.fits(board, legal, to));
    only(&as_written).or_else(|| only(&as_castling))
}
