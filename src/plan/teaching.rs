//! Fitting an engine's options to a teacher, in rounds of scoring. The runner does each round's regression.
//!
//! A search's score is linear only in pieces, so rounds are short while the values still travel. Once a step no longer
//! picks better moves in held-out families, the rest goes to long rounds, which settle them.

use super::{Context, Meter, Phase, Role};
use crate::arena::{Ask, FAMILIES_A_GAME, FAMILY_SIZE, Job, Matchup, Query};
use crate::config::Setup;
use crate::player::{Limit, Player};
use crate::stats::Sprt;
use serde::{Deserialize, Serialize};

/// Of any round. The first has no more, and shows the pace.
const LEAST_FAMILIES: f64 = 24.0;
/// A round's part of the fit, while the values travel and afterwards.
const SHORT_ROUND: f64 = 0.12;
const LONG_ROUND: f64 = 0.3;
/// Of the time that is left, a fit takes so much. It takes the least where games are so slow that its test needs the rest.
const TIME_SHARES: (f64, f64) = (0.15, 0.65);
/// What a test of a large gain may need.
pub const FIT_TEST_PAIRS: u64 = 24;
/// More teach nothing more.
const FAMILIES_AN_OPTION: u64 = 500;
const MOST_FAMILIES: (u64, u64) = (8000, 40_000);
/// Under a budget in pairs. A family takes the engine less time than a pair does.
const FAMILIES_A_PAIR: u64 = 2;
/// About how many scores a job asks of the engine, at least.
const SCORES_A_JOB: usize = 320;
/// A round has so many jobs if it can fill them, so that many threads have work.
const JOBS_A_ROUND: usize = 64;
/// An engine that needs a new process for each option gets few and large ones.
const RESTARTING_JOBS_A_ROUND: usize = 4;
const MOST_FAMILIES_A_JOB: usize = 16 * FAMILIES_A_GAME;
/// A plan hears the clock in steps of this share.
const CLOCK_STEP: f64 = 0.001;
/// The Elo that a test looks for, for each share that a fit has mended of what the teacher loses through the engine's
/// choices. Most of that loss no fit can mend: in Abalone, a seventh of it is worth 350 Elo.
const ELO_OF_ALL_LOSS: f64 = 1500.0;
const MOST_SOUGHT_ELO: f64 = 150.0;

/// What the rounds so far have given.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    pub pupil: Player,
    /// Of what the champion's choices lose in the teacher's eyes, the share that the pupil's do not.
    pub mended: f64,
    /// The last step was long, or picked clearly better moves.
    pub is_travelling: bool,
    /// In a study: the fit with none of its criteria, and then with each of the `leading_subjects` and its mirror.
    pub variants: Vec<Player>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Teaching {
    pub fit: Fit,
    rounds_begun: usize,
    is_last_round: bool,
    /// The shares of the time budget at which the fit began and must end, and at which its last round began.
    start: f64,
    end: f64,
    round_start: f64,
    /// Those asked for in all, in the last round, and in each of its jobs.
    families: u64,
    round_families: u64,
    job_families: usize,
}

fn most_families(setup: &Setup, meter: &Meter) -> f64 {
    let useful = (FAMILIES_AN_OPTION * setup.parameters.len() as u64).clamp(MOST_FAMILIES.0, MOST_FAMILIES.1);
    match meter.budget.max_pairs.max(meter.budget.iterations) {
        0 => useful as f64,
        pairs => useful.min(FAMILIES_A_PAIR * pairs) as f64,
    }
}

fn families_a_job(setup: &Setup, round_families: usize) -> usize {
    let least = (SCORES_A_JOB / (FAMILY_SIZE * (setup.parameters.len() + 1))).clamp(2, FAMILIES_A_GAME);
    let restarts = setup.trial.as_ref().is_none_or(|trial| trial.live_options.len() < setup.parameters.len());
    let jobs = if restarts { RESTARTING_JOBS_A_ROUND } else { JOBS_A_ROUND };
    (round_families / jobs).clamp(least, MOST_FAMILIES_A_JOB)
}

