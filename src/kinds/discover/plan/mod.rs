//! Discovery as a proposer. It tunes the start, and then goes round: it trains a teacher, has criteria fitted
//! to it, tunes those, and offers the ones that prove their worth to a check. What is left goes to `closing`.

mod closing;
mod exhibits;
mod ideas;
mod proof;
mod settling;

pub use closing::SMALLER_SIZES;
pub use exhibits::Exhibit;

use crate::arena::{Exploration, Survey};
use crate::config::{Setup, parameters};
use crate::criteria::Criterion;
use crate::discover::Motif;
use crate::event::EventKind;
use crate::plan::gate::Gate;
use crate::plan::learner::{Learner, exploring};
use crate::plan::program::{Learning, Proposer};
use crate::plan::spsa::{Goal, HEAD_START, Tuning};
use crate::plan::{Context, Meter, Phase, Question, Role};
use crate::player::Player;
use crate::stats::Penta;
use anyhow::Result;
use proof::Proof;
use serde::{Deserialize, Serialize};
use settling::Settling;

// Shares of the whole budget.
const WARM_UP_SHARE: f64 = 0.04;
const WARM_UP_CHECK_SHARE: f64 = 0.02;
const MOST_CLOSING_SHARE: f64 = 0.14;
// Shares of a round. The search takes several times as long as its sample, and tuning gets the rest.
pub const TEACHING_SHARE: f64 = 0.4;
const MOST_SAMPLE_SHARE: f64 = 0.012;
const MOST_PROOF_SHARE: f64 = 0.22;
const MOST_CHECK_SHARE: f64 = 0.08;
const LEAST_FURTHER_ROUND: f64 = 0.3;

/// Each round is this many times as long as the last, as it takes ever more to find something better.
pub const ROUND_GROWTH: f64 = 3.0;
/// The built-in weights gain little after so many iterations.
const WARM_UP_ITERATIONS: u64 = 20_000;
/// For weights that never settle.
const MOST_ITERATIONS: u64 = 400_000;
/// A search of their positions takes about 300 MB.
const SAMPLE_PAIRS: u64 = 3000;
const SAMPLE_DEPTH: u32 = 2;
const SAMPLE_RANDOM_MOVES: f64 = 0.015;

/// What comes next, or is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    WarmUp,
    BetweenRounds,
    Teaching,
    Tuning,
    Proving,
    Closing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Discovery {
    pub stage: Stage,
    pub rounds_begun: u64,
    pub rounds_left: u64,
    /// The rounds in a row that adopted nothing.
    #[serde(default)]
    pub idle_rounds: u64,
    /// The shares of the budget at which the round began, and by which its check is over.
    pub round: (f64, f64),
    /// None if the teacher is given.
    pub learner: Option<Learner>,
    /// The network as it was when a stretch of training last ended. Within one it is weaker.
    #[serde(default)]
    pub teacher: Option<Player>,
    /// The last fit, until it has been tuned.
    pub fitted: Option<Player>,
    pub tuning: Option<Tuning>,
    #[serde(default)]
    settling: Option<Settling>,
    /// From the end of a round's tuning to the end of its check.
    #[serde(default)]
    proof: Option<Proof>,
    /// The results of the last candidate's criteria. A larger budget may take its check up again.
    #[serde(default)]
    proven: Vec<(String, Penta)>,
    /// Every motif that a fit has had, by its name, which stands for nothing else in this run.
    pub motifs: Vec<(String, Motif)>,
    /// The names of the criteria that games have shown to be worth little or nothing.
    #[serde(default)]
    pub refuted: Vec<String>,
    /// One for each of the champion's criteria that the start lacks.
    pub exhibits: Vec<Exhibit>,
    /// Tuned players with ever fewer of those.
    #[serde(default)]
    pub smaller: Vec<Player>,
    /// How many of the champion's closing steps have begun.
    pub closing_matches: usize,
}

