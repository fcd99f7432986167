//! Scores, and what an evaluation tells the search about a node.

/// A fixed-point evaluation, so that every processor gives the same moves.
pub type Score = i64;

/// One point of an evaluation.
pub const POINT: Score = 1024;

/// No weight may be larger, so that no sum of terms comes near the score of a win.
pub const MAX_WEIGHT: f64 = 100_000.0;

/// For the same reason, all of a player's criteria together give at most this many points.
pub const MOST_CRITERIA_POINTS: i64 = 50_000_000;

pub fn to_fixed(points: f64) -> Score {
    (points * POINT as f64).round() as Score
}

/// A static score for the mover, and whether it can be trusted as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Leaf(pub(crate) i64);

impl Leaf {
    /// A node in which the game is over, or whose mover cannot stop a loss on the next move, is unsettled
    /// and scores below any other. The search gives it its value.
    pub const LOST_SHIFT: u32 = 40;

    pub fn new(score: Score, unsettled: bool) -> Leaf {
        Leaf(score << 1 | i64::from(unsettled))
    }

    pub fn score(self) -> Score {
        self.0 >> 1
    }

    #[inline(always)]
    pub fn plus(self, added: Score) -> Leaf {
        Leaf(self.0 + (added << 1))
    }

    #[inline(always)]
    pub fn is_lost(self) -> bool {
        self.score() < -(1 << (Self::LOST_SHIFT - 1))
    }

    /// It is lost, or the mover has a capture.
    pub fn is_unsettled(self) -> bool {
        self.0 & 1 != 0
    }
}
