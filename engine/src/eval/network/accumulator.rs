//! Scores batches with a network, incrementally.
//!
//! The nodes of a batch are nearly alike: they differ from a common *base* by a move or two. So the
//! base's sums are brought up to date once, from the last batch's, and each node adds only the rows
//! of the inputs in which it differs.

use super::oriented::{OrientedBases, OrientedPass};
use super::pooling::{ShapeBase, ShapePass};
use super::sums::{Base, majority};
use super::{Inputs, Network};
use crate::eval::{Evaluation, Leaf};
use crate::lanes::{CodePath, Kernel, Lanes};
use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::Arc;

#[derive(Clone)]
enum LayerBases {
    Plain(Base),
    Oriented(Box<OrientedBases>),
}

#[derive(Clone)]
struct Bases {
    layer: LayerBases,
    shapes: Option<Box<ShapeBase>>,
}

pub struct Accumulator {
    network: Arc<Network>,
    /// Inputs are seen from the mover, so each player's turn has its own.
    bases: RefCell<[Bases; 2]>,
}

impl Accumulator {
    pub fn of<G: Inputs<Node>, Node>(evaluation: &Evaluation) -> Option<Box<Accumulator>> {
        let network = Arc::clone(evaluation.network()?);
        let base = Base::empty(network.biases.clone());
        let layer = match network.parts.lines() {
            None => LayerBases::Plain(base),
            Some(_) => LayerBases::Oriented(Box::new(OrientedBases::new(&base))),
        };
        let sight = network.parts.shapes().and_then(|_| G::sight());
        let empty = Bases { layer, shapes: sight.map(|sight| Box::new(ShapeBase::empty(sight))) };
        Some(Box::new(Accumulator { network, bases: [empty.clone(), empty].into() }))
    }

    /// Adds the network's score to each node's leaf.
    #[inline(never)]
    pub fn add<G: Inputs<Node>, Node>(
        &self,
        path: CodePath,
        searcher_moves: bool,
        nodes: &[Node],
        leaves: &mut [Leaf],
    ) {
        if nodes.is_empty() {
            return;
        }
        let Bases { layer, shapes } = &mut self.bases.borrow_mut()[usize::from(searcher_moves)];
        match self.network.biases.len() {
            2 => self.add_sized::<G, _, 2>(path, layer, nodes, leaves),
            4 => self.add_sized::<G, _, 4>(path, layer, nodes, leaves),
            8 => self.add_sized::<G, _, 8>(path, layer, nodes, leaves),
            _ => self.add_sized::<G, _, 16>(path, layer, nodes, leaves),
        }
        if let (Some(base), Some(tables)) = (shapes, self.network.parts.shapes()) {
            path.run(ShapePass::<G> { tables, base, game: PhantomData }, nodes, leaves);
        }
    }

    #[inline(always)]
    fn add_sized<G: Inputs<Node>, Node, const BLOCKS: usize>(
        &self,
        path: CodePath,
        bases: &mut LayerBases,
        nodes: &[Node],
        leaves: &mut [Leaf],
    ) {
        let network = &*self.network;
        match (bases, network.parts.lines()) {
            (LayerBases::Plain(base), _) => {
                path.run(Pass::<G, BLOCKS> { network, base, game: PhantomData }, nodes, leaves)
            }
            (LayerBases::Oriented(bases), Some(lines)) if G::IS_HEX => {
                path.run(OrientedPass::<G, BLOCKS> { network, lines, bases, game: PhantomData }, nodes, leaves);
            }
            _ => unreachable!("a network is checked against its game as it is read"),
        }
    }
}

struct Pass<'a, G, const BLOCKS: usize> {
    network: &'a Network,
    base: &'a mut Base,
    game: PhantomData<G>,
}

impl<G: Inputs<Node>, Node, const BLOCKS: usize> Kernel<&[Node], &mut [Leaf]> for Pass<'_, G, BLOCKS> {
    #[inline(always)]
    fn run<L: Lanes>(self, nodes: &[Node], leaves: &mut [Leaf]) {
        let Pass { network, base, .. } = self;
        let rows = network.table::<G, _, BLOCKS>();
        base.move_to::<L::Units, _>(rows, &majority::<G, _>(nodes));
        for (node, leaf) in nodes.iter().zip(leaves) {
            *leaf = leaf.plus(network.score_of_units::<L::Units, _>(rows, base, &G::inputs(node), G::head(node)));
        }
    }
}