impl Proposer for Discovery {
    fn is_endless(&self) -> bool {
        false
    }
    fn new(setup: &Setup) -> Discovery {
        Discovery {
            stage: Stage::WarmUp,
            rounds_begun: 0,
            rounds_left: setup.settings.discover.rounds,
            idle_rounds: 0,
            round: (0.0, WARM_UP_SHARE + WARM_UP_CHECK_SHARE),
            learner: setup.trains().then(|| Learner::new(setup)),
            teacher: None,
            fitted: None,
            tuning: None,
            settling: None,
            proof: None,
            proven: Vec::new(),
            motifs: Vec::new(),
            refuted: Vec::new(),
            exhibits: Vec::new(),
            smaller: Vec::new(),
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
                Stage::Proving => self.proof.as_ref().and_then(|proof| proof.next_match(context)),
                Stage::Closing => return self.closing_phase(context, gate.champion),
            };
            if phase.is_some() {
                return phase;
            }
            self.stage = Stage::BetweenRounds;
        }
    }

    fn conclude(&mut self, context: &mut Context, _champion: &Player, closed: &Phase) -> Option<Player> {
        match &closed.question {
            Some(Question::TuneFewer(_)) => self.keep_smaller(context, closed),
            Some(Question::Control(_)) => self.refuted.extend(self.proof.as_mut()?.count(context, closed)),
            _ if closed.role == Role::Tuning => self.end_stretch(context, closed),
            _ => {}
        }
        if self.stage != Stage::Proving {
            return None;
        }
        let proof = self.proof.as_mut()?;
        let candidate = proof.proven(context)?;
        self.stage = Stage::BetweenRounds;
        Some(candidate)
    }

    fn checked(&mut self, context: &mut Context, adopted: Option<&Player>) {
        if let Some(proof) = self.proof.take() {
            self.proven = proof.into_proven();
        }
        let Some(champion) = adopted else { return };
        let worth_of = |name: &str| self.proven.iter().find(|(known, _)| known == name).map(|&(_, penta)| penta);
        self.exhibits = exhibits::of(context, champion, worth_of);
        self.smaller.clear();
        self.closing_matches = 0;
        self.idle_rounds = 0;
    }

    fn check_end(&self, meter: &Meter) -> Option<f64> {
        // A search may have overrun its round, and its fit is still owed a check.
        Some(self.round.1.max(meter.share() + MOST_CHECK_SHARE * self.span() / 2.0).min(1.0))
    }

    fn pays_for_time(&self) -> bool {
        true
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
        if let Some(proof) = &mut self.proof {
            proof.end = new.carried_over(old, proof.end);
        }
        if self.stage == Stage::Closing || old.is_spent() {
            self.stage = Stage::BetweenRounds;
            self.rounds_left = self.rounds_left.max(1);
            self.idle_rounds = 0;
            self.reopen_closing();
        }
    }
}

/// A stretch of the `old` meter's budget, in the new one. It began when it did, and keeps its part of what is left.
fn carried_over((began, end): (f64, f64), old: &Meter, new: &Meter) -> (f64, f64) {
    (began * new.share() / old.share().max(f64::EPSILON), new.carried_over(old, end))
}

/// About the most pairs that a discovery keeps, however long it is. Those of training are not kept.
pub fn most_kept_pairs(setup: &Setup) -> u64 {
    let settings = &setup.settings.discover;
    let proof = proof::MOST_LOOKS_LENGTH * settings.worth_pairs * settings.max_criteria as u64;
    // The warm-up and the closing together are less than a round, and the last round may be followed by another.
    (settings.rounds + 2) * (MOST_ITERATIONS + proof)
}

/// A player's criteria that the start lacks.
fn new_criteria<'a>(setup: &Setup, player: &'a Player) -> Vec<&'a Criterion> {
    player.criteria().filter(|&criterion| !setup.players[0].criteria().any(|old| old == criterion)).collect()
}

fn survey_of(setup: &Setup, player: &Player) -> Survey {
    player.as_built_in().and_then(|own| setup.survey_of(&own.evaluation).ok()).unwrap_or_default()
}

/// The setup under which all of a player's weights are the parameters. The survey has at least its terms.
fn setup_for(setup: &Setup, player: &Player, survey: Survey) -> Result<Setup> {
    let parameters = parameters::resolve(&setup.settings, &[], &mut player.clone(), None)?;
    Ok(Setup { parameters, survey, ..setup.clone() })
}

impl Discovery {
    fn span(&self) -> f64 {
        self.round.1 - self.round.0
    }

    /// A round that is far longer than the champion's has found nothing better. Without a first set, two must fail.
    pub fn has_stalled(&self) -> bool {
        self.stage == Stage::Closing && self.is_idle()
    }

    fn is_idle(&self) -> bool {
        self.idle_rounds >= if self.exhibits.is_empty() { 2 } else { 1 }
    }

    fn begin_round(&mut self, context: &mut Context, champion: &Player) {
        let Context { setup, meter, .. } = *context;
        (self.tuning, self.settling, self.proof) = (None, None, None);
        let left = 1.0 - meter.share();
        let room = left - meter.cost(closing::wanted_pairs(setup)).min(MOST_CLOSING_SHARE).min(left / 2.0);
        // With a teacher that is given, nothing else could use the time.
        let gives_up = self.is_idle() && self.learner.is_some() && self.rounds_left > 0;
        if gives_up {
            let text = "criteria have stopped gaining, so the rest of the budget goes to the teacher";
            context.note(EventKind::Discovery, text.into());
            self.rounds_left = 0;
        }
        // A round that has gained and left much of its time unused is followed by another.
        if self.rounds_begun > 0 && self.idle_rounds == 0 && room > LEAST_FURTHER_ROUND * self.span() {
            self.rounds_left = self.rounds_left.max(1);
        }
        if self.rounds_left == 0 || room <= 0.0 {
            self.stage = Stage::Closing;
            return;
        }
        let span = room * (ROUND_GROWTH - 1.0) / (libm::pow(ROUND_GROWTH, self.rounds_left as f64) - 1.0);
        self.round = (meter.share(), meter.share() + span);
        self.rounds_left -= 1;
        self.rounds_begun += 1;
        self.idle_rounds += 1;
        self.stage = Stage::Teaching;
        self.begin_training(meter, TEACHING_SHARE * span, champion);
    }

