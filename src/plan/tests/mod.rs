//! Plans, driven by simulated games.

mod budgets;
mod discovery;
mod error_rates;
mod learning;
mod outlook;
mod protocols;
mod study;
mod tuner;

use super::*;
use crate::arena::{GameRecord, Job, Opening, PairResult, Stream, stream};
use crate::config::{Budget, Setup};
use crate::games::{Ending, Outcome};
use crate::lab::testing::setup;
use crate::learn::{Point, Trained};
use crate::player::Player;
use crate::stats::{Model, Sprt, Verdict, expected_score};
use rand::RngExt;
use std::time::Duration;

/// Plays a plan on simulated games, in which `elo` gives a player's strength.
struct Simulator<F> {
    setup: Setup,
    plan: Plan,
    elo: F,
    /// What the first of two players gains on top of that, when they meet.
    upset: fn(&Player, &Player) -> f64,
    /// Each pair advances the clock by this much.
    seconds_a_pair: f64,
    /// The seconds before the first result.
    delay: f64,
    /// The result of the training that overlaps the present round.
    behind: Option<Trained>,
    closed: Vec<Phase>,
    notes: Vec<String>,
}

impl<F: Fn(&Player) -> f64> Simulator<F> {
    fn new(setup: Setup, elo: F) -> Self {
        Simulator {
            plan: Plan::new(&setup),
            setup,
            elo,
            upset: |_, _| 0.0,
            seconds_a_pair: 0.0,
            delay: 0.0,
            behind: None,
            closed: vec![],
            notes: vec![],
        }
    }

    fn job(&mut self, number: u64) -> Job {
        self.plan.job(&self.setup, number, Opening { start: "".into(), moves: vec![] }).unwrap()
    }

    fn step(&mut self) -> Option<Job> {
        for output in self.plan.outbox.drain(..) {
            match output {
                Output::Closed(phase) => self.closed.push(*phase),
                Output::Note { text, .. } => self.notes.push(text),
                Output::Path(_) => {}
            }
        }
        let number = self.plan.phase()?.pairs();
        assert!(self.plan.horizon() > number, "an open phase offers no job");
        let job = self.job(number);
        let [first, second] = job.players();
        let a = (self.elo)(&first) + (self.upset)(&first, &second);
        let b = (self.elo)(&second);
        let mut rng = stream(self.setup.settings.seed, job.epoch, number, Stream::Opening);
        let games = [a - b, b - a].map(|lead| {
            let outcome = if rng.random_bool(expected_score(lead)) { Outcome::FirstWins } else { Outcome::SecondWins };
            GameRecord::new(vec![], outcome, Ending::Ejections)
        });
        self.plan.accept(&self.setup, &job, &PairResult { games, effort: Default::default() });
        self.train_if_due();
        if self.seconds_a_pair > 0.0 {
            // As in a real run, the plan hears the clock a thousand times at most.
            let (meter, seconds) = (self.plan.meter, self.delay + self.plan.own_pairs as f64 * self.seconds_a_pair);
            if seconds >= meter.seconds + meter.budget.time.0.as_secs_f64() / 1000.0 {
                self.plan.decide(&self.setup, Decision::Clock(seconds));
                self.train_if_due();
            }
        }
        Some(job)
    }

    /// Each round adds one to the weight scGain.
    fn train_if_due(&mut self) {
        while let Some(step) = self.plan.training_due(&self.setup) {
            let round = self.plan.open.as_ref().unwrap();
            let latest = self.behind.as_ref().map(|trained| &trained.evaluation);
            let mut evaluation = latest.unwrap_or(&round.matchup.players[0].as_built_in().unwrap().evaluation).clone();
            *evaluation.weights_mut().get_mut("scGain").unwrap() += 1.0;
            let point = Point { games: 2 * round.pairs(), positions: 300 * round.pairs(), ..Point::default() };
            let mut trained = Vec::from_iter(self.behind.take());
            trained.push(Trained { evaluation, point });
            self.behind = trained.pop_if(|_| step.overlaps);
            self.plan.take_trained(&self.setup, step, &trained);
        }
    }

    fn finish(mut self) -> Self {
        while self.step().is_some() {}
        self
    }

    fn pairs_of(&self, question: &Question) -> u64 {
        self.closed.iter().filter(|phase| phase.question.as_ref() == Some(question)).map(Phase::pairs).sum()
    }

    fn of_role(&self, role: Role) -> Vec<&Phase> {
        self.closed.iter().filter(|phase| phase.role == role).collect()
    }

    fn champion(&self, name: &str) -> f64 {
        value(self.plan.champion().unwrap(), name)
    }
}

fn in_pairs(max_pairs: u64) -> Decision {
    Decision::Budget(Budget { max_pairs, ..Budget::default() })
}

fn value(player: &Player, name: &str) -> f64 {
    player.value(name).unwrap()
}

/// Strength that peaks far outside the default range of compac, and below zero for edge.
fn distant_peak(player: &Player) -> f64 {
    -300.0 * (value(player, "compac") / 600.0 - 1.0).abs() - 100.0 * (value(player, "edge") / 40.0 + 1.0).abs()
}
