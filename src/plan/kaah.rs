//! The study of a game's optional criteria: as shipped, one by one, and after fair tuning.

use super::program::Program;
use super::spsa::{Goal, Tuning};
use super::{Context, Phase, Question, Role};
use crate::config::Setup;
use crate::player::Player;

/// Timed pairs take a hundred times as long as the others, so a budget in pairs buys few of them.
const MOST_TIMED_PAIRS: u64 = 400;

#[derive(Clone, Debug, Default)]
pub struct KaahStudy {
    pub tuning: Option<Tuning>,
    pub next_step: usize,
    /// The outcome of tuning all weights, then of tuning the base weights.
    pub tuned: Vec<Player>,
    /// Of the first tuning. The second gets as many.
    pub iterations: u64,
}

/// Each step with its role and its weight in the budget.
fn steps(setup: &Setup) -> Vec<(Question, Role, f64)> {
    let criteria = setup.settings.game.catalogue().criteria();
    let each = 18.0 / criteria.clone().count() as f64;
    // A stopped test overstates its Elo, so a match of its own measures it.
    let mut steps = vec![
        (Question::EqualDepth, Role::Test, 3.0),
        (Question::EqualDepth, Role::Match, 2.0),
        (Question::EqualTime, Role::Test, 12.0),
        (Question::EqualTime, Role::Match, 12.0),
    ];
    steps.extend(criteria.clone().map(|term| (Question::Added(term.name.into()), Role::Match, each)));
    steps.extend(criteria.map(|term| (Question::Removed(term.name.into()), Role::Match, each)));
    steps.extend([
        (Question::TuneAll, Role::Tuning, 16.0),
        (Question::TuneBase, Role::Tuning, 16.0),
        (Question::Fair, Role::Match, 3.0),
    ]);
    steps
}

/// The starting player with each criterion on or off. One that it leaves off comes on at its usual weight.
fn with_criteria(setup: &Setup, name: String, is_on: impl Fn(&str) -> bool) -> Player {
    let mut player = setup.players[0].named(name);
    for term in setup.settings.game.catalogue().criteria() {
        let weight = player.value(term.name).filter(|&own| own != 0.0).or(term.criterion);
        player.set_value(term.name, weight.filter(|_| is_on(term.name)).unwrap_or(0.0));
    }
    player
}

impl Program for KaahStudy {
    fn new(_setup: &Setup) -> KaahStudy {
        KaahStudy::default()
    }

    fn tuning(&mut self) -> Option<&mut Tuning> {
        self.tuning.as_mut()
    }

    fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let base = with_criteria(setup, "base".into(), |_| false);
        let full = with_criteria(setup, "full".into(), |_| true);
        if let Some((mut tuning, closed)) = self.tuning.take().zip(closed) {
            self.iterations = closed.pairs();
            self.tuned.push(tuning.pause(context, &base).named(["all tuned", "base tuned"][self.tuned.len()]));
        }
        let steps = steps(setup);
        while let Some((question, role, weight)) = steps.get(self.next_step).filter(|_| !meter.is_spent()).cloned() {
            let share = (1.0 - meter.share()) * weight / steps[self.next_step..].iter().map(|step| step.2).sum::<f64>();
            self.next_step += 1;
            let players = match &question {
                Question::EqualDepth | Question::EqualTime => [full.clone(), base.clone()],
                Question::Added(term) => {
                    [with_criteria(setup, format!("base + {term}"), |other| other == term), base.clone()]
                }
                Question::Removed(term) => {
                    [full.clone(), with_criteria(setup, format!("full - {term}"), |other| other != term)]
                }
                Question::Fair => self.tuned.clone().try_into().ok()?,
                _ => return Some(self.tune(context, question, &base, share)),
            };
            let [a, b] = players;
            let mut matchup = setup.matchup(a, b);
            let mut allowance = meter.allow(share);
            if question == Question::EqualTime {
                matchup = matchup.at_movetime(setup.settings.study.movetime);
                allowance.pairs = allowance.pairs.map(|pairs| pairs.min(MOST_TIMED_PAIRS));
            }
            if allowance.pairs != Some(0) {
                let sprt = (role == Role::Test).then_some(setup.settings.test);
                let limit = matchup.limit_text([0, 1]);
                let phase = Phase::new(role, matchup);
                let label = format!("{} at {limit}", phase.label);
                return Some(Phase { sprt, allowance, question: Some(question), label, ..phase });
            }
        }
        None
    }
}

impl KaahStudy {
    /// Both tunings start from the base weights.
    fn tune(&mut self, context: &mut Context, question: Question, base: &Player, share: f64) -> Phase {
        let setup = context.setup;
        let is_all = question == Question::TuneAll;
        let catalogue = setup.settings.game.catalogue();
        let is_base = |index: usize| catalogue.criteria().all(|term| term.name != setup.parameters[index].name);
        let tuned = (0..setup.parameters.len()).filter(|&index| is_all || is_base(index)).collect();
        let now = context.meter.share();
        let goal = match is_all {
            true => Goal { end: now + share, ..Goal::default() },
            false => {
                Goal { end: f64::midpoint(now + share, 1.0), iterations: self.iterations.max(1), ..Goal::default() }
            }
        };
        let tuning = self.tuning.insert(Tuning::new(context, base, tuned, goal, is_all.then_some(0)));
        let label = if is_all { "SPSA of all weights" } else { "SPSA of the base weights" };
        Phase { question: Some(question), ..tuning.resume(context, base, label.into()) }
    }
}
