//! Self-play training as a proposer. Each round plays games with the latest network and trains on
//! them. Now and then that network is screened against other styles, and goes on to a check.
//!
//! In sparring pairs one side looks only one ply ahead, and its scores are passed over. Equals draw from a quiet
//! start, and so would never learn which quiet positions can be won. Training goes on from the latest network, adopted or not.

use super::gate::{CLOSING_SHARE, Gate, closing_pairs};
use super::meter::{Allowance, Meter};
use super::program::{Learning, Proposer};
use super::{Context, Phase, Role};
use crate::arena::{Exploration, Matchup};
use crate::config::Setup;
use crate::event::EventKind;
use crate::learn::{Trained, TrainingStep, schedule};
use crate::player::{Engine, Limit, Player};
use crate::stats::Penta;
use serde::{Deserialize, Serialize};

/// Rounds are short at first, when the network changes fast, and grow with what it has seen.
const ROUND_POSITIONS: (u64, u64) = (50_000, 500_000);
const ROUNDS_TO_DOUBLE: u64 = 100;
const FIRST_ROUND_PAIRS: u64 = 200;
const MOST_ROUND_PAIRS: u64 = 10_000;
/// So that a small budget has rounds enough for values to travel back from the games' ends.
const MOST_ROUND_SHARE: f64 = 0.05;
/// The rate falls in a straight line, to this share of its peak at the last check.
const LAST_RATE: f64 = 0.02;
const PEAK_RATE: f64 = 0.003;
const WHOLE_BUDGET: (f64, f64) = (0.0, 1.0);
const RANDOM_MOVES: f64 = 0.06;
const SPARRING_PAIRS: f64 = 0.3;
/// A share of the points. A champion's own results were good enough to pass, so they flatter it.
const STYLE_TOLERANCE: f64 = 0.03;
/// Until it is timed, a pair at the gate is taken to cost this many training pairs.
const GATE_PAIR_COST: f64 = 6.0;
/// Between two checks, training gets at least this many times what a check may take.
const TRAINING_PER_CHECK: f64 = 4.0;
/// The first visit times the gate, and gives the outlook a champion from before halfway.
const LATEST_FIRST_VISIT: f64 = 0.4;
/// The test's bounds narrow only while a visit to the gate stays within this share of the budget.
const MOST_FINE_CHECK_SHARE: f64 = 0.02;
/// Until then each round changes the network so much that the next is better off waiting for it.
const OVERLAP_POSITIONS: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// No round has changed the student since it was last offered. With the share of the budget at
    /// which training began or went on, once it has.
    Starting(Option<f64>),
    /// The same, after a round has changed it.
    Training(Option<f64>),
    /// The student plays the styles.
    Screening(GateVisit),
    /// It has gone on to its check, or been dropped.
    Offered(GateVisit),
    Finished,
}

/// A visit to the gate, and where in the budget it began.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GateVisit {
    share: f64,
    pairs: u64,
    is_last: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Learner {
    /// The latest network, or the start until there is one.
    pub student: Player,
    pub rounds: u64,
    pub positions: u64,
    /// The last round's, which sizes the next.
    pub positions_a_pair: u64,
    pub stage: Stage,
    /// The share of the budget that a pair took in the last visit to the gate.
    pub gate_pace: Option<f64>,
    /// The results against each style so far: the champion's, and the student's.
    pub champion_results: Vec<Penta>,
    pub student_results: Vec<Penta>,
    /// The shares of the budget between which the rate falls, if not over all of it.
    pub span: Option<(f64, f64)>,
    /// What a check and its measurements may take, as the gate last said.
    pub closing_pairs: Option<u64>,
}

impl Proposer for Learner {
    fn is_endless(&self) -> bool {
        false
    }
    fn new(setup: &Setup) -> Learner {
        Learner {
            student: setup.players[0].clone(),
            rounds: 0,
            positions: 0,
            positions_a_pair: 0,
            stage: Stage::Starting(None),
            gate_pace: None,
            champion_results: Vec::new(),
            student_results: Vec::new(),
            span: None,
            closing_pairs: None,
        }
    }

