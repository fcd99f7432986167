//! Abalone's evaluation: the 16 terms as Abalassembly and KAAH define them.

mod armies;
mod contacts;
mod fused;
#[cfg(test)]
mod oracle;
#[cfg(test)]
mod tests;

use super::Mutation::{Add, Scale};
use super::{Catalogue, Evaluated, Evaluation, Leaf, Term};
use crate::games::abalone::Abalone;
use crate::games::abalone::lanes::CHOSEN;
use crate::games::abalone::node::Node;
use fused::{Factors, MATERIAL};

const TERMS: [Term; 16] = [
    Term::base("center", 40.0),
    Term::base("cohesion", 40.0),
    Term::base("edge", 40.0),
    Term::base("mob", 20.0),
    Term::base("iso", 60.0),
    Term::base("dng", 60.0),
    Term::base("chain", 40.0),
    Term::base("fortress", 60.0),
    Term::criterion("scGain", 400.0, 200.0),
    Term::criterion("scPerte", 400.0, 200.0).mirroring("scGain"),
    Term::criterion("cases", 5.0, 1.0),
    Term::criterion("compac", 60.0, 20.0),
    Term::criterion("sumito", 60.0, 20.0),
    Term::criterion("menace", 300.0, 120.0),
    Term::criterion("fourch", 150.0, 60.0),
    Term::criterion("piege", 120.0, 40.0),
];

#[rustfmt::skip]
const PRESETS: [(&str, &[f64]); 3] = [
    ("origin", &[6.0, 4.0, 8.0, 2.0, 18.0, 14.0, 10.0, 20.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
    ("kaah", &[6.0, 4.0, 8.0, 2.0, 18.0, 14.0, 10.0, 20.0, 200.0, 200.0, 1.0, 20.0, 20.0, 120.0, 60.0, 40.0]),
    ("texel", &[24.3, 0.0, 4.1, 3.0, 11.0, 0.0, 0.7, 0.0, 8.0, 0.0, 0.8, 60.0, 19.4, 0.0, 5.5, 12.7]),
];

impl Evaluated for Abalone {
    type Evaluator = [Factors; 2];

    const CATALOGUE: &'static Catalogue = &Catalogue {
        terms: &TERMS,
        presets: &PRESETS,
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

    fn evaluator(evaluation: &Evaluation) -> [Factors; 2] {
        let Evaluation::Terms(weights) = evaluation;
        Factors::of(weights.in_order(&TERMS))
    }

    #[inline]
    fn evaluate(factors: &[Factors; 2], searcher_moves: bool, nodes: &[Node], count: usize, leaves: &mut [Leaf]) {
        CHOSEN.run(&factors[usize::from(searcher_moves)], (nodes, count), leaves);
    }

    fn terms(node: &Node) -> Vec<f64> {
        fused::unweighted(node)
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
