//! How the terms vary between the moves of a position. That, and not a weight's size, decides
//! how much the weight changes a player's choices.

use super::{Arena, Dealer, Job, Matchup};
use crate::games::{History, Move, Side, with_game};
use crate::player::Playable;
use crate::search::Pulse;
use std::sync::Arc;

const GAMES: u64 = 48;

/// The covariance of the terms, and last of the fixed material, among sibling moves, over a sample of games of `matchup`.
pub fn term_covariance(matchup: Matchup, dealer: &mut Dealer) -> Vec<Vec<f64>> {
    let (matchup, terms) = (Arc::new(matchup.clone()), matchup.game.info().terms.len() + 1);
    let (mut sums, mut samples) = (vec![vec![0.0; terms]; terms], 0.0);
    for number in 0..GAMES {
        let Some((opening, _)) = dealer.deal(number) else { break };
        let job = Job::new(0, number, Arc::clone(&matchup), opening);
        let Ok(record) = Arena::default().play(&job, &Pulse::default()) else { continue };
        for siblings in with_game!(matchup.game, G => sibling_terms::<G>(&job, &record.games[0].moves)) {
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
    sums.iter_mut().flatten().for_each(|sum| *sum /= f64::max(samples, 1.0));
    sums
}

/// For every third position of a game, the terms after each of its moves. They are always the
/// first side's, as a search sees both its own moves and the replies from its own side.
fn sibling_terms<G: Playable>(job: &Job, moves: &[Move]) -> Vec<Vec<Vec<f64>>> {
    let Ok(start) = G::parse_position(&job.opening.start) else { return Vec::new() };
    let (mut game, mut found) = (History::<G>::new(start), Vec::new());
    job.opening.moves.iter().for_each(|&next| game.play(next));
    for (ply, &next) in moves.iter().enumerate() {
        if ply % 3 == 0 {
            let terms_after = |&sibling| {
                let (mut terms, material) = G::breakdown(&G::play(&game.position, sibling), Side::First);
                terms.push(material as f64);
                terms
            };
            found.push(G::legal_moves(&game.position).iter().map(terms_after).collect());
        }
        game.play(next);
    }
    found
}
