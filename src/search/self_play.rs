//! A sample of the positions that a player really meets.

use super::{Algorithm, Bounds, Heartbeat, Knobs, Searcher};
use crate::eval::{Evaluated, Evaluation};
use crate::games::History;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// A game that has no such layout starts from its first.
const USUAL_LAYOUT: &str = "belgian";
const OPENING_PLIES: usize = 6;

/// The positions of seeded games that a player plays against itself at depth 2.
pub fn real_positions<G: Evaluated>(evaluation: &Evaluation, games: u64) -> Vec<G::Position> {
    let bounds = Bounds { depth: Some(2), ..Bounds::default() };
    let mut searcher = Searcher::<G>::new(evaluation, Algorithm::Plain, Knobs::default(), &bounds);
    let start = G::layout(USUAL_LAYOUT).pop().or_else(|| G::layout(G::INFO.layouts[0]).pop());
    let Some(start) = start else { return Vec::new() };
    let mut positions = Vec::new();
    for seed in 0..games {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut game = History::<G>::new(start.clone());
        while G::result(&game.position).is_none()
            && game.occurrences() < 3
            && game.moves.len() < G::INFO.full_game_plies as usize
        {
            let next = if game.moves.len() < OPENING_PLIES {
                G::legal_moves(&game.position).choose(&mut rng).copied()
            } else {
                positions.push(game.position.clone());
                searcher.choose(&game.position, &game.keys, &bounds, &Heartbeat::default()).map(|choice| choice.best)
            };
            let Some(next) = next else { break };
            game.play(next);
        }
    }
    positions
}
