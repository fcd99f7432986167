//! Discovery works on Abalone's own types, since the language of criteria is Abalone's.

use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::eval::{Evaluation, Score};
use crate::games::{AnySearcher, Game, Move, erase};
use crate::search::{Algorithm, Bounds, Knobs, Past};

pub fn abalone_positions(positions: &[crate::games::Position]) -> Vec<Position> {
    positions.iter().map(|position| *position.of::<Abalone>()).collect()
}

pub(super) fn searcher(evaluation: &Evaluation, algorithm: Algorithm, bounds: &Bounds) -> Box<dyn AnySearcher> {
    let players = Abalone::players().expect("Abalone has built-in players");
    players.searcher(evaluation, algorithm, Knobs::default(), bounds)
}

pub(super) fn plain_searcher(evaluation: &Evaluation) -> Box<dyn AnySearcher> {
    searcher(evaluation, Algorithm::Plain, &Bounds::default())
}

/// The best move and its value, by a search that remembers nothing. None once the game is over.
pub(super) fn search_afresh(
    searcher: &mut dyn AnySearcher,
    position: &Position,
    bounds: &Bounds,
) -> Option<(Move, Score)> {
    if Abalone::outcome(position).is_some() {
        return None;
    }
    searcher.new_game();
    let choice = searcher.choose(&erase::<Abalone>(*position), Past::default(), bounds)?;
    Some((choice.best, choice.value))
}