    fn next(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        self.closing_pairs = Some(gate.closing_pairs);
        if let Stage::Offered(visit) = self.stage {
            let played = meter.pairs.saturating_sub(visit.pairs);
            let pace = (meter.share() - visit.share) / played as f64;
            if played > 0 && pace > 0.0 {
                self.gate_pace = Some(pace);
            }
            self.stage = if visit.is_last { Stage::Finished } else { Stage::Starting(None) };
        }
        match &mut self.stage {
            Stage::Starting(since) | Stage::Training(since) => since.get_or_insert(meter.share()),
            Stage::Screening(_) => return Some(self.screen(setup, meter, gate.champion)),
            Stage::Offered(_) | Stage::Finished => return None,
        };
        Some(self.round(setup, meter, gate.work_end - self.reserve(setup, meter) - meter.share()))
    }

    fn conclude(&mut self, context: &mut Context, _champion: &Player, closed: &Phase) -> Option<Player> {
        let styles = &context.setup.styles;
        let has_changed = matches!(self.stage, Stage::Training(_));
        if closed.role == Role::Screen {
            self.count_screen(context, closed.tally.penta);
        } else if has_changed && let Some(visit) = self.visit_due(context.setup, context.meter) {
            self.stage = Stage::Screening(visit);
            self.student_results.clear();
        }
        let has_held = matches!(self.stage, Stage::Screening(_)) && self.student_results.len() == styles.len();
        if !has_held {
            return None;
        }
        self.end_screening();
        Some(self.student.clone())
    }

    fn checked(&mut self, _context: &mut Context, adopted: Option<&Player>) {
        if adopted.is_some() {
            self.champion_results = std::mem::take(&mut self.student_results);
        }
    }

    fn check_end(&self, meter: &Meter) -> Option<f64> {
        let is_last = matches!(self.stage, Stage::Offered(GateVisit { is_last: true, .. }));
        (!is_last).then(|| meter.share() + (1.0 - meter.share()) / 3.0)
    }

    fn pays_for_time(&self) -> bool {
        true
    }

    fn outgrows_opponents(&self) -> bool {
        true
    }

    fn affords_check(&self, _setup: &Setup, closing_pairs: u64) -> bool {
        self.gate_pace.is_some_and(|pace| pace * closing_pairs as f64 <= MOST_FINE_CHECK_SHARE)
    }

    fn learner(&mut self) -> Option<&mut dyn Learning> {
        Some(self)
    }

    fn rebudget(&mut self, old: &Meter, new: &Meter) {
        // Without the pace, a guess would keep much of the new budget from training.
        let is_comparable = old.is_timed() == new.is_timed() && old.share() > 0.0;
        self.gate_pace = match self.gate_pace {
            Some(pace) if is_comparable => Some(pace * new.share() / old.share()),
            _ => None,
        };
        self.stage = match self.stage {
            Stage::Training(_) | Stage::Screening(_) => Stage::Training(None),
            Stage::Starting(_) | Stage::Offered(_) | Stage::Finished => Stage::Starting(None),
        };
    }
}

/// Full games at a fixed depth, with some random moves.
pub fn exploring(setup: &Setup, players: [&Player; 2], depth: u32, exploration: Exploration) -> Matchup {
    let [a, b] = players.map(|player| Player { limit: None, ..player.clone() });
    Matchup {
        limit: Limit { depth, ..Limit::default() },
        ending: setup.settings.ending.for_measuring(),
        exploration: Some(exploration),
        ..setup.matchup(a, b)
    }
}

impl Learning for Learner {
    fn step(&self, setup: &Setup, meter: &Meter, epoch: u64) -> TrainingStep {
        let (from, to) = self.span.unwrap_or((0.0, 1.0 - self.reserve(setup, meter)));
        let left = ((to - meter.share()) / (to - from).max(f64::EPSILON)).clamp(0.0, 1.0);
        let rate = (PEAK_RATE * setup.settings.learn.rate * (left + LAST_RATE)) as f32;
        // Dearer positions are worth more passes.
        let passes = 1 + self.depth(setup);
        let overlaps = self.positions >= OVERLAP_POSITIONS && self.has_another_round(setup, meter);
        TrainingStep { epoch, rate, passes, overlaps, units: self.units(setup, meter) }
    }

    fn take(&mut self, trained: &Trained) {
        if trained.point.positions == 0 {
            return;
        }
        self.rounds += 1;
        self.positions += trained.point.positions;
        self.positions_a_pair = (2 * trained.point.positions).div_ceil(trained.point.games);
        if let Stage::Starting(since) = self.stage {
            self.stage = Stage::Training(since);
        }
        self.student.name = format!("network {}", self.rounds);
        if let Engine::BuiltIn(own) = &mut self.student.engine {
            own.evaluation = trained.evaluation.clone();
        }
    }
}

