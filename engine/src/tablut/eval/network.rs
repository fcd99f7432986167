//! Tablut as a network sees it.

use crate::eval::network::{Architecture, InputWords, Inputs, Pieces, Shape, Sight, View};
use crate::tablut::Tablut;
use crate::tablut::position::Position;
use crate::tablut::squares::{BOARD, SQUARES, STRIDE, Squares, image};
use std::sync::LazyLock;

pub const SHAPE: Shape = Shape { words: 5, heads: 2, architecture: Architecture::Plain };

const SIDE: i32 = 9;
/// How many squares a piece sees each way.
const REACH: i32 = 3;
/// A view tells only two kinds of piece apart. So the king's row and column are cells of their own, after the squares,
/// and White has a piece on each.
const KING_ROWS: usize = SQUARES;
const KING_COLUMNS: usize = KING_ROWS + SIDE as usize;

fn square_at(row: i32, column: i32) -> Option<usize> {
    ((0..SIDE).contains(&row) && (0..SIDE).contains(&column)).then(|| row as usize * STRIDE + column as usize)
}

/// A piece sees its row and its column, each with whether the king is on it. It also sees its four neighbours, by
/// the kind of square that it stands on, and whether the king is on the lines beside its own.
fn views(square: usize) -> [View; 4] {
    let (row, column) = ((square / STRIDE) as i32, (square % STRIDE) as i32);
    let king_on = |first: usize, line: i32| (0..SIDE).contains(&line).then(|| first + line as usize);
    let line = |(down, across): (i32, i32), king: Option<usize>| {
        let cell = |steps: i32| if steps == 0 { king } else { square_at(row + steps * down, column + steps * across) };
        View { tells_sides_apart: true, ..View::line(0, (-REACH..=REACH).map(cell).collect()) }
    };
    let steps = [(0, 1), (1, 0), (0, -1), (-1, 0)];
    let beside_king = steps.map(|(down, across)| match down {
        0 => king_on(KING_COLUMNS, column + across),
        _ => king_on(KING_ROWS, row + down),
    });

    // Squares that are images of one another list their neighbours in the same order.
    let symmetry = (0..8).min_by_key(|&symmetry| image(square, symmetry)).unwrap_or_default();
    let class = image(square, symmetry);
    let mut neighbours: Vec<usize> =
        steps.iter().filter_map(|(down, across)| square_at(row + down, column + across)).collect();
    neighbours.sort_by_key(|&neighbour| image(neighbour, symmetry));
    [
        line((0, 1), king_on(KING_ROWS, row)),
        line((1, 0), king_on(KING_COLUMNS, column)),
        View::ring(1, beside_king.into()),
        View::fixed(2 + class as u8, neighbours.into_iter().map(Some).collect()),
    ]
}

static SIGHT: LazyLock<Sight> = LazyLock::new(|| {
    let views: Vec<_> = (0..128).map(|square| (BOARD >> square & 1 == 1).then(|| views(square))).collect();
    Sight::new(&views).expect("the board is small enough")
});

/// Each kind of piece on each square, and whose move it is. That also chooses the head.
impl Inputs<Position> for Tablut {
    const WORDS: Option<usize> = Some(SHAPE.words);

    #[inline(always)]
    fn inputs(position: &Position) -> InputWords {
        let Position { black, black_moves, .. } = *position;
        let white = position.white_pawns();
        let king = position.king_square();
        let high = |squares: u128| (squares >> 64) as u64;
        let far_pawns = high(black) | high(white) << 32;
        [black as u64, white as u64, king as u64, far_pawns, high(king) | 1 << (32 + u32::from(black_moves))]
    }

    #[inline(always)]
    fn head(position: &Position) -> usize {
        position.black_moves.into()
    }

    fn sight() -> Option<&'static Sight> {
        Some(&SIGHT)
    }

    #[inline(always)]
    fn pieces(position: &Position) -> Pieces {
        let king = usize::from(position.king);
        let king_lines: Squares = 1 << (KING_ROWS + king / STRIDE) | 1 << (KING_COLUMNS + king % STRIDE);
        [position.black, position.white | king_lines].map(|squares| [squares as u64, (squares >> 64) as u64])
    }
}