    fn begin_training(&mut self, meter: &Meter, share: f64, champion: &Player) {
        let Some(learner) = &mut self.learner else { return };
        learner.span = Some((meter.share(), meter.share() + share));
        if learner.rounds == 0 {
            learner.student = champion.clone();
        }
    }

    /// The teacher's next round of training. None once its stretch is over.
    fn train(&mut self, context: &Context) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let learner = self.learner.as_ref()?;
        if learner.has_another_round(setup, meter) {
            return Some(learner.round(setup, meter, learner.span?.1 - meter.share()));
        }
        self.teacher = learner.student.network().map(|_| learner.student.named("teacher"));
        None
    }

    /// Training, and then the teacher's games with the champion.
    fn teach(&mut self, context: &Context, champion: &Player) -> Phase {
        if let Some(round) = self.train(context) {
            return round;
        }
        let Context { setup, meter, .. } = *context;
        let teacher = setup.teacher.as_ref().or(self.teacher.as_ref()).unwrap_or(champion).named("teacher");
        let mut allowance = meter.allow(MOST_SAMPLE_SHARE * self.span()).at_most(SAMPLE_PAIRS);
        allowance.pairs = allowance.pairs.map(|pairs| pairs.max(1));
        let exploration = Exploration { seed: setup.settings.seed, share: SAMPLE_RANDOM_MOVES, sparring: 0.0 };
        let matchup = exploring(setup, [champion, &teacher], SAMPLE_DEPTH, exploration);
        Phase { allowance, ..Phase::new(Role::Sample, matchup) }
    }

    /// The next stretch of SPSA: of the start, or of the last fit if there is one.
    fn tune(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase> {
        let is_warm_up = self.stage == Stage::WarmUp;
        let label = if is_warm_up { "SPSA of the start".into() } else { format!("SPSA of fit {}", self.rounds_begun) };
        if self.settling.is_none() {
            let goal = Goal { end: self.round.1, reserved_pairs: gate.closing_pairs, ..Goal::default() };
            let (player, goal, head_start) = if is_warm_up {
                let goal = Goal { most_reserved: WARM_UP_CHECK_SHARE, iterations: WARM_UP_ITERATIONS, ..goal };
                (gate.champion.clone(), goal, 0)
            } else {
                let player = self.fitted.take()?;
                let reserved_pairs = goal.reserved_pairs + proof::wanted_pairs(context.setup, &player);
                let most_reserved = (MOST_PROOF_SHARE + MOST_CHECK_SHARE) * self.span();
                (player, Goal { reserved_pairs, most_reserved, iterations: MOST_ITERATIONS, ..goal }, HEAD_START)
            };
            self.begin_tuning(context, &player, goal, head_start)?;
            self.settling = Some(Settling::new(player));
        }
        Some(self.settling.as_ref()?.stretch(context, self.tuning.as_mut()?, label))
    }

    fn begin_tuning(&mut self, context: &mut Context, player: &Player, goal: Goal, head_start: u64) -> Option<()> {
        let own = setup_for(context.setup, player, survey_of(context.setup, player)).ok()?;
        let mut own_context = Context { setup: &own, meter: context.meter, lag: context.lag, outbox: context.outbox };
        let tuning = Tuning::new(&mut own_context, player, (0..own.parameters.len()).collect(), goal, None);
        self.tuning = Some(Tuning { own_parameters: own.parameters, head_start, ..tuning });
        Some(())
    }

    /// After the last stretch, the tuned player's criteria have to prove their worth.
    fn end_stretch(&mut self, context: &mut Context, closed: &Phase) {
        let Some(tuning) = &mut self.tuning else { return };
        let tuned = tuning.pause(context, &closed.matchup.players[0]).trimmed().named("candidate");
        if self.settling.as_mut().is_some_and(|settling| settling.goes_on(context, tuning, &closed.label)) {
            return;
        }
        (self.tuning, self.settling) = (None, None);
        let meter = context.meter;
        let check = meter.cost(context.setup.settings.test.max_pairs * 3).min(MOST_CHECK_SHARE * self.span());
        let end = (self.round.1 - check).max(meter.share() + MOST_PROOF_SHARE * self.span() / 2.0).min(1.0 - check);
        self.proof = Some(Proof::new(context.setup, tuned, end));
        self.stage = Stage::Proving;
    }
}
