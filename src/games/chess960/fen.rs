//! FEN, X-FEN, Shredder-FEN and EPD, brought into the one form that cozy-chess reads.

use cozy_chess::{Board, Color, File, Piece, Rank};

pub fn parse(text: &str) -> Result<Board, String> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    let [pieces, turn, castling, en_passant, rest @ ..] = &fields[..] else {
        return Err("expected a number from 0 to 959, or a FEN with at least four fields".into());
    };
    // EPD has operations where FEN has counters.
    let counter = |index: usize| rest.get(index).and_then(|field| field.trim_end_matches(';').parse::<u16>().ok());
    let (clock, number) = counter(0).map_or((0, 1), |clock| (clock.min(100), counter(1).unwrap_or(1).clamp(1, 9999)));
    let turn = turn.to_ascii_lowercase();
    let en_passant = en_passant.trim_end_matches(';').to_ascii_lowercase();
    let read = |castling: &str| {
        Board::from_fen(&format!("{pieces} {turn} {castling} {en_passant} {clock} {number}"), true)
            .map_err(|cause| format!("not a possible position: {cause}"))
    };
    if pieces.split('/').count() != 8 {
        return Err("expected eight ranks joined by /".into());
    }
    let bare = read("-")?;
    let files: Result<String, String> = castling.chars().map(|right| rook_file(&bare, right)).collect();
    read(&files?)
}

/// Turns K, Q, k and q into the file of the outermost rook on that side of the king.
fn rook_file(board: &Board, right: char) -> Result<char, String> {
    let color = if right.is_ascii_uppercase() { Color::White } else { Color::Black };
    let rooks = board.colored_pieces(color, Piece::Rook) & Rank::First.relative_to(color).bitboard();
    let files = rooks.into_iter().map(|square| square.file());
    let king = board.king(color).file();
    let file = match right.to_ascii_lowercase() {
        'k' => files.filter(|&file| file > king).max(),
        'q' => files.filter(|&file| file < king).min(),
        _ => return Ok(right),
    };
    let letter = char::from(file.ok_or_else(|| format!("no rook for the castling right {right}"))?);
    Ok(if color == Color::White { letter.to_ascii_uppercase() } else { letter })
}

/// Castling, where it is still possible, works as in ordinary chess.
pub fn is_classic(board: &Board) -> bool {
    Color::ALL.into_iter().all(|color| {
        let rights = board.castle_rights(color);
        let can_castle = rights.short.is_some() || rights.long.is_some();
        let rooks_at_home =
            rights.short.is_none_or(|file| file == File::H) && rights.long.is_none_or(|file| file == File::A);
        rooks_at_home && (!can_castle || board.king(color).file() == File::E)
    })
}
