//! One stretch of growing: the threads, the clock and the commits.

use super::candidates::Scout;
use super::tree::Searched;
use super::{Growth, add_round, store};
use crate::games::Position;
use crate::run::Gauge;
use crate::search::{Bounds, Stop};
use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A round adds this share of the tree. Smaller ones would follow the scores more closely, and leave threads idle.
const ROUND_SHARE: usize = 16;
const LEAST_ROUND: usize = 32;
const COMMIT_INTERVAL: Duration = Duration::from_secs(1);
const PUBLISH_INTERVAL: Duration = Duration::from_secs(120);

struct Grower<'a> {
    growth: &'a mut Growth,
    threads: usize,
    stop: Stop,
    gauge: Gauge,
    began: Instant,
    seconds_before: f64,
}

impl Growth {
    /// Grows until the budget ends or `interrupt` is raised. The caller holds the folder's lock.
    pub fn grow(&mut self, threads: usize, interrupt: &Arc<AtomicBool>) -> Result<()> {
        let began = Instant::now();
        let time = Some(self.spending.time.0).filter(|time| !time.is_zero());
        let left = time.map(|time| time.as_secs_f64() - self.spending.seconds);
        let raised = Arc::clone(interrupt);
        let is_late = move || left.is_some_and(|left| began.elapsed().as_secs_f64() >= left);
        let stop = Arc::new(move || raised.load(Relaxed) || is_late());
        self.spending.is_finished = false;
        let seconds_before = self.spending.seconds;
        let mut grower = Grower { growth: self, threads, stop, gauge: Gauge::new(), began, seconds_before };
        grower.commit(&[])?;
        grower.play_rounds()?;
        grower.growth.spending.is_finished = !interrupt.load(Relaxed);
        grower.commit(&[])?;
        drop(grower);
        self.publish()
    }
}

impl Grower<'_> {
    fn play_rounds(&mut self) -> Result<()> {
        // The last round may have been cut short, so it is taken up again.
        let mut round = self.growth.rounds.len().saturating_sub(1);
        let mut tree = self.growth.tree_of(round)?;
        let mut published = Instant::now();
        while !(self.stop)() {
            self.growth.rounds.resize(round + 1, Vec::new());
            let done: HashSet<u64> =
                self.growth.rounds[round].iter().map(|each| each.position.symmetric_key()).collect();
            let mut wanted = tree.frontier(LEAST_ROUND.max(tree.len() / ROUND_SHARE), self.growth.order.seed);
            wanted.retain(|(position, _)| !done.contains(&position.symmetric_key()));
            let room = self.growth.spending.max_positions.saturating_sub(self.growth.positions());
            wanted.truncate(room as usize);
            if room == 0 || (wanted.is_empty() && done.is_empty()) {
                break;
            }
            self.search_all(wanted)?;
            add_round(&mut tree, &self.growth.rounds[round]);
            round += 1;
            if published.elapsed() > PUBLISH_INTERVAL {
                self.growth.publish()?;
                published = Instant::now();
            }
        }
        Ok(())
    }

    fn search_all(&mut self, wanted: Vec<(Position, u32)>) -> Result<()> {
        let order = self.growth.order.clone();
        let own = order.player.as_built_in().context("only a built-in player can grow a book")?;
        let (offer, jobs) = crossbeam_channel::unbounded();
        let threads = self.threads.min(wanted.len());
        wanted.into_iter().for_each(|job| drop(offer.send(job)));
        std::thread::scope(|scope| {
            // If a commit fails, this channel closes, and that ends the threads.
            let (deliver, results) = crossbeam_channel::unbounded();
            for _ in 0..threads {
                let mut searcher =
                    own.searcher(*order.game, &Bounds::to_nodes(order.nodes)).context("no built-in search")?;
                let (jobs, deliver, stop) = (&jobs, deliver.clone(), self.stop.clone());
                scope.spawn(move || work(Scout { searcher: &mut *searcher, nodes: order.nodes, stop }, jobs, &deliver));
            }
            drop(deliver);
            self.collect(&results)
        })
    }

    fn collect(&mut self, results: &Receiver<Searched>) -> Result<()> {
        loop {
            let deadline = Instant::now() + COMMIT_INTERVAL;
            let mut batch = Vec::new();
            let ending = loop {
                match results.recv_deadline(deadline) {
                    Ok(searched) => batch.push(searched),
                    Err(ending) => break ending,
                }
            };
            self.commit(&batch)?;
            if ending == RecvTimeoutError::Disconnected {
                return Ok(());
            }
        }
    }

    fn commit(&mut self, batch: &[Searched]) -> Result<()> {
        let growth = &mut *self.growth;
        growth.spending.seconds = self.seconds_before + self.began.elapsed().as_secs_f64();
        store::save(&growth.folder, &growth.spending, growth.rounds.len(), batch)?;
        growth.rounds.last_mut().into_iter().for_each(|round| round.extend_from_slice(batch));

        let spending = growth.spending;
        let positions = growth.positions();
        let time = Some(spending.time.0.as_secs_f64()).filter(|&time| time > 0.0);
        let by_time = time.map_or(0.0, |time| spending.seconds / time);
        let share = by_time.max(positions as f64 / spending.max_positions as f64);
        let left = Duration::from_secs((spending.seconds * (1.0 - share) / share.max(1e-6)) as u64);
        let summary = format!("{positions} positions, {} left", humantime::format_duration(left));
        self.gauge.show(share, summary, &format!("the longest line has {} plies", growth.plies()), false);
        Ok(())
    }
}

fn work(mut scout: Scout, jobs: &Receiver<(Position, u32)>, deliver: &Sender<Searched>) {
    for (position, ply) in jobs.try_iter() {
        let Some(candidates) = scout.candidates(&position, ply == 0) else { return };
        if deliver.send(Searched { position, ply, candidates }).is_err() {
            return;
        }
    }
}
