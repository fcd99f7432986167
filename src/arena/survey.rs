//! How the terms vary between the moves of a position. That, and not a weight's size, decides
//! how much the weight changes a player's choices.

use super::{Arena, Dealer, Job, Matchup};
use crate::eval::Evaluation;
use crate::games::{Move, Side};
use crate::player::Heartbeat;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const GAMES: u64 = 48;

/// Empty unless the adaptive schedule tunes weights.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    pub terms: Vec<String>,
    /// Of those terms, and last of the fixed material, among sibling moves.
    pub covariance: Vec<Vec<f64>>,
}

impl Survey {
    pub fn index(&self, name: &str) -> Option<usize> {
        self.terms.iter().position(|term| term == name)
    }
}

/// Plays a sample of games of `matchup`, and looks at every term of `surveyed`, whatever its weight.
pub fn survey(matchup: Matchup, surveyed: &Evaluation, dealer: &mut Dealer) -> Survey {
    let names: Vec<String> = surveyed.weights().names().map(String::from).collect();
    let terms = names.len() + 1;
    let matchup = Arc::new(matchup);
    let mut sums = vec![vec![0.0; terms]; terms];
    let mut samples = 0.0;
    for number in 0..GAMES {
        let Some((opening, _)) = dealer.deal(number) else { break };
        let job = Job::new(0, number, Arc::clone(&matchup), opening);
        let Ok(record) = Arena::default().play(&job, &Heartbeat::default()) else { continue };
        for siblings in sibling_terms(surveyed, &job, &record.games[0].moves) {
            let count = siblings.len() as f64;
            let means: Vec<f64> =
                (0..terms).map(|term| siblings.iter().map(|child| child[term]).sum::<f64>() / count).collect();
            for child in &siblings {
                for (row, sums) in sums.iter_mut().enumerate() {
                    for (column, sum) in sums.iter_mut().enumerate() {
                        *sum += (child[row] - means[row]) * (child[column] - means[column]);
                    }
                }
            }
            samples += count;
        }
    }
    for sum in sums.iter_mut().flatten() {
        *sum /= f64::max(samples, 1.0);
    }
    Survey { terms: names, covariance: sums }
}

/// For every third position of a game, the terms after each of its moves. They are always the
/// first side's, as a search sees both its own moves and the replies from its own side.
fn sibling_terms(surveyed: &Evaluation, job: &Job, moves: &[Move]) -> Vec<Vec<Vec<f64>>> {
    let terms_of = job.matchup.game.term_counter(surveyed);
    let Some(mut game) = job.opening.replay(job.matchup.game) else { return Vec::new() };
    let mut found = Vec::new();
    for (ply, &next) in moves.iter().enumerate() {
        if ply % 3 == 0 {
            let mut siblings = Vec::new();
            for sibling in game.position.legal_moves() {
                let child = game.position.play(sibling);
                let mut terms = terms_of(&child, Side::First);
                let (_, material) = job.matchup.game.breakdown(&child, Side::First);
                terms.push(material as f64);
                siblings.push(terms);
            }
            found.push(siblings);
        }
        game.play(next);
    }
    found
}
