//! Discovery as a proposer. It tunes the start, and then goes round: it trains a teacher, has criteria
//! fitted to it, and tunes those for a check. At the end it measures what each of the champion's is worth.

mod exhibits;
mod ideas;

pub use exhibits::Exhibit;

use super::gate::Gate;
use super::learner::{Learner, exploring};
use super::phase::TIMED_PAIR_COST;
use super::program::{Learning, Proposer};
use super::spsa::{Goal, HEAD_START, Tuning};
use super::{Context, Meter, Phase, Role};
use crate::arena::Exploration;
use crate::config::{Setup, parameters};
use crate::discover::Motif;
use crate::player::Player;
use anyhow::Result;
use serde::{Deserialize, Serialize};

// Shares of the whole budget.
const WARM_UP_SHARE: f64 = 0.05;
const WARM_UP_CHECK_SHARE: f64 = 0.02;
const MOST_CLOSING_SHARE: f64 = 0.14;
// Shares of a round. The search takes about ten times as long as its sample, and tuning gets the rest.
pub const TEACHING_SHARE: f64 = 0.4;
const MOST_SAMPLE_SHARE: f64 = 0.012;
const MOST_CHECK_SHARE: f64 = 0.12;

/// The built-in weights gain little after so many iterations.
const WARM_UP_ITERATIONS: u64 = 20_000;
/// These give a search of under a minute on one core.
const SAMPLE_PAIRS: u64 = 500;
const SAMPLE_DEPTH: u32 = 2;
const SAMPLE_RANDOM_MOVES: f64 = 0.015;
const TIMED_PAIRS: u64 = 200;

/// What comes next, or is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    WarmUp,
    BetweenRounds,
    Teaching,
    Tuning,
    Closing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Discovery {
    pub stage: Stage,
    pub rounds_begun: u64,
    pub rounds_left: u64,
    /// The shares of the budget at which the round began, and by which its check is over.
    pub round: (f64, f64),
    /// None if the teacher is given.
    pub learner: Option<Learner>,
    /// The last fit, until it has been tuned.
    pub fitted: Option<Player>,
    pub tuning: Option<Tuning>,
    /// Every motif that a fit has had, by its name, which stands for nothing else in this run.
    pub motifs: Vec<(String, Motif)>,
    /// One for each of the champion's criteria that the start lacks.
    pub exhibits: Vec<Exhibit>,
    /// How many of the champion's closing matches have begun.
    pub closing_matches: usize,
}

impl Proposer for Discovery {
    fn new(setup: &Setup) -> Discovery {
        Discovery {
            stage: Stage::WarmUp,
            rounds_begun: 0,
            rounds_left: setup.settings.discover.rounds,
            round: (0.0, WARM_UP_SHARE + WARM_UP_CHECK_SHARE),
            learner: setup.trains().then(|| Learner::new(setup)),
            fitted: None,
            tuning: None,
            motifs: Vec::new(),
            exhibits: Vec::new(),
            closing_matches: 0,
        }
    }

    fn next(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase> {
        loop {
            let phase = match self.stage {
                Stage::WarmUp | Stage::Tuning => self.tune(context, gate),
                Stage::BetweenRounds => {
                    self.begin_round(context, gate.champion);
                    continue;
                }
                Stage::Teaching => Some(self.teach(context, gate.champion)),
                Stage::Closing => return self.closing_match(context, gate.champion),
            };
            if phase.is_some() {
                return phase;
            }
            self.stage = Stage::BetweenRounds;
        }
    }

    fn conclude(&mut self, context: &mut Context, _champion: &Player, closed: &Phase) -> Option<Player> {
        let mut tuning = self.tuning.take()?;
        self.stage = Stage::BetweenRounds;
        Some(tuning.pause(context, &closed.matchup.players[0]).trimmed().named("candidate"))
    }

    fn checked(&mut self, context: &mut Context, adopted: Option<&Player>) {
        if let Some(champion) = adopted {
            self.exhibits = exhibits::of(context.setup, champion);
            self.closing_matches = 0;
        }
    }

    fn check_end(&self, meter: &Meter) -> Option<f64> {
        // A search may have overrun its round, and its fit is still owed a check.
        let (began, end) = self.round;
        Some(end.max(meter.share() + MOST_CHECK_SHARE * (end - began) / 2.0).min(1.0))
    }

    fn tuning(&mut self) -> Option<&mut Tuning> {
        self.tuning.as_mut()
    }

    fn learner(&mut self) -> Option<&mut dyn Learning> {
        Some(self.learner.as_mut()?)
    }

    fn rebudget(&mut self, old: &Meter, new: &Meter) {
        self.round = carried_over(self.round, old, new);
        if let Some(Learner { span: Some(span), .. }) = &mut self.learner {
            *span = carried_over(*span, old, new);
        }
        if self.stage == Stage::Closing || old.is_spent() {
            self.stage = Stage::BetweenRounds;
            self.rounds_left = self.rounds_left.max(1);
        }
    }
}

/// A stretch of the `old` meter's budget, in the new one. It began when it did, and keeps its part of what is left.
fn carried_over((began, end): (f64, f64), old: &Meter, new: &Meter) -> (f64, f64) {
    (began * new.share() / old.share().max(f64::EPSILON), new.carried_over(old, end))
}

/// The setup under which all of a player's weights are the parameters, and have been surveyed.
fn setup_for(setup: &Setup, player: &Player) -> Result<Setup> {
    let parameters = parameters::resolve(&setup.settings, &[], &mut player.clone(), None)?;
    let survey = player.as_built_in().map(|own| setup.survey_of(&own.evaluation)).transpose()?;
    Ok(Setup { parameters, survey: survey.unwrap_or_default(), ..setup.clone() })
}

impl Discovery {
    /// Each round is twice as long as the last, as it takes ever more to find something better.
    fn begin_round(&mut self, context: &Context, champion: &Player) {
        let Context { setup, meter, .. } = *context;
        let settings = &setup.settings.discover;
        let timed_pairs = TIMED_PAIRS * TIMED_PAIR_COST * u64::from(settings.movetime);
        let closing = meter.cost(settings.worth_pairs * settings.max_criteria as u64 + timed_pairs);
        let left = 1.0 - meter.share();
        let room = left - closing.min(MOST_CLOSING_SHARE).min(left / 2.0);
        if self.rounds_left == 0 || room <= 0.0 {
            self.stage = Stage::Closing;
            return;
        }
        let span = room / ((1u64 << self.rounds_left) - 1) as f64;
        self.round = (meter.share(), meter.share() + span);
        self.rounds_left -= 1;
        self.rounds_begun += 1;
        self.stage = Stage::Teaching;
        if let Some(learner) = &mut self.learner {
            learner.span = Some((meter.share(), meter.share() + TEACHING_SHARE * span));
            if learner.rounds == 0 {
                learner.student = champion.clone();
            }
        }
    }

