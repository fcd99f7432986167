//! A round's games, as they come in.

use super::samples::Samples;
use crate::arena::{Job, PairResult};
use crate::games::{Outcome, Players, Side};

/// Bounds the memory of a round whose games are much longer than the last one's.
const MOST_POSITIONS: usize = 1_500_000;

pub struct Round {
    pub epoch: u64,
    pub(super) samples: Samples,
    pub(super) games: u64,
    pub(super) draws: u64,
}

impl Round {
    pub fn new(players: &dyn Players, epoch: u64) -> Round {
        Round { epoch, samples: Samples::new(players), games: 0, draws: 0 }
    }

    /// The games are legal.
    pub fn take(&mut self, job: &Job, result: &PairResult) {
        let Some(opening) = job.opening.replay(job.matchup.game) else { return };
        for (index, game) in result.games.iter().enumerate() {
            let partner = Side::BOTH.into_iter().find(|&side| job.is_sparring_partner(Job::seat(index, side)));
            self.games += 1;
            self.draws += u64::from(game.outcome == Outcome::Draw);
            if self.samples.len() < MOST_POSITIONS {
                self.samples.add_game(&opening.position, &game.moves, &game.scores, game.outcome, partner);
            }
        }
    }
}
