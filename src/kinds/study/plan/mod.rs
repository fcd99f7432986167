//! A study of criteria: does each help on top of a tuned player?
//!
//! Two tunings of equal length differ by chance, and a long match would find that difference. So a
//! criterion counts as helping only if its player also beats its own twin, which lacks it.
//!
//! An external engine plays too few games to be tuned by them. Its players all come from one fit to a teacher.

mod stages;
mod weights;

pub use weights::{Residual, overlap_with_base, twin};

use crate::config::Setup;
use crate::plan::program::Program;
use crate::plan::spsa::{Goal, HEAD_START, Tuning};
use crate::plan::teaching::Teaching;
use crate::plan::{Context, Meter, Phase, Question, Role, doubling};
use crate::player::Player;
use crate::stats::{Penta, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use weights::holding;

/// Of the usual probe. Along a single line, the usual one would overshoot while results are in flight.
const WEIGHING_PROBE: f64 = 0.6;
const PAIRS_A_QUESTION: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    Screening,
    Finalist,
    Dropped,
}

/// What one SPSA moves.
#[derive(Clone, Copy, PartialEq)]
enum Tuned<'a> {
    /// The base's weights, and those of the studied criteria that are on.
    All,
    /// The same and this criterion, even if its weight is still zero.
    AllWith(&'a str),
    Residual(&'a str),
    /// The base's weights, and those of all the studied criteria.
    Together,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub name: String,
    /// The base with the criterion, as tuned so far.
    pub player: Player,
    pub progress: Progress,
    pub iterations: u64,
    /// All its pairs against players that differ by its residual alone. They rank it, and are not reported.
    pub alone: Penta,
    pub confirmation: Penta,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    pub champion: Player,
    /// The start or its warm-up, whichever played better. Unlike the champion, it need not have proven that.
    pub base: Player,
    pub generation: u64,
    /// What the next check is about.
    pub contender: Option<Player>,
    pub retuned_base: Option<Player>,
    pub candidates: Vec<Candidate>,
    pub stages_begun: usize,
    /// The share of the budget at which the stage ends, and its steps with their weights.
    pub stage_end: f64,
    pub agenda: VecDeque<(Question, f64)>,
    pub tuning: Option<Tuning>,
    /// For an external engine.
    #[serde(default)]
    pub teaching: Option<Teaching>,
    /// Of the tuning of all criteria together.
    #[serde(default)]
    pub iterations_together: u64,
    /// The two sides of the match of all criteria against none.
    pub together: Option<[Player; 2]>,
    /// The champion's generation when the ended study was last given more time.
    pub reopened_with: Option<u64>,
}

/// For each of its deciding matches to show a gain of 100 Elo.
pub fn needed_pairs(setup: &Setup) -> u64 {
    PAIRS_A_QUESTION * (setup.studied.len() as u64 + 2)
}

/// The name of the base with a criterion added.
fn label_with(setup: &Setup, name: &str) -> String {
    format!("base + {}", setup.with_mirror(name).join(" + "))
}

impl Program for Study {
    fn new(setup: &Setup) -> Study {
        let start = &setup.players[0];
        let candidate = |name: &str| {
            let is_repeat =
                setup.is_second_copy(name) || Residual::of(setup, name).is_some_and(|residual| residual.is_nothing());
            Candidate {
                name: name.into(),
                player: start.clone(),
                progress: if is_repeat { Progress::Dropped } else { Progress::Screening },
                iterations: 0,
                alone: Penta::default(),
                confirmation: Penta::default(),
            }
        };
        let candidates = setup.leading_subjects().map(candidate).collect();
        Study {
            champion: start.clone(),
            base: start.named("base"),
            generation: 0,
            contender: None,
            retuned_base: None,
            candidates,
            stages_begun: 0,
            stage_end: 0.0,
            agenda: VecDeque::new(),
            tuning: None,
            teaching: None,
            iterations_together: 0,
            together: None,
            reopened_with: None,
        }
    }

    fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase> {
        match closed {
            Some(closed) => self.conclude(context, closed),
            None => self.reopen(context.setup),
        }
        let Context { setup, meter, .. } = *context;
        if let Some(round) = self.teach(context) {
            return Some(round);
        }
        let has_only_repeats =
            self.stages_begun == 0 && self.candidates.iter().all(|each| each.progress == Progress::Dropped);
        while !meter.is_spent() && !has_only_repeats {
            let left: f64 = self.agenda.iter().map(|(_, weight)| weight).sum();
            let Some((question, weight)) = self.agenda.pop_front() else {
                self.stage_end = meter.share() + (1.0 - meter.share()) * self.begin_stage(setup)?;
                continue;
            };
            let share = (self.stage_end - meter.share()).max(0.0) * weight / left;
            if let Some(phase) = self.phase(context, &question, share).filter(|phase| phase.allowance.pairs != Some(0))
            {
                return Some(Phase { question: Some(question), generation: self.generation, ..phase });
            }
        }
        None
    }

    fn tuning(&mut self) -> Option<&mut Tuning> {
        self.tuning.as_mut()
    }

    fn teaching(&mut self) -> Option<&mut Teaching> {
        self.teaching.as_mut()
    }

    fn champion(&self) -> Option<&Player> {
        Some(&self.champion)
    }

    fn measurement(&self, setup: &Setup, opponent: &Player, pairs: u64) -> Option<Phase> {
        Some(Phase::measurement(setup.matchup(self.champion.clone(), opponent.clone()), self.generation, pairs))
    }

    fn rebudget(&mut self, old: &Meter, new: &Meter) -> bool {
        self.stage_end = new.carried_over(old, self.stage_end);
        true
    }
}

impl Study {
    fn candidate(&mut self, name: &str) -> Option<&mut Candidate> {
        self.candidates.iter_mut().find(|candidate| candidate.name == name)
    }

    /// The next round of the fit, until the first stage begins with the players that it gave.
    fn teach(&mut self, context: &Context) -> Option<Phase> {
        if context.setup.teacher.is_none() || self.stages_begun > 0 || context.meter.is_spent() {
            return None;
        }
        let later_pairs = needed_pairs(context.setup);
        let teaching = self.teaching.get_or_insert_with(|| Teaching::new(context, &self.champion, 1.0, later_pairs));
        if let Some(round) = teaching.next_round(context) {
            return Some(round);
        }
        let (base, with_each) = teaching.fit.variants.split_first()?;
        self.base = base.named("base");
        for (candidate, player) in self.candidates.iter_mut().zip(with_each) {
            candidate.player = player.named(label_with(context.setup, &candidate.name));
            candidate.progress = Progress::Finalist;
        }
        self.together = Some([teaching.fit.pupil.named("all criteria"), self.base.clone()]);
        None
    }

    /// None if the question needs no games.
    fn phase(&mut self, context: &mut Context, question: &Question, share: f64) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let base = self.base.clone();
        let retuned = self.retuned_base.clone().unwrap_or(base.clone());
        let start = setup.players[0].clone();
        let goal = Goal { end: meter.share() + share, ..Goal::default() };
        let contest = |role: Role, a: Player, b: Player| Phase {
            allowance: meter.allow(share),
            ..Phase::new(role, setup.matchup(a, b))
        };
        let timed = |a: Player, b: Player| {
            Phase::at_equal_time(setup.matchup(a, b), setup.settings.study.movetime, meter.allow(share))
        };
        let has_new_champion = self.generation > self.reopened_with.unwrap_or(0);
        Some(match question {
            Question::WarmUp => self.tune(context, &base, goal, 0, Tuned::All),
            Question::TuneAll => {
                let holder = setup.studied.iter().fold(base, |player, studied| holding(setup, &player, &studied.name));
                self.tune(context, &holder.named("all criteria"), goal, 0, Tuned::Together)
            }
            Question::TuneBase => {
                let goal =
                    Goal { end: f64::midpoint(goal.end, 1.0), iterations: self.iterations_together.max(1), ..goal };
                self.tune(context, &base, goal, 0, Tuned::All)
            }
            Question::Fair => {
                let [all, base] =
                    self.together.clone().or(self.contender.clone().zip(self.retuned_base.clone()).map(Into::into))?;
                contest(Role::Match, all, base)
            }
            Question::Weigh(name) => {
                let candidate = self.candidate(name)?;
                if candidate.iterations == 0 {
                    candidate.player = holding(setup, &base, name).named(label_with(setup, name));
                }
                let player = candidate.player.clone();
                self.tune(context, &player, goal, HEAD_START, Tuned::Residual(name))
            }
            Question::Retune(name) => {
                let player = self.candidate(name)?.player.clone();
                self.tune(context, &player, goal, HEAD_START, Tuned::AllWith(name))
            }
            Question::RetuneBase => {
                // As long as any finalist had in all, even if that takes from the next stage.
                let iterations =
                    self.candidates.iter().map(|candidate| candidate.iterations).max().filter(|&most| most > 0)?;
                let goal = Goal { end: f64::midpoint(goal.end, 1.0), iterations, ..goal };
                self.tune(context, &base.named("retuned base"), goal, HEAD_START, Tuned::All)
            }
            Question::TuneSet => self.tune(context, &self.contender.clone()?, goal, HEAD_START, Tuned::All),
            Question::Screen(name) => contest(Role::Screen, self.candidate(name)?.player.clone(), base),
            Question::Confirm(name) => contest(Role::Match, self.candidate(name)?.player.clone(), retuned),
            Question::Control(name) => {
                // One that did not beat the base has its answer already.
                let player =
                    self.candidate(name).filter(|candidate| candidate.confirmation.score() > 0.5)?.player.clone();
                let label = format!("its twin without {}", setup.with_mirror(name).join(" and "));
                let twin = twin(setup, &player, name).named(label);
                contest(Role::Match, player, twin)
            }
            Question::Time(name) => timed(self.candidate(name)?.player.clone(), retuned),
            Question::Doubling => doubling::phase(setup, &retuned, meter.allow(share)),
            Question::Check => {
                let contender = self.contender.take().filter(|contender| contender.engine != self.champion.engine)?;
                let mut check = contest(Role::Check, contender, self.champion.clone());
                check.sprt = Some(setup.settings.test);
                if let Some(teaching) = &self.teaching {
                    teaching.size_check(setup, &mut check);
                }
                check
            }
            Question::Measure if has_new_champion => {
                Phase { allowance: meter.allow(share), ..self.measurement(setup, &start, 0)? }
            }
            Question::TimeChampion if has_new_champion => timed(self.champion.clone(), start),
            _ => return None,
        })
    }

    fn tune(&mut self, context: &mut Context, player: &Player, goal: Goal, head_start: u64, tuned: Tuned) -> Phase {
        let setup = context.setup;
        let residual = if let Tuned::Residual(name) = tuned { Residual::of(setup, name) } else { None };
        let is_tuned = |name: &str| match tuned {
            Tuned::Residual(subject) | Tuned::AllWith(subject) if setup.with_mirror(subject).contains(&name) => true,
            Tuned::Together => true,
            // Nothing is known of what it repeats, as it never varied in the survey.
            Tuned::Residual(_) if residual.is_none() => false,
            _ => !setup.is_studied(name) || player.value(name).is_some_and(|weight| weight != 0.0),
        };
        let indices = setup.tuned_names().enumerate().filter(|(_, name)| is_tuned(name)).map(|(index, _)| index);
        let tuning = Tuning { head_start, ..Tuning::new(context, player, indices.collect(), goal, None) };
        let tuning = self.tuning.insert(tuning);
        if let Some(residual) = residual {
            tuning.narrow(setup, WEIGHING_PROBE, |name| residual.slope(player, name));
        }
        let label = match tuned {
            Tuned::Residual(name) => format!("SPSA of the weight of {name}"),
            _ => format!("SPSA of {}", player.name),
        };
        tuning.resume(context, player, label)
    }

    fn conclude(&mut self, context: &mut Context, closed: &Phase) {
        let penta = closed.tally.penta;
        let played = &closed.matchup.players[0];
        let tuned = self.tuning.take().map(|mut tuning| tuning.pause(context, played));
        match (&closed.question, tuned) {
            (Some(Question::WarmUp), Some(tuned)) => self.contender = Some(tuned.named("tuned base")),
            (Some(Question::TuneSet), Some(tuned)) => self.contender = Some(tuned.named("the set")),
            (Some(Question::TuneAll), Some(tuned)) => {
                self.contender = Some(tuned.named("all criteria"));
                self.iterations_together = closed.pairs();
            }
            (Some(Question::TuneBase | Question::RetuneBase), Some(tuned)) => {
                self.retuned_base = Some(tuned.named("retuned base"))
            }
            (Some(Question::Weigh(name) | Question::Retune(name)), Some(tuned)) => {
                let Some(candidate) = self.candidate(name) else { return };
                candidate.player = tuned.named(&candidate.player.name);
                candidate.iterations += closed.pairs();
            }
            (Some(Question::Screen(name) | Question::Control(name)), _) => {
                if let Some(candidate) = self.candidate(name) {
                    candidate.alone.add(&penta);
                }
            }
            (Some(Question::Confirm(name)), _) => {
                if let Some(candidate) = self.candidate(name) {
                    candidate.confirmation.add(&penta);
                }
            }
            (Some(Question::Fair), _) => self.together = Some(closed.matchup.players.clone()),
            (Some(Question::Check), _) => {
                if self.stages_begun == 1 && self.teaching.is_none() && penta.score() > 0.5 {
                    self.base = played.named("base");
                }
                if closed.verdict() == Some(Verdict::Accepted) {
                    self.generation += 1;
                    self.champion = played.named(format!("champion {}", self.generation));
                }
            }
            _ => {}
        }
    }
}
