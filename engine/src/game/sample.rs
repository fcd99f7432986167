//! Seeded positions of every sort.

use super::{AnyGame, Position};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Training sizes its networks on these positions, so a further layout here would change what a seed learns.
const LAYOUTS_SAMPLED: usize = 16;

/// Positions from random games that often take a capture when they can.
pub fn random_positions(game: &dyn AnyGame, count: usize, seed: u64) -> Vec<Position> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let starts: Vec<_> = game.info().layouts.iter().take(LAYOUTS_SAMPLED).flat_map(|name| game.layout(name)).collect();
    let mut found = Vec::new();
    while found.len() < count {
        let mut position = starts.choose(&mut rng).expect("a game has a layout").clone();
        for _ in 0..200 {
            if position.result().is_some() {
                break;
            }
            if rng.random_ratio(1, 8) {
                found.push(position.clone());
            }
            let children: Vec<_> = position.legal_moves().iter().map(|&next| position.play(next)).collect();
            let capture = children.iter().find(|child| child.losses() != position.losses());
            let takes_it = capture.is_some() && rng.random_ratio(1, 2);
            // Drawn even if it is not played, as what a seed learns depends on these positions.
            let any = children.choose(&mut rng);
            let next = if takes_it { capture } else { any };
            position = next.expect("a game that is not over has a move").clone();
        }
    }
    found.truncate(count);
    found
}
