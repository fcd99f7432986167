//! One stretch of a run between two players, and its running counts.

use super::Question;
use super::audit_counts::AuditCounts;
use super::meter::Allowance;
use crate::arena::{Effort, Job, Matchup, PairResult};
use crate::config::Setup;
use crate::games::Ending;
use crate::player::{PlayerId, SearchId};
use crate::stats::{Elo, Penta, Sprt, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Measurements on request take their epochs from here on, so that they leave the run's own
/// random streams as they would have been.
pub const REQUESTED_EPOCHS: u64 = 1 << 32;
/// A test keeps at most this many points of its LLR's path.
const TRACE_POINTS: usize = 128;
/// A pair at equal time takes about as long as this many others, and a budget in pairs allows for that.
pub const TIMED_PAIR_COST: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Match,
    /// A GSPRT that adopts nothing
    Test,
    /// SPSA iterations
    #[value(alias = "spsa", alias = "tune")]
    Tuning,
    /// A candidate's short match, before any check
    Screen,
    /// A GSPRT of a candidate against the champion
    Check,
    /// The champion against a fixed opponent
    #[value(alias = "measurement")]
    Measure,
    /// The champion against the start, on another layout or at a deeper search
    Transfer,
    /// Self-play that a network learns from
    Training,
    /// Games in whose positions criteria are sought
    Sample,
    /// Batches of positions, and no games
    #[value(skip)]
    Scoring,
    /// Batches of positions that an engine and its teacher score
    #[value(skip)]
    Teaching,
}

