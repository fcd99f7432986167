//! Fitting an engine's options to a teacher, in rounds of scoring. The runner does each round's regression.

use super::{Context, Meter, Phase, Role};
use crate::arena::{Ask, FAMILY_SIZE, Job, Matchup, Query};
use crate::config::Setup;
use crate::player::{Limit, Player};
use crate::stats::Sprt;
use serde::{Deserialize, Serialize};

/// The first round is short. It shows the pace, and whether the engine reacts to its options, which the user should soon know.
const FIRST_FAMILIES: f64 = 24.0;
/// Each later round's part of a fit. A search's score is linear only in pieces, so the first steps are quick and rough.
const ROUND_SHARES: [f64; 4] = [0.1, 0.2, 0.3, 0.4];
const ROUNDS: usize = 1 + ROUND_SHARES.len();
/// A fit takes this much of the time that is left, which leaves the rest for its test.
const TIME_SHARE: f64 = 0.45;
/// More teach nothing more.
const MOST_FAMILIES: u64 = 40_000;
/// Under a budget in pairs. A family takes the engine less time than a pair does.
const FAMILIES_A_PAIR: u64 = 2;
/// About how many scores a job asks of the engine.
const SCORES_A_JOB: usize = 320;
/// The Elo that a test looks for, if a fit has mended all that the teacher loses through the engine's choices.
const ELO_OF_ALL_LOSS: f64 = 400.0;
const MOST_SOUGHT_ELO: f64 = 150.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Teaching {
    /// With the values that the last round gave.
    pub pupil: Player,
    pub rounds_begun: usize,
    /// The shares of the time budget at which the last round began, and at which the fit must end.
    pub round_start: f64,
    pub end: f64,
    /// The jobs of that round.
    pub jobs: u64,
    /// Of what the champion's choices lose in the teacher's eyes, the share that the pupil's do not.
    pub mended: f64,
}

fn families_a_job(setup: &Setup) -> usize {
    (SCORES_A_JOB / (FAMILY_SIZE * (setup.parameters.len() + 1))).clamp(2, 16)
}

impl Teaching {
    pub fn new(champion: &Player, meter: &Meter, work_end: f64) -> Teaching {
        let now = meter.clock_share();
        let end = now + TIME_SHARE * (work_end - now);
        Teaching { pupil: champion.named("fitted"), rounds_begun: 0, round_start: now, end, jobs: 0, mended: 0.0 }
    }

    pub fn is_finished(&self) -> bool {
        self.rounds_begun == ROUNDS
    }

    /// A round is a count of jobs, since one that the clock cut would lose those under way.
    fn jobs_of_next_round(&self, setup: &Setup, meter: &Meter) -> f64 {
        let families_a_job = families_a_job(setup) as f64;
        let Some(index) = self.rounds_begun.checked_sub(1) else { return FIRST_FAMILIES / families_a_job };
        let most = ROUND_SHARES[index] * most_families(meter) as f64 / families_a_job;
        let spent = meter.clock_share() - self.round_start;
        if spent <= 0.0 {
            return most;
        }
        let time = (self.end - meter.clock_share()) * ROUND_SHARES[index] / ROUND_SHARES[index..].iter().sum::<f64>();
        most.min(self.jobs as f64 * time / spent)
    }

    pub fn next_round(&mut self, context: &Context) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        if self.is_finished() {
            return None;
        }
        self.jobs = (self.jobs_of_next_round(setup, meter).ceil() as u64).max(1);
        self.round_start = meter.clock_share();
        self.rounds_begun += 1;
        let pupil = Player { limit: Some(Limit { depth: 1, ..Limit::default() }), ..self.pupil.clone() };
        let tuned = setup.tuned_names().map(String::from).collect();
        let mut phase = Phase::new(Role::Teaching, Matchup { tuned, ..setup.matchup(pupil, setup.teacher.clone()?) });
        phase.label = format!("fitting to the teacher, round {} of {ROUNDS}", self.rounds_begun);
        phase.allowance.until = meter.allow(self.end - meter.clock_share()).until;
        phase.allowance.pairs = Some(self.jobs);
        Some(phase)
    }

    /// With few games, only a test for a large gain can end. Its false-pass rate stays what it was.
    pub fn sized(&self, test: Sprt) -> Sprt {
        let sought = (ELO_OF_ALL_LOSS * self.mended).min(MOST_SOUGHT_ELO).round();
        Sprt { elo1: test.elo1.max(test.elo0 + sought), ..test }
    }
}

fn most_families(meter: &Meter) -> u64 {
    match meter.budget.max_pairs.max(meter.budget.iterations) {
        0 => MOST_FAMILIES,
        pairs => (FAMILIES_A_PAIR * pairs).min(MOST_FAMILIES),
    }
}

/// Makes a job of a round ask for families, with each option moved by its step: up and down in turn, as room allows.
pub fn ask_for_families(setup: &Setup, job: &mut Job) {
    let ask = Ask::Families { seed: setup.settings.seed, most: families_a_job(setup) };
    job.queries = vec![Query { ply: 0, then: None, ask, label: 0 }];
    for parameter in &setup.parameters {
        let value = job.matchup.players[0].value(&parameter.name).unwrap_or_default();
        let step = if parameter.integer { parameter.c_end.round().max(1.0) } else { parameter.c_end };
        let [up, down] = [value + step, value - step].map(|moved| moved.clamp(parameter.limits.0, parameter.limits.1));
        let goes_up = if up - value == value - down { job.number.is_multiple_of(2) } else { up - value > value - down };
        job.probe.push(if goes_up { up } else { down } as f32);
    }
}
