//! A run's trainer, which learns from one round while the next is played. Its state comes from the
//! store, and goes back there with each round.
//!
//! A result is taken only when the next round ends, however soon it is ready, so timing changes no game.

use super::helpers::Helpers;
use super::reread::{reread, reread_phase};
use crate::arena::{Job, PairResult};
use crate::config::{RunKind, Setup};
use crate::games::Players;
use crate::learn::{Checkpoint, Point, Round, Trained, Trainer, TrainingLog, TrainingStep};
use crate::plan::Role;
use crate::store::{Snapshot, Store, TrainingRecord};
use anyhow::{Context, Result};
use std::thread::JoinHandle;

pub struct Training {
    players: &'static dyn Players,
    /// None only while it changes hands.
    work: Option<Work>,
    round: Round,
    pub history: TrainingLog,
}

/// Where the trainer is.
enum Work {
    Idle(Trainer),
    /// The run was stopped before this round had been learnt from.
    Owed(Trainer, Round, TrainingStep),
    Running(JoinHandle<(Trainer, Learnt)>),
}

/// What came of one round.
pub struct Learnt {
    pub trained: Trained,
    epoch: u64,
    checkpoint: Checkpoint,
}

impl Work {
    fn begin(mut trainer: Trainer, round: Round, step: TrainingStep, helpers: &Helpers) -> Work {
        let helpers = helpers.clone();
        Work::Running(std::thread::spawn(move || {
            let trained = helpers.run(|| trainer.train(round, step));
            let learnt = Learnt { trained, epoch: step.epoch, checkpoint: trainer.checkpoint() };
            (trainer, learnt)
        }))
    }

    fn finish(self, helpers: &Helpers, results: &mut Vec<Learnt>) -> Trainer {
        match self {
            Work::Idle(trainer) => trainer,
            Work::Owed(trainer, round, step) => Work::begin(trainer, round, step, helpers).finish(helpers, results),
            Work::Running(thread) => {
                let (trainer, learnt) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                results.push(learnt);
                trainer
            }
        }
    }
}

impl Training {
    /// None unless the run learns. The games that have not been learnt from are read again.
    pub fn open(setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Option<Training>> {
        let start = setup.players[0].as_built_in().filter(|_| setup.trains());
        let settings = &setup.settings;
        let mut start = start.map(|own| own.evaluation.clone());
        if setup.kind == RunKind::Discover {
            // A teacher that held the start's criteria would only teach them back.
            start.iter_mut().for_each(|start| start.weights_mut().criteria.clear());
        }
        let made = start.and_then(|start| Trainer::new(settings.game, &start, settings.learn.units, settings.seed));
        let Some((mut trainer, players)) = made.zip(settings.game.players()) else { return Ok(None) };
        if let Some(checkpoint) = store.checkpoint()? {
            trainer.restore(&checkpoint).then_some(()).context("the stored state of training does not fit the run")?;
        }
        let work = match snapshot.plan.training_behind {
            None => Work::Idle(trainer),
            Some(step) => {
                let phase = snapshot.phases.iter().rfind(|phase| phase.epoch == step.epoch);
                let phase = phase.context("the store lacks the last round of training")?;
                let mut round = Round::new(players, step.epoch);
                reread_phase(store, snapshot, phase, |job, result| round.take(job, result))?;
                Work::Owed(trainer, round, step)
            }
        };
        let history = snapshot.training.clone();
        let mut training = Training { players, work: Some(work), round: Round::new(players, 0), history };
        reread(store, snapshot, Role::Training, |job, result| training.take(job, result))?;
        Ok(Some(training))
    }

    /// The games of an earlier epoch that were not learnt from are dropped.
    fn round_of(&mut self, epoch: u64) -> &mut Round {
        if self.round.epoch != epoch {
            self.round = Round::new(self.players, epoch);
        }
        &mut self.round
    }

    pub fn take(&mut self, job: &Job, result: &PairResult) {
        self.round_of(job.epoch).take(job, result);
    }

    /// Waits for the round before and begins on this one, for which it waits too unless the step overlaps.
    pub fn train(&mut self, step: TrainingStep, helpers: &Helpers) -> Vec<Learnt> {
        let empty = Round::new(self.players, step.epoch);
        let round = std::mem::replace(self.round_of(step.epoch), empty);
        let mut results = Vec::new();
        self.work = self.work.take().map(|earlier| {
            let work = Work::begin(earlier.finish(helpers, &mut results), round, step, helpers);
            if step.overlaps { work } else { Work::Idle(work.finish(helpers, &mut results)) }
        });
        results
    }

    /// What the store is to keep, at so many pairs and seconds of the run. None for a round without positions.
    pub fn record(&mut self, learnt: &Learnt, run_pairs: u64, run_seconds: f64) -> Option<TrainingRecord> {
        let point = Some(learnt.trained.point).filter(|point| point.positions > 0)?;
        self.history.push(Point { run_pairs, run_seconds, ..point });
        Some(TrainingRecord {
            epoch: learnt.epoch,
            checkpoint: learnt.checkpoint.clone(),
            history: self.history.clone(),
        })
    }
}
