//! A run's trainer: its state comes from the store, and goes back there with each round.

use super::reread::reread;
use crate::arena::{Job, PairResult};
use crate::config::{RunKind, Setup};
use crate::learn::{Point, Trained, Trainer, TrainingLog, TrainingStep};
use crate::plan::Role;
use crate::store::{Snapshot, Store, TrainingRecord};
use anyhow::{Context, Result};

pub struct Training {
    trainer: Trainer,
    pub history: TrainingLog,
}

impl Training {
    /// None unless the run learns. The games of a round that was cut off are read again.
    pub fn open(setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Option<Training>> {
        let start = setup.players[0].as_built_in().filter(|_| setup.trains());
        let settings = &setup.settings;
        let mut start = start.map(|own| own.evaluation.clone());
        if setup.kind == RunKind::Discover {
            // A teacher that held the start's criteria would only teach them back.
            start.iter_mut().for_each(|start| start.weights_mut().criteria.clear());
        }
        let made = start.and_then(|start| Trainer::new(settings.game, &start, settings.learn.units, settings.seed));
        let Some(mut trainer) = made else { return Ok(None) };
        if let Some(checkpoint) = store.checkpoint()? {
            trainer.restore(&checkpoint).then_some(()).context("the stored state of training does not fit the run")?;
        }
        reread(store, snapshot, Role::Training, |job, result| trainer.take(job, result))?;
        Ok(Some(Training { trainer, history: snapshot.training.clone() }))
    }

    pub fn take(&mut self, job: &Job, result: &PairResult) {
        self.trainer.take(job, result);
    }

    pub fn train(&mut self, step: TrainingStep) -> Trained {
        self.trainer.train(step)
    }

    /// What the store is to keep after the round of `epoch`.
    pub fn record(&mut self, epoch: u64, point: Point) -> TrainingRecord {
        self.history.push(point);
        TrainingRecord { epoch, checkpoint: self.trainer.checkpoint(), history: self.history.clone() }
    }
}
