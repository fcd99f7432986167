//! A run's trainer, which learns from one round while the next is played. Its state comes from the
//! store, and goes back there with each round.
//!
//! A result is taken only when the next round ends, however soon it is ready, so timing changes no game.

use super::LocalWork;
use super::helpers::Helpers;
use super::reread::{reread, reread_phase};
use crate::arena::{Job, PairResult};
use crate::config::Setup;
use crate::eval::Evaluation;
use crate::games::Players;
use crate::learn::{Checkpoint, Point, Round, Trained, Trainer, TrainingLog, TrainingStep};
use crate::plan::{Plan, Role};
use crate::report::training_line;
use crate::store::{Snapshot, Store, TrainingRecord};
use anyhow::{Context, Result};
use std::thread::JoinHandle;

pub struct Training {
    players: &'static dyn Players,
    /// None only while it changes hands.
    work: Option<Work>,
    round: Round,
    history: TrainingLog,
    /// What the store has not been given yet.
    unrecorded: Vec<Learnt>,
}

/// Where the trainer is.
enum Work {
    Idle(Trainer),
    /// The run was stopped before this round had been learnt from.
    Owed(Trainer, Round, TrainingStep),
    Running(JoinHandle<(Trainer, Learnt)>),
    /// On one thread nothing may run beside the games, so the round has been learnt from at once.
    Done(Trainer, Box<Learnt>),
}

/// What came of one round.
struct Learnt {
    trained: Trained,
    epoch: u64,
    checkpoint: Checkpoint,
}

fn learn(mut trainer: Trainer, round: Round, step: TrainingStep, helpers: &Helpers) -> (Trainer, Learnt) {
    let trained = helpers.run(|| trainer.train(round, step));
    let learnt = Learnt { trained, epoch: step.epoch, checkpoint: trainer.checkpoint() };
    (trainer, learnt)
}

impl Work {
    fn begin(trainer: Trainer, round: Round, step: TrainingStep, helpers: &Helpers) -> Work {
        if helpers.are_one() {
            let (trainer, learnt) = learn(trainer, round, step, helpers);
            return Work::Done(trainer, Box::new(learnt));
        }
        let helpers = helpers.clone();
        Work::Running(std::thread::spawn(move || learn(trainer, round, step, &helpers)))
    }

    fn finish(self, helpers: &Helpers, results: &mut Vec<Learnt>) -> Trainer {
        match self {
            Work::Idle(trainer) => trainer,
            Work::Owed(trainer, round, step) => Work::begin(trainer, round, step, helpers).finish(helpers, results),
            Work::Done(trainer, learnt) => {
                results.push(*learnt);
                trainer
            }
            Work::Running(thread) => {
                let (trainer, learnt) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                results.push(learnt);
                trainer
            }
        }
    }
}

impl Training {
    /// The games that have not been learnt from are read again.
    pub fn open(setup: &Setup, start: &Evaluation, store: &Store, snapshot: &Snapshot) -> Result<Training> {
        let settings = &setup.settings;
        let made = Trainer::new(settings.game, start, settings.learn.units, setup.adds_shapes, settings.seed);
        let (mut trainer, players) = made.zip(settings.game.players()).context("nothing can learn this game")?;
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
        let mut training =
            Training { players, work: Some(work), round: Round::new(players, 0), history, unrecorded: Vec::new() };
        reread(store, snapshot, Role::Training, |job, result| training.take_pair(Role::Training, job, result))?;
        Ok(training)
    }

    /// The games of an earlier epoch that were not learnt from are dropped.
    fn round_of(&mut self, epoch: u64) -> &mut Round {
        if self.round.epoch != epoch {
            self.round = Round::new(self.players, epoch);
        }
        &mut self.round
    }

    /// Waits for the round before and begins on this one, for which it waits too unless the step overlaps.
    fn train(&mut self, step: TrainingStep, helpers: &Helpers) -> Vec<Learnt> {
        let empty = Round::new(self.players, step.epoch);
        let round = std::mem::replace(self.round_of(step.epoch), empty);
        let mut results = Vec::new();
        if let Some(earlier) = self.work.take() {
            let work = Work::begin(earlier.finish(helpers, &mut results), round, step, helpers);
            self.work = Some(if step.overlaps { work } else { Work::Idle(work.finish(helpers, &mut results)) });
        }
        results
    }
}

impl LocalWork for Training {
    fn take_pair(&mut self, role: Role, job: &Job, result: &PairResult) {
        if role == Role::Training {
            self.round_of(job.epoch).take(job, result);
        }
    }

    fn follows(&self) -> Option<Role> {
        Some(Role::Training)
    }

    fn work(&mut self, setup: &Setup, plan: &mut Plan, helpers: &Helpers) {
        let Some(step) = plan.training_due(setup) else { return plan.end_phase(setup) };
        self.unrecorded = self.train(step, helpers);
        let trained: Vec<Trained> = self.unrecorded.iter().map(|learnt| learnt.trained.clone()).collect();
        plan.take_trained(setup, step, &trained);
    }

    /// A round without positions leaves no record.
    fn record(&mut self, run_pairs: u64, run_seconds: f64) -> Option<TrainingRecord> {
        let mut latest = None;
        for Learnt { trained, epoch, checkpoint } in std::mem::take(&mut self.unrecorded) {
            if trained.point.positions > 0 {
                self.history.push(Point { run_pairs, run_seconds, ..trained.point });
                latest = Some(TrainingRecord { epoch, checkpoint, history: self.history.clone() });
            }
        }
        latest
    }

    fn status(&self) -> Option<String> {
        training_line(&self.history)
    }
}