impl Role {
    /// Its score says how two players compare.
    pub fn is_contest(self) -> bool {
        !matches!(self, Role::Tuning | Role::Training | Role::Sample | Role::Scoring | Role::Teaching)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    Done,
    Budget,
    Openings,
    EngineChanged,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phase {
    pub epoch: u64,
    /// The epoch whose random stream deals the openings. Mutants share one.
    pub opening_epoch: Option<u64>,
    pub role: Role,
    pub label: String,
    pub matchup: Arc<Matchup>,
    /// The search that plays its games.
    #[serde(default)]
    pub search: SearchId,
    /// Replaces the run's openings.
    pub layout: Option<String>,
    pub sprt: Option<Sprt>,
    pub allowance: Allowance,
    /// The run's own pairs before this phase.
    pub began_at: u64,
    /// The adoptions before this phase.
    pub generation: u64,
    pub question: Option<Question>,
    pub tally: Tally,
    pub stop: Option<Stop>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub penta: Penta,
    /// Games by `Outcome`, for player A on the first side and on the second.
    pub outcomes: [[u64; 3]; 2],
    /// How many games ended so, and the number of the last one.
    pub endings: BTreeMap<Ending, (u64, u64)>,
    pub effort: [Effort; 2],
    /// The run's number for this phase's first pair.
    pub first_pair: u64,
    pub llr: f64,
    /// Pairs and LLR, at evenly spaced counts of pairs.
    pub trace: Vec<(u64, f32)>,
    pub verdict: Option<Verdict>,
    /// The plies, openings included, of so many games.
    #[serde(default)]
    pub plies: u64,
    #[serde(default)]
    pub games_with_plies: u64,
    #[serde(default)]
    pub audit: AuditCounts,
    /// Too many of its games were forfeited for a verdict.
    #[serde(default)]
    pub is_spoilt: bool,
    /// Batches of positions.
    #[serde(default)]
    pub scored: u64,
}

impl Tally {
    /// Adds the counts of a later phase.
    pub fn add(&mut self, other: &Tally) {
        self.penta.add(&other.penta);
        for (own, more) in self.outcomes.as_flattened_mut().iter_mut().zip(other.outcomes.as_flattened()) {
            *own += more;
        }
        for (&ending, &(count, last)) in &other.endings {
            let total = self.endings.entry(ending).or_default();
            *total = (total.0 + count, total.1.max(last));
        }
        self.plies += other.plies;
        self.games_with_plies += other.games_with_plies;
        self.audit.add(&other.audit);
    }

    /// Counts a pair, and tells whether that ends the test. Real and simulated tests both end here.
    pub fn count(&mut self, cell: usize, sprt: Option<&Sprt>) -> bool {
        self.penta.0[cell] += 1;
        let (Some(sprt), pairs) = (sprt, self.penta.pairs()) else { return false };
        self.llr = sprt.llr(&self.penta);
        self.verdict = sprt.verdict(self.llr, pairs);
        let spacing = self.trace.first().map_or(1, |point| point.0);
        if pairs.is_multiple_of(spacing) {
            self.trace.push((pairs, self.llr as f32));
        }
        if self.trace.len() == TRACE_POINTS {
            self.trace.retain(|point| point.0.is_multiple_of(2 * spacing));
        }
        self.verdict.is_some()
    }
}

impl Phase {
    pub fn new(role: Role, matchup: Matchup) -> Phase {
        Phase {
            epoch: 0,
            opening_epoch: None,
            role,
            label: format!("{} vs {}", matchup.players[0].name, matchup.players[1].name),
            matchup: Arc::new(matchup),
            search: SearchId::present(),
            layout: None,
            sprt: None,
            allowance: Allowance::UNLIMITED,
            began_at: 0,
            generation: 0,
            question: None,
            tally: Tally::default(),
            stop: None,
        }
    }

    /// Positions for the run's own player to search. The kind's local work says which.
    pub fn scoring(setup: &Setup, label: &str) -> Phase {
        let matchup = setup.matchup(setup.players[0].clone(), setup.players[0].clone());
        Phase { label: label.into(), ..Phase::new(Role::Scoring, matchup) }
    }

    /// A champion's match against a fixed opponent, in full games.
    pub fn measurement(mut matchup: Matchup, generation: u64, pairs: u64) -> Phase {
        matchup.ending = matchup.ending.for_measuring();
        Phase { allowance: Allowance::UNLIMITED.at_most(pairs), generation, ..Phase::new(Role::Measure, matchup) }
    }

    /// A match at so many milliseconds a move. The allowance is in ordinary pairs.
    pub fn at_equal_time(matchup: Matchup, movetime: u32, allowance: Allowance) -> Phase {
        let mut phase = Phase::new(Role::Match, matchup.at_movetime(movetime));
        phase.label += " at equal time";
        phase.allowance = Allowance { pairs: allowance.pairs.map(|pairs| pairs / TIMED_PAIR_COST), ..allowance };
        phase
    }

    pub fn id_of(&self, seat: usize) -> PlayerId {
        self.matchup.players[seat].id_under(&self.search, self.matchup.limit)
    }

    pub fn pairs(&self) -> u64 {
        self.tally.penta.pairs()
    }

    /// Those whose results it has taken.
    pub fn jobs(&self) -> u64 {
        self.pairs() + self.tally.scored
    }

    pub fn most_pairs(&self) -> u64 {
        let own = self.sprt.map(|sprt| sprt.max_pairs).filter(|&pairs| pairs > 0);
        own.into_iter().chain(self.allowance.pairs).min().unwrap_or(u64::MAX)
    }

    pub fn elo(&self) -> Elo {
        Elo::of(&self.tally.penta)
    }

    /// In timed games, the share of player B's nodes a second that player A lacks.
    pub fn speed_cost(&self) -> Option<f64> {
        let [a, b] = self.tally.effort.map(|effort| effort.nodes as f64 / effort.microseconds as f64);
        Some(1.0 - a / b).filter(|cost| cost.is_finite())
    }

    /// For a test. One that was cut short, or still goes on, is undecided.
    pub fn verdict(&self) -> Option<Verdict> {
        self.sprt.map(|_| self.tally.verdict.unwrap_or(Verdict::Undecided))
    }

    /// A check that ended only because its part of the budget did, and that was not going badly.
    pub fn is_cut_check(&self) -> bool {
        let has_no_verdict = self.role == Role::Check && self.tally.verdict.is_none() && !self.tally.is_spoilt;
        has_no_verdict && self.stop != Some(Stop::Openings) && self.tally.llr >= 0.0
    }

    /// It measures what tuning found, so it must not meet the openings that tuning used.
    pub fn needs_unseen_openings(&self) -> bool {
        matches!(self.role, Role::Measure | Role::Transfer)
            || self.question.as_ref().is_some_and(Question::needs_unseen_openings)
    }

    /// Both measure one champion against one opponent in the same way, so their pairs add up.
    pub fn measures_same(&self, other: &Phase) -> bool {
        let is_same_player = |seat: usize| self.id_of(seat) == other.id_of(seat);
        (self.role, other.role) == (Role::Measure, Role::Measure)
            && self.matchup.ending == other.matchup.ending
            && (0..2).all(is_same_player)
    }

    /// A measurement that was asked for from outside the plan.
    pub fn is_requested(&self) -> bool {
        self.epoch >= REQUESTED_EPOCHS
    }

    /// Its pairs may be pooled with those of an earlier phase, whose openings it must then avoid.
    pub fn adds_to_earlier(&self, setup: &Setup) -> bool {
        match &self.question {
            _ if self.is_requested() => true,
            Some(Question::Pairing(_)) => self.epoch >= setup.pairings().len() as u64,
            Some(question) => question.is_pooled(),
            None => false,
        }
    }

    pub fn is_for_outlook(&self) -> bool {
        matches!(self.question, Some(Question::Outlook(_)))
    }

    /// Its pairs say something about its players.
    pub fn counts(&self) -> bool {
        self.pairs() > 0 && self.stop != Some(Stop::EngineChanged)
    }

    /// `pair` is the run's number for this pair, from 1.
    pub fn record(&mut self, setup: &Setup, job: &Job, result: &PairResult, pair: u64) {
        if self.pairs() == 0 {
            self.tally.first_pair = pair;
        }
        let tally = &mut self.tally;
        for (index, game) in result.games.iter().enumerate() {
            tally.outcomes[index][game.outcome as usize] += 1;
            let id = 2 * pair - 1 + index as u64;
            let ending = tally.endings.entry(game.ending).or_default();
            *ending = (ending.0 + 1, id);
            tally.plies += (job.opening.moves.len() + game.moves.len()) as u64;
            tally.games_with_plies += 1;
            tally.audit.count(game, id);
            tally.effort[index].add(&result.effort[index]);
        }
        tally.count(result.cell(), self.sprt.as_ref());
        tally.is_spoilt = tally.has_more_forfeits_than(setup.settings.faults.share);
        tally.verdict.take_if(|_| tally.is_spoilt);
        if tally.verdict.is_some() || self.pairs() >= self.most_pairs() {
            self.stop = Some(Stop::Done);
        }
    }
}
