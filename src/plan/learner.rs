//! Self-play training as a proposer. Each round plays games with the latest network and trains on
//! them. Now and then that network is screened against other styles, and goes on to a check.

use super::campaign::CLOSING_SHARE;
use super::meter::{Allowance, Meter};
use super::program::{Gate, Proposer};
use super::{Context, Phase, Role};
use crate::arena::{Exploration, Matchup};
use crate::config::Setup;
use crate::event::EventKind;
use crate::learn::{Trained, TrainingStep};
use crate::player::{Engine, Limit, Player};
use crate::stats::Penta;

/// Rounds are short at first, when the network changes fast, and grow with what it has seen.
const ROUND_POSITIONS: (u64, u64) = (50_000, 500_000);
const ROUNDS_TO_DOUBLE: u64 = 100;
const FIRST_ROUND_PAIRS: u64 = 200;
const MOST_ROUND_PAIRS: u64 = 10_000;
/// So that a small budget has rounds enough for values to travel back from the games' ends.
const MOST_ROUND_SHARE: f64 = 0.05;
/// The rate falls in a straight line, and would reach this share of its peak at the end of the budget.
const LAST_RATE: f64 = 0.02;
const PEAK_RATE: f64 = 0.003;
/// Games at depth 1 soon have no more to teach, and those at depth 2 are then worth their fivefold cost.
const SHALLOW_POSITIONS: u64 = 15_000_000;
const WHOLE_BUDGET: (f64, f64) = (0.0, 1.0);
const RANDOM_MOVES: f64 = 0.015;
/// A share of the points. A champion's own results were good enough to pass, so they flatter it.
const STYLE_TOLERANCE: f64 = 0.03;
/// Until it is timed, a pair at the gate is taken to cost this many training pairs.
const GATE_PAIR_COST: f64 = 6.0;
/// Between two checks, training gets at least this many times what a check may take.
const TRAINING_PER_CHECK: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Learner {
    /// The latest network, or the start until there is one.
    pub student: Player,
    pub rounds: u64,
    pub positions: u64,
    /// The last round's, which sizes the next.
    pub positions_a_pair: u64,
    /// The student has changed since it was last offered.
    pub is_new: bool,
    /// Where training last went on after a visit to the gate, as a share of the budget.
    pub resumed_at: Option<f64>,
    /// The share and the pairs at which the present visit began.
    pub visit: Option<(f64, u64)>,
    /// The share of the budget that a pair took in the last visit.
    pub gate_pace: Option<f64>,
    /// The present visit is the run's last.
    pub is_closing: bool,
    /// The results against each style so far: the champion's, and the student's.
    pub champion_results: Vec<Penta>,
    pub student_results: Vec<Penta>,
    /// The shares of the budget between which the rate falls, if not over all of it.
    pub span: Option<(f64, f64)>,
}

impl Proposer for Learner {
    fn new(setup: &Setup) -> Learner {
        Learner {
            student: setup.players[0].clone(),
            rounds: 0,
            positions: 0,
            positions_a_pair: 0,
            is_new: false,
            resumed_at: None,
            visit: None,
            gate_pace: None,
            is_closing: false,
            champion_results: Vec::new(),
            student_results: Vec::new(),
            span: None,
        }
    }

    fn next(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        if self.visit.is_some() && self.is_new {
            return Some(self.screen(setup, meter, gate.champion));
        }
        if let Some((share, pairs)) = self.visit.take() {
            let played = meter.pairs.saturating_sub(pairs);
            let pace = (meter.share() - share) / played as f64;
            self.gate_pace = Some(pace).filter(|&pace| played > 0 && pace > 0.0).or(self.gate_pace);
            self.resumed_at = None;
        }
        self.resumed_at.get_or_insert(meter.share());
        if self.is_closing {
            return None;
        }
        Some(self.round(setup, meter, gate.work_end - self.reserve(setup, meter) - meter.share()))
    }

    fn conclude(&mut self, context: &mut Context, _champion: &Player, closed: &Phase) -> Option<Player> {
        let styles = &context.setup.styles;
        if closed.role == Role::Screen {
            self.count_screen(context, closed.tally.penta);
        } else if self.is_new && self.is_check_due(context) {
            self.visit = Some((context.meter.share(), context.meter.pairs));
            self.student_results.clear();
        }
        let has_held = self.visit.is_some() && self.is_new && self.student_results.len() == styles.len();
        self.is_new &= !has_held;
        has_held.then(|| self.student.clone())
    }

    fn checked(&mut self, _context: &mut Context, adopted: Option<&Player>) {
        if adopted.is_some() {
            self.champion_results = std::mem::take(&mut self.student_results);
        }
    }

    fn check_end(&self, meter: &Meter) -> Option<f64> {
        (!self.is_closing).then(|| meter.share() + (1.0 - meter.share()) / 3.0)
    }

    fn learner(&mut self) -> Option<&mut Learner> {
        Some(self)
    }

    fn rebudget(&mut self, _old: &Meter, _new: &Meter) {
        self.is_closing = false;
        self.resumed_at = None;
        self.gate_pace = None;
        self.visit = None;
    }
}

