//! What a criterion does in real play: where and how often it counts, and what it costs.

use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::arena::real_positions;
use crate::criteria::Criterion;
use crate::discover::abalone_positions;
use crate::error::bad;
use crate::eval::Evaluation;
use crate::games::GameKind;
use crate::games::Played;
use crate::player::Player;
use crate::search::{Algorithm, Bounds, Knobs, Past};
use anyhow::Result;
use std::time::{Duration, Instant};

pub const SAMPLE_GAMES: u64 = 40;

pub const TIMED_NODES: u64 = 20_000;
const TIMED_POSITIONS: usize = 12;
/// Of each position's timings only the least counts, as the others met a busier machine.
const TIMINGS: usize = 4;
/// Enough for a criterion to be computed, and too little to change the search much.
const TOKEN_WEIGHT: f64 = 0.1;

/// The nodes a second of `other` over those of `base`, searching the same positions in turn.
pub fn speed_ratio(game: GameKind, base: &Evaluation, other: &Evaluation) -> f64 {
    let Some(players) = game.players() else { return 1.0 };
    let bounds = Bounds::to_nodes(TIMED_NODES);
    let mut searchers =
        [base, other].map(|each| players.searcher(each, Algorithm::Selective, Knobs::default(), &bounds));
    let positions = real_positions(game, base, 3);
    let mut seconds = [0.0; 2];
    let mut nodes = [0.0; 2];
    for position in positions.iter().step_by(positions.len().div_ceil(TIMED_POSITIONS).max(1)) {
        let mut least = [Duration::MAX; 2];
        for turn in 0..2 * TIMINGS {
            let side = turn % 2;
            searchers[side].new_game();
            let began = Instant::now();
            let choice = searchers[side].choose(position, Past::default(), &bounds);
            least[side] = least[side].min(began.elapsed());
            nodes[side] += choice.map_or(0.0, |choice| choice.nodes as f64);
        }
        (0..2).for_each(|side| seconds[side] += least[side].as_secs_f64());
    }
    Some((nodes[1] / seconds[1]) / (nodes[0] / seconds[0])).filter(|ratio| ratio.is_finite()).unwrap_or(1.0)
}

/// The share of its nodes a second that `base` loses by giving a weight to a criterion or term.
pub fn speed_cost(game: GameKind, given: &[Criterion], base: &Player, name: &str) -> Result<f64> {
    let mut other = base.clone();
    other.change(game, given, name, &TOKEN_WEIGHT.to_string()).map_err(|cause| bad!("{cause}"))?;
    let Some((base, other)) = base.as_built_in().zip(other.as_built_in()) else { return Ok(0.0) };
    let ratio = speed_ratio(game, &base.evaluation, &other.evaluation);
    Ok((1.0 - ratio).max(0.0))
}

pub struct Occurrence {
    pub positions: usize,
    /// The shares of them in which the mover's count, and the term, are not zero.
    pub counting: f64,
    pub scoring: f64,
}

pub fn occurrence(criterion: &Criterion, player: &Evaluation) -> Occurrence {
    let counter = Abalone::counter(std::slice::from_ref(criterion));
    let counts = |position: &Position| counter(&Abalone::node(position))[0];
    let real = abalone_positions(&real_positions(GameKind::ABALONE, player, SAMPLE_GAMES));
    let share = |test: &dyn Fn([f64; 2]) -> bool| {
        real.iter().filter(|position| test(counts(position))).count() as f64 / real.len().max(1) as f64
    };
    Occurrence {
        positions: real.len(),
        counting: share(&|[own, _]| own != 0.0),
        scoring: share(&|counts| criterion.sides.term(counts) != 0.0),
    }
}
