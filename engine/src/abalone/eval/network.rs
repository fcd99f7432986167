//! Abalone as a network sees it.

use crate::abalone::Abalone;
use crate::abalone::node::Node;
use crate::eval::network::{Architecture, InputWords, Inputs, Pieces, Shape, Sight, View};
use crate::hex::cell::{CELLS, Cell};
use std::sync::LazyLock;

/// How many cells a marble sees each way. With three, the error is 2% larger, and with two 8% larger again.
const REACH: i32 = 4;

pub const SHAPE: Shape = Shape { words: 2, heads: 36, architecture: Architecture::Oriented };

/// A marble sees its three lines, and its *flower*, which is its six neighbours.
fn views(cell: Cell) -> [View; 4] {
    let at = |direction: usize, steps: i32| cell.step(direction, steps).map(Cell::index);
    let line = |axis: usize| {
        let others = (-REACH..=REACH).filter(|&steps| steps != 0);
        View::line(0, others.map(|steps| at(axis, steps)).collect())
    };
    [line(0), line(1), line(2), View::ring(1, (0..6).map(|direction| at(direction, 1)).collect())]
}

static SIGHT: LazyLock<Sight> = LazyLock::new(|| {
    let views: Vec<_> = (0..CELLS).map(|index| views(Cell::from_index(index))).collect();
    Sight::new(&views).expect("the board is small enough")
});

/// The mover's marbles and the waiting side's. There is a head for each pair of ejection counts.
impl Inputs<Node> for Abalone {
    const WORDS: Option<usize> = Some(SHAPE.words);
    const IS_HEX: bool = true;

    #[inline(always)]
    fn inputs(node: &Node) -> InputWords {
        [node.board.own().bits(), node.board.enemy().bits(), 0, 0, 0]
    }

    #[inline(always)]
    fn head(node: &Node) -> usize {
        (6 * node.board.lost().min(5) + node.board.made().min(5)) as usize
    }

    fn sight() -> Option<&'static Sight> {
        Some(&SIGHT)
    }

    #[inline(always)]
    fn piece_cells(node: &Node) -> Pieces {
        [[node.board.own().bits(), 0], [node.board.enemy().bits(), 0]]
    }
}
