//! Abalone's evaluation: the 16 terms as Abalassembly and KAAH define them, and any criteria.

mod armies;
mod compiled;
mod contacts;
mod fused;
mod network;
#[cfg(test)]
mod oracle;
mod presets;
#[cfg(test)]
mod tests;

pub use compiled::{Counter as TermCounter, TimeModel};

use super::board::{LOSING_COUNT, Position};
use super::movegen::{AllMoves, Ejections};
use super::node::Node;
use super::{Abalone, shapes};
use crate::abalone::criteria::{Criterion, library};
use crate::eval::Mutation::{Add, Scale};
use crate::eval::network::{Accumulator, Shape};
use crate::eval::{Catalogue, Evaluation, Leaf, Term};
use crate::game::{Game, NodeCounter, Played, mix};
use crate::lanes::CHOSEN;
use crate::moves::{Move, MoveList};
use crate::search::Searchable;
use compiled::Machine;
use fused::{Factors, MATERIAL};

/// The material that an ejection gains: the marble, and the ejection itself.
pub const EJECTION_POINTS: f64 = 2.0 * MATERIAL as f64;

pub const TERMS: [Term; 16] = [
    Term::base("center", 6.0, 40.0),
    Term::base("cohesion", 4.0, 40.0),
    Term::base("edge", 8.0, 40.0),
    Term::base("mob", 2.0, 20.0),
    Term::base("iso", 18.0, 60.0),
    Term::base("dng", 14.0, 60.0),
    Term::base("chain", 10.0, 40.0),
    Term::base("fortress", 20.0, 60.0),
    Term::criterion("scGain", 400.0, 200.0),
    Term::criterion("scPerte", 400.0, 200.0).mirroring("scGain"),
    Term::criterion("cases", 5.0, 1.0),
    Term::criterion("compac", 60.0, 20.0),
    Term::criterion("sumito", 60.0, 20.0),
    Term::criterion("menace", 300.0, 120.0),
    Term::criterion("fourch", 150.0, 60.0),
    Term::criterion("piege", 120.0, 40.0),
];

pub struct Evaluator {
    /// For when the other player moves, and for when the searching player does.
    factors: [Factors; 2],
    criteria: Option<Box<Machine>>,
    network: Option<Box<Accumulator>>,
}

impl Played for Abalone {
    type Rules = Abalone;

    const CATALOGUE: &'static Catalogue = &Catalogue {
        terms: &TERMS,
        other_presets: &presets::PRESETS,
        // A browser is given its player, and need not download these.
        further_presets: if cfg!(target_family = "wasm") {
            &[]
        } else {
            &[
                ("best16", presets::best16),
                ("kaah-full", presets::kaah_full),
                ("discovered", presets::discovered),
                ("learned", presets::learned),
            ]
        },
        library: || &library::KAAH,
        mutations: &[
            ("cohesion", Add(1.0)),
            ("edge", Scale(0.75)),
            ("mob", Scale(2.0)),
            ("iso", Scale(0.8)),
            ("dng", Scale(1.3)),
            ("center", Add(2.0)),
            ("cohesion", Add(2.0)),
            ("iso", Scale(1.3)),
            ("edge", Scale(1.25)),
            ("chain", Add(2.0)),
            ("chain", Scale(1.3)),
            ("fortress", Add(4.0)),
            ("fortress", Scale(0.75)),
        ],
    };

    fn node(position: &Position) -> Node {
        Node::of(position.board)
    }

    fn network_shape() -> Option<Shape> {
        Some(network::SHAPE)
    }

    fn counter(counted: &[Criterion]) -> NodeCounter<Node> {
        let counter = TermCounter::new(counted);
        Box::new(move |node| counter.counts(*CHOSEN, node))
    }

    fn modelled_time(evaluation: &Evaluation) -> f64 {
        let network = evaluation.network().map_or(0.0, |network| network.modelled_time());
        TimeModel::of(evaluation.weights().in_use().definitions()).time() + network
    }

    fn node_terms(node: &Node) -> Vec<f64> {
        fused::unweighted(node)
    }

    fn pass(node: &Node) -> Option<Node> {
        Some(node.swapped())
    }

    fn material(node: &Node) -> i64 {
        let board = &node.board;
        let marbles = i64::from(board.own().count()) - i64::from(board.enemy().count());
        MATERIAL * (marbles + i64::from(board.made()) - i64::from(board.lost()))
    }

    fn code_path() -> &'static str {
        CHOSEN.name()
    }
}

impl Searchable for Abalone {
    type Node = Node;
    type Evaluator = Evaluator;

    const MOVE_BITS: u32 = Self::INFO.move_bits;

    fn blank() -> Node {
        Node::default()
    }

    #[inline]
    fn hash(node: &Node) -> u64 {
        mix(node.board.0.mover, node.board.0.waiter)
    }

    #[inline]
    fn is_over(node: &Node) -> bool {
        node.board.lost() == LOSING_COUNT
    }

    #[inline]
    fn moves(node: &Node, list: &mut MoveList) {
        CHOSEN.run(AllMoves, &node.board, list);
    }

    #[inline]
    fn captures(node: &Node, list: &mut MoveList) {
        CHOSEN.run(Ejections, &node.board, list);
    }

    #[inline]
    fn allows(node: &Node, candidate: Move) -> bool {
        shapes::allows(&node.board, candidate)
    }

    #[inline]
    fn child(node: &Node, legal: Move) -> Node {
        shapes::child(node, legal)
    }

    #[inline]
    fn is_sharp(_node: &Node, legal: Move) -> bool {
        shapes::is_push(legal)
    }

    fn evaluator(evaluation: &Evaluation) -> Evaluator {
        let weights = evaluation.weights();
        Evaluator {
            factors: Factors::of(weights.in_order(&TERMS)),
            criteria: Machine::new(&weights.criteria).map(Box::new),
            network: Accumulator::of::<Self, _>(evaluation),
        }
    }

    #[inline]
    fn evaluate(evaluator: &Evaluator, searcher_moves: bool, nodes: &[Node], count: usize, leaves: &mut [Leaf]) {
        let factors = &evaluator.factors[usize::from(searcher_moves)];
        match &evaluator.criteria {
            None => CHOSEN.run(factors, (nodes, count), leaves),
            Some(machine) => machine.evaluate(*CHOSEN, factors, searcher_moves, (nodes, count), leaves),
        }
        if let Some(network) = &evaluator.network {
            network.add::<Self, _>(*CHOSEN, searcher_moves, &nodes[..count], leaves);
        }
    }
}
