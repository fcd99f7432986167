//! What a marble is worth to a player. Most terms count marbles too, so this is not just the fixed material.

use crate::abalone::Abalone;
use crate::abalone::EJECTION_POINTS;
use crate::abalone::board::{Board, LOSING_COUNT, Position, word};
use crate::arena::real_positions;
use crate::discover::native::{abalone_positions, plain_searcher};
use crate::eval::{Evaluation, POINT};
use crate::games::{GameKind, erase};
use crate::hex::geometry::RINGS;

const GAMES: u64 = 8;

/// By how many points, on average in its own games, its score falls if one of its marbles on the edge is ejected.
pub fn marble_points(player: &Evaluation) -> f64 {
    let scorer = plain_searcher(player);
    let score = |position: Position| scorer.appraise(&erase::<Abalone>(position), position.turn) as f64 / POINT as f64;
    let mut losses = Vec::new();
    for position in abalone_positions(&real_positions(GameKind::ABALONE, player, GAMES)) {
        let board = position.board;
        if board.lost() + 1 >= LOSING_COUNT {
            continue;
        }
        for cell in (board.own() & RINGS[4]).cells() {
            let ejected = Board::new(word(position.without(cell).board.own(), board.lost() + 1), board.0.waiter);
            losses.push(score(position) - score(Position { board: ejected, ..position }));
        }
    }
    let mean = losses.iter().sum::<f64>() / losses.len() as f64;
    // A player that does not mind losing marbles has no such unit.
    if mean > 0.0 { mean } else { EJECTION_POINTS }
}
