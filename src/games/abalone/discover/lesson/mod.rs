//! What shows a criterion to a person. It is worked out from the criterion's counts in a player's own
//! games, so it is true of any criterion, whoever wrote it.

mod diagram;
mod marble;
mod mistake;
mod picture;
mod reason;
#[cfg(test)]
mod tests;

pub use diagram::{Diagram, Symbol};
pub use marble::marble_points;
pub use mistake::ChangedMove;
pub use picture::Picture;
pub use reason::{Reason, Setback};

use super::native::abalone_positions;
use crate::abalone::board::Position;
use crate::arena::real_games;
use crate::criteria::Criterion;
use crate::eval::Evaluation;
use crate::games::{GameKind, random_positions};
use serde::{Deserialize, Serialize};

/// Enough to see a difference of a few points between two rates.
pub const MOST_GAMES: u64 = 500;
/// Later plies are mostly those of games that are stuck, which would drown the others.
const MOST_PLIES: usize = 150;
/// Where to look for a board if play has none.
const ODD_POSITIONS: usize = 5000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lesson {
    /// A board with as little on it as the criterion needs.
    pub picture: Option<Picture>,
    /// A position from play in which it counts once or twice.
    #[serde(default)]
    pub board: Option<Picture>,
    /// What a marble is worth to the player. Runs of format 2 did not measure it.
    #[serde(default)]
    pub marble_points: Option<f64>,
    /// The clearest first.
    #[serde(default)]
    pub reasons: Vec<Reason>,
    pub changed_move: Option<ChangedMove>,
}

/// A player and its games against itself.
pub struct Showroom<'a> {
    player: &'a Evaluation,
    games: Vec<Vec<Position>>,
}

impl Showroom<'_> {
    pub fn new(player: &Evaluation, games: u64) -> Showroom<'_> {
        let games = real_games(GameKind::ABALONE, player, 0..games);
        let games = games.iter().map(|game| abalone_positions(&game[..game.len().min(MOST_PLIES)])).collect();
        Showroom { player, games }
    }

    /// Only where it counts.
    pub fn boards(&self, criterion: &Criterion) -> Lesson {
        let drawn = |positions: Vec<Position>| {
            let barest = picture::barest(criterion, &positions)?;
            let board = picture::from_play(criterion, &positions, &barest);
            Some(Lesson { picture: Some(barest), board, ..Lesson::default() })
        };
        let odd = || abalone_positions(&random_positions(*GameKind::ABALONE, ODD_POSITIONS, 1));
        drawn(self.games.concat()).or_else(|| drawn(odd())).unwrap_or_default()
    }

    /// For one of the player's own criteria.
    pub fn lesson(&self, criterion: &Criterion) -> Lesson {
        let boards = self.boards(criterion);
        let mut ignoring = self.player.clone();
        let weight = ignoring.weights_mut().get_mut(&criterion.name).map_or(0.0, std::mem::take);
        if weight == 0.0 {
            return boards;
        }
        let is_good = points_a_count(criterion, weight) > 0.0;
        Lesson {
            marble_points: Some(marble_points(self.player)),
            reasons: reason::measured(criterion, is_good, &ignoring, &self.games),
            changed_move: mistake::worst(criterion, is_good, [self.player, &ignoring], &self.games.concat()),
            ..boards
        }
    }
}

/// What one more of its own count is worth to a side.
pub fn points_a_count(criterion: &Criterion, weight: f64) -> f64 {
    weight * criterion.sides.term([1.0, 0.0])
}
