//! Discovery works on Abalone's own types, since the language of criteria is Abalone's.

use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::eval::Evaluation;
use crate::games::{AnySearcher, Game};
use crate::search::{Algorithm, Bounds, Knobs};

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
