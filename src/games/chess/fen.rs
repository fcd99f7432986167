//! FEN, X-FEN, Shredder-FEN and EPD, brought into the one form that cozy-chess reads.

use cozy_chess::{Board, Color, File, Piece, Rank};

/// What sets a position apart from the score or the result that a data set gives it.
const COLUMN_MARKS: [char; 7] = [',', ';', '\t', '|', ':', '[', '"'];

/// `other_form` says what else the user might have given.
pub fn parse(text: &str, other_form: &str) -> Result<Board, String> {
    // What stands in quotes is an EPD operation's own text.
    let unquoted = text
        .split('"')
        .step_by(2)
        .flat_map(|part| part.split(|symbol: char| symbol.is_whitespace() || COLUMN_MARKS.contains(&symbol)));
    let fields: Vec<&str> = unquoted.filter(|field| !field.is_empty()).collect();
    let [pieces, turn, castling, en_passant, rest @ ..] = &fields[..] else {
        return Err(format!("expected {other_form}, or a FEN with at least four fields"));
    };
    let (clock, number) = counters(text, rest)?;
    let turn = turn.to_ascii_lowercase();
    let en_passant = en_passant.to_ascii_lowercase();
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

/// The halfmove clock and the move's number: FEN's last two fields, or EPD's operations `hmvc` and `fmvn`.
fn counters(text: &str, rest: &[&str]) -> Result<(u32, u32), String> {
    // A number after one of these marks is another column's.
    let of_fen = text.split(COLUMN_MARKS).next().unwrap_or(text).split_whitespace().skip(4);
    let of_fen: Vec<u32> = of_fen.map_while(|field| field.parse().ok()).collect();
    let counter = |place: usize, operation: &str| match rest.iter().position(|&field| field == operation) {
        Some(index) => rest
            .get(index + 1)
            .and_then(|operand| operand.parse().ok())
            .ok_or(format!("expected a count after {operation}")),
        None => Ok(of_fen.get(place).copied().unwrap_or(0)),
    };
    Ok((counter(0, "hmvc")?.min(100), counter(1, "fmvn")?.clamp(1, 9999)))
}

/// A Shredder-FEN without its counters, and with this file for en passant.
pub fn book_key(board: &Board, en_passant: Option<File>) -> String {
    let rank = Rank::Sixth.relative_to(board.side_to_move());
    let square = en_passant.map_or("-".into(), |file| format!("{file}{rank}"));
    format!("{board:#}").split(' ').take(3).chain([square.as_str()]).collect::<Vec<_>>().join(" ")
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
pub fn is_orthodox(board: &Board) -> bool {
    Color::ALL.into_iter().all(|color| {
        let rights = board.castle_rights(color);
        let can_castle = rights.short.is_some() || rights.long.is_some();
        let rooks_at_home =
            rights.short.is_none_or(|file| file == File::H) && rights.long.is_none_or(|file| file == File::A);
        rooks_at_home && (!can_castle || board.king(color).file() == File::E)
    })
}