    /// The teacher's next round of training, or else its games with the champion.
    fn teach(&self, context: &Context, champion: &Player) -> Phase {
        let Context { setup, meter, .. } = *context;
        if let Some(learner @ Learner { span: Some((_, end)), .. }) = &self.learner
            && learner.has_another_round(setup, meter)
        {
            return learner.round(setup, meter, end - meter.share());
        }
        let learnt = self.learner.as_ref().map(|learner| &learner.student);
        let teacher = setup.teacher.as_ref().or(learnt).unwrap_or(champion).named("teacher");
        let mut allowance = meter.allow(MOST_SAMPLE_SHARE * (self.round.1 - self.round.0)).at_most(SAMPLE_PAIRS);
        allowance.pairs = allowance.pairs.map(|pairs| pairs.max(1));
        let exploration = Exploration { seed: setup.settings.seed, share: SAMPLE_RANDOM_MOVES, sparring: 0.0 };
        Phase {
            allowance,
            ..Phase::new(Role::Sample, exploring(setup, [champion, &teacher], SAMPLE_DEPTH, exploration))
        }
    }

    /// SPSA of the start, or of the last fit if there is one.
    fn tune(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase> {
        let (began, end) = self.round;
        let goal = Goal { end, reserved_pairs: gate.closing_pairs, ..Goal::default() };
        let (player, goal, head_start, label) = if self.stage == Stage::WarmUp {
            let goal = Goal { most_reserved: WARM_UP_CHECK_SHARE, iterations: WARM_UP_ITERATIONS, ..goal };
            (gate.champion.clone(), goal, 0, "SPSA of the start".into())
        } else {
            let goal = Goal { most_reserved: MOST_CHECK_SHARE * (end - began), ..goal };
            (self.fitted.take()?, goal, HEAD_START, format!("SPSA of fit {}", self.rounds_begun))
        };
        let own = setup_for(context.setup, &player).ok()?;
        let mut own_context = Context { setup: &own, meter: context.meter, lag: context.lag, outbox: context.outbox };
        let tuning = Tuning::new(&mut own_context, &player, (0..own.parameters.len()).collect(), goal, None);
        let tuning = self.tuning.insert(Tuning { own_parameters: own.parameters, head_start, ..tuning });
        Some(tuning.resume(context, &player, label))
    }

    /// The champion against each of its twins, and then at equal time against a fixed opponent.
    fn closing_match(&mut self, context: &Context, champion: &Player) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let settings = &setup.settings.discover;
        let is_timed_due = settings.movetime > 0 && !self.exhibits.is_empty();
        // Its few games take as long as several of the other matches.
        let timed_parts = if is_timed_due { 1 + self.exhibits.len() / 3 } else { 0 };
        let left = 1.0 - meter.share();
        let index = self.closing_matches;
        self.closing_matches += 1;
        let phase = match self.exhibits.get(index) {
            Some(exhibit) => {
                let share = left / (self.exhibits.len() - index + timed_parts) as f64;
                Phase {
                    allowance: meter.allow(share).at_most(settings.worth_pairs),
                    ..exhibit.against_twin(setup, champion)
                }
            }
            None if is_timed_due && index == self.exhibits.len() => {
                let mut phase = exhibits::at_equal_time(setup, champion, meter.allow(left));
                phase.allowance = phase.allowance.at_most(TIMED_PAIRS);
                phase
            }
            None => return None,
        };
        Some(phase).filter(|phase| phase.allowance.pairs != Some(0)).or_else(|| self.closing_match(context, champion))
    }
}
