//! The error rates and length of a test, on simulated games.

use super::Tally;
use crate::arena::{Stream, stream};
use crate::stats::{Sprt, Verdict, expected_score};
use rand::{Rng, RngExt};
use rayon::prelude::*;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Simulation {
    pub accepted: f64,
    pub rejected: f64,
    pub undecided: f64,
    pub mean_games: f64,
}

/// A count for each verdict, and then the games played. `wins` and `draws` are shares of the games.
fn one_test(sprt: &Sprt, wins: f64, draws: f64, rng: &mut impl Rng) -> [u64; 4] {
    let mut tally = Tally::default();
    let mut half_points = || {
        let draw: f64 = rng.random();
        usize::from(draw < wins) + usize::from(draw < wins + draws)
    };
    while !tally.count(half_points() + half_points(), Some(sprt)) {}
    let mut totals = [0, 0, 0, 2 * tally.penta.pairs()];
    totals[tally.verdict.unwrap_or(Verdict::Undecided) as usize] = 1;
    totals
}

/// Runs tests on independent games, of which a share `draws` is drawn.
pub fn simulate(sprt: &Sprt, elo: f64, draws: f64, runs: u64, seed: u64) -> Result<Simulation, String> {
    let wins = expected_score(elo) - draws / 2.0;
    if draws == 1.0 {
        return Err("a test in which every game is drawn need never end; expected --draws below 1".into());
    }
    if !(0.0..=1.0).contains(&draws) || !(0.0..=1.0 - draws).contains(&wins) {
        return Err(format!("no match has an Elo difference of {elo} with a share of {draws} drawn games"));
    }
    let totals = (0..runs)
        .into_par_iter()
        .map(|run| one_test(sprt, wins, draws, &mut stream(seed, 0, run, Stream::Opening)))
        .reduce(|| [0; 4], |a, b| std::array::from_fn(|index| a[index] + b[index]));
    let [accepted, rejected, undecided, mean_games] = totals.map(|total| total as f64 / runs as f64);
    Ok(Simulation { accepted, rejected, undecided, mean_games })
}
