//! Built-in players for any game, from its required methods alone.

use super::{Game, Move, Played, grid};
use crate::eval::network::{Accumulator, Architecture, InputWords, Inputs, Pieces, Shape, Sight};
use crate::eval::{Catalogue, Evaluation, Leaf, Score, to_fixed};
use crate::lanes::CHOSEN;
use crate::moves::{BATCH, MOST_MOVES, MoveList};
use crate::search::Searchable;
use std::marker::PhantomData;

/// No sum of terms counts for more, so none is taken for a forced end.
const MOST_POINTS: f64 = 900_000.0;

pub struct Plain<G>(PhantomData<fn() -> G>);

pub struct Evaluator {
    weights: Vec<f64>,
    network: Option<Box<Accumulator>>,
}

fn fill(list: &mut MoveList, moves: &[Move]) {
    assert!(moves.len() <= MOST_MOVES, "a position has {} moves, and the limit is {MOST_MOVES}", moves.len());
    list.slots[..moves.len()].copy_from_slice(moves);
    list.len = moves.len();
}

impl<G: Game> Searchable for Plain<G> {
    type Node = G::Position;
    type Evaluator = Evaluator;

    const MOVE_BITS: u32 = G::INFO.move_bits;

    fn blank() -> G::Position {
        G::start()
    }

    fn hash(position: &G::Position) -> u64 {
        G::key(position)
    }

    fn is_over(position: &G::Position) -> bool {
        G::outcome(position).is_some()
    }

    fn result_for_mover(position: &G::Position) -> Score {
        G::outcome(position).map_or(-1, |outcome| outcome.half_points(G::turn(position)) as Score - 1)
    }

    fn moves(position: &G::Position, list: &mut MoveList) {
        fill(list, &G::legal_moves(position));
    }

    fn captures(position: &G::Position, list: &mut MoveList) {
        fill(list, &G::captures(position));
    }

    fn allows(position: &G::Position, candidate: Move) -> bool {
        G::is_legal(position, candidate)
    }

    fn child(position: &G::Position, legal: Move) -> G::Position {
        G::play(position, legal)
    }

    fn evaluator(evaluation: &Evaluation) -> Evaluator {
        let weights = G::TERMS.iter().map(|term| evaluation.weights().get(term.name).unwrap_or_default()).collect();
        Evaluator { weights, network: Accumulator::of::<Self, _>(evaluation) }
    }

    fn evaluate(evaluator: &Evaluator, searcher_moves: bool, nodes: &[G::Position], count: usize, leaves: &mut [Leaf]) {
        let nodes = &nodes[..count];
        let mut scores = [0.0; BATCH];
        G::score_batch(nodes, &evaluator.weights, &mut scores[..count]);
        for ((position, points), leaf) in nodes.iter().zip(scores).zip(&mut *leaves) {
            let is_over = Self::is_over(position);
            let score = to_fixed(points.clamp(-MOST_POINTS, MOST_POINTS)) - (i64::from(is_over) << Leaf::LOST_SHIFT);
            *leaf = Leaf::new(score, is_over || !G::captures(position).is_empty());
        }
        if let Some(network) = &evaluator.network {
            network.add::<Self, _>(*CHOSEN, searcher_moves, nodes, leaves);
        }
    }
}

/// Each side has a head of its own.
impl<G: Game> Inputs<G::Position> for Plain<G> {
    const WORDS: Option<usize> = None;
    /// For 65 pieces of one side, all fully on.
    const SQUARE_SHIFT: u32 = 6;

    fn inputs(position: &G::Position) -> InputWords {
        let given = G::inputs(position);
        std::array::from_fn(|word| given.get(word).copied().unwrap_or_default())
    }

    fn head(position: &G::Position) -> usize {
        G::turn(position) as usize
    }

    fn sight() -> Option<&'static Sight> {
        grid::sight::<G>()
    }

    fn piece_cells(position: &G::Position) -> Pieces {
        grid::pieces::<G>(position)
    }
}

impl<G: Game> Played for Plain<G> {
    type Rules = G;

    const CATALOGUE: &'static Catalogue = &Catalogue { terms: G::TERMS, ..Catalogue::EMPTY };

    fn node(position: &G::Position) -> G::Position {
        position.clone()
    }

    fn node_terms(position: &G::Position) -> Vec<f64> {
        G::terms(position)
    }

    fn network_shape() -> Option<Shape> {
        let words = G::inputs(&G::start()).len();
        (words > 0).then_some(Shape { words, heads: 2, architecture: Architecture::Plain })
    }
}
