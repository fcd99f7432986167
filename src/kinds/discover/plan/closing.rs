//! What follows the last round: smaller players of the champion's best criteria, the champion at equal
//! time, and the teacher, which gets all the time that is left.

use super::proof::{least_missed, without};
use super::{Discovery, new_criteria, survey_of};
use crate::config::Setup;
use crate::plan::meter::Allowance;
use crate::plan::phase::TIMED_PAIR_COST;
use crate::plan::spsa::{Goal, HEAD_START};
use crate::plan::{Context, Phase, Question, Role};
use crate::player::Player;

/// The numbers of new criteria in the smaller players. Each begins from the one before.
pub const SMALLER_SIZES: [usize; 5] = [8, 5, 3, 1, 0];
const ITERATIONS: u64 = 12_000;
const TIMED_PAIRS: u64 = 100;
/// Training takes large steps at first, so a shorter stretch would lose more than it gains.
const LEAST_TRAINING_SHARE: f64 = 0.04;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Tune(usize),
    Measure(usize),
    TimeChampion,
    Train,
    MeasureTeacher,
    TeacherAgainstChampion,
}

impl Step {
    /// In ordinary pairs. Training has what the others leave.
    fn wanted_pairs(self, setup: &Setup) -> u64 {
        let measuring = 2 * setup.settings.measure.pairs;
        let timed = TIMED_PAIRS * TIMED_PAIR_COST * u64::from(setup.settings.discover.movetime);
        match self {
            Step::Tune(_) => ITERATIONS,
            Step::Measure(_) | Step::MeasureTeacher => 2 * measuring,
            Step::TimeChampion => timed,
            Step::Train => 0,
            Step::TeacherAgainstChampion => timed.max(measuring),
        }
    }
}

/// For a champion of so many new criteria.
fn champion_steps(criteria: usize) -> Vec<Step> {
    let smaller = SMALLER_SIZES.into_iter().filter(|&size| size < criteria);
    let own = (criteria > 0).then_some(Step::TimeChampion).into_iter();
    own.chain(smaller.flat_map(|size| [Step::Tune(size), Step::Measure(size)])).collect()
}

fn steps(setup: &Setup, criteria: usize) -> Vec<Step> {
    let teacher = [Step::Train, Step::MeasureTeacher, Step::TeacherAgainstChampion];
    let mut steps = champion_steps(criteria);
    if setup.trains() {
        steps.extend(teacher);
    }
    steps
}

fn pairs_of(setup: &Setup, steps: &[Step]) -> u64 {
    steps.iter().map(|step| step.wanted_pairs(setup)).sum()
}

/// What the closing of the largest champion takes, in ordinary pairs.
pub fn wanted_pairs(setup: &Setup) -> u64 {
    pairs_of(setup, &steps(setup, setup.settings.discover.max_criteria))
}

/// The first opponent of the champion's measurements.
fn yardstick(setup: &Setup) -> &Player {
    let first = setup.settings.measure.opponents.first();
    setup.players[1..].iter().find(|player| Some(&player.name) == first).unwrap_or(&setup.players[1])
}

/// A match of full games, at so many milliseconds a move or else at the run's limit.
fn contest(setup: &Setup, question: Question, [a, b]: [&Player; 2], movetime: u32, allowance: Allowance) -> Phase {
    let mut matchup = setup.matchup(a.clone(), b.clone());
    matchup.ending = matchup.ending.for_measuring();
    let (phase, most) = match movetime {
        0 => (Phase { allowance, ..Phase::new(Role::Match, matchup) }, 2 * setup.settings.measure.pairs),
        _ => (Phase::at_equal_time(matchup, movetime, allowance), TIMED_PAIRS),
    };
    Phase { question: Some(question), allowance: phase.allowance.at_most(most), ..phase }
}

impl Discovery {
    /// More time has come, so the teacher will train and be measured again.
    pub(super) fn reopen_closing(&mut self) {
        self.closing_matches = self.closing_matches.min(champion_steps(self.exhibits.len()).len());
    }

    pub(super) fn closing_phase(&mut self, context: &mut Context, champion: &Player) -> Option<Phase> {
        let steps = steps(context.setup, self.exhibits.len());
        loop {
            let is_training = steps.get(self.closing_matches.wrapping_sub(1)) == Some(&Step::Train);
            if is_training && let Some(round) = self.train(context) {
                return Some(round);
            }
            let left = steps.get(self.closing_matches..).filter(|left| !left.is_empty())?;
            self.closing_matches += 1;
            let phase = self.begin_step(context, champion, left);
            if let Some(phase) = phase.filter(|phase| phase.allowance.pairs != Some(0)) {
                return Some(phase);
            }
        }
    }

    /// The first of the steps that are `left`, which share the rest of the budget by what each wants.
    fn begin_step(&mut self, context: &mut Context, champion: &Player, left: &[Step]) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let room = 1.0 - meter.share();
        let wanted = pairs_of(setup, left);
        let share = room * left[0].wanted_pairs(setup) as f64 / wanted.max(1) as f64;
        let movetime = setup.settings.discover.movetime;
        let play = |question, players, movetime| contest(setup, question, players, movetime, meter.allow(share));
        match left[0] {
            Step::Tune(size) => self.tune_smaller(context, champion, size, share),
            Step::Measure(size) => {
                let player = self.smaller.last().filter(|player| new_criteria(setup, player).len() == size)?;
                Some(play(Question::MeasureFewer(size), [player, yardstick(setup)], 0))
            }
            Step::TimeChampion => {
                (movetime > 0).then(|| play(Question::TimeChampion, [champion, yardstick(setup)], movetime))
            }
            Step::Train => {
                let spare = room - meter.cost(wanted);
                self.begin_training(meter, if spare < LEAST_TRAINING_SHARE { 0.0 } else { spare }, champion);
                None
            }
            Step::MeasureTeacher => Some(play(Question::MeasureTeacher, [self.teacher.as_ref()?, yardstick(setup)], 0)),
            Step::TeacherAgainstChampion => {
                Some(play(Question::TeacherAgainstChampion, [self.teacher.as_ref()?, champion], movetime))
            }
        }
    }

    fn tune_smaller(&mut self, context: &mut Context, champion: &Player, size: usize, share: f64) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let mut player = self.smaller.last().unwrap_or(champion).clone();
        let survey = survey_of(setup, &player);
        while new_criteria(setup, &player).len() > size {
            player = without(setup, &player, &survey, &least_missed(setup, &player, &survey, |_| true)?);
        }
        let goal = Goal { end: meter.share() + share, iterations: ITERATIONS, ..Goal::default() };
        self.begin_tuning(context, &player, goal, HEAD_START)?;
        let phase = self.tuning.as_mut()?.resume(context, &player, format!("SPSA of best-{size}"));
        Some(Phase { question: Some(Question::TuneFewer(size)), ..phase })
    }

    pub(super) fn keep_smaller(&mut self, context: &mut Context, closed: &Phase) {
        let Some(mut tuning) = self.tuning.take() else { return };
        let tuned = tuning.pause(context, &closed.matchup.players[0]).trimmed();
        self.smaller.push(tuned.named(format!("best-{}", new_criteria(context.setup, &tuned).len())));
    }
}
