//! A sample of the positions that a player really meets.

use crate::eval::Evaluation;
use crate::games::{FULL_GAME_REPETITION, GameKind, History, Position};
use crate::search::{Algorithm, Bounds, Knobs};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use std::ops::Range;

/// A game that has no such layout starts from its first.
const USUAL_LAYOUT: &str = "belgian";
const OPENING_PLIES: usize = 6;

/// The positions of seeded games that a player plays against itself at depth 2.
pub fn real_positions(kind: GameKind, evaluation: &Evaluation, games: u64) -> Vec<Position> {
    real_games(kind, evaluation, 0..games).concat()
}

/// The same, game by game: each position in which the player chose a move.
pub fn real_games(kind: GameKind, evaluation: &Evaluation, seeds: Range<u64>) -> Vec<Vec<Position>> {
    let Some(players) = kind.players() else { return Vec::new() };
    let bounds = Bounds::to_depth(2);
    let mut searcher = players.searcher(evaluation, Algorithm::Plain, Knobs::default(), &bounds);
    let start = kind.layout(USUAL_LAYOUT).pop().unwrap_or_else(|| kind.start());
    let mut games = Vec::new();
    for seed in seeds {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut game = History::new(start.clone());
        let mut positions = Vec::new();
        while game.position.result().is_none()
            && game.occurrences() < FULL_GAME_REPETITION
            && game.moves.len() < kind.info().full_game_plies as usize
        {
            let next = if game.moves.len() < OPENING_PLIES {
                game.position.legal_moves().choose(&mut rng).copied()
            } else {
                positions.push(game.position.clone());
                searcher.choose(&game.position, game.past(), &bounds).map(|choice| choice.best)
            };
            let Some(next) = next else { break };
            game.play(next);
        }
        games.push(positions);
    }
    games
}
