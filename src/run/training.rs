//! A run's trainer: its state comes from the store, and goes back there with each round.

use crate::arena::{Job, PairResult};
use crate::config::{RunKind, Setup};
use crate::learn::{History, Point, Trained, Trainer, TrainingStep, trainer};
use crate::plan::Role;
use crate::store::{GameFilter, Snapshot, Store, TrainingRecord};
use anyhow::{Context, Result};
use std::ops::ControlFlow;

pub struct Training {
    trainer: Box<dyn Trainer>,
    /// None leaves it to rayon's own pool.
    threads: Option<rayon::ThreadPool>,
    pub history: History,
}

impl Training {
    /// None unless the run learns. The games of a round that was cut off are read again.
    pub fn open(setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Option<Training>> {
        let start = setup.players[0].as_built_in().filter(|_| setup.kind == RunKind::Learn);
        let settings = &setup.settings;
        let made = start.and_then(|own| trainer(settings.game, &own.evaluation, settings.learn.units, settings.seed));
        let Some(mut trainer) = made else { return Ok(None) };
        if let Some(checkpoint) = store.checkpoint()? {
            trainer.restore(&checkpoint).then_some(()).context("the stored state of training does not fit the run")?;
        }
        if let Some(phase) = snapshot.plan.open.as_ref().filter(|open| open.role == Role::Training && open.pairs() > 0)
        {
            let filter = GameFilter { epochs: Some(vec![phase.epoch]), ..GameFilter::default() };
            store.each_pair(snapshot, phase.tally.first_pair, &filter, |pair| {
                let checked = crate::arena::check_pair(&pair.job, &pair.result);
                checked.map_err(|(game, fault)| anyhow::anyhow!("game {} is damaged: {fault}", pair.game_id(game)))?;
                trainer.take(&pair.job, &pair.result);
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(Some(Training { trainer, threads: None, history: snapshot.training.clone() }))
    }

    pub fn use_threads(&mut self, threads: usize) -> Result<()> {
        self.threads = Some(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?);
        Ok(())
    }

    pub fn take(&mut self, job: &Job, result: &PairResult) {
        if job.matchup.exploration.is_some() {
            self.trainer.take(job, result);
        }
    }

    pub fn train(&mut self, step: TrainingStep) -> Trained {
        let trainer = &mut self.trainer;
        match &self.threads {
            Some(threads) => threads.install(|| trainer.train(step)),
            None => trainer.train(step),
        }
    }

    /// What the store is to keep after the round of `epoch`.
    pub fn record(&mut self, epoch: u64, point: Point) -> TrainingRecord {
        self.history.push(point);
        TrainingRecord { epoch, checkpoint: self.trainer.checkpoint(), history: self.history.clone() }
    }
}
