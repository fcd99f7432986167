//! Training games as positions, each with the score that its mover can expect.
//!
//! A target is a λ-return (Sutton, 1988): the search's value of the position, blended with the
//! target of the next one. The last is the game's result, and repeated or cut games are draws.

use super::gradient::expected_score;
use crate::eval::network::POINTS_PER_LOGIT;
use crate::games::{Move, Outcome, Players, Position, PositionList, Side};

const LAMBDA: f32 = 0.7;
/// With each ply, this share of a value goes to the count of pieces as it stands. Without it, a
/// network gives marbles away for the centre, and then waits there for a win that never comes.
const IMPATIENCE: f32 = 0.005;
/// What a lead of one is worth in that count, where a win is 1.
const LEAD_WORTH: f32 = 0.4;

pub struct Samples {
    pub positions: Box<dyn PositionList>,
    pub targets: Vec<f32>,
}

impl Samples {
    pub fn new(players: &dyn Players) -> Samples {
        Samples { positions: players.position_list(), targets: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// `scores` are in points for the first side. A move without one was random, and says nothing
    /// about the positions before it. Those of a sparring `partner` are passed over.
    pub fn add_game(
        &mut self,
        start: &Position,
        moves: &[Move],
        scores: &[Option<i32>],
        outcome: Outcome,
        partner: Option<Side>,
    ) {
        let mut positions = vec![start.clone()];
        for &next in moves {
            positions.push(positions[positions.len() - 1].play(next));
        }
        // For the first side, from -1 to 1.
        let mut later = Some(outcome as i32 as f32 - 1.0);
        for (ply, score) in scores.iter().enumerate().rev() {
            let Some(points) = *score else {
                later = None;
                continue;
            };
            let own = 2.0 * expected_score(points as f32 / POINTS_PER_LOGIT as f32) - 1.0;
            let blended = if partner == Some(positions[ply].turn()) {
                later
            } else {
                Some(own + LAMBDA * (later.unwrap_or(own) - own))
            };
            let by_material = libm::tanhf(LEAD_WORTH * positions[ply + 1].lead() as f32);
            later = blended.map(|value| value + IMPATIENCE * (by_material - value));
            // The search plays captures out, so it never relies on the static score before one.
            let is_quiet = positions[ply].losses() == positions[ply + 1].losses();
            if is_quiet && let Some(value) = later {
                self.targets.push(0.5 + 0.5 * value * positions[ply].turn().sign() as f32);
                self.positions.push(&positions[ply]);
            }
        }
    }
}
