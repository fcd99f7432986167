//! Fits a player's weights to the results of games.
//!
//! The model is logistic: the log-odds of the mover's result are a factor times the start's score,
//! plus a change for each term. A change over that factor is then in points. So the fixed material
//! sets the scale, and terms that repeat one another stay near the start's weights.

mod games;
#[cfg(test)]
mod tests;

pub use games::GameSample;

use crate::arena::{Stream, stream};
use crate::error::require;
use crate::eval::{Evaluation, POINT};
use crate::games::{GameKind, History};
use crate::player::Player;
use crate::stats::{Observation, fit_logistic, log_loss};
use crate::text::short_number;
use anyhow::Result;
use games::FinishedGame;
use rand::seq::SliceRandom;
use std::collections::{BTreeSet, HashSet};

const LEAST_GAMES: usize = 30;
/// One group in so many is held out.
const HELD_OUT: usize = 5;
const MOST_POSITIONS_A_GAME: usize = 60;
/// For features of size 1, where a game weighs 1: the start's factor is nearly free.
const START_RIDGE: f64 = 0.01;
const CHANGE_RIDGE: f64 = 1.0;

pub struct FittedPlayer {
    pub player: Player,
    pub held_out_games: usize,
    pub positions: usize,
    /// On the held-out games, each player with the scale that suits it on the others.
    pub start_loss: f64,
    pub loss: f64,
}

/// `names` are those of the start's weights that may change.
pub fn fit(sample: &GameSample, start: &Player, names: &[String], seed: u64) -> Result<FittedPlayer> {
    let own = start.require_built_in()?;
    let groups: BTreeSet<u64> = sample.games.kept.iter().map(|game| game.group).collect();
    let count = sample.games.kept.len();
    require!(count >= LEAST_GAMES, "too few games: {count} have a result, and a fit needs {LEAST_GAMES}");
    let mut groups: Vec<u64> = groups.into_iter().collect();
    groups.shuffle(&mut stream(seed, 0, 0, Stream::Shuffle));
    let held_groups: HashSet<u64> = groups.into_iter().step_by(HELD_OUT).collect();
    let (held, used): (Vec<&FinishedGame>, Vec<&FinishedGame>) =
        sample.games.kept.iter().partition(|game| held_groups.contains(&game.group));

    let observe = |games: &[&FinishedGame]| observations(sample.game, games, &own.evaluation, names);
    let mut sets = [observe(&used)?, observe(&held)?];
    require!(sets.iter().all(|set| !set.is_empty()), "too few games: they have hardly any moves");
    let sizes = standardise(&mut sets);
    let [used_set, held_set] = &sets;
    let start_factors = fit_logistic(used_set, &[START_RIDGE]);
    let factors = fit_logistic(used_set, &[vec![START_RIDGE], vec![CHANGE_RIDGE; names.len()]].concat());

    let log_odds_a_point = factors[0] / sizes[0];
    require!(
        log_odds_a_point > 0.0,
        "these results do not favour what {} does, so the weights have no scale; give more games, or other --weights",
        start.name
    );
    let mut player = start.named("fitted");
    for (index, name) in (1..).zip(names) {
        let weight = start.value(name).unwrap_or_default() + factors[index] / sizes[index] / log_odds_a_point;
        player.set_value(name, short_number(weight).parse().unwrap_or(weight));
    }
    Ok(FittedPlayer {
        player,
        held_out_games: held.len(),
        positions: used_set.len() + held_set.len(),
        start_loss: log_loss(held_set, &start_factors),
        loss: log_loss(held_set, &factors),
    })
}

/// The mover's score and then its named terms, wherever no capture was played. The positions of a
/// game share one result, so together they weigh 1.
fn observations(
    kind: GameKind,
    games: &[&FinishedGame],
    start: &Evaluation,
    names: &[String],
) -> Result<Vec<Observation>> {
    let judge = kind.judge(start);
    let terms_of = kind.term_counter(start);
    let index_of = |name: &String| start.weights().names().position(|known| known == name);
    let indices: Vec<usize> = names.iter().filter_map(index_of).collect();
    let mut found = Vec::new();
    for game in games {
        let damaged = |fault: String| anyhow::anyhow!("a game is damaged: {fault}");
        let mut history = History::new(kind.parse_position(&game.start).map_err(damaged)?);
        let mut quiet = Vec::new();
        for (ply, &next) in game.moves.iter().enumerate() {
            let before = history.position.clone();
            history.try_play(&[next]).map_err(damaged)?;
            if ply >= game.opening_plies && before.losses() == history.position.losses() {
                quiet.push(before);
            }
        }
        // An odd step takes both sides' turns.
        let chosen = quiet.iter().step_by(quiet.len().div_ceil(MOST_POSITIONS_A_GAME) | 1);
        let weight = 1.0 / chosen.len() as f64;
        for position in chosen {
            let side = position.turn();
            let terms = terms_of(position, side);
            let score = judge(position, side) as f32 / POINT as f32;
            let features = std::iter::once(score).chain(indices.iter().map(|&index| terms[index] as f32)).collect();
            found.push(Observation { features, result: game.outcome.half_points(side) as f64 / 2.0, weight });
        }
    }
    Ok(found)
}

/// Divides each feature by its root mean square in the first set, and returns those.
fn standardise(sets: &mut [Vec<Observation>; 2]) -> Vec<f64> {
    let first = &sets[0];
    let size = |index: usize| {
        let squares: f64 = first.iter().map(|each| f64::from(each.features[index]).powi(2)).sum();
        if squares > 0.0 { (squares / first.len() as f64).sqrt() } else { 1.0 }
    };
    let sizes: Vec<f64> = (0..first[0].features.len()).map(size).collect();
    for observation in sets.iter_mut().flatten() {
        for (feature, &size) in observation.features.iter_mut().zip(&sizes) {
            *feature /= size as f32;
        }
    }
    sizes
}
