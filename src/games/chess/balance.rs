//! A rough judge of random openings, which chess has no built-in player to give. It sees material that can be won
//! by force, and a few first principles. Their values are fitted to Stockfish's scores of random openings.

use cozy_chess::{BitBoard, Board, Color, File, Piece, Rank, get_bishop_moves, get_rook_moves};

/// In centipawns, by `Piece`.
const MATERIAL: [i64; 6] = [100, 300, 300, 500, 900, 0];
const MATE: i64 = 10_000;
/// All moves are tried to this depth, and then only captures, to the next.
const FULL_PLIES: i32 = 3;
const CAPTURE_PLIES: i32 = 4;

const TO_MOVE: i64 = 32;
const CENTRE_PAWN_STEP: i64 = 10;
const BISHOP_PAWN_MOVED: i64 = 14;
const KINGS_SHELTER_OPENED: i64 = -24;
const KNIGHT_OUT: i64 = 24;
const KNIGHT_ON_RIM: i64 = -13;
const CASTLING_RIGHT: i64 = 17;
const BISHOP_MOVE: i64 = 4;
const QUEEN_MOVE: i64 = 3;
const QUEEN_OUT: i64 = -51;

/// In centipawns, for the side to move.
pub fn score(board: &Board) -> i64 {
    let mover = board.side_to_move();
    forced_material(board, FULL_PLIES, -MATE, MATE) + TO_MOVE + development(board, mover) - development(board, !mover)
}

fn material(board: &Board, color: Color) -> i64 {
    Piece::ALL
        .into_iter()
        .map(|piece| MATERIAL[piece as usize] * i64::from(board.colored_pieces(color, piece).len()))
        .sum()
}

fn forced_material(board: &Board, depth: i32, mut alpha: i64, beta: i64) -> i64 {
    let mover = board.side_to_move();
    let mut targets = BitBoard::FULL;
    if depth <= 0 {
        alpha = alpha.max(material(board, mover) - material(board, !mover));
        if alpha >= beta || depth <= -CAPTURE_PLIES {
            return alpha;
        }
        targets = board.colors(!mover);
    }
    board.generate_moves(|mut moves| {
        moves.to &= targets;
        for next in moves {
            let mut child = board.clone();
            child.play_unchecked(next);
            alpha = alpha.max(-forced_material(&child, depth - 1, -beta, -alpha));
            if alpha >= beta {
                return true;
            }
        }
        false
    });
    alpha
}

fn development(board: &Board, color: Color) -> i64 {
    let own = |piece: Piece| board.colored_pieces(color, piece);
    let shelter = if board.king(color).file() >= File::E { [File::F, File::G] } else { [File::B, File::C] };
    let rights = board.castle_rights(color);
    let mut score = CASTLING_RIGHT * (i64::from(rights.short.is_some()) + i64::from(rights.long.is_some()));
    for pawn in own(Piece::Pawn) & !Rank::Second.relative_to(color).bitboard() {
        score += match pawn.file() {
            File::D | File::E => CENTRE_PAWN_STEP * (pawn.rank().relative_to(color) as i64 - 1).min(2),
            File::C | File::F => BISHOP_PAWN_MOVED,
            _ => 0,
        };
        if shelter.contains(&pawn.file()) {
            score += KINGS_SHELTER_OPENED;
        }
    }
    let home = Rank::First.relative_to(color).bitboard();
    for knight in own(Piece::Knight) & !home {
        score += if [File::A, File::H].contains(&knight.file()) { KNIGHT_ON_RIM } else { KNIGHT_OUT };
    }
    let reach = |squares: BitBoard| i64::from((squares & !board.colors(color)).len());
    for bishop in own(Piece::Bishop) {
        score += BISHOP_MOVE * reach(get_bishop_moves(bishop, board.occupied()));
    }
    for queen in own(Piece::Queen) {
        score +=
            QUEEN_MOVE * reach(get_bishop_moves(queen, board.occupied()) | get_rook_moves(queen, board.occupied()));
        if !home.has(queen) {
            score += QUEEN_OUT;
        }
    }
    score
}