/// Full games at a fixed depth, with a few random moves.
pub(super) fn exploring(setup: &Setup, players: [&Player; 2], depth: u32) -> Matchup {
    let [a, b] = players.map(|player| Player { limit: None, ..player.clone() });
    Matchup {
        limit: Limit { depth, ..Limit::default() },
        ending: setup.settings.ending.for_measuring(),
        exploration: Some(Exploration { seed: setup.settings.seed, share: RANDOM_MOVES }),
        ..setup.matchup(a, b)
    }
}

impl Learner {
    pub(super) fn step(&self, setup: &Setup, meter: &Meter, epoch: u64) -> TrainingStep {
        let (from, to) = self.span.unwrap_or(WHOLE_BUDGET);
        let left = ((to - meter.share()) / (to - from).max(f64::EPSILON)).clamp(0.0, 1.0) + LAST_RATE;
        let rate = (PEAK_RATE * setup.settings.learn.rate * left) as f32;
        // Dearer positions are worth more passes.
        TrainingStep { epoch, rate, passes: 1 + self.depth(setup) }
    }

    pub(super) fn take(&mut self, trained: &Trained) {
        if trained.point.positions == 0 {
            return;
        }
        self.rounds += 1;
        self.positions += trained.point.positions;
        self.positions_a_pair = (2 * trained.point.positions).div_ceil(trained.point.games);
        self.is_new = true;
        self.student.name = format!("network {}", self.rounds);
        if let Engine::BuiltIn(own) = &mut self.student.engine {
            own.evaluation = trained.evaluation.clone();
        }
    }

    fn depth(&self, setup: &Setup) -> u32 {
        match setup.settings.learn.depth {
            0 => 1 + u32::from(self.positions >= SHALLOW_POSITIONS),
            given => given,
        }
    }

    /// The share of the budget that a visit to the gate may take.
    fn reserve(&self, setup: &Setup, meter: &Meter) -> f64 {
        let screens = 2 * setup.styles.len() - self.champion_results.len();
        let pairs = super::campaign::closing_pairs(setup, &setup.settings.test)
            + screens as u64 * setup.settings.learn.style_pairs;
        let guess = meter.cost(pairs) * if meter.is_timed() { GATE_PAIR_COST } else { 1.0 };
        self.gate_pace.map_or(guess, |pace| pace * pairs as f64).min(CLOSING_SHARE)
    }

    /// Also settles whether this check is the last.
    fn is_check_due(&mut self, context: &Context) -> bool {
        let Context { setup, meter, .. } = *context;
        let reserve = self.reserve(setup, meter);
        let room = 1.0 - reserve - meter.share();
        self.is_closing = room <= 0.0 || meter.allow(room).pairs == Some(0);
        let spacing = (1.0 / setup.settings.learn.checks as f64).max(TRAINING_PER_CHECK * reserve);
        self.is_closing || (meter.share() - self.resumed_at.unwrap_or_default() >= spacing && room >= spacing / 2.0)
    }

    /// The next round's games, in at most `room` of the budget.
    pub(super) fn round(&self, setup: &Setup, meter: &Meter, room: f64) -> Phase {
        let wanted = (self.positions / ROUNDS_TO_DOUBLE).clamp(ROUND_POSITIONS.0, ROUND_POSITIONS.1);
        let pairs = wanted.checked_div(self.positions_a_pair).unwrap_or(FIRST_ROUND_PAIRS).clamp(1, MOST_ROUND_PAIRS);
        let (from, to) = self.span.unwrap_or(WHOLE_BUDGET);
        let allowed = meter.allow(room.min(MOST_ROUND_SHARE * (to - from)).max(1e-6));
        let allowance = Allowance { pairs: allowed.pairs.map(|pairs| pairs.max(1)), ..allowed }.at_most(pairs);

        let matchup = exploring(setup, [&self.student; 2], self.depth(setup));
        let label = format!("round {}", self.rounds + 1);
        Phase { label, allowance, ..Phase::new(Role::Training, matchup) }
    }

    /// The next match against a style. A champion that has no results yet plays first.
    fn screen(&self, setup: &Setup, meter: &Meter, champion: &Player) -> Phase {
        let styles = &setup.styles;
        let matchup = match styles.get(self.champion_results.len()) {
            Some(style) => setup.matchup(champion.clone(), style.clone()),
            None => setup.matchup(self.student.clone(), styles[self.student_results.len()].clone()),
        };
        // Together they leave two thirds of the room to the check.
        let share = (1.0 - meter.share()) / (6 * styles.len()) as f64;
        let allowed = meter.allow(share).at_most(setup.settings.learn.style_pairs);
        let allowance = Allowance { pairs: allowed.pairs.map(|pairs| pairs.max(1)), ..allowed };
        Phase { allowance, ..Phase::new(Role::Screen, matchup) }
    }

    fn count_screen(&mut self, context: &mut Context, result: Penta) {
        let styles = &context.setup.styles;
        if self.champion_results.len() < styles.len() {
            return self.champion_results.push(result);
        }
        let style = self.student_results.len();
        self.student_results.push(result);
        let standard = self.champion_results[style];
        if result.is_clearly_below(&standard, STYLE_TOLERANCE) {
            self.is_new = false;
            let text = format!(
                "{} was not offered to the test: it scored {:.0}% against {}, where the champion scored {:.0}%",
                self.student.name,
                100.0 * result.score(),
                styles[style].name,
                100.0 * standard.score()
            );
            context.note(EventKind::Warning, text);
        }
    }
}
