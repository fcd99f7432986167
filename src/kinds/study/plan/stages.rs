//! The stages of a study: who goes on to each, what is played in it, and its part of the budget.
//!
//! 1. The warm-up tunes the base, and goes on from whichever of the two plays better.
//! 2. Screening tunes each criterion's weight, while the others make up for the part of it that they repeat. Of more than
//!    four, only the proven ones and the better half of the rest go on from each round.
//! 3. Retuning tunes all weights of each finalist. The base gets as many pairs as any finalist had in all.
//! 4. Confirming plays each finalist against that base, against its twin, and against the base at equal time.
//! 5. Combining tunes the best finalist with each other that gains more than its time costs, and offers that to the check.

use super::weights::{combined, holding, overlap_with};
use super::{Candidate, Progress, Study};
use crate::config::Setup;
use crate::plan::Question;
use crate::plan::gate::cost_of_time;
use crate::player::Player;
use crate::stats::{Elo, z_for};

/// So many criteria all become finalists. Of more, so many do beside those that screening has proven.
const FINALISTS: usize = 4;
/// More criteria than this get a third round of screening.
const MANY: usize = 12;
/// About a third of the budget.
const TOGETHER_WEIGHT: f64 = 45.0;
/// Beside the matches of the finalists.
const DOUBLING_WEIGHT: f64 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    WarmUp,
    Together,
    Screening,
    Retuning,
    Confirming,
    Combining,
}

/// Each with its weight in the budget.
fn stages(criteria: usize) -> Vec<(Stage, f64)> {
    use Stage::*;
    if criteria <= FINALISTS {
        return vec![(WarmUp, 18.0), (Screening, 10.0), (Retuning, 30.0), (Confirming, 32.0), (Combining, 10.0)];
    }
    let rounds = vec![(Screening, 12.0); if criteria > MANY { 3 } else { 2 }];
    [vec![(WarmUp, 5.0)], rounds, vec![(Retuning, 16.0), (Confirming, 30.0), (Combining, 13.0)]].concat()
}

impl Study {
    fn stages(&self, setup: &Setup) -> Vec<(Stage, f64)> {
        if setup.teacher.is_some() {
            return vec![(Stage::Confirming, 85.0), (Stage::Combining, 15.0)];
        }
        let mut stages = stages(self.candidates.len());
        if setup.settings.study.together {
            stages.insert(1, (Stage::Together, TOGETHER_WEIGHT));
        }
        stages
    }

    /// More time for a study that has ended goes to its deciding matches, and then to the set that they prove.
    /// One that ran out sooner begins its last stage again.
    pub(super) fn reopen(&mut self, setup: &Setup) {
        let confirming = self.stages(setup).iter().position(|&(stage, _)| stage == Stage::Confirming).unwrap_or(0);
        if self.stages_begun > confirming {
            self.reopened_with = Some(self.generation);
        }
        self.stages_begun = self.stages_begun.saturating_sub(1).min(confirming);
        self.agenda.clear();
    }

    /// Fills the agenda, and returns the stage's share of the budget that is left. None after the last stage.
    pub(super) fn begin_stage(&mut self, setup: &Setup) -> Option<f64> {
        let stages = self.stages(setup);
        let &(stage, weight) = stages.get(self.stages_begun)?;
        if self.stages_begun > 0 && stages[self.stages_begun - 1].0 == Stage::Screening {
            self.sift(stage == Stage::Screening);
        }
        let each = |progress: Progress, question: fn(String) -> Question, weight: f64| -> Vec<(Question, f64)> {
            let named = self.candidates.iter().filter(|candidate| candidate.progress == progress);
            named.map(|candidate| (question(candidate.name.clone()), weight)).collect()
        };
        let is_fitted = setup.teacher.is_some();
        let mut steps = match stage {
            Stage::Confirming if is_fitted => {
                let together = setup.settings.study.together.then_some((Question::Fair, 6.0));
                together.into_iter().chain(each(Progress::Finalist, Question::Confirm, 4.0)).collect()
            }
            Stage::Combining if is_fitted => {
                self.contender = self.together.as_ref().map(|[all, _]| all.clone());
                vec![(Question::Check, 1.0), (Question::Measure, 1.0)]
            }
            Stage::WarmUp => vec![(Question::WarmUp, 3.0), (Question::Check, 1.0)],
            Stage::Together => {
                vec![
                    (Question::TuneAll, 16.0),
                    (Question::TuneBase, 16.0),
                    (Question::Fair, 3.0),
                    (Question::Check, 2.0),
                ]
            }
            Stage::Screening => {
                // A few criteria are all finalists anyway, and need little more than a weight.
                let screening = if self.candidates.len() > FINALISTS { 1.0 } else { 0.25 };
                let weighings = each(Progress::Screening, Question::Weigh, 1.0);
                weighings
                    .into_iter()
                    .zip(each(Progress::Screening, Question::Screen, screening))
                    .flat_map(<[_; 2]>::from)
                    .collect()
            }
            Stage::Retuning => {
                let mut steps = each(Progress::Finalist, Question::Retune, 1.0);
                steps.extend((!steps.is_empty()).then_some((Question::RetuneBase, 1.5)));
                steps
            }
            Stage::Confirming => [
                Vec::from_iter(self.reopened_with.and(self.together.as_ref()).map(|_| (Question::Fair, 4.0))),
                each(Progress::Finalist, Question::Confirm, 4.0),
                each(Progress::Finalist, Question::Control, 3.0),
                each(Progress::Finalist, Question::Time, 4.0),
            ]
            .concat(),
            Stage::Combining => self.combine(setup),
        };
        if stage == Stage::Confirming && self.reopened_with.is_none() {
            steps.push((Question::Doubling, DOUBLING_WEIGHT));
        }
        self.agenda = steps.into();
        let left: f64 = stages[self.stages_begun..].iter().map(|(_, weight)| weight).sum();
        self.stages_begun += 1;
        // A round with few criteria left hands most of its share on.
        let is_thin = stage == Stage::Screening && self.candidates.len() > FINALISTS;
        let fullness = if is_thin { (self.agenda.len() as f64 / (2 * FINALISTS) as f64).min(1.0) } else { 1.0 };
        Some(fullness * weight / left)
    }

