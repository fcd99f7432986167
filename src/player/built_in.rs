//! The built-in search as a player.

use super::{Brain, BuiltIn, Clocks, Fault, Limit, Reply};
use crate::games::abalone::Abalone;
use crate::games::chess960::Chess960;
use crate::games::tablut::Tablut;
use crate::games::{Game, History, Score, Searchable, Side};
use crate::search::{Pulse, Searcher};

/// Gives the static score of a position for a side.
pub type Judge<G> = Box<dyn Fn(&<G as Game>::Position, Side) -> Score>;

/// A game, and its built-in players if it has any.
pub trait Playable: Game {
    fn brain(player: &BuiltIn, limit: &Limit) -> Option<Box<dyn Brain<Self>>>;
    fn judge(weights: &[f64]) -> Judge<Self>;
    /// The unweighted terms for `side`, and the points that no weight changes.
    fn breakdown(position: &Self::Position, side: Side) -> (Vec<f64>, i64);
}

struct SearchBrain<G: Searchable> {
    searcher: Searcher<G>,
    limit: Limit,
}

impl<G: Searchable> Brain<G> for SearchBrain<G> {
    fn new_game(&mut self, _pulse: &Pulse) -> Result<(), Fault> {
        self.searcher.new_game();
        Ok(())
    }

    fn think(&mut self, game: &History<G>, clocks: &Clocks, pulse: &Pulse) -> Result<Reply, Fault> {
        let bounds = self.limit.bounds(clocks.of(game.turn()));
        let choice = self.searcher.choose(&game.position, &game.keys, &bounds, pulse);
        let choice = choice.ok_or_else(|| Fault::Broken("asked to move in a finished game".into()))?;
        let reply =
            Reply { best: choice.best, score: Some(choice.value), nodes: choice.nodes, frozen: Default::default() };
        if pulse.beat() { Ok(reply) } else { Err(Fault::Cancelled) }
    }

    fn appraise(&mut self, game: &History<G>, side: Side, _pulse: &Pulse) -> Option<Score> {
        Some(G::appraise(self.searcher.evaluator(), &G::node(&game.position), game.turn() == side))
    }
}

macro_rules! playable_by_search {
    ($($game:ty),*) => {
        $(impl Playable for $game {
            fn brain(player: &BuiltIn, limit: &Limit) -> Option<Box<dyn Brain<Self>>> {
                let searcher = Searcher::new(&player.weights, player.algorithm(limit), player.knobs, &limit.bounds(limit.tc));
                Some(Box::new(SearchBrain { searcher, limit: *limit }))
            }

            fn judge(weights: &[f64]) -> Judge<Self> {
                let evaluator = Self::evaluator(weights);
                Box::new(move |position, side| Self::appraise(&evaluator, &Self::node(position), Self::turn(position) == side))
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
    fn brain(_player: &BuiltIn, _limit: &Limit) -> Option<Box<dyn Brain<Self>>> {
        None
    }

    fn judge(_weights: &[f64]) -> Judge<Self> {
        Box::new(|_, _| 0)
    }

    fn breakdown(_position: &Self::Position, _side: Side) -> (Vec<f64>, i64) {
        (Vec::new(), 0)
    }
}
