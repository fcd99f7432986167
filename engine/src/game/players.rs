//! A game's built-in players: its search and its evaluations, behind one trait for all games.

use super::{Game, Move, Position, Side};
use crate::abalone::criteria::Criterion;
use crate::eval::network::{Architecture, InputWords, Inputs, Shape, Shapes, Sight};
use crate::eval::{Catalogue, Evaluation, Leaf, Score};
use crate::hex::outline::LINES;
use crate::moves::BATCH;
use crate::search::{Algorithm, Analysis, AnalysisResult, Bounds, Choice, Knobs, Past, Searchable, Searcher, analyze};
use std::hint::black_box;
use std::marker::PhantomData;

/// Beside slower rules and terms than Abalone's, such as Tablut's, a network's time counts for this share.
const NETWORK_TIME_SHARE: f64 = 0.6;

/// Gives the static score of a position for a side.
pub type Judge = Box<dyn Fn(&Position, Side) -> Score>;

/// Gives each of some criteria's counts in a position, for a side and for the other.
pub type CriteriaCounter = Box<dyn Fn(&Position, Side) -> Vec<[f64; 2]>>;

/// The same for a node's mover and its waiting side.
pub type NodeCounter<Node> = Box<dyn Fn(&Node) -> Vec<[f64; 2]>>;

type PositionOf<P> = <<P as Played>::Rules as Game>::Position;

/// Ties a game's rules to its nodes. `Plain` does so for any game; one that wants speed does it itself.
pub trait Played: Searchable + Inputs<Self::Node> {
    type Rules: Game;

    const CATALOGUE: &'static Catalogue;

    fn node(position: &PositionOf<Self>) -> Self::Node;
    /// The catalogue's terms for the mover, unweighted.
    fn node_terms(node: &Self::Node) -> Vec<f64>;
    /// None if no network can play the game.
    fn network_shape() -> Option<Shape>;

    /// The same board with the other side to move, if the game can say that.
    fn pass(_node: &Self::Node) -> Option<Self::Node> {
        None
    }

    /// The part of the mover's score that no weight changes, in points.
    fn material(_node: &Self::Node) -> i64 {
        0
    }

    fn counter(_criteria: &[Criterion]) -> NodeCounter<Self::Node> {
        Box::new(|_| Vec::new())
    }

    /// How long a search takes for a node, where the terms alone take 1. It reads no clock.
    fn modelled_time(evaluation: &Evaluation) -> f64 {
        1.0 + NETWORK_TIME_SHARE * evaluation.network().map_or(0.0, |network| network.modelled_time())
    }

    /// The instruction set in use.
    fn code_path() -> &'static str {
        "portable"
    }
}

/// `Played` and the search, for a game of any type.
pub trait Players: Sync {
    fn catalogue(&self) -> &'static Catalogue;
    fn network_shape(&self) -> Option<Shape>;
    /// What a piece sees if the game has shapes, and the shift of its squares.
    fn sight(&self) -> Option<(&'static Sight, u32)>;
    fn code_path(&self) -> &'static str;
    fn modelled_time(&self, evaluation: &Evaluation) -> f64;
    /// The bounds only size the transposition table.
    fn searcher(
        &self,
        evaluation: &Evaluation,
        algorithm: Algorithm,
        knobs: Knobs,
        bounds: &Bounds,
    ) -> Box<dyn AnySearcher>;
    /// The position must have a legal move.
    fn analyze(&self, position: &Position, request: &Analysis) -> AnalysisResult;
    fn judge(&self, evaluation: &Evaluation) -> Judge;
    fn breakdown(&self, position: &Position, side: Side) -> (Vec<f64>, i64);
    fn criteria_counter(&self, criteria: &[Criterion]) -> CriteriaCounter;
    fn position_list(&self) -> Box<dyn PositionList>;
    /// For a benchmark: scores so many batches of `size` of the positions.
    fn score_batches(&self, evaluation: &Evaluation, positions: &[Position], size: usize, batches: u64);
}

/// One player's search. What it learns from move to move lasts until `new_game`.
pub trait AnySearcher: Send {
    fn new_game(&mut self);
    /// The best of the `allowed` moves, or of all if none is given. None if there is no move.
    fn choose_among(&mut self, allowed: &[Move], position: &Position, past: Past, bounds: &Bounds) -> Option<Choice>;
    /// The moves that it expects from a `choice` that it has just made. Its later choices stay as they would be.
    fn expected_line(&mut self, position: &Position, choice: &Choice, bounds: &Bounds) -> Vec<Move>;
    /// The static score for `side`.
    fn appraise(&self, position: &Position, side: Side) -> Score;

    fn choose(&mut self, position: &Position, past: Past, bounds: &Bounds) -> Option<Choice> {
        self.choose_among(&[], position, past, bounds)
    }
}

/// A position as training sees it, for its mover.
pub struct Features {
    pub inputs: InputWords,
    pub head: usize,
    /// One for each line, if the architecture scores them.
    pub patterns: Option<[u16; LINES]>,
    /// Empty unless the architecture sees them.
    pub shapes: Shapes,
    /// The built-in terms, and then those of any criteria.
    pub terms: Vec<f64>,
    pub material: i64,
}

/// Positions of one game, packed in their own type, since training holds a million.
pub trait PositionList: Send + Sync {
    fn push(&mut self, position: &Position);
    /// Each draw is a position's index, and the symmetry in which to show it.
    fn features(&self, draws: &[(u32, u8)], architecture: Architecture, criteria: &[Criterion]) -> Vec<Features>;
}

struct PlayersOf<P>(PhantomData<fn() -> P>);

pub fn players_of<P: Played>() -> &'static dyn Players {
    &PlayersOf::<P>(PhantomData)
}

