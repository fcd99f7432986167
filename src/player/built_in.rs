//! The built-in search as a player.

use super::{BuiltIn, Clocks, Fault, Limit, Mover, Reply};
use crate::eval::Evaluation;
use crate::eval::{Evaluated, Score};
use crate::games::Searchable;
use crate::games::abalone::Abalone;
use crate::games::chess960::Chess960;
use crate::games::tablut::Tablut;
use crate::games::{Game, History, Side};
use crate::search::{Heartbeat, Searcher};

/// Gives the static score of a position for a side.
pub type Judge<G> = Box<dyn Fn(&<G as Game>::Position, Side) -> Score>;

/// A game, and its built-in players if it has any.
pub trait Playable: Game {
    fn mover(player: &BuiltIn, limit: &Limit) -> Option<Box<dyn Mover<Self>>>;
    fn judge(evaluation: &Evaluation) -> Judge<Self>;
    fn default_evaluation() -> Evaluation;
    /// The unweighted terms for `side`, and the points that no weight changes.
    fn breakdown(position: &Self::Position, side: Side) -> (Vec<f64>, i64);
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
        let reply =
            Reply { best: choice.best, score: Some(choice.value), nodes: choice.nodes, frozen: Default::default() };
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
                let node = Self::node(position);
                let viewed = if Self::turn(position) == side { node } else { Self::pass(&node) };
                (Self::terms(&viewed), Self::material(&viewed))
            }
        })*
    };
}

playable_by_search!(Abalone, Tablut);

impl Playable for Chess960 {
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
}
