//! The built-in search as a player.

use super::{BuiltIn, Clocks, Fault, Limit, Mover, Reply};
use crate::criteria::Criterion;
use crate::eval::Evaluation;
use crate::eval::{Evaluated, Score};
use crate::games::Searchable;
use crate::games::abalone::Abalone;
use crate::games::chess::Chess;
use crate::games::tablut::Tablut;
use crate::games::{Game, History, Side};
use crate::search::{Heartbeat, Searcher};

/// Gives the static score of a position for a side.
pub type Judge<G> = Box<dyn Fn(&<G as Game>::Position, Side) -> Score>;

/// Gives each of some criteria's counts in a position, for a side and for the other.
pub type CriteriaCounter<G> = Box<dyn Fn(&<G as Game>::Position, Side) -> Vec<[f64; 2]>>;

/// A game, and its built-in players if it has any.
pub trait Playable: Game {
    fn mover(player: &BuiltIn, limit: &Limit) -> Option<Box<dyn Mover<Self>>>;
    fn judge(evaluation: &Evaluation) -> Judge<Self>;
    fn default_evaluation() -> Evaluation;
    /// The unweighted built-in terms for `side`, and the points that no weight changes.
    fn breakdown(position: &Self::Position, side: Side) -> (Vec<f64>, i64);
    fn criteria_counter(criteria: &[Criterion]) -> CriteriaCounter<Self>;
}

/// Gives the unweighted terms of a position for a side, in the order of the evaluation's weights.
pub fn term_counter<G: Playable>(evaluation: &Evaluation) -> impl Fn(&G::Position, Side) -> Vec<f64> + use<G> {
    let criteria: Vec<Criterion> = evaluation.weights().definitions().cloned().collect();
    let counter = (!criteria.is_empty()).then(|| G::criteria_counter(&criteria));
    move |position, side| {
        let (mut terms, _) = G::breakdown(position, side);
        let counts = counter.iter().flat_map(|counter| counter(position, side));
        terms.extend(criteria.iter().zip(counts).map(|(criterion, counts)| criterion.sides.term(counts)));
        terms
    }
}

fn viewed<G: Searchable>(position: &G::Position, side: Side) -> G::Node {
    let node = G::node(position);
    if G::turn(position) == side { node } else { G::pass(&node) }
}

struct SearchMover<G: Evaluated> {
    searcher: Searcher<G>,
    limit: Limit,
}

impl<G: Evaluated> Mover<G> for SearchMover<G> {
    fn new_game(&mut self, _heartbeat: &Heartbeat) -> Result<(), Fault> {
        self.searcher.new_game();
        Ok(())
    }

    fn think(&mut self, game: &History<G>, clocks: &Clocks, heartbeat: &Heartbeat) -> Result<Reply, Fault> {
        let bounds = self.limit.bounds(clocks.of(game.turn()));
        let choice = self.searcher.choose(&game.position, &game.keys, &bounds, heartbeat);
        let choice = choice.ok_or_else(|| Fault::Broken("asked to move in a finished game".into()))?;
        let reply = Reply {
            best: choice.best,
            score: Some(choice.value),
            nodes: choice.nodes,
            depth: choice.depth,
            mate: None,
            frozen: Default::default(),
        };
        if heartbeat.beat() { Ok(reply) } else { Err(Fault::Cancelled) }
    }

    fn appraise(&mut self, game: &History<G>, side: Side, _heartbeat: &Heartbeat) -> Option<Score> {
        Some(G::appraise(self.searcher.evaluator(), &G::node(&game.position), game.turn() == side))
    }
}

macro_rules! playable_by_search {
    ($($game:ty),*) => {
        $(impl Playable for $game {
            fn mover(player: &BuiltIn, limit: &Limit) -> Option<Box<dyn Mover<Self>>> {
                let searcher = Searcher::new(&player.evaluation, player.algorithm(limit), player.knobs, &limit.bounds(limit.tc));
                Some(Box::new(SearchMover { searcher, limit: *limit }))
            }

            fn judge(evaluation: &Evaluation) -> Judge<Self> {
                let evaluator = Self::evaluator(evaluation);
                Box::new(move |position, side| Self::appraise(&evaluator, &Self::node(position), Self::turn(position) == side))
            }

            fn default_evaluation() -> Evaluation {
                Self::CATALOGUE.default_evaluation()
            }

            fn breakdown(position: &Self::Position, side: Side) -> (Vec<f64>, i64) {
                let node = viewed::<Self>(position, side);
                (Self::terms(&node), Self::material(&node))
            }

            fn criteria_counter(criteria: &[Criterion]) -> CriteriaCounter<Self> {
                let counter = Self::counter(criteria);
                Box::new(move |position, side| counter(&viewed::<Self>(position, side)))
            }
        })*
    };
}

playable_by_search!(Abalone, Tablut);

impl<const IS_960: bool> Playable for Chess<IS_960> {
    fn mover(_player: &BuiltIn, _limit: &Limit) -> Option<Box<dyn Mover<Self>>> {
        None
    }

    fn judge(_evaluation: &Evaluation) -> Judge<Self> {
        Box::new(|_, _| 0)
    }

    fn default_evaluation() -> Evaluation {
        Evaluation::Terms(Default::default())
    }

    fn breakdown(_position: &Self::Position, _side: Side) -> (Vec<f64>, i64) {
        (Vec::new(), 0)
    }

    fn criteria_counter(_criteria: &[Criterion]) -> CriteriaCounter<Self> {
        Box::new(|_, _| Vec::new())
    }
}
