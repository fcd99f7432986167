//! How training has gone, in a bounded number of points.

use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 200;

/// One round of training, or several in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The run's own pairs and its seconds at the end.
    pub run_pairs: u64,
    pub run_seconds: f64,
    pub games: u64,
    pub draws: u64,
    pub positions: u64,
    /// The mean squared error in the expected score, on positions that the network had not seen.
    pub loss: f64,
    /// The network's size at the end. Zero in a run of format 2, whose network never grew.
    #[serde(default)]
    pub units: usize,
}

impl Point {
    pub fn draw_share(&self) -> f64 {
        self.draws as f64 / self.games.max(1) as f64
    }

    fn followed_by(self, next: Point) -> Point {
        let positions = self.positions + next.positions;
        let errors = self.loss * self.positions as f64 + next.loss * next.positions as f64;
        let loss = errors / positions.max(1) as f64;
        Point { games: self.games + next.games, draws: self.draws + next.draws, positions, loss, ..next }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TrainingLog {
    pub points: Vec<Point>,
}

impl TrainingLog {
    /// Once it is full, the two smallest neighbours become one.
    pub fn push(&mut self, point: Point) {
        let points = &mut self.points;
        if points.len() >= MOST_POINTS {
            let size = |&first: &usize| points[first].games + points[first + 1].games;
            let first = (0..points.len() - 1).min_by_key(size).unwrap_or_default();
            let second = points.remove(first + 1);
            points[first] = points[first].followed_by(second);
        }
        points.push(point);
    }

    pub fn positions(&self) -> u64 {
        self.points.iter().map(|point| point.positions).sum()
    }

    /// Over the whole run, checks and measurements included.
    pub fn positions_per_second(&self) -> f64 {
        self.points.last().map_or(0.0, |last| self.positions() as f64 / last.run_seconds.max(1e-3))
    }

    /// Each point, with the positions a second since the moment before it. While training overlaps the games, two rounds
    /// may be recorded with no game between them, and they share their rate.
    pub fn with_rates(&self) -> impl Iterator<Item = (&Point, f64)> {
        let mut rated = Vec::new();
        let mut start = 0.0;
        for together in self.points.chunk_by(|one, next| one.run_pairs == next.run_pairs) {
            let end = together[together.len() - 1].run_seconds;
            let positions: u64 = together.iter().map(|point| point.positions).sum();
            let rate = positions as f64 / (end - start).max(1e-3);
            rated.extend(together.iter().map(|point| (point, rate)));
            start = end;
        }
        rated.into_iter()
    }
}
