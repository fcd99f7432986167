//! What a criterion does in real play: where and how often it counts, and what it costs.

use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::arena::real_positions;
use crate::criteria::Criterion;
use crate::discover::abalone_positions;
use crate::error::bad;
use crate::eval::Evaluation;
use crate::games::{self, AnySearcher, GameKind, Played};
use crate::player::Player;
use crate::search::{Algorithm, Bounds, Knobs, Past};
use crate::stats::z_for;
use anyhow::Result;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use statrs::statistics::Statistics;
use std::time::Instant;

pub const SAMPLE_GAMES: u64 = 40;

pub const TIMED_NODES: u64 = 5000;
const TIMED_GAMES: u64 = 6;
/// Positions are timed in sets, until the margin of the speed's logarithm is this small.
const POSITIONS_A_SET: usize = 40;
const MOST_SETS: usize = 8;
const WANTED_MARGIN: f64 = 0.015;
/// Of each position's timings only the least counts, as the others met a busier machine.
const TIMINGS: usize = 3;
/// Enough for a criterion to be computed, and too little to change the search much.
const TOKEN_WEIGHT: f64 = 0.01;

/// The share of its nodes a second that a player loses, with half the width of its 95% interval.
#[derive(Clone, Copy, Default)]
pub struct SpeedCost {
    pub share: f64,
    pub margin: f64,
}

impl std::fmt::Display for SpeedCost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.0}% ± {:.0}", 100.0 * self.share, (100.0 * self.margin).ceil())
    }
}

/// The logarithm of the second searcher's nodes a second over the first one's. They search in turn.
fn log_speed_ratio(searchers: &mut [Box<dyn AnySearcher>; 2], position: &games::Position, bounds: &Bounds) -> f64 {
    let mut best_rates = [0.0f64; 2];
    for turn in 0..2 * TIMINGS {
        let searcher = &mut searchers[turn % 2];
        searcher.new_game();
        let began = Instant::now();
        let nodes = searcher.choose(position, Past::default(), bounds).map_or(0, |choice| choice.nodes);
        best_rates[turn % 2] = best_rates[turn % 2].max(nodes as f64 / began.elapsed().as_secs_f64());
    }
    libm::log(best_rates[1] / best_rates[0])
}

/// What `other` loses against `base`, in the positions of the base's games. It is negative if `other` is faster.
pub fn speed_loss(game: GameKind, base: &Evaluation, other: &Evaluation) -> SpeedCost {
    let Some(players) = game.players() else { return SpeedCost::default() };
    let bounds = Bounds::to_nodes(TIMED_NODES);
    let mut searchers =
        [base, other].map(|each| players.searcher(each, Algorithm::Selective, Knobs::default(), &bounds));
    let mut positions = real_positions(game, base, TIMED_GAMES);
    positions.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let mut ratios = Vec::new();
    let mut loss = SpeedCost::default();
    for set in positions.chunks(POSITIONS_A_SET).take(MOST_SETS) {
        ratios.extend(set.iter().map(|position| log_speed_ratio(&mut searchers, position, &bounds)));
        ratios.retain(|ratio| ratio.is_finite());
        if ratios.len() < 2 {
            continue;
        }
        let margin = z_for(1) * ratios.iter().std_dev() / (ratios.len() as f64).sqrt();
        let speed = libm::exp(ratios.iter().mean());
        loss = SpeedCost { share: 1.0 - speed, margin: speed * margin };
        if margin <= WANTED_MARGIN {
            break;
        }
    }
    loss
}

/// What `base` loses by giving a weight to a criterion or term.
pub fn speed_cost(game: GameKind, given: &[Criterion], base: &Player, name: &str) -> Result<SpeedCost> {
    let mut other = base.clone();
    other.change(game, given, name, &TOKEN_WEIGHT.to_string()).map_err(|cause| bad!("{cause}"))?;
    let loss = speed_loss(game, base.evaluation()?, other.evaluation()?);
    Ok(SpeedCost { share: loss.share.max(0.0), ..loss })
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
