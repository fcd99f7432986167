//! FEN, X-FEN, Shredder-FEN and EPD, brought into the one form that cozy-chess reads.

use cozy_chess::{Board, Color, File, Piece, Rank, Square};

/// What sets a position apart from the score or the result that a data set gives it.
const COLUMN_MARKS: [char; 7] = [',', ';', '\t', '|', ':', '[', '"'];

/// Position editors leave rights standing that the board rules out. Those are dropped.
pub fn parse(text: &str, is_960: bool) -> Result<Board, String> {
    let other_form = if is_960 { "a number from 0 to 959" } else { "standard" };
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
    let read = |castling: &str, en_passant: &str| {
        Board::from_fen(&format!("{pieces} {turn} {castling} {en_passant} {clock} {number}"), true)
            .map_err(|cause| format!("not a possible position: {cause}"))
    };
    if pieces.split('/').count() != 8 {
        return Err("expected eight ranks joined by /".into());
    }
    let bare = read("-", "-")?;
    if let Some(stray) = castling.chars().find(|right| !"kqabcdefgh-".contains(right.to_ascii_lowercase())) {
        return Err(format!("not a possible position: {stray} is no castling right"));
    }
    let files: String = castling.chars().filter_map(|right| rook_file(&bare, right, is_960)).collect();
    let castling = if files.is_empty() { "-" } else { &files };
    let is_square = en_passant.parse::<Square>().is_ok();
    read(castling, &en_passant).or_else(|fault| if is_square { read(castling, "-") } else { Err(fault) })
}

/// The halfmove clock and the move's number: FEN's last two fields, or EPD's operations `hmvc` and `fmvn`.
fn counters(text: &str, rest: &[&str]) -> Result<(u32, u32), String> {
    // A number after one of these marks is another column's.
    let of_fen = text.split(COLUMN_MARKS).next().unwrap_or(text).split_whitespace().skip(4);
    let of_fen: Vec<u32> = of_fen.map_while(|field| field.parse().ok()).collect();
    let clock = count_after("hmvc", rest)?.or(of_fen.first().copied()).unwrap_or(0);
    let number = count_after("fmvn", rest)?.or(of_fen.get(1).copied()).unwrap_or(0);
    Ok((clock.min(100), number.clamp(1, 9999)))
}

fn count_after(operation: &str, fields: &[&str]) -> Result<Option<u32>, String> {
    let Some(index) = fields.iter().position(|&field| field == operation) else { return Ok(None) };
    let count = fields.get(index + 1).and_then(|operand| operand.parse().ok());
    count.map(Some).ok_or(format!("expected a count after {operation}"))
}

/// A Shredder-FEN without its counters, and with this file for en passant.
pub fn book_key(board: &Board, en_passant: Option<File>) -> String {
    let rank = Rank::Sixth.relative_to(board.side_to_move());
    let square = en_passant.map_or("-".into(), |file| format!("{file}{rank}"));
    format!("{board:#}").split(' ').take(3).chain([square.as_str()]).collect::<Vec<_>>().join(" ")
}

/// A right as the file of its rook. K, Q, k and q stand for the outermost rook on that side of the king,
/// which in ordinary chess must be in its corner. None if the king or that rook has left its place.
fn rook_file(board: &Board, right: char, is_960: bool) -> Option<char> {
    let color = if right.is_ascii_uppercase() { Color::White } else { Color::Black };
    let home = Rank::First.relative_to(color);
    let king = board.king(color);
    let rooks = board.colored_pieces(color, Piece::Rook) & home.bitboard();
    let mut files = rooks.into_iter().map(|square| square.file());
    let may_castle = |file: &File| is_960 || (king.file() == File::E && [File::A, File::H].contains(file));
    let file = match right.to_ascii_lowercase() {
        _ if king.rank() != home => None,
        'k' => files.filter(|&file| file > king.file()).max().filter(may_castle),
        'q' => files.filter(|&file| file < king.file()).min().filter(may_castle),
        letter => files.find(|&file| char::from(file) == letter),
    };
    let letter = char::from(file?);
    Some(if color == Color::White { letter.to_ascii_uppercase() } else { letter })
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