    /// After a round: those that are proven become finalists, and of the rest the better half goes on.
    fn sift(&mut self, has_another_round: bool) {
        let tried = self.candidates.len();
        let mut open: Vec<&mut Candidate> =
            self.candidates.iter_mut().filter(|each| each.progress == Progress::Screening).collect();
        open.sort_by(|one, other| other.alone.score().total_cmp(&one.alone.score()));
        let mut places = if has_another_round { open.len().div_ceil(2).max(FINALISTS) } else { FINALISTS };
        for candidate in open {
            let elo = Elo::with_z(&candidate.alone, z_for(tried));
            let has_hope = if has_another_round { elo.elo_high > 0.0 } else { elo.elo > 0.0 };
            if tried <= FINALISTS || (elo.elo_low > 0.0 && !elo.too_few_games) {
                candidate.progress = Progress::Finalist;
            } else if places > 0 && has_hope {
                places -= 1;
                candidate.progress = if has_another_round { Progress::Screening } else { Progress::Finalist };
            } else {
                candidate.progress = Progress::Dropped;
            }
        }
    }

    /// Makes a contender of the finalists that held up and are worth their time, and gives the steps that decide on it.
    fn combine(&mut self, setup: &Setup) -> Vec<(Question, f64)> {
        let has_held = |candidate: &&Candidate| {
            let alone = Elo::of(&candidate.alone);
            candidate.confirmation.score() > 0.5 && alone.elo_low > 0.0 && !alone.too_few_games
        };
        let members = worth_their_time(setup, &self.base, self.candidates.iter().filter(has_held).collect());
        let mut steps = Vec::new();
        self.contender = match members[..] {
            [] => None,
            [only] => Some(only.player.clone()),
            _ => {
                steps.push((Question::TuneSet, 8.0));
                let weights =
                    members.iter().map(|each| (each.name.as_str(), each.player.value(&each.name).unwrap_or_default()));
                Some(combined(setup, &self.base, &weights.collect::<Vec<_>>()).named("the set"))
            }
        };
        steps.extend([(Question::Check, 2.0), (Question::Measure, 2.0), (Question::TimeChampion, 3.0)]);
        steps
    }
}

/// The best of the candidates, and then each that gains more than the time that it adds would cost.
fn worth_their_time<'a>(setup: &Setup, base: &Player, mut left: Vec<&'a Candidate>) -> Vec<&'a Candidate> {
    let joined = |set: &Player, candidate: &Candidate| {
        let mut larger = holding(setup, set, &candidate.name);
        // Any weight but zero costs the same.
        larger.set_value(&candidate.name, 1.0);
        larger
    };
    let mut set = base.clone();
    let mut members: Vec<&Candidate> = Vec::new();
    loop {
        // Each was measured alone, so one that is a sum of the members would be counted twice.
        let names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
        left.retain(|other| overlap_with(setup, &other.name, &names).is_none_or(|overlap| !overlap.is_exact()));
        let net_gain = |candidate: &&Candidate| {
            let cost = cost_of_time(setup.settings.game, setup.settings.limit, &joined(&set, candidate), &set);
            Elo::of(&candidate.confirmation).elo - cost
        };
        let best = left.iter().map(net_gain).enumerate().max_by(|one, other| one.1.total_cmp(&other.1));
        let Some((index, _)) = best.filter(|&(_, gain)| gain > 0.0 || members.is_empty()) else { return members };
        set = joined(&set, left[index]);
        members.push(left.remove(index));
    }
}
