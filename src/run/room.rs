//! Whether the disk will hold the rest of a run, judged from its first games.

use crate::arena::{Job, PairResult};
use crate::config::Setup;
use crate::plan::Meter;
use crate::store::RunFolder;
use indicatif::DecimalBytes;

/// A pair's rows, apart from its moves, scores and probes.
const ROW_BYTES: usize = 80;
const SCORE_BYTES: usize = 3;
const NOTE_BYTES: usize = 4;
/// For the write-ahead log, networks and the report.
const SPARE_BYTES: f64 = 20e6;
const LEAST_PAIRS: u64 = 4;

pub struct Room {
    /// None once the warning is given.
    folder: Option<RunFolder>,
    /// Of this session: the pairs played, the bytes kept of them, and the run's seconds before it.
    pairs: u64,
    bytes: usize,
    seconds_before: f64,
    most_kept_pairs: f64,
}

impl Room {
    pub fn new(folder: Option<RunFolder>, setup: &Setup, seconds_before: f64) -> Room {
        let most_kept_pairs = setup.kind.most_kept_pairs(setup) as f64;
        Room { folder, pairs: 0, bytes: 0, seconds_before, most_kept_pairs }
    }

    /// Games for training are played, and not kept.
    pub fn count(&mut self, job: &Job, result: &PairResult, is_kept: bool) {
        let moves = job.opening.moves.len() + result.games.iter().map(|game| game.moves.len()).sum::<usize>();
        let notes =
            result.games.iter().map(|game| SCORE_BYTES * game.scores.len() + NOTE_BYTES * game.move_notes.len());
        let move_bytes = moves * job.matchup.game.info().move_bits as usize / 8;
        self.pairs += 1;
        self.bytes +=
            usize::from(is_kept) * (ROW_BYTES + move_bytes + notes.sum::<usize>() + size_of_val(&job.probe[..]));
    }

    /// The bytes that the rest of the budget needs at the pace so far. None without a budget, or too soon.
    fn needed(&self, meter: &Meter, seconds: f64) -> Option<f64> {
        if self.pairs < LEAST_PAIRS {
            return None;
        }
        let seconds_left = meter.budget.time.0.as_secs_f64() - seconds;
        let by_clock = meter.is_timed().then(|| seconds_left * self.pairs as f64 / (seconds - self.seconds_before));
        let by_count = (meter.budget.max_pairs > 0).then(|| meter.pairs_left() as f64);
        let pairs_left = by_clock.into_iter().chain(by_count).reduce(f64::min)?;
        Some(pairs_left.min(self.most_kept_pairs) * self.bytes as f64 / self.pairs as f64 + SPARE_BYTES)
    }

    /// Given at most once.
    pub fn warning(&mut self, meter: &Meter, seconds: f64) -> Option<String> {
        let needed = self.needed(meter, seconds)?;
        let free = fs4::available_space(self.folder.as_ref()?.path()).ok()? as f64;
        if free >= needed {
            return None;
        }
        self.folder = None;
        let [needed, free] = [needed, free].map(|bytes| DecimalBytes(bytes as u64));
        Some(format!(
            "the whole budget would need about {needed} more on disk, and {free} is free; a full disk stops the run until there is room"
        ))
    }
}
