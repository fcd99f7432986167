//! Tablut's evaluation.

#[cfg(test)]
mod oracle;
mod terms;
#[cfg(test)]
mod tests;

use super::Tablut;
use super::movegen::{AllMoves, Captures};
use super::position::{Position, decode};
use super::squares::{COLUMN, ROW, SQUARES, STRIDE, Squares, beside, by_square};
use crate::eval::network::{Accumulator, Architecture, InputWords, Inputs, Shape};
use crate::eval::{Catalogue, Evaluation, Leaf, Score, to_fixed};
use crate::game::{Game, Played, any_game, mix};
use crate::lanes::{CHOSEN, Kernel, Lanes};
use crate::moves::{Move, MoveList};
use crate::search::Searchable;

const SHAPE: Shape = Shape { words: 5, heads: 2, architecture: Architecture::Plain };

/// A square's neighbours, and its row and column.
static SURROUNDINGS: [[Squares; 2]; SQUARES] = by_square!([0; 2], |square| {
    [beside(1 << square), ROW << (square - square % STRIDE) | COLUMN << (square % STRIDE)]
});

struct Factors([Score; 14]);

/// The nodes and their leaves are both padded to a multiple of `MOST_LANES`.
impl Kernel<(&[Position], usize), &mut [Leaf]> for &Factors {
    #[inline(always)]
    fn run<L: Lanes>(self, (nodes, count): (&[Position], usize), leaves: &mut [Leaf]) {
        let padded = count.next_multiple_of(L::WIDTH);
        for (nodes, leaves) in nodes[..padded].chunks_exact(L::WIDTH).zip(leaves[..padded].chunks_exact_mut(L::WIDTH)) {
            let found = terms::findings::<L>(nodes);
            let mut for_white = L::splat(0);
            for (term, &factor) in found.terms.iter().zip(&self.0) {
                for_white = for_white.add(term.times(factor));
            }
            // Where Black moves, this flips every bit and adds one.
            let for_mover = for_white.xor(L::splat(0).sub(found.black_moves)).add(found.black_moves);
            let score = for_mover.sub(found.is_lost.shift_left(Leaf::LOST_SHIFT));
            let words = score.shift_left(1).or(found.can_take).or(found.is_lost).words();
            leaves.copy_from_slice(&words.map(|word| Leaf(word as i64))[..L::WIDTH]);
        }
    }
}

pub struct Evaluator {
    factors: Factors,
    network: Option<Box<Accumulator>>,
}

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
}

/// `docs/learning.md` gives the command that made it.
fn learned() -> Evaluation {
    any_game::<Tablut>().read_network(include_bytes!("learned.network")).expect("the preset is sound")
}

impl Played for Tablut {
    type Rules = Tablut;

    const CATALOGUE: &'static Catalogue = &Catalogue {
        terms: &terms::TERMS,
        // A browser is given its player, and need not download this.
        further_presets: if cfg!(target_family = "wasm") { &[] } else { &[("learned", learned)] },
        ..Catalogue::EMPTY
    };

    fn node(position: &Position) -> Position {
        *position
    }

    fn network_shape() -> Option<Shape> {
        Some(SHAPE)
    }

    fn node_terms(position: &Position) -> Vec<f64> {
        terms::terms(position).iter().map(|term| (term * Self::turn(position).sign()) as f64).collect()
    }

    fn pass(position: &Position) -> Option<Position> {
        Some(Position { black_moves: !position.black_moves, ..*position })
    }

    fn code_path() -> &'static str {
        CHOSEN.name()
    }
}

impl Searchable for Tablut {
    type Node = Position;
    type Evaluator = Evaluator;

    const MOVE_BITS: u32 = Self::INFO.move_bits;

    fn blank() -> Position {
        Position::default()
    }

    #[inline]
    fn hash(position: &Position) -> u64 {
        let Position { black, king, black_moves, king_captured, .. } = *position;
        let white = position.white_pawns();
        let small = u64::from(king) << 2 | u64::from(black_moves) << 1 | u64::from(king_captured);
        mix(mix(black as u64, white as u64), (black >> 64) as u64 | ((white >> 64) as u64) << 26 | small << 52)
    }

    #[inline]
    fn is_over(position: &Position) -> bool {
        position.is_over()
    }

    #[inline]
    fn moves(position: &Position, list: &mut MoveList) {
        CHOSEN.run(AllMoves, position, list);
    }

    #[inline]
    fn captures(position: &Position, list: &mut MoveList) {
        CHOSEN.run(Captures, position, list);
    }

    #[inline(always)]
    fn allows(position: &Position, candidate: Move) -> bool {
        position.allows(candidate)
    }

    #[inline(always)]
    fn child(position: &Position, legal: Move) -> Position {
        position.play(legal)
    }

    #[inline]
    fn children(position: &Position, moves: &[Move], children: &mut [Position]) {
        position.play_each(moves, children);
    }

    /// A move that lands beside an enemy, or that enters or leaves the king's row or column.
    #[inline(always)]
    fn is_sharp(position: &Position, legal: Move) -> bool {
        let (from, to) = decode(legal);
        let enemies = position.occupied() & !position.movers();
        let [neighbours, lines_at_end] = SURROUNDINGS[to];
        let lines = lines_at_end | SURROUNDINGS[from][1];
        (neighbours & enemies) | (lines & position.king_square()) != 0
    }

    fn evaluator(evaluation: &Evaluation) -> Evaluator {
        let factors = Factors(evaluation.weights().in_order(&terms::TERMS).map(to_fixed));
        Evaluator { factors, network: Accumulator::of::<Self, _>(evaluation) }
    }

    #[inline]
    fn evaluate(evaluator: &Evaluator, searcher_moves: bool, nodes: &[Position], count: usize, leaves: &mut [Leaf]) {
        CHOSEN.run(&evaluator.factors, (nodes, count), leaves);
        if let Some(network) = &evaluator.network {
            network.add::<Self, _>(*CHOSEN, searcher_moves, &nodes[..count], leaves);
        }
    }
}