fn node_of<P: Played>(position: &Position) -> P::Node {
    P::node(position.of::<P::Rules>())
}

impl<P: Played> Players for PlayersOf<P> {
    fn catalogue(&self) -> &'static Catalogue {
        P::CATALOGUE
    }

    fn network_shape(&self) -> Option<Shape> {
        P::network_shape()
    }

    fn sight(&self) -> Option<(&'static Sight, u32)> {
        Some((P::sight()?, P::SQUARE_SHIFT))
    }

    fn code_path(&self) -> &'static str {
        P::code_path()
    }

    fn modelled_time(&self, evaluation: &Evaluation) -> f64 {
        P::modelled_time(evaluation)
    }

    fn searcher(
        &self,
        evaluation: &Evaluation,
        algorithm: Algorithm,
        knobs: Knobs,
        bounds: &Bounds,
    ) -> Box<dyn AnySearcher> {
        Box::new(Searcher::<P>::new(evaluation, algorithm, knobs, bounds))
    }

    fn analyze(&self, position: &Position, request: &Analysis) -> AnalysisResult {
        analyze::<P>(&node_of::<P>(position), request)
    }

    fn judge(&self, evaluation: &Evaluation) -> Judge {
        let evaluator = P::evaluator(evaluation);
        Box::new(move |position, side| P::appraise(&evaluator, &node_of::<P>(position), position.turn() == side))
    }

    fn breakdown(&self, position: &Position, side: Side) -> (Vec<f64>, i64) {
        let node = node_of::<P>(position);
        let (node, sign) = match position.turn() == side {
            true => (node, 1),
            false => P::pass(&node).map_or((node, -1), |passed| (passed, 1)),
        };
        // Adding zero turns −0 into 0.
        let terms = P::node_terms(&node).into_iter().map(|term| term * sign as f64 + 0.0).collect();
        (terms, sign * P::material(&node))
    }

    fn criteria_counter(&self, criteria: &[Criterion]) -> CriteriaCounter {
        let counter = P::counter(criteria);
        Box::new(move |position, side| {
            let mut counts = counter(&node_of::<P>(position));
            if position.turn() != side {
                for both in &mut counts {
                    both.reverse();
                }
            }
            counts
        })
    }

    fn position_list(&self) -> Box<dyn PositionList> {
        Box::new(Packed::<P>(Vec::new()))
    }

    fn score_batches(&self, evaluation: &Evaluation, positions: &[Position], size: usize, batches: u64) {
        let nodes: Vec<P::Node> = positions.iter().cycle().take(BATCH).map(node_of::<P>).collect();
        let evaluator = P::evaluator(evaluation);
        let mut leaves = [Leaf::default(); BATCH];
        for _ in 0..batches {
            P::evaluate(&evaluator, true, black_box(&nodes), size, black_box(&mut leaves));
        }
    }
}

impl<P: Played> AnySearcher for Searcher<P> {
    fn new_game(&mut self) {
        Searcher::new_game(self);
    }

    fn choose_among(&mut self, allowed: &[Move], position: &Position, past: Past, bounds: &Bounds) -> Option<Choice> {
        Searcher::choose(self, &node_of::<P>(position), past, allowed, bounds)
    }

    fn expected_line(&mut self, position: &Position, choice: &Choice, bounds: &Bounds) -> Vec<Move> {
        Searcher::expected_line(self, &node_of::<P>(position), choice, bounds)
    }

    fn appraise(&self, position: &Position, side: Side) -> Score {
        P::appraise(self.evaluator(), &node_of::<P>(position), position.turn() == side)
    }
}

struct Packed<P: Played>(Vec<PositionOf<P>>);

impl<P: Played> PositionList for Packed<P> {
    fn push(&mut self, position: &Position) {
        self.0.push(position.of::<P::Rules>().clone());
    }

    fn features(&self, draws: &[(u32, u8)], architecture: Architecture, criteria: &[Criterion]) -> Vec<Features> {
        // Fetched in a loop of their own, so that the waits for memory overlap.
        let fetched: Vec<_> = draws.iter().map(|&(index, _)| self.0[index as usize].clone()).collect();
        let counter = (!criteria.is_empty()).then(|| P::counter(criteria));
        let sight = if architecture.has_shapes() { P::sight() } else { None };
        let mut features = Vec::with_capacity(draws.len());
        for (position, &(_, symmetry)) in fetched.iter().zip(draws) {
            let node = P::node(&P::Rules::mirror(position, symmetry.into()));
            let counts = counter.iter().flat_map(|counter| counter(&node));
            let mut terms = P::node_terms(&node);
            terms.extend(criteria.iter().zip(counts).map(|(criterion, counts)| criterion.sides.term(counts)));
            let mut inputs = P::inputs(&node);
            let shapes = sight.map(|sight| sight.shapes_of(&P::piece_cells(&node))).unwrap_or_default();
            let patterns = architecture.prepare(&mut inputs);
            let material = P::material(&node);
            features.push(Features { inputs, head: P::head(&node), patterns, shapes, terms, material });
        }
        features
    }
}