impl Learner {
    /// For a round that ends now.
    fn units(&self, setup: &Setup, meter: &Meter) -> usize {
        let (from, to) = self.span.unwrap_or(WHOLE_BUDGET);
        let share = (meter.share() - from) / (to - from).max(f64::EPSILON);
        let present = self.student.network().map_or(0, |network| network.units()).max(setup.settings.learn.units);
        if setup.keeps_units { present } else { schedule::next_units(present, self.positions, share) }
    }

    fn depth(&self, setup: &Setup) -> u32 {
        let start_units = setup.players[0].network().map_or(0, |network| network.units());
        match setup.settings.learn.depth {
            0 => schedule::depth_after(self.positions, start_units),
            given => given,
        }
    }

    /// The share of the budget that a visit to the gate may take.
    fn reserve(&self, setup: &Setup, meter: &Meter) -> f64 {
        let screens = 2 * setup.styles.len() - self.champion_results.len();
        let closing = self.closing_pairs.unwrap_or(closing_pairs(setup, &setup.settings.test));
        let pairs = closing + screens as u64 * setup.settings.learn.style_pairs;
        let guess = meter.cost(pairs) * if meter.is_timed() { GATE_PAIR_COST } else { 1.0 };
        self.gate_pace.map_or(guess, |pace| pace * pairs as f64).min(CLOSING_SHARE)
    }

    /// Whether a round that ends now is followed by another, and not by games that want the latest network.
    pub fn has_another_round(&self, setup: &Setup, meter: &Meter) -> bool {
        match self.span {
            Some((_, end)) => end > meter.share() && meter.allow(end - meter.share()).pairs != Some(0),
            None => self.visit_due(setup, meter).is_none(),
        }
    }

    fn visit_due(&self, setup: &Setup, meter: &Meter) -> Option<GateVisit> {
        let (Stage::Starting(since) | Stage::Training(since)) = self.stage else { return None };
        let reserve = self.reserve(setup, meter);
        let room = 1.0 - reserve - meter.share();
        let is_last = room <= 0.0 || meter.allow(room).pairs == Some(0);
        let is_hastened = self.gate_pace.is_none() && reserve < CLOSING_SHARE;
        let affordable = (TRAINING_PER_CHECK * reserve).min(if is_hastened { LATEST_FIRST_VISIT } else { 1.0 });
        let spacing = (1.0 / setup.settings.learn.checks as f64).max(affordable);
        let is_due = is_last || (meter.share() - since.unwrap_or_default() >= spacing && room >= spacing / 2.0);
        is_due.then_some(GateVisit { share: meter.share(), pairs: meter.pairs, is_last })
    }

    /// This student is not offered again. A larger budget may have ended its visit meanwhile.
    fn end_screening(&mut self) {
        self.stage = match self.stage {
            Stage::Screening(visit) => Stage::Offered(visit),
            Stage::Training(since) => Stage::Starting(since),
            other => other,
        };
    }

    /// The next round's games, in at most `room` of the budget.
    pub fn round(&self, setup: &Setup, meter: &Meter, room: f64) -> Phase {
        let wanted = (self.positions / ROUNDS_TO_DOUBLE).clamp(ROUND_POSITIONS.0, ROUND_POSITIONS.1);
        let pairs = wanted.checked_div(self.positions_a_pair).unwrap_or(FIRST_ROUND_PAIRS).clamp(1, MOST_ROUND_PAIRS);
        let (from, to) = self.span.unwrap_or(WHOLE_BUDGET);
        let allowed = meter.allow(room.min(MOST_ROUND_SHARE * (to - from)).max(1e-6));
        let allowance = Allowance { pairs: allowed.pairs.map(|pairs| pairs.max(1)), ..allowed }.at_most(pairs);

        let depth = self.depth(setup);
        let sparring = if depth > 1 { SPARRING_PAIRS } else { 0.0 };
        let exploration = Exploration { seed: setup.settings.seed, share: RANDOM_MOVES, sparring };
        let matchup = exploring(setup, [&self.student; 2], depth, exploration);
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
            self.end_screening();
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