impl Teaching {
    /// It leaves time for `later_pairs` before `work_end`, as far as it can.
    pub fn new(context: &Context, champion: &Player, work_end: f64, later_pairs: u64) -> Teaching {
        let Context { setup, meter, .. } = *context;
        let now = meter.clock_share();
        let room = work_end - now;
        let pairs = setup.trial.as_ref().and_then(|trial| setup.pairs_in_time(&trial.test_pace));
        let spare = room - pairs.map_or(0.0, |pairs| later_pairs as f64 / pairs);
        let fit = Fit { pupil: champion.named("fitted"), mended: 0.0, is_travelling: true, variants: Vec::new() };
        Teaching {
            fit,
            rounds_begun: 0,
            is_last_round: false,
            start: now,
            end: now + spare.max(TIME_SHARES.0 * room).min(TIME_SHARES.1 * room),
            round_start: now,
            families: 0,
            round_families: 0,
            job_families: 0,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.is_last_round
    }

    /// The share of the fit's time or of its families that is left, whichever is less.
    fn left(&self, setup: &Setup, meter: &Meter) -> f64 {
        let time_used = (meter.clock_share() - self.start) / (self.end - self.start).max(CLOCK_STEP);
        1.0 - time_used.max(self.families as f64 / most_families(setup, meter))
    }

    pub fn take(&mut self, setup: &Setup, meter: &Meter, fit: Fit) {
        self.fit = fit;
        self.is_last_round |= self.left(setup, meter) < SHORT_ROUND / 2.0;
    }

    /// A round is a count of families, since one that the clock cut would lose those under way.
    fn families_for(&self, share: f64, setup: &Setup, meter: &Meter) -> f64 {
        let most = share * most_families(setup, meter);
        if !meter.is_timed() {
            return most;
        }
        let pace = self.round_families as f64 / (meter.clock_share() - self.round_start).max(CLOCK_STEP);
        most.min(pace * share * (self.end - self.start))
    }

    pub fn next_round(&mut self, context: &Context) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        if self.is_finished() {
            return None;
        }
        let left = self.left(setup, meter);
        let mut share = if self.fit.is_travelling { SHORT_ROUND } else { LONG_ROUND };
        if left - share < LONG_ROUND / 2.0 {
            share = left;
            self.is_last_round = true;
        }
        let wanted = self.families_for(share, setup, meter);
        let families = if self.rounds_begun == 0 { LEAST_FAMILIES } else { wanted.max(LEAST_FAMILIES) } as usize;
        self.job_families = families_a_job(setup, families);
        let jobs = (families / self.job_families).max(2);
        self.round_families = (jobs * self.job_families) as u64;
        self.families += self.round_families;
        self.round_start = meter.clock_share();
        self.rounds_begun += 1;

        let pupil = Player { limit: Some(Limit::to_depth(1)), ..self.fit.pupil.clone() };
        let tuned = setup.tuned_names().map(String::from).collect();
        let mut phase = Phase::new(Role::Teaching, Matchup { tuned, ..setup.matchup(pupil, setup.teacher.clone()?) });
        phase.label = format!("fitting to the teacher, round {}", self.rounds_begun);
        // A round may run over a little, so that its last jobs are not lost.
        phase.allowance.until = meter.allow((self.end - meter.clock_share()) * (1.0 + SHORT_ROUND)).until;
        phase.allowance.pairs = Some(jobs as u64);
        Some(phase)
    }

    /// Makes a job of the round ask for families, with each option moved by its step: up and down in turn, as room allows.
    pub fn ask_for_families(&self, setup: &Setup, job: &mut Job) {
        let ask = Ask::Families { seed: setup.settings.seed, most: self.job_families };
        job.queries = vec![Query { ply: 0, then: None, ask, label: 0 }];
        for parameter in &setup.parameters {
            let value = job.matchup.players[0].value(&parameter.name).unwrap_or_default();
            job.probe.push(parameter.stepped(value, job.number.is_multiple_of(2)) as f32);
        }
    }

    /// With few games, only a test for a large gain can end. Its false-pass rate stays what it was.
    pub fn size_check(&self, setup: &Setup, check: &mut Phase) {
        let sought = (ELO_OF_ALL_LOSS * self.fit.mended).min(MOST_SOUGHT_ELO).round();
        check.sprt = check.sprt.map(|test| Sprt { elo1: test.elo1.max(test.elo0 + sought), ..test });
        if let Some(trial) = &setup.trial
            && trial.test_pace.limit != trial.pace.limit
        {
            check.matchup = (*check.matchup).clone().at(trial.test_pace.limit).into();
            check.label += &format!(" at {}", trial.test_pace.limit);
        }
    }
}
